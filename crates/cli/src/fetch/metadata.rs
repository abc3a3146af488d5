//! What `-I` prints.

use anyget::save::file_name;
use anyget::text::printable;
use anyget::{ListingFormat, Metadata};

/// Nothing, if `-i` has given HTTP's own head.
pub(super) fn describe_beside_heads(metadata: &Metadata, as_json: bool, has_heads: bool) -> String {
    match has_heads && metadata.headers().is_some() {
        true => String::new(),
        false => describe(metadata, as_json),
    }
}

fn describe(metadata: &Metadata, as_json: bool) -> String {
    let name = (metadata.name().map(str::to_owned)).or_else(|| file_name(&metadata.url().into()));
    let metadata = &metadata.clone().with_name(name);
    if as_json {
        return ListingFormat::metadata_json(metadata);
    }
    let common = [
        ("url", Some(metadata.url().as_str().to_owned())),
        ("media_type", metadata.media_type().map(ToString::to_string)),
        (
            "charset",
            metadata.charset().map(|charset| charset.name().to_owned()),
        ),
        ("size", metadata.size().map(|size| size.to_string())),
        ("modified", metadata.modified().map(|time| time.to_string())),
        ("name", metadata.name().map(str::to_owned)),
    ];
    let own = metadata
        .attributes()
        .iter()
        .map(|(name, value)| (name, Some(value.to_string())));
    let line = |(name, value): (&str, Option<String>)| {
        Some(format!("{}: {}\n", printable(name), printable(&value?)))
    };
    common.into_iter().chain(own).filter_map(line).collect()
}
