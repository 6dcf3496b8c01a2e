//! The places that show a random-looking string to be harmless: ids, hashes, page tokens and certificates.

use std::ops::Range;

use bstr::ByteSlice;

use super::classify::is_listed;
use super::detect::names;
use super::{escape, randomness};
use crate::text::{Scan, finder};

/// The last word of a name whose value is an id, a hash or public.
const PUBLIC_ENDS: &str = "id ids uid uuid guid oid tid kid identifier identifiers arn arns name names \
    etag match hash hashes sha md crc digest checksum checksums shasum fingerprint fingerprints thumbprint \
    thumbprints h zh commit revision version versions ref reference ray trace traceparent tracestate tracking \
    correlation context request operation serial lineage marker cursor boundary host hostname domain bucket \
    cert certs certificate certificates ca modulus xt xc tag image ami";

/// Names under which a UUID is an id. For other strings they say too little.
const UUID_ENDS: &str = "subscription subscriptions tenant principal client object owner role definition \
    resource scope group groups member members audience aud sub iss app application lock instance zone project \
    network subnet volume policy source target parent activity transaction job task run token key \
    server port router flavor snapshot disk image user account deployment assignment rule set pool listener \
    workspace cluster node vm machine device record plan for of";

/// The last word of a name whose value is a name or one of an API's constants.
const NAME_ENDS: &str = "user username owner role group groups type types kind status state location locations \
    region regions zone zones size sku tier family class action actions operation method mode namespace database \
    schema table cluster project label title path file dir directory url uri endpoint address server provider \
    module source resource service application environment team alias slug prefix suffix pool node network subnet \
    repo repository branch org organization workspace stack engine runtime format protocol os platform publisher \
    offer template profile policy queue topic target agent datastore storage model vendor category reason rpc \
    attribute package chart release instance vm container volume city country timezone by lang locale";

/// The last word of a name whose value is a sentence.
const SENTENCE_ENDS: &str = "description message summary detail details error comment comments notes display";

/// Path segments that a secret follows, though they sound like any collection.
const SECRET_FOLDERS: &str = "hooks webhooks tokens keys apikeys secrets passwords credentials sessions \
    services invites invitations licenses licences codes triggers access events alerts logs metrics";

/// The headers that the clouds add for their own support.
const CLOUD_HEADERS: [&str; 8] =
    ["x-ms-", "x-msedge-", "x-azure-", "x-amz-", "x-amzn-", "x-goog-", "x-guploader-", "cf-"];

pub(super) fn is_public_name(name: &[u8]) -> bool {
    let name = names::last_part(name);
    let words = names::Words::of(name);
    let is_cloud_header = || {
        let header = name.to_ascii_lowercase().replace("_", "-");
        header.starts_with_any(&CLOUD_HEADERS) && !header.contains_str("-meta-")
    };
    let letters = words.letters();
    let is_public = is_listed(words.last(), PUBLIC_ENDS)
        // A `sid` is often a session's.
        || letters.ends_with(b"id")
            && !is_listed(words.last(), "sid valid invalid paid android liquid hybrid grid avoid said did")
        || ["public", "pubkey", "certificateauthority", "authorizedkey"]
            .iter()
            .any(|word| letters.contains_str(word))
        || letters.ends_with(b"token") && names::rule_for(name).is_none()
        || is_cloud_header();
    // SNMP's settings name the algorithm, and then give the passphrase.
    let is_public = is_public && name != b"SHA" && name != b"MD5";
    // An external id is what lets a third party assume an AWS role.
    is_public && !letters.ends_with(b"externalid") && names::rule_for(name).is_none()
}

pub(super) fn is_uuid_name(name: &[u8]) -> bool {
    let words = names::Words::of(names::last_part(name));
    (is_listed(words.last(), UUID_ENDS) || words.letters().ends_with(b"id"))
        && names::rule_for(name).is_none()
}

/// Whether a word under this name is a name itself, and no password.
pub(super) fn is_name_of_name(name: &[u8]) -> bool {
    let words = names::Words::of(names::last_part(name));
    is_listed(words.last(), NAME_ENDS) && names::rule_for(name).is_none() || is_public_name(name)
}

/// Whether several words under this name are a title or a sentence, and no passphrase.
pub(super) fn is_name_of_words(name: &[u8]) -> bool {
    is_listed(names::Words::of(name).last(), SENTENCE_ENDS) || is_name_of_name(name)
}

/// Whether the segment of a path before `start` says that a secret follows, as `/password/` does.
pub(super) fn is_secret_folder(text: &[u8], start: usize) -> bool {
    let folder =
        text[..start].before("/").map(|path| escape::word(path, path.len(), 40, names::is_name_byte));
    folder.is_some_and(|folder| {
        is_listed(&text[folder], "password passwd pass pwd token key apikey auth login")
    })
}

/// Whether the last segments of a path are about tokens, so that what follows may be one.
pub(super) fn is_path_of_secret(path: &[u8]) -> bool {
    const WORDS: &str = "acl token tokens apikey apikeys session sessions secret password hook hooks webhook \
        invite invites invitation invitations ping push auth login activate verify reset unwrap license licence";
    path.rsplit_str("/").skip(1).take(2).any(|segment| is_listed(segment, WORDS))
}

/// Whether what follows this segment of a path is a resource's id.
pub(super) fn is_collection(segment: &[u8]) -> bool {
    let is_plural =
        segment.len() > 3 && segment.ends_with(b"s") && segment.iter().all(|byte| !byte.is_ascii_digit());
    is_plural && !is_listed(segment, SECRET_FOLDERS)
        || is_listed(segment, "hostedzone change distribution commit operation")
}

/// Terragrunt names two folders of its cache by SHA-1 hashes of paths, in 27 letters of base64 each.
pub(super) fn is_in_terragrunt_cache(text: &[u8], range: &Range<usize>) -> bool {
    const FOLDER: &str = ".terragrunt-cache";
    const HASHES: usize = 2 * (1 + 27);
    let before = &text[range.end.saturating_sub(FOLDER.len() + HASHES).min(range.start)..range.end];
    before.find(FOLDER).is_some_and(|at| {
        let is_hash =
            |hash: &[u8]| hash.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
        before[at + FOLDER.len()..].chunks(HASHES / 2).all(|it| b"/\\".contains(&it[0]) && is_hash(&it[1..]))
    })
}

/// Whether a run in the word that begins at `word` is public by its own form: a host, a public key, a certificate.
pub(super) fn is_public_value(text: &[u8], word: usize, run: Range<usize>) -> bool {
    // SSH's public keys, and `-----BEGIN CERT` and `-----BEGIN PUBLIC` in base64.
    const STARTS: [&str; 5] =
        ["AAAAB3Nz", "AAAAC3Nz", "AAAAE2Vj", "LS0tLS1CRUdJTiBDRVJU", "LS0tLS1CRUdJTiBQVUJM"];
    let is_host = || {
        let label = text[run.clone()].trim_start_with(|letter| letter == '/');
        let domain = text[run.end..].head(200).take_while(names::is_name_byte).0;
        let ending = randomness::parts(domain).last().unwrap_or_default();
        !label.iter().any(|&byte| byte.is_ascii_uppercase() || byte == b'/')
            && domain.iter().filter(|&&byte| byte == b'.').count() >= 2
            && domain.starts_with(b".")
            && (2..=8).contains(&ending.len())
            && ending.iter().all(u8::is_ascii_lowercase)
    };
    text[run.clone()].starts_with_any(&STARTS) || text[word..].starts_with(b"arn%3A") || is_host()
}

/// The PEM blocks of a text that hold certificates and public keys.
pub(super) struct Certificates<'a> {
    text: &'a [u8],
    /// The first block that does not end before the last place asked about.
    block: Range<usize>,
}

impl<'a> Certificates<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, block: 0..0 }
    }

    /// Places must be asked about in order.
    pub fn contains(&mut self, at: usize) -> bool {
        const LONGEST: usize = 32 << 10;
        while at >= self.block.end {
            let Some(found) = finder!("-----BEGIN ").find(&self.text[self.block.end..]) else {
                self.block = usize::MAX..usize::MAX;
                break;
            };
            let start = self.block.end + found + "-----BEGIN ".len();
            let is_public = self.text[start..].starts_with_any(&[
                "CERTIFICATE",
                "PUBLIC KEY",
                "RSA PUBLIC",
                "PGP PUBLIC",
            ]);
            // It ends at the next marker, which is its own unless it was cut short.
            let label_end = start + self.text[start..].head(40).find("-----").map_or(0, |at| at + 5);
            let end = finder!("-----").find(self.text[label_end..].head(LONGEST)).map(|end| label_end + end);
            self.block = start
                ..end.filter(|&end| is_public && self.text[end..].starts_with(b"-----END")).unwrap_or(start);
        }
        self.block.contains(&at) && escape::previous(self.text, at) != b'='
    }
}
