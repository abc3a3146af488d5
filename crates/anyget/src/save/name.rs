//! File names from URLs and servers, made safe.

use std::path::{Path, PathBuf};

use anyget_core::{Metadata, Request, Url};
use anyget_url::{bidi, percent};

use super::target::NameSource;

/// The longest name that we make, in bytes. It leaves room for a number within the usual 255.
const MAX_NAME_LENGTH: usize = 240;
/// The longest ending, with its dot, that counts as an extension when a name is shortened.
const MAX_EXTENSION_LENGTH: usize = 16;
/// Keeps a saved listing from taking the name of its folder, or of a file beside it.
const LISTING_EXTENSION: &str = ".listing";

/// The name that [`Destination::folder`](super::Destination::folder) takes from the last segment of
/// a request's URL, if that has one. A handler or a web server may suggest another.
///
/// ```
/// let request = "ftp://ftp.example/pub/read%20me.txt;type=a".parse()?;
/// assert_eq!(anyget::save::file_name(&request).unwrap(), "read me.txt");
/// # Ok::<(), anyget::Error>(())
/// ```
pub fn file_name(request: &Request) -> Option<String> {
    Name::of_last_segment(request).map(|name| name.text)
}

/// A name that stays in its folder, is not hidden, and is no option or escape sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Name {
    text: String,
    source: NameSource,
}

impl Name {
    /// The name that a request's stream will most likely have, known before it is opened.
    pub(super) fn expected(request: &Request) -> Self {
        Self::of_last_segment(request).unwrap_or_else(|| match is_web(request.url()) {
            true => Self::fixed("index.html"),
            false => Self::of_folder(request),
        })
    }

    /// A web server chooses a name by a header, or by a redirect to another protocol.
    pub(super) fn of_stream(request: &Request, metadata: &Metadata, trusts_server: bool) -> Self {
        let servers = || {
            let is_wanted = trusts_server && is_web(request.url());
            let text = Self::safe(metadata.name().filter(|_| is_wanted)?)?.text;
            let source = NameSource::Unforeseen;
            Some(Self { text, source })
        };
        (Self::from_handler(request, metadata).or_else(servers))
            .unwrap_or_else(|| Self::expected(request))
    }

    pub(super) fn of_listing(request: &Request, metadata: &Metadata) -> Self {
        let mut name =
            Self::from_handler(request, metadata).unwrap_or_else(|| Self::of_folder(request));
        name.text += LISTING_EXTENSION;
        name.shortened()
    }

    /// What is safe of a decoded name, if anything is.
    pub(super) fn safe(decoded: &str) -> Option<Self> {
        let last = decoded.rsplit(['/', '\\']).next()?;
        let mut text: String = last
            .chars()
            .filter(|&c| !is_control(c))
            .skip_while(|&c| c == '.' || c.is_whitespace())
            .map(|c| if is_reserved(c) { '_' } else { c })
            .collect();
        text.truncate(text.trim_end().len());
        if text.starts_with('-') {
            text.replace_range(..1, "_");
        }
        if cfg!(windows) && is_dos_device(&text) {
            text.insert(0, '_');
        }
        let source = match text == decoded {
            true => NameSource::Url,
            false => NameSource::Unforeseen,
        };
        (!text.is_empty()).then(|| Self { text, source }.shortened())
    }

    pub(super) fn within(&self, folder: &Path) -> PathBuf {
        folder.join(&self.text)
    }

    pub(super) fn source(&self) -> NameSource {
        self.source
    }

    fn fixed(text: &str) -> Self {
        let (text, source) = (text.to_owned(), NameSource::Url);
        Self { text, source }
    }

    /// Outside the web, the handler knows best what its URL names.
    fn from_handler(request: &Request, metadata: &Metadata) -> Option<Self> {
        let name = metadata.name().filter(|_| !is_web(request.url()))?;
        let is_garbled = name.contains(char::REPLACEMENT_CHARACTER);
        Self::safe(name).filter(|_| !is_garbled)
    }

    fn of_last_segment(request: &Request) -> Option<Self> {
        Self::from_segment(request.url().path_segments().next_back()?, request)
    }

    /// Bytes in an unknown charset keep their escapes, which any file system can hold.
    fn from_segment(segment: &str, request: &Request) -> Option<Self> {
        let segment = match is_web(request.url()) {
            true => segment,
            false => without_transfer_type(segment),
        };
        let bytes = percent::decode(segment);
        match (str::from_utf8(&bytes), request.charset()) {
            (Ok(text), _) => Self::safe(text),
            (Err(_), Some(charset)) => Self::safe(&charset.decode(&bytes)),
            (Err(_), None) => {
                let escaped = |&byte: &u8| match byte.is_ascii() {
                    true => char::from(byte).to_string(),
                    false => format!("%{byte:02X}"),
                };
                Self::safe(&bytes.iter().map(escaped).collect::<String>())
            }
        }
    }

    fn of_folder(request: &Request) -> Self {
        let url = request.url();
        (url.path_segments().rev())
            .find_map(|segment| Self::from_segment(segment, request))
            .or_else(|| Self::safe(&url.host()?.to_string()))
            .unwrap_or_else(|| Self::fixed("index"))
    }

    fn shortened(mut self) -> Self {
        let length = self.text.len();
        if length > MAX_NAME_LENGTH {
            let dot = self.text.rfind('.');
            let extension = dot.filter(|dot| length - dot <= MAX_EXTENSION_LENGTH);
            let end = extension.unwrap_or(length);
            let kept = MAX_NAME_LENGTH - (length - end);
            let start = self.text.floor_char_boundary(kept);
            self.text.replace_range(start..end, "");
            self.source = NameSource::Unforeseen;
        }
        self
    }
}

/// On the web the suggested name is the server's choice, and not the handler's reading of the URL.
fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// `;type=a` says how to fetch a file, and is no part of its name (RFC 1738).
fn without_transfer_type(segment: &str) -> &str {
    match segment.rsplit_once(';') {
        Some((name, last)) if last.to_ascii_lowercase().starts_with("type=") => name,
        _ => segment,
    }
}

/// Control characters, line separators, and the marks that change the direction of text.
fn is_control(c: char) -> bool {
    c.is_control() || bidi::is_control(c) || matches!(c, '\u{2028}' | '\u{2029}')
}

fn is_reserved(c: char) -> bool {
    cfg!(windows) && "<>:\"|?*".contains(c)
}

fn is_dos_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    match stem.to_ascii_uppercase().as_bytes() {
        [port @ .., b'0'..=b'9'] => matches!(port, b"COM" | b"LPT"),
        other => matches!(other, b"CON" | b"PRN" | b"AUX" | b"NUL"),
    }
}
