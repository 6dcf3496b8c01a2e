//! Finds secrets in any text, raw or decoded, by where they stand and by their shape.
//!
//! One search finds the words that could matter, and only the text around those is parsed.

mod arguments;
mod bare;
mod blocks;
mod chpasswd;
mod commands;
mod encoded;
mod fields;
mod http;
mod kubernetes;
pub(super) mod names;
mod piped;
mod programs;
mod prose;
mod scope;
mod shapes;
mod shell;
mod siblings;
mod sql;
mod stores;
mod value;
pub(super) mod vendors;
mod webhooks;

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;

pub(super) use scope::Scope;
pub(super) use shapes::pem_line;

use super::word_search::WordSearch;
use super::{Kind, classify, escape};

/// A secret's place in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Detection {
    pub range: Range<usize>,
    pub kind: Kind,
    /// The value is distinctive enough to hide wherever it recurs.
    pub spreads: bool,
    /// Its own line does not show it to be secret. From here to its end is what marks this one place.
    pub lead: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Keyword {
    Name,
    /// With its number among the vendors' shapes.
    Shape(u8),
    Command(commands::Keyword),
    Sql,
    Webhook,
    Base64,
    QueryCode,
    ShownValue,
    Environment,
    Gzip,
    Pem,
    Bearer,
    Chpasswd,
    Variable,
    Store(stores::Marker),
}

pub(super) fn keywords() -> impl Iterator<Item = (&'static str, Keyword)> {
    let others = [
        ("-begin", Keyword::Pem),
        ("bearer", Keyword::Bearer),
        ("chpasswd", Keyword::Chpasswd),
        ("-var", Keyword::Variable),
        ("tf_var_", Keyword::Environment),
        ("code=", Keyword::QueryCode),
        (" is \"", Keyword::ShownValue),
        (" is \\", Keyword::ShownValue),
        ("\\x1f\\x8b", Keyword::Gzip),
        ("-backend-config", Keyword::Variable),
    ];
    (others.into_iter())
        .chain(vendors::shapes().zip(0..).map(|((prefix, ..), number)| (prefix, Keyword::Shape(number))))
        .chain(stores::MARKERS.iter().map(|&(word, marker)| (word, Keyword::Store(marker))))
        .chain(names::KEYWORDS.iter().map(|word| (word.as_str(), Keyword::Name)))
        .chain(commands::keywords().map(|(word, keyword)| (word, Keyword::Command(keyword))))
        .chain(sql::KEYWORDS.map(|word| (word, Keyword::Sql)))
        .chain(webhooks::KEYWORDS.map(|word| (word, Keyword::Webhook)))
        .chain(encoded::KEYWORDS.iter().map(|word| (word.as_str(), Keyword::Base64)))
}

/// How far a rule may look for what makes a value secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The text is one message, or part of one.
    Message,
    /// The text is a stretch of the file, where the next line may be someone else's.
    Line,
}

/// One search of one text.
pub(super) struct Search<'a> {
    text: &'a [u8],
    reach: Reach,
    detections: &'a mut Vec<Detection>,
    /// How far each rule has read. None reads a text twice, which keeps the time linear.
    hidden_until: usize,
    named_until: usize,
    walked_until: usize,
    hashed_until: usize,
    chpasswd_until: usize,
    pem_until: usize,
    kubernetes_until: usize,
    command_until: usize,
    command_bytes: usize,
    provisioner_until: usize,
    webhook_until: usize,
    encoded_until: usize,
    sibling_until: usize,
    rejected_until: usize,
    key_set_until: usize,
    line_end: usize,
    /// The last run that had a prefix and was no token, but for its first byte, where another prefix may begin.
    near_miss: Range<usize>,
    /// How many layers of base64 this text was inside.
    depth: u8,
    /// The last name that was looked up. A long line can repeat one a million times.
    last_name: (Range<usize>, Option<names::Rule>),
    /// The latest plain header, and the latest in a list.
    header_lines: [Range<usize>; 2],
    cookies: Range<usize>,
}

/// Appends the secrets in `text`. They may overlap, and are in no strict order.
pub(super) fn find(text: &[u8], scope: Scope, reach: Reach, detections: &mut Vec<Detection>) {
    Search::new(text, reach, detections).run(scope);
}

/// Appends the secrets that `value` has because it is called `name`.
pub(super) fn find_named(name: &[u8], value: &[u8], detections: &mut Vec<Detection>) {
    if let Some(rule) = names::rule_for(name) {
        Search::new(value, Reach::Message, detections).take(0..value.len(), rule, None);
    }
}

impl<'a> Search<'a> {
    pub fn new(text: &'a [u8], reach: Reach, detections: &'a mut Vec<Detection>) -> Self {
        Self {
            text,
            reach,
            detections,
            hidden_until: 0,
            named_until: 0,
            walked_until: 0,
            near_miss: 0..0,
            hashed_until: 0,
            chpasswd_until: 0,
            pem_until: 0,
            command_until: 0,
            command_bytes: 0,
            provisioner_until: 0,
            webhook_until: 0,
            encoded_until: 0,
            sibling_until: 0,
            rejected_until: 0,
            key_set_until: 0,
            line_end: 0,
            depth: 0,
            last_name: (0..0, None),
            header_lines: Default::default(),
            cookies: 0..0,
            kubernetes_until: 0,
        }
    }

    fn run(mut self, scope: Scope) {
        static KEYWORDS: LazyLock<WordSearch<Keyword>> = LazyLock::new(|| WordSearch::new(keywords()));
        KEYWORDS.each(self.text, &mut |at, keyword| self.follow(at, keyword));
        self.finish(scope);
    }

    /// Looks at the text around one of the `keywords`.
    pub fn follow(&mut self, at: usize, keyword: Keyword) {
        match keyword {
            Keyword::Pem => self.pem(at),
            _ if at < self.hidden_until => {}
            Keyword::Name if at < self.named_until => {}
            Keyword::Name => self.named_until = self.name(at),
            Keyword::Shape(number) => self.shape(at, number),
            Keyword::Command(keyword) => self.command(at, keyword),
            Keyword::Sql => self.sql(at),
            Keyword::Webhook => self.webhook(at),
            Keyword::Base64 => self.encoded(at),
            Keyword::QueryCode => self.query_code(at),
            Keyword::ShownValue => self.shown_value(at),
            Keyword::Environment => self.environment_variable(at),
            Keyword::Gzip => self.escaped_gzip(at),
            Keyword::Bearer => self.bearer(at),
            Keyword::Chpasswd => self.chpasswd(at),
            Keyword::Variable => self.variable(at),
            Keyword::Store(marker) => self.marker(at, marker),
        }
    }

    /// Applies the rules that have no keyword.
    pub fn finish(mut self, scope: Scope) {
        for at in memchr::memchr2_iter(b'@', b'$', self.text) {
            if self.text[at] == b'@' { self.url_password(at) } else { self.hash(at) }
        }
        self.scope(scope);
    }

    /// The text, up to where a rule that began at `at` must stop.
    fn within_reach(&mut self, at: usize) -> &'a [u8] {
        if self.reach == Reach::Message {
            return self.text;
        }
        if at >= self.line_end {
            self.line_end = escape::line_end(self.text, at);
        }
        &self.text[..self.line_end]
    }

    fn push(&mut self, range: Range<usize>, kind: Kind, spreads: bool, lead: Option<usize>) {
        if !classify::is_placeholder(&self.text[range.clone()]) {
            // A rule that looked ahead has left text behind that is yet to be searched.
            if lead.is_none() {
                self.hidden_until = self.hidden_until.max(range.end);
            }
            self.detections.push(Detection { range, kind, spreads, lead });
        }
    }

    /// Hides the value if it looks as much like a secret as its name requires.
    fn take(&mut self, range: Range<usize>, rule: names::Rule, lead: Option<usize>) {
        let value = &self.text[range.clone()];
        match rule.kind {
            Kind::Authorization => self.authorization(range, rule, lead),
            Kind::Cookie => self.cookies(range, rule),
            Kind::Webhook => match value.find("//").filter(|_| value.starts_with(b"http")) {
                Some(slashes) => self.secret_path(range.start + slashes + 2..range.end, true),
                None => {
                    self.take(range, names::Rule { kind: Kind::Secret, test: names::Test::Generated }, lead)
                }
            },
            _ if !rule.accepts(value) => {}
            // The log does not say which variables are sensitive. Most are names, which the rest of it needs.
            Kind::Argument => {
                let spreads = rule.requiring(names::Test::NotWords).accepts(value) && !classify::is_id(value);
                self.push(range, Kind::Argument, spreads, lead)
            }
            kind => {
                // A store holds hosts and user names too.
                let is_host_or_words = || {
                    value.contains(&b'.')
                        || !value.iter().any(u8::is_ascii_digit) && !value.iter().any(u8::is_ascii_uppercase)
                };
                let may_be_name = kind == Kind::Secret
                    && classify::is_wordy(value)
                    && (rule.test == names::Test::AnyHere || lead.is_some() && is_host_or_words());
                // Each request has a signature of its own, which is of no use for another.
                let is_single_use = kind == Kind::Signature && value.iter().all(u8::is_ascii_hexdigit);
                let is_common = classify::is_common(value)
                    && !(kind == Kind::Password && classify::may_be_password(value));
                self.push(range, kind, !(is_common || may_be_name || is_single_use), lead)
            }
        }
    }
}
