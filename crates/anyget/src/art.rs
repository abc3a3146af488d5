//! ANSI art, whose SAUCE record is metadata and not text.

use anyget_text::Sauce;

use crate::{ByteStream, Bytes, Metadata, Result, Source, async_trait, attribute};

/// How far a file is read ahead, to find the record at its end.
pub(crate) const MAX_LOOK_AHEAD: usize = 1024 * 1024;

const EXTENSIONS: [&str; 5] = ["ans", "ansi", "diz", "ice", "nfo"];

/// Whether the name says that it is art, and so may have a record.
pub(crate) fn is_named_as_art(metadata: &Metadata) -> bool {
    let name = metadata.name().unwrap_or(metadata.url().path());
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    EXTENSIONS
        .iter()
        .any(|own| own.eq_ignore_ascii_case(extension))
}

/// The metadata with the facts of the record.
pub(crate) fn with_facts(metadata: Metadata, sauce: Sauce<'_>) -> Metadata {
    metadata
        .with_value(attribute::TITLE, sauce.title())
        .with_value(attribute::AUTHOR, sauce.author())
        .with_value(attribute::ART_GROUP, sauce.group())
        .with_value(attribute::CREATED, sauce.date())
        .with_value(attribute::COLUMNS, sauce.columns())
        .with_value(attribute::LINES, sauce.lines())
        .with_value(attribute::FONT, sauce.font())
        .with_value(attribute::COMMENTS, sauce.comments())
}

/// The stream without the record at its end, if it has one.
pub(crate) fn without_sauce(stream: ByteStream) -> ByteStream {
    let held = Bytes::new();
    ByteStream::new(WithoutSauce { stream, held })
}

struct WithoutSauce {
    stream: ByteStream,
    /// Bytes that may turn out to be the record.
    held: Bytes,
}

#[async_trait]
impl Source for WithoutSauce {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let next = self.stream.next_chunk().await;
        let held = std::mem::take(&mut self.held);
        let mut bytes = match next {
            _ if held.is_empty() => match next? {
                Some(chunk) => chunk,
                None => return Ok(None),
            },
            Ok(Some(chunk)) => [held, chunk].concat().into(),
            // A stream repeats its end or its failure, so the next call meets that again.
            _ => return Ok(Some(held.slice_ref(Sauce::strip(&held)))),
        };
        self.held = bytes.split_off(Sauce::certain_content(&bytes));
        Ok(Some(bytes))
    }
}
