//! A file of records as text for people.

use anyget_core::{Error, ErrorKind, Format, MediaType, Metadata, Remedy, Result};

use super::file;
use super::record::Marc;

pub(crate) const MEDIA_TYPE: MediaType = MediaType::from_static("application/marc");

pub(crate) fn format() -> Format {
    Format::partial(MEDIA_TYPE, render)
}

/// All that can be read, and an error for the first record that lost something.
fn render(content: &[u8], metadata: &Metadata) -> Result<(String, Option<Error>)> {
    let (mut page, mut first_loss, mut has_read_one) = (String::new(), None, false);
    for (number, record) in (1u64..).zip(file::records(content)) {
        page += if number == 1 { "" } else { "\n" };
        match Marc::parse(record, metadata.charset()) {
            Some(marc) => {
                has_read_one = true;
                page += &marc.to_string();
                if let Some(tag) = marc.lost.first() {
                    let loss =
                        format!("field {tag} of MARC record {number} is missing or cut short");
                    first_loss.get_or_insert(loss);
                }
            }
            None => {
                let loss = format!("record {number} is not well-formed MARC, or is too large");
                page += &format!("({loss})\n");
                first_loss.get_or_insert(loss);
            }
        }
    }
    let error =
        first_loss.map(|loss| Error::new(ErrorKind::Protocol, loss).with_remedy(Remedy::Save));
    match error {
        Some(error) if !has_read_one => Err(error),
        error => Ok((page, error)),
    }
}
