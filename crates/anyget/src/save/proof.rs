//! What shows that a part and a response are of the same resource.
//!
//! The text form is stored on users' disks, and docs/downloads.md describes it. Version 1 must stay
//! readable for ever. A new key needs no new version, unless a reader that skips it would go wrong.

use std::fmt::Write;

use anyget_core::{Metadata, Url};

use super::Restart;

const FIRST_LINE: &str = "anyget-part 1";
const LAST_LINE: &str = "end";
/// A longer ETag is left out.
const MAX_ETAG_LENGTH: usize = 1024;
/// Room for the longest URL, and as much again.
pub(super) const MAX_PROOF_LENGTH: u64 = 128 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Proof {
    url: String,
    etag: Option<String>,
    /// In seconds since 1970.
    modified: Option<i64>,
    size: Option<u64>,
    resumable: bool,
}

impl Proof {
    /// The proof for a response to `url`. It is resumable if it has the server's own bytes.
    pub(super) fn new(url: &Url, metadata: &Metadata, resumable: bool) -> Self {
        let fits = |etag: &&str| {
            (1..=MAX_ETAG_LENGTH).contains(&etag.len()) && !etag.contains(char::is_control)
        };
        Self {
            url: identity(url),
            etag: metadata.etag().filter(fits).map(str::to_owned),
            modified: metadata.modified().map(|time| time.to_unix()),
            size: metadata.size(),
            resumable,
        }
    }

    /// Reads the text form. `None` if it is damaged, or of a version that we don't know.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        if lines.next()? != FIRST_LINE || lines.next_back()? != LAST_LINE {
            return None;
        }
        let (mut url, mut etag, mut modified, mut size, mut resumable) =
            (None, None, None, None, None);
        for line in lines {
            match line.split_once(' ')? {
                ("url", value) => url = Some(value.to_owned()),
                ("etag", value) => etag = Some(value.to_owned()),
                ("modified", value) => modified = Some(value.parse().ok()?),
                ("size", value) => size = Some(value.parse().ok()?),
                ("resumable", value) => resumable = Some(value == "yes"),
                _ => {}
            }
        }
        Some(Self {
            url: url?,
            etag,
            modified,
            size,
            resumable: resumable?,
        })
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = format!("{FIRST_LINE}\nurl {}\n", self.url);
        // Writing to a string can't fail.
        if let Some(etag) = &self.etag {
            let _ = writeln!(text, "etag {etag}");
        }
        if let Some(modified) = self.modified {
            let _ = writeln!(text, "modified {modified}");
        }
        if let Some(size) = self.size {
            let _ = writeln!(text, "size {size}");
        }
        let resumable = if self.resumable { "yes" } else { "no" };
        let _ = writeln!(text, "resumable {resumable}\n{LAST_LINE}");
        text
    }

    pub(super) fn is_resumable(&self) -> bool {
        self.resumable
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.size
    }

    /// Whether a request for `url` could continue the part at all.
    pub(super) fn admits(&self, url: &Url) -> Result<(), Restart> {
        match () {
            () if self.url != identity(url) => Err(Restart::OtherUrl),
            () if !self.resumable => Err(Restart::Converted),
            () => Ok(()),
        }
    }

    /// Whether it tells one version from another, so that no bytes need comparing.
    pub(super) fn is_conclusive(&self) -> bool {
        self.strong_etag().is_some() || self.date_and_size().is_some()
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

    /// Whether both are shown to be of one version.
    pub(super) fn confirms(&self, other: &Self) -> bool {
        let both_state_etag = self.strong_etag().and(other.strong_etag()).is_some();
        let both_state_date = self.date_and_size().and(other.date_and_size()).is_some();
        (both_state_etag || both_state_date) && !self.contradicts(other)
    }

    /// A weak ETag promises the same meaning, but not the same bytes.
    fn strong_etag(&self) -> Option<&str> {
        self.etag.as_deref().filter(|etag| !etag.starts_with("W/"))
    }

    fn date_and_size(&self) -> Option<(i64, u64)> {
        self.modified.zip(self.size)
    }
}

fn identity(url: &Url) -> String {
    url.without_password().without_fragment().into()
}
