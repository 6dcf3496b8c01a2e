//! The words after which a secret is likely, in any syntax or in prose.

use super::likeness::pieces;
use crate::secrets::word_list::WordList;
use crate::text::Scan;

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cue {
    /// Such a word is mostly about other things, such as tags, so it speaks only for the next word.
    Key,
    /// A password follows a user's name.
    User,
    /// A command's arguments and its output can be anything.
    Command,
    Secret,
}

const SECRET_PARTS: [&str; 8] =
    ["assw", "secret", "token", "credential", "phrase", "passcode", "community", "unseal"];
static SECRET_WORDS: WordList = WordList::new(
    "pass pwd pw psk pin auth authentication authenticate creds cred login logon \
    identified apikey preshared bearer otp wpa md ciphertext cleartext plaintext sensitive htpasswd rootpw bindpw \
    eof eot unlock decrypt mnemonic masterauth requirepass storepass keypass hmac salt pepper seed totp jwt sas pat \
    sig signature assertion authorization cookie webhook pfx pkcs keystore keytab recovery activation",
);
static COMMAND_WORDS: WordList = WordList::new(
    "exec executing command commands cmd runcmd bootcmd args argv inline script sudo \
    echo printf bash sh powershell entrypoint send sendline",
);
static USER_WORDS: WordList = WordList::new("user username users admin administrator root uid account");
static KEY_WORDS: WordList =
    WordList::new("key keys private secure protected masked encrypted license licence answer shared");

impl Cue {
    pub fn of(word: &[u8]) -> Option<Self> {
        let lowered = word.to_ascii_lowercase();
        if SECRET_PARTS.iter().any(|part| lowered.has(part)) {
            return Some(Self::Secret);
        }
        let of_piece = |piece: &[u8]| match piece {
            _ if SECRET_WORDS.has(piece) => Some(Self::Secret),
            _ if COMMAND_WORDS.has(piece) => Some(Self::Command),
            _ if USER_WORDS.has(piece) => Some(Self::User),
            _ if KEY_WORDS.has(piece) => Some(Self::Key),
            _ => None,
        };
        pieces(word).filter_map(|piece| of_piece(&word[piece])).max()
    }

    /// How many bytes after it a secret may begin.
    pub fn reach(self) -> usize {
        match self {
            Self::Key => 12,
            Self::User => 40,
            Self::Secret => 100,
            Self::Command => 240,
        }
    }
}
