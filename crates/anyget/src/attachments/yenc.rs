//! yEnc 1.2 and 1.3: the lines from `=ybegin` to `=yend`.

use anyget_core::Result;
use anyget_nntp::plumbing::{Span, number};

use super::found::{Ending, Findings, Flaw, Part, Piece, Series};
use super::spool::Data;

const OFFSET: u8 = 42;
const ESCAPE_OFFSET: u8 = 64;

pub(super) struct Block {
    name: String,
    size: u64,
    number: Option<u64>,
    total: Option<u64>,
    /// The first and last byte that `=ypart` states, if there is such a line.
    stated_bytes: Option<(Option<u64>, Option<u64>)>,
    data: Data,
    is_escaped: bool,
    decoded: Vec<u8>,
}

pub(super) fn is_begin_line(line: &[u8]) -> bool {
    header(line).is_some()
}

pub(super) fn is_end_line(line: &[u8]) -> bool {
    line.starts_with(b"=yend")
}

/// The keywords, the size and the name. The name comes last, and may hold blanks and keywords.
fn header(line: &[u8]) -> Option<(&[u8], u64, &[u8])> {
    const NAME: &[u8] = b" name=";
    let rest = line
        .strip_prefix(b"=ybegin")
        .filter(|rest| rest.starts_with(b" "))?;
    let (keywords, name) = rest.split_at(memchr::memmem::find(rest, NAME)?);
    Some((keywords, number_of(keywords, "size")?, &name[NAME.len()..]))
}

impl Block {
    pub(super) fn begin(line: &[u8], findings: &Findings) -> Option<Self> {
        let (keywords, size, name) = header(line)?;
        let number = number_of(keywords, "part");
        // Before version 1.2, only the subject had the total.
        let counter = findings
            .counter
            .filter(|counter| Some(counter.number) == number);
        Some(Self {
            name: findings.name_from(name),
            size,
            number,
            total: number_of(keywords, "total").or(counter.map(|counter| counter.total)),
            stated_bytes: None,
            data: findings.spool.data(),
            is_escaped: false,
            decoded: Vec::new(),
        })
    }

    pub(super) fn push(&mut self, line: &[u8]) -> Result<()> {
        if self.data.len() == 0 && line.starts_with(b"=ypart ") {
            self.stated_bytes = Some((number_of(line, "begin"), number_of(line, "end")));
            return Ok(());
        }
        self.decoded.clear();
        let mut rest = line;
        while let [first, after @ ..] = rest {
            if std::mem::take(&mut self.is_escaped) {
                self.decoded
                    .push(first.wrapping_sub(OFFSET + ESCAPE_OFFSET));
                rest = after;
                continue;
            }
            let escape = memchr::memchr(b'=', rest);
            let (plain, after) = rest.split_at(escape.unwrap_or(rest.len()));
            self.decoded
                .extend(plain.iter().map(|byte| byte.wrapping_sub(OFFSET)));
            self.is_escaped = escape.is_some();
            rest = after.get(1..).unwrap_or_default();
        }
        self.data.push(&self.decoded)
    }

    /// `trailer` is the `=yend` line, if one came.
    pub(super) fn end(self, trailer: Option<&[u8]>, findings: &mut Findings) {
        let trailer = trailer.ok_or_else(|| Flaw::cut("it has no =yend line"));
        let Some(stated_bytes) = self.stated_bytes else {
            let checked =
                trailer.and_then(|line| self.check(line, self.size, &["crc32", "pcrc32"]));
            return findings.add_whole(Some(self.name), checked.map(|()| self.data));
        };
        let checked = trailer.and_then(|line| self.check_part(line, stated_bytes));
        findings.add_part(Part {
            series: Series::Yenc { size: self.size },
            name: Some(self.name),
            number: self.number,
            total: self.total,
            content: checked.map(|(positions, file_crc)| Piece {
                positions,
                data: self.data,
                file_crc,
                ending: Ending::Marked,
            }),
            is_doubtful: false,
        });
    }

    /// Gives the part's bytes within the file, and the CRC that it states for the file.
    fn check_part(
        &self,
        trailer: &[u8],
        (first, last): (Option<u64>, Option<u64>),
    ) -> Result<(Span, Option<u32>), Flaw> {
        let bytes = (first.zip(last))
            .filter(|&(first, last)| first > 0 && last <= self.size)
            .and_then(|(first, last)| Span::new(first, last))
            .ok_or_else(|| Flaw::damaged("its =ypart line names no bytes within the file"))?;
        self.check(trailer, bytes.count(), &["pcrc32"])?;
        // Some programs put the part's own CRC under the file's keyword.
        let file_crc = crc_of(trailer, "crc32")?.filter(|&crc| crc != self.data.crc());
        Ok((bytes, file_crc))
    }

    fn check(&self, trailer: &[u8], size: u64, crc_keywords: &[&str]) -> Result<(), Flaw> {
        let length = self.data.len();
        let mut sizes = [size].into_iter().chain(number_of(trailer, "size"));
        if let Some(stated) = sizes.find(|&stated| stated != length) {
            return Err(Flaw::damaged(format!(
                "it has {length} bytes and should have {stated}"
            )));
        }
        for keyword in crc_keywords {
            if let Some(stated) = crc_of(trailer, keyword)? {
                Flaw::unless_crcs_match(self.data.crc(), stated)?;
            }
        }
        Ok(())
    }
}

fn value_of<'a>(line: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let mut words = line.split(u8::is_ascii_whitespace);
    words.find_map(|word| word.strip_prefix(keyword.as_bytes())?.strip_prefix(b"="))
}

fn number_of(line: &[u8], keyword: &str) -> Option<u64> {
    number(value_of(line, keyword)?)
}

/// Some programs leave off leading zeros, and some extend the sign to 64 bits.
fn crc_of(line: &[u8], keyword: &str) -> Result<Option<u32>, Flaw> {
    let Some(digits) = value_of(line, keyword) else {
        return Ok(None);
    };
    match u64::from_str_radix(&String::from_utf8_lossy(digits), 16) {
        Ok(crc) => Ok(Some(crc as u32)),
        Err(_) => Err(Flaw::damaged(format!("its {keyword} is not a number"))),
    }
}
