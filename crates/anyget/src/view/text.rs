//! The lines of a plain text, an article or a record, with a link for each URL in them.

use std::ops::Range;

use anyget_text::{Place, Repertoire, Style};

use super::clean::{clean, styled};
use super::line::{Line, Link};
use super::options::ViewOptions;
use super::pen::Pen;
use crate::{ByteStream, Result, Url};

/// A line of more bytes is given out in parts.
const MAX_LINE_LENGTH: usize = 64 * 1024;

pub(super) struct TextLines {
    /// Printable UTF-8, whose lines end in a line feed.
    stream: ByteStream,
    /// What has arrived of the next line, and where in the stream that starts.
    partial: Vec<u8>,
    offset: u64,
    place: Option<Place>,
    has_passed_place: bool,
    repertoire: Repertoire,
    pen: Pen,
    links: u64,
    numbers_links: bool,
}

impl TextLines {
    pub(super) fn new(stream: ByteStream, place: Option<Place>, options: &ViewOptions) -> Self {
        Self {
            stream,
            partial: Vec::new(),
            offset: 0,
            place,
            has_passed_place: place.is_none(),
            repertoire: options.repertoire,
            pen: Pen::default(),
            links: 0,
            numbers_links: options.numbers_links,
        }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Line>> {
        loop {
            let chunk = match self.stream.next_chunk().await {
                Ok(Some(chunk)) => chunk,
                Ok(None) if self.partial.is_empty() && self.has_passed_place => return Ok(None),
                Err(error) if self.partial.is_empty() => return Err(error),
                // A stream repeats its end or its failure, so the next call meets that again.
                _ => return Ok(Some(self.take_line(true))),
            };
            let room = MAX_LINE_LENGTH.saturating_sub(self.partial.len());
            let starts_character = |byte: u8| byte & 0xC0 != 0x80;
            let mut bytes = chunk.iter().enumerate();
            let end = bytes
                .position(|(at, &byte)| byte == b'\n' || (at >= room && starts_character(byte)));
            self.partial
                .extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
            if let Some(end) = end {
                let is_whole = chunk[end] == b'\n';
                self.stream
                    .unread(chunk.slice(end + usize::from(is_whole)..));
                return Ok(Some(self.take_line(is_whole)));
            }
        }
    }

    fn take_line(&mut self, is_whole: bool) -> Line {
        let source = String::from_utf8_lossy(&self.partial);
        let next_offset = self.offset + source.len() as u64 + u64::from(is_whole);
        let mut line = styled(&source, self.repertoire, &mut self.pen);
        let in_line = |offset: u64| match offset.saturating_sub(self.offset) {
            0 => 0,
            at if at >= source.len() as u64 => line.text.len(),
            at => {
                let before = clean(
                    &source[..source.floor_char_boundary(at as usize)],
                    self.repertoire,
                );
                line.text.floor_char_boundary(before.len())
            }
        };
        if let Some(place) = self.place {
            let is_here = !self.has_passed_place && place.start() < next_offset;
            self.has_passed_place |= is_here;
            line.fragment_start = is_here.then(|| in_line(place.start()));
            let matched = place.matched().unwrap_or_default();
            line.matched = in_line(matched.start)..in_line(matched.end);
        }
        for (range, url) in written_urls(&line.text) {
            // A URL that transliteration has changed would lead somewhere else.
            if self.repertoire == Repertoire::UNICODE
                || is_word_of(&line.text[range.clone()], &source)
            {
                self.links += 1;
                line.links.push(Link {
                    number: self.links,
                    range,
                    url,
                    is_search: false,
                    is_picture: false,
                });
                if self.numbers_links {
                    line.push(&format!(" [{}]", self.links), Style::DIM);
                }
            }
        }
        self.offset = next_offset;
        self.partial.clear();
        line
    }
}

/// The URLs that a line spells out, as in `see <URL:ftp://host/a>.`
fn written_urls(line: &str) -> Vec<(Range<usize>, Url)> {
    if !line.contains("://") && !line.contains("news:") {
        return Vec::new();
    }
    let is_edge = |c: char| c.is_whitespace() || "<>\"()[]".contains(c);
    let mut end = 0;
    let url_in = |piece: &str| {
        let start = end;
        end += piece.len();
        let word = piece.trim_end_matches(|c| is_edge(c) || ".,;:!?'".contains(c));
        let written = word.strip_prefix("URL:").unwrap_or(word);
        let url = Url::parse(written).ok()?;
        let is_meant = url.scheme() == "news" || (url.host().is_some() && written.contains("://"));
        is_meant.then_some((start..start + word.len(), url))
    };
    line.split_inclusive(is_edge).filter_map(url_in).collect()
}

/// Whether `word` stands in `line`, and no letter beyond ASCII carries it on.
fn is_word_of(word: &str, line: &str) -> bool {
    let after = line.split_once(word).map(|(_, after)| after);
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
}
