//! OPAC records: a work's MARC record, and where the library keeps its copies.

use anyget_core::{Charset, Error, ErrorKind, Format, MediaType, Metadata, Remedy, Result};

use crate::ber::{Element, Tag};
use crate::marc::Marc;
use crate::text;

pub(crate) const MEDIA_TYPE: MediaType = MediaType::from_static("application/x-z3950-opac");

const WORK: Tag = Tag::context(1);
const HOLDINGS: Tag = Tag::context(2);
const MARC_HOLDING: Tag = Tag::context(1);
const COPIES: Tag = Tag::context(19);
const IS_AVAILABLE: Tag = Tag::context(1);

/// The fields of Z39.50's `HoldingsAndCircData` and `CircRecord` that a borrower needs, by tag.
const HOLDING_FIELDS: [(u32, &str); 8] = [
    (8, "Library"),
    (9, "Location"),
    (10, "Shelf"),
    (11, "Call number"),
    (12, "Shelved as"),
    (13, "Copy"),
    (17, "Volumes"),
    (14, "Note"),
];
const COPY_FIELDS: [(u32, &str); 5] = [
    (5, "Item"),
    (8, "Volume"),
    (2, "Available from"),
    (4, "Restrictions"),
    (10, "Now at"),
];

pub(crate) fn format() -> Format {
    Format::new(MEDIA_TYPE, render)
}

/// The record of the work itself.
pub(crate) fn work(content: &[u8], charset: Option<Charset>) -> Option<Marc> {
    marc_in(Element::parse(content).ok()?.child(WORK)?, charset)
}

fn marc_in(external: Element<'_>, charset: Option<Charset>) -> Option<Marc> {
    const OCTETS: Tag = Tag::context(1);
    Marc::first(&external.child(OCTETS)?.octets(), charset)
}

fn render(content: &[u8], metadata: &Metadata) -> Result<String> {
    let unreadable = || {
        Error::new(
            ErrorKind::Protocol,
            "the OPAC record is not well-formed, or holds no MARC",
        )
        .with_remedy(Remedy::Save)
    };
    let (record, charset) = (
        Element::parse(content).map_err(|_| unreadable())?,
        metadata.charset(),
    );
    let marc = |external| {
        marc_in(external, charset)
            .map(|marc| marc.to_string())
            .ok_or_else(unreadable)
    };
    let mut page = record
        .child(WORK)
        .map(marc)
        .transpose()?
        .unwrap_or_default();
    let holdings = record
        .child(HOLDINGS)
        .into_iter()
        .flat_map(Element::children);
    for (number, holding) in (1u64..).zip(holdings) {
        page += &format!("\nHolding {number}\n");
        if holding.tag == MARC_HOLDING {
            page += &marc(holding)?;
            continue;
        }
        page += &fields(holding, &HOLDING_FIELDS, "  ", charset);
        for copy in holding
            .child(COPIES)
            .into_iter()
            .flat_map(Element::children)
        {
            page += match copy.child(IS_AVAILABLE).is_some_and(Element::boolean) {
                true => "  Available\n",
                false => "  Not available\n",
            };
            page += &fields(copy, &COPY_FIELDS, "    ", charset);
        }
    }
    Ok(page)
}

fn fields(
    element: Element<'_>,
    labels: &[(u32, &str)],
    indent: &str,
    charset: Option<Charset>,
) -> String {
    let line = |&(number, label): &(u32, &str)| {
        let bytes = element.child(Tag::context(number))?.octets();
        let value = text::decode(bytes.trim_ascii(), charset);
        (!value.is_empty()).then(|| format!("{indent}{label}: {value}\n"))
    };
    labels.iter().filter_map(line).collect()
}
