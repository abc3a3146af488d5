//! The facts that tell one version of a resource from another, and their stored form.
//!
//! The text form is stored on users' disks, and docs/downloads.md describes it. Version 1 must stay
//! readable for ever. A new key needs no new version, unless a reader that skips it would go wrong.

use std::fmt;
use std::time::SystemTime;

use anyget_core::{Metadata, Precision, Timestamp, Url};

/// How the text of every version starts.
pub(super) const SIGNATURE: &str = "anyget-part ";
const VERSION: &str = "1";
const LAST_LINE: &str = "end";
/// A longer ETag is left out.
const MAX_ETAG_LENGTH: usize = 1024;
/// Room for the longest URL, and as much again.
pub(super) const MAX_TEXT_LENGTH: u64 = 128 * 1024;
/// How many seconds a date must lie before the reply, so that no later change can have that date.
const MIN_AGE: i64 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Validators {
    url: String,
    etag: Option<String>,
    /// In seconds since 1970.
    modified: Option<i64>,
    size: Option<u64>,
    /// The resource could change and keep these facts (RFC 9110, 8.8.2.2).
    weak: bool,
    resumable: bool,
}

impl Validators {
    /// What is known of a request for `url`. It is resumable if it gets the server's own bytes.
    pub(super) fn of_request(url: &Url, resumable: bool) -> Self {
        Self {
            url: url.without_password().without_fragment().into(),
            resumable,
            ..Self::default()
        }
    }

    /// The same, with what the response states.
    pub(super) fn with_response(self, metadata: &Metadata) -> Self {
        let is_storable = |etag: &&str| {
            (1..=MAX_ETAG_LENGTH).contains(&etag.len()) && !etag.contains(char::is_control)
        };
        Self {
            url: self.url,
            etag: metadata.etag().filter(is_storable).map(str::to_owned),
            modified: metadata.modified().map(Timestamp::to_unix),
            size: metadata.size(),
            weak: self.weak || has_weak_date(metadata),
            resumable: self.resumable && !metadata.is_converted(),
        }
    }

    /// The same facts, which never spare a comparison of bytes.
    pub(super) fn weakened(self) -> Self {
        Self { weak: true, ..self }
    }

    /// Reads the text form. `None` if it is damaged, or of a version that we don't know.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut lines = text.strip_prefix(SIGNATURE)?.lines();
        if lines.next()? != VERSION || lines.next_back()? != LAST_LINE {
            return None;
        }
        let (mut parsed, mut url, mut resumable) = (Self::default(), None, None);
        for line in lines {
            match line.split_once(' ')? {
                ("url", value) => url = Some(value.to_owned()),
                ("etag", value) => parsed.etag = Some(value.to_owned()),
                ("modified", value) => parsed.modified = Some(value.parse().ok()?),
                ("size", value) => parsed.size = Some(value.parse().ok()?),
                ("weak", value) => parsed.weak = value == "yes",
                ("resumable", value) => resumable = Some(value == "yes"),
                _ => {}
            }
        }
        Some(Self {
            url: url?,
            resumable: resumable?,
            ..parsed
        })
    }

    /// The URL that was asked for, without its password and fragment.
    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) fn has_url_of(&self, other: &Self) -> bool {
        self.url == other.url
    }

    pub(super) fn is_resumable(&self) -> bool {
        self.resumable
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.size
    }

    pub(super) fn modified(&self) -> Option<Timestamp> {
        Timestamp::from_unix(self.modified?)
    }

    /// Whether they tell one version from another, so that no bytes need comparing.
    pub(super) fn is_strong(&self) -> bool {
        // A weak ETag is the server's word that the bytes may differ while the meaning stays.
        let has_weak_etag = self.etag.as_ref().is_some_and(|tag| tag.starts_with("W/"));
        !self.weak && !has_weak_etag && (self.etag.is_some() || self.has_date_and_size())
    }

    /// Whether a fact that both state differs.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        differ(&self.etag, &other.etag)
            || differ(&self.modified, &other.modified)
            || differ(&self.size, &other.size)
    }

    /// Whether a later response is shown to be of this version.
    pub(super) fn confirms(&self, later: &Self) -> bool {
        let both_state_etag = self.etag.is_some() && later.etag.is_some();
        let both_state_date = self.has_date_and_size() && later.has_date_and_size();
        self.is_strong() && (both_state_etag || both_state_date) && !self.contradicts(later)
    }

    fn has_date_and_size(&self) -> bool {
        self.modified.is_some() && self.size.is_some()
    }
}

/// The text form.
impl fmt::Display for Validators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{SIGNATURE}{VERSION}\nurl {}", self.url)?;
        if let Some(etag) = &self.etag {
            writeln!(f, "etag {etag}")?;
        }
        if let Some(modified) = self.modified {
            writeln!(f, "modified {modified}")?;
        }
        if let Some(size) = self.size {
            writeln!(f, "size {size}")?;
        }
        if self.weak {
            writeln!(f, "weak yes")?;
        }
        let resumable = if self.resumable { "yes" } else { "no" };
        writeln!(f, "resumable {resumable}\n{LAST_LINE}")
    }
}

/// Many servers make their ETag from the date, so a date that is too fresh weakens the ETag too.
fn has_weak_date(metadata: &Metadata) -> bool {
    let Some(modified) = metadata.modified() else {
        return false;
    };
    let stated = metadata.headers().and_then(|headers| headers.get("date"));
    let now = (stated.and_then(Timestamp::parse))
        .or_else(|| Timestamp::from_system_time(SystemTime::now()));
    modified.precision() < Precision::Second
        || now.is_none_or(|now| now.to_unix() - modified.to_unix() < MIN_AGE)
}
