//! The layout of a MARC record (ISO 2709): a leader, a directory, and the fields.

pub(super) const RECORD_END: u8 = 0x1d;
const FIELD_END: u8 = 0x1e;

const LEADER_LEN: usize = 24;
const TAG_LEN: usize = 3;

/// The longest record that is read. The standard allows a tenth of it, but is often ignored.
const MAX_RECORD_LEN: usize = 1 << 20;

/// The most fields that a record may have. One of the standard's 99,999 bytes holds fewer.
const MAX_FIELDS: usize = 10_000;

/// A record whose text is not yet decoded.
#[derive(Debug)]
pub(super) struct Layout<'a> {
    pub(super) leader: &'a [u8; LEADER_LEN],
    /// Tags and contents, in the order of the directory.
    pub(super) fields: Vec<(&'a [u8], &'a [u8])>,
}

impl<'a> Layout<'a> {
    /// Finds the fields by their terminators, and takes only their order from the directory:
    /// its lengths are often wrong in records that were converted to another charset.
    pub(super) fn parse(record: &'a [u8]) -> Option<Self> {
        if record.len() > MAX_RECORD_LEN {
            return None;
        }
        let (leader, rest) = record.split_first_chunk::<LEADER_LEN>()?;
        let directory_len = rest.iter().position(|&byte| byte == FIELD_END)?;
        let (directory, data) = (&rest[..directory_len], &rest[directory_len + 1..]);
        let data = data.strip_suffix(&[RECORD_END]).unwrap_or(data);

        let starts = Self::read_directory(leader, directory)?;
        let mut by_start: Vec<usize> = (0..starts.len()).collect();
        by_start.sort_by_key(|&index| starts[index].1);

        let pieces = data.split_inclusive(|&byte| byte == FIELD_END);
        let mut unlisted = pieces.clone().count().checked_sub(starts.len())?;
        let mut fields: Vec<_> = starts.iter().map(|&(tag, _)| (tag, &data[..0])).collect();
        let mut waiting = by_start.into_iter().peekable();
        let mut offset = 0;
        for piece in pieces {
            match waiting.next_if(|&index| unlisted == 0 || starts[index].1 <= offset) {
                Some(index) => fields[index].1 = piece.strip_suffix(&[FIELD_END]).unwrap_or(piece),
                None => unlisted -= 1,
            }
            offset += piece.len();
        }
        Some(Self { leader, fields })
    }

    /// Each field's tag and start.
    fn read_directory(
        leader: &[u8; LEADER_LEN],
        directory: &'a [u8],
    ) -> Option<Vec<(&'a [u8], usize)>> {
        let width = |at: usize, usual| {
            digit(leader[at])
                .filter(|&width| width > 0)
                .unwrap_or(usual)
        };
        let start_at = TAG_LEN + width(20, 4);
        let entry_len = start_at + width(21, 5);
        if !directory.len().is_multiple_of(entry_len) || directory.len() / entry_len > MAX_FIELDS {
            return None;
        }
        let entry = |entry: &'a [u8]| {
            let start = str::from_utf8(&entry[start_at..])
                .ok()?
                .trim()
                .parse()
                .ok()?;
            Some((&entry[..TAG_LEN], start))
        };
        directory.chunks_exact(entry_len).map(entry).collect()
    }
}

fn digit(byte: u8) -> Option<usize> {
    byte.is_ascii_digit().then(|| usize::from(byte - b'0'))
}
