//! Telling uuencoded data, and that of `begin-base64`, from the text around it.
//!
//! The format has no checksum, and a later part of a file has no marker at all. So a line counts as
//! data only by its shape and its neighbours, and whatever is unclear within the data is damage.

use anyget_core::Result;
use anyget_nntp::plumbing::Span;

use super::alphabet::{Alphabet, DataLine, is_base64};
use super::found::{Ending, Findings, Flaw, Part, Piece, Series};
use super::spool::Data;

/// So many short lines in a row are the file's usual lines, and not its last.
const MAX_SHORT_LINES: usize = 32;
/// Fewer lines of base64 with no `begin` line may be a checksum in a description.
const MIN_BASE64_LINES: u64 = 3;
/// More lines than this with no `begin` line are not a quotation, or a PGP signature.
const MAX_QUOTED_LINES: u64 = 50;

/// The lines since the last `begin` or `end` line.
pub(super) struct Block {
    /// From its `begin` line, if it has one.
    name: Option<String>,
    alphabet: Option<Alphabet>,
    data: Data,
    lines: u64,
    /// Of those, the ones that lack no characters.
    exact_lines: u64,
    /// The short lines since the last full one, which may be text.
    held: Vec<Vec<u8>>,
    gap: Gap,
    extra: Option<usize>,
    /// Whether the last line that was taken for data reads as words.
    ends_like_words: bool,
    has_uneven_lines: bool,
    has_backquote: bool,
    has_zero_line: bool,
    has_stray_line: bool,
}

/// What has come since the last line that could be data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Nothing,
    EmptyLines,
    Text,
}

/// The alphabet and the name in `begin 644 NAME`.
fn parse_begin_line(line: &[u8]) -> Option<(Alphabet, &[u8])> {
    let (alphabet, rest) = match line.strip_prefix(b"begin ") {
        Some(rest) => (Alphabet::Uuencode, rest),
        None => (Alphabet::Base64, line.strip_prefix(b"begin-base64 ")?),
    };
    let rest = rest.trim_ascii();
    let digits = rest
        .iter()
        .take_while(|byte| (b'0'..=b'7').contains(byte))
        .count();
    let name = rest[digits..].strip_prefix(b" ")?;
    (1..=7).contains(&digits).then_some((alphabet, name))
}

impl Block {
    pub(super) fn new(findings: &Findings) -> Self {
        Self {
            name: None,
            alphabet: None,
            data: findings.spool.data(),
            lines: 0,
            exact_lines: 0,
            held: Vec::new(),
            gap: Gap::Nothing,
            extra: None,
            ends_like_words: false,
            has_uneven_lines: false,
            has_backquote: false,
            has_zero_line: false,
            has_stray_line: false,
        }
    }

    pub(super) fn push(&mut self, line: &[u8], findings: &mut Findings) -> Result<()> {
        if let Some((alphabet, name)) = parse_begin_line(line) {
            self.end(findings)?;
            (self.alphabet, self.name) = (Some(alphabet), Some(findings.name_from(name)));
        } else if let Some(alphabet) = self
            .alphabets()
            .find(|it| it.end_line() == line.trim_ascii_end())
        {
            if self.lines > 0 && self.alphabet != Some(alphabet) {
                self.forget_data(findings);
            }
            self.alphabet = Some(alphabet);
            std::mem::replace(self, Self::new(findings)).close(true, findings)?;
        } else if let Some((alphabet, full)) = self.full_line(line) {
            if self.was_text(alphabet) {
                *self = Self::new(findings);
            }
            self.alphabet = Some(alphabet);
            self.push_full(&full)?;
        } else {
            if self.proves_text(line) {
                self.forget_data(findings);
            }
            self.push_other(line)?;
        }
        Ok(())
    }

    /// Ends the block where there is no `end` line, and starts the next.
    pub(super) fn end(&mut self, findings: &mut Findings) -> Result<()> {
        std::mem::replace(self, Self::new(findings)).close(false, findings)
    }

    fn has_begun(&self) -> bool {
        self.name.is_some() || self.lines > 0
    }

    fn alphabets(&self) -> impl Iterator<Item = Alphabet> + use<> {
        let known = self.alphabet.filter(|_| !self.may_be_text());
        let all = [Alphabet::Uuencode, Alphabet::Base64].into_iter();
        all.filter(move |&alphabet| known.is_none_or(|known| known == alphabet))
    }

    /// Whether what has been taken for data so far is too little to be sure of.
    fn may_be_text(&self) -> bool {
        self.name.is_none()
            && match self.alphabet {
                Some(Alphabet::Base64) => self.lines < MIN_BASE64_LINES,
                _ => self.exact_lines == 0 && (self.lines < 2 || self.ends_like_words),
            }
    }

    /// Whether a full line in this alphabet is the true start of the data.
    fn was_text(&self, alphabet: Alphabet) -> bool {
        self.may_be_text() && (self.gap != Gap::Nothing || self.alphabet != Some(alphabet))
    }

    /// Whether a line that is not full shows that the few full ones before it were text.
    fn proves_text(&self, line: &[u8]) -> bool {
        let is_uuencode = || {
            Alphabet::Uuencode
                .decode(line)
                .is_some_and(|it| it.is_exact)
                && !is_base64(line)
        };
        self.may_be_text()
            && match self.alphabet {
                Some(Alphabet::Base64) => is_uuencode(),
                _ => self.ends_like_words && self.held.is_empty() && line.is_empty(),
            }
    }

    fn forget_data(&mut self, findings: &Findings) {
        *self = Self {
            held: std::mem::take(&mut self.held),
            gap: self.gap,
            ..Self::new(findings)
        };
    }

    fn full_line(&self, line: &[u8]) -> Option<(Alphabet, DataLine)> {
        // Words in capitals look like a line that has lost its blanks, but they stand apart.
        let may_lack_blanks =
            line.starts_with(b"M") && (self.gap == Gap::Nothing || self.may_be_text());
        self.alphabets().find_map(|alphabet| {
            let data = alphabet.decode(line)?;
            (data.is_full() && (data.is_exact || may_lack_blanks)).then_some((alphabet, data))
        })
    }

    fn push_full(&mut self, line: &DataLine) -> Result<()> {
        // Words right above a part's data can't be told from its first line.
        self.has_stray_line |= self.gap == Gap::Text || self.may_be_text() && self.ends_like_words;
        self.gap = Gap::Nothing;
        for short in self.take_held() {
            self.has_stray_line |= !short.is_exact;
            self.append(&short)?;
        }
        self.has_uneven_lines |= self
            .extra
            .replace(line.extra)
            .is_some_and(|it| it != line.extra);
        self.append(line)
    }

    fn push_other(&mut self, line: &[u8]) -> Result<()> {
        if line.trim_ascii().is_empty() {
            self.has_zero_line |= !line.is_empty();
            self.gap = self.gap.max(Gap::EmptyLines);
            return Ok(());
        }
        if line.trim_ascii_end() == b"`" {
            // With backquotes, a file's last line lacks nothing and comes right before this one.
            if !self.has_begun()
                && (self.gap != Gap::Nothing
                    || !self
                        .held
                        .last()
                        .and_then(|it| Alphabet::Uuencode.decode(it))
                        .is_some_and(|it| it.is_exact))
            {
                self.held.clear();
            }
            self.has_zero_line = true;
            return Ok(());
        }
        if !self.has_begun() && self.gap != Gap::Nothing {
            (self.gap, self.has_zero_line) = (Gap::Nothing, false);
            self.held.clear();
        }
        if self.held.len() == MAX_SHORT_LINES
            && self.has_begun()
            && self.decoded_held().all(|it| it.is_exact)
        {
            for short in self.take_held() {
                self.append(&short)?;
            }
        }
        let decoded = self.alphabets().find_map(|alphabet| alphabet.decode(line));
        let may_be_data = decoded.is_some_and(|data| match self.gap {
            Gap::Nothing => true,
            Gap::EmptyLines => data.is_exact,
            Gap::Text => false,
        });
        if may_be_data && self.held.len() < MAX_SHORT_LINES {
            self.held.push(line.to_vec());
            self.gap = Gap::Nothing;
        } else {
            self.gap = Gap::Text;
        }
        Ok(())
    }

    fn decoded_held(&self) -> impl Iterator<Item = DataLine> {
        self.held
            .iter()
            .filter_map(|line| self.alphabet?.decode(line))
    }

    fn take_held(&mut self) -> Vec<DataLine> {
        let lines = self.decoded_held().collect();
        self.held.clear();
        lines
    }

    fn append(&mut self, line: &DataLine) -> Result<()> {
        self.lines += 1;
        self.ends_like_words = line.is_like_words;
        self.exact_lines += u64::from(line.is_exact);
        self.has_backquote |= line.has_backquote;
        self.data.push(&line.bytes)
    }

    /// Takes the lines before an `end` line. False if that is only a word in a text.
    fn take_last_lines(&mut self) -> Result<bool> {
        let mut held = self.take_held();
        if !self.has_begun() {
            // A part that has only the file's last line may have a cut line above it.
            held.drain(..held.len().saturating_sub(1));
        }
        let has_text = self.gap == Gap::Text;
        let is_data = self.lines > 0
            || self.has_zero_line
            || !has_text
                && (self.name.is_none()
                    || !held.is_empty()
                    || self.alphabet == Some(Alphabet::Base64));
        // A cut line may come just before the end of a part that has no data.
        self.has_stray_line |= has_text && self.has_begun();
        for (index, line) in held.iter().enumerate() {
            self.has_stray_line |= !line.is_exact && index + 1 < held.len();
            if self.has_begun() || !(has_text || line.is_like_cut_line || line.is_like_words) {
                self.append(line)?;
            }
        }
        Ok(is_data || self.name.is_none())
    }

    /// Takes the line after the last full one, where no `end` line says that it is data.
    fn take_open_end(&mut self) -> Result<Ending> {
        self.has_stray_line |= self.ends_like_words;
        let first = self.held.first().filter(|_| self.has_begun());
        let Some((text, line)) = first.and_then(|text| Some((text, self.alphabet?.decode(text)?)))
        else {
            return Ok(Ending::Open(Vec::new()));
        };
        let is_text =
            line.is_like_cut_line || self.has_backquote && (!line.is_exact || text.contains(&b' '));
        let is_sure = match self.alphabet {
            Some(Alphabet::Base64) => text.contains(&b'='),
            _ => line.is_exact,
        };
        if !is_text && is_sure {
            self.append(&line)?;
        }
        Ok(Ending::Open(if is_text || is_sure {
            Vec::new()
        } else {
            line.bytes
        }))
    }

    fn close(mut self, has_end: bool, findings: &mut Findings) -> Result<()> {
        let ending = match has_end {
            true if self.take_last_lines()? => Ending::Marked,
            true => return Ok(()),
            false => self.take_open_end()?,
        };
        let has_data = self.exact_lines > 0 || self.lines > 1;
        if !has_end && !has_data {
            return Ok(());
        }
        let is_doubtful = self.name.is_none()
            && match (has_end, self.alphabet) {
                (true, _) => self.exact_lines < 2,
                (false, Some(Alphabet::Uuencode)) if findings.counter.is_some() => {
                    self.exact_lines == 0
                }
                (false, _) => self.exact_lines <= MAX_QUOTED_LINES,
            };
        let has_lost_characters = self.exact_lines < self.lines || self.has_uneven_lines;
        let content = match self.has_stray_line || self.has_backquote && has_lost_characters {
            true => Err(Flaw::damaged("a line of its data is garbled")),
            false => Ok(self.data),
        };
        match (findings.counter, self.name) {
            (_, name @ Some(_)) if has_end => findings.add_whole(name, content),
            (None, name @ Some(_)) => {
                findings.add_whole(name, Err(Flaw::cut("it has no end line")))
            }
            (None, None) if is_doubtful || self.alphabet == Some(Alphabet::Base64) && !has_end => {}
            (None, None) => findings.add_whole(None, Err(Flaw::cut("it has no begin line"))),
            (Some(counter), name) => {
                // The articles before the data begins, or after it ends, have only text.
                let first = if name.is_some() { 1 } else { counter.number };
                let last = if has_end && !is_doubtful {
                    counter.total
                } else {
                    counter.number
                };
                let Some((positions, alphabet)) = Span::new(first, last).zip(self.alphabet) else {
                    return Ok(());
                };
                findings.add_part(Part {
                    series: Series::Subject(alphabet),
                    name,
                    number: Some(counter.number),
                    total: Some(counter.total),
                    content: content.map(|data| Piece {
                        positions,
                        data,
                        file_crc: None,
                        ending,
                    }),
                    is_doubtful,
                });
            }
        }
        Ok(())
    }
}
