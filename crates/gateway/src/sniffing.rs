//! Which foreign content could act as a page of ours.

use anyget::MediaType;

/// How much of a body a browser looks at when it distrusts the media type.
pub(crate) const SNIFFED_BYTES: usize = 1024;

/// The tags that make a browser which sniffs take any content for HTML.
const SNIFFED_TAGS: [&str; 12] = [
    "<!doctype",
    "<a href",
    "<body",
    "<head",
    "<html",
    "<iframe",
    "<img",
    "<plaintext",
    "<pre",
    "<script",
    "<table",
    "<title",
];

/// Whether some browser might run a script in content of this type that starts this way.
///
/// Today's browsers obey the headers that forbid it. This is for those that came before.
pub(crate) fn could_run(media_type: &MediaType, start: &[u8]) -> bool {
    let (family, member) = media_type.as_str().split_once('/').unwrap_or_default();
    let syntax = member.rsplit(['+', '-']).next().unwrap_or(member);
    let start = &start[..start.len().min(SNIFFED_BYTES)];
    let start = String::from_utf8_lossy(start)
        .to_ascii_lowercase()
        .replace('\0', "");
    matches!(family, "multipart" | "message" | "unknown")
        || member.contains("html")
        || matches!(
            syntax,
            "xml" | "xsl" | "flash" | "hta" | "component" | "unknown"
        )
        || SNIFFED_TAGS.iter().any(|tag| start.contains(tag))
}
