//! Finding words in the lines of a view.

use std::ops::Range;

use super::line::Line;

/// A place in the lines of a view. The default is their start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The index of the line.
    pub line: usize,
    /// The offset in the line's text, in bytes.
    pub offset: usize,
}

/// The first place at or after `from` where the lines have these words.
///
/// Case and accents are ignored, and a phrase may go on in the next line. To find the next match,
/// start from the end of the last.
///
/// ```
/// use anyget::view::{Position, ViewOptions, find};
/// use anyget::{ByteStream, Metadata, Url, blocking};
///
/// let url = Url::parse("gopher://gopher.example/0/menu")?;
/// let text = ByteStream::from_bytes("Tea, or a Café\nnoir?");
/// let response = blocking::Response::new(Metadata::new(&url), text)?;
/// let view = blocking::Client::new()?.view(response, &ViewOptions::new())?;
/// let lines = view.collect::<Result<Vec<_>, _>>()?;
///
/// let found = find(&lines, "cafe noir", Position::default()).unwrap();
/// assert_eq!(found, Position { line: 0, offset: 10 }..Position { line: 1, offset: 4 });
/// assert_eq!(find(&lines, "cafe noir", found.end), None);
/// # Ok::<(), anyget::Error>(())
/// ```
pub fn find(lines: &[Line], words: &str, from: Position) -> Option<Range<Position>> {
    let numbered = lines.iter().enumerate().skip(from.line);
    let text = numbered.flat_map(|(line, Line { text, .. })| {
        let at = move |offset| Position { line, offset };
        let characters = text.char_indices().chain([(text.len(), '\n')]);
        characters.map(move |(offset, c)| (c, at(offset)..at(offset + c.len_utf8())))
    });
    anyget_text::find_words(text.skip_while(|(_, place)| place.start < from), words)
}
