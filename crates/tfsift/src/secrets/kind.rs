//! The kinds of thing that are hidden or replaced.

/// In the order in which a review lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Password,
    PrivateKey,
    Key,
    Token,
    Authorization,
    Cookie,
    Signature,
    /// What a secret store holds, and data that often has credentials in it.
    Secret,
    /// The part of a URL that lets anyone post to it.
    Webhook,
    /// A value given to Terraform or to a provisioner's command.
    Argument,
    /// Bytes that are not text, and so cannot be searched.
    Unreadable,
    /// A random-looking string that nothing shows to be harmless. Only exports replace it.
    Random,
    /// A word that someone may have chosen as a password, and that nothing shows to be a name. Likewise.
    Chosen,
    /// The user's own word or pattern.
    Custom,
    /// A subscription, tenant, account or directory object.
    Account,
    Project,
    Email,
    Address,
    User,
}

impl Kind {
    /// Identifiers get stand-ins, and only in exports. Secrets are masked everywhere.
    pub fn is_identifier(self) -> bool {
        self >= Self::Account
    }

    /// Nothing marks it, so it may be harmless. Its mask has a number, which keeps equal values equal.
    pub fn is_unmarked(self) -> bool {
        matches!(self, Self::Random | Self::Chosen)
    }

    /// A heading for a list of them.
    pub fn label(self) -> &'static str {
        match self {
            Self::Password => "Passwords",
            Self::PrivateKey => "Private keys",
            Self::Key => "Access and API keys",
            Self::Token => "Tokens",
            Self::Authorization => "Authorization headers",
            Self::Cookie => "Cookies",
            Self::Signature => "Signatures",
            Self::Secret => "Secret values",
            Self::Webhook => "Webhook URLs",
            Self::Unreadable => "Bytes that are not text",
            Self::Random => "Random-looking strings",
            Self::Chosen => "Possible passwords",
            Self::Argument => "Command-line values",
            Self::Custom => "Your words and patterns",
            Self::Account => "Account, subscription and tenant ids",
            Self::Project => "Project ids",
            Self::Email => "E-mail addresses",
            Self::Address => "Public IP addresses",
            Self::User => "User names",
        }
    }
}
