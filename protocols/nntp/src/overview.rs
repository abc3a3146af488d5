//! What a listing says of an article, from a line of overview or from the article's header.

use anyget_core::{Charset, Entry, EntryKind, Timestamp, attribute};

use crate::article::MEDIA_TYPE;
use crate::article::header::{self, Header};
use crate::reply::number;

/// The fields of RFC 3977 section 8.3, undecoded. One that is missing is empty.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Overview {
    pub(crate) number: u64,
    pub(crate) subject: Vec<u8>,
    pub(crate) author: Vec<u8>,
    pub(crate) date: Vec<u8>,
    pub(crate) message_id: Vec<u8>,
    pub(crate) references: Vec<u8>,
    pub(crate) size: Option<u64>,
}

impl Overview {
    /// Reads a line. Only the number is needed, since old servers leave fields off.
    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        let mut fields = line.split(|&byte| byte == b'\t').map(<[u8]>::trim_ascii);
        let mut next = || fields.next().unwrap_or_default();
        Some(Self {
            number: number(next())?,
            subject: next().to_vec(),
            author: next().to_vec(),
            date: next().to_vec(),
            message_id: next().to_vec(),
            references: next().to_vec(),
            size: number(next()).filter(|&size| size > 0),
        })
    }

    pub(crate) fn from_header(number: u64, header: Header<'_>) -> Self {
        let field = |name| header.field(name).unwrap_or_default();
        Self {
            number,
            subject: field("Subject"),
            author: field("From"),
            date: field("Date"),
            message_id: field("Message-ID"),
            references: field("References"),
            size: None,
        }
    }

    /// The article as an entry, which has no URL yet.
    pub(crate) fn entry(&self, charset: Option<Charset>) -> Entry {
        let sample = [&self.subject[..], &self.author, &[]].join(&b'\n');
        let charset = header::charset_of(&sample, charset);
        let author = (!self.author.is_empty()).then(|| header::decode(&self.author, charset));
        let references: Vec<_> = header::message_ids(&self.references).collect();
        Entry::new(EntryKind::Article, header::decode(&self.subject, charset))
            .with_name_bytes(&self.subject)
            .with_size(self.size)
            .with_modified(Timestamp::parse(&self.date))
            .with_media_type(MEDIA_TYPE)
            // An article that was asked for by its message-id has no number.
            .with_value(attribute::NUMBER, (self.number > 0).then_some(self.number))
            .with_value(
                attribute::MESSAGE_ID,
                header::message_ids(&self.message_id).next(),
            )
            .with_value(attribute::AUTHOR, author)
            .with_value(
                attribute::REFERENCES,
                Some(references).filter(|ids| !ids.is_empty()),
            )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_line_and_a_header_say_the_same() {
        let line = b"7\tRe: x\tAnn\t1 Jan 1999\t<b@h>\t<a@h> <c@h>\t0\t3\tXref: h g:7\r\n";
        let header = b"From: Ann\r\nsubject: Re: x\r\nDate: 1 Jan 1999\r\nMessage-Id: <b@h>\r\n\
            References: <a@h>\r\n\t<c@h>\r\n";
        assert_eq!(
            Overview::parse(line),
            Some(Overview::from_header(7, Header(header)))
        );
    }

    #[test]
    fn only_the_number_is_needed() {
        let overview = Overview::parse(b"0000012\tHello\r\n").unwrap();
        assert_eq!((overview.number, &*overview.subject), (12, &b"Hello"[..]));
        assert_eq!(Overview::parse(b"Hello\t12\r\n"), None);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn fields_keep_their_places(number: u64, size in 1..u64::MAX, subject in "[!-~]{0,9}") {
            let line = format!("{number}\t{subject}\t\t\t\t\t{size}\r\n");
            let (subject, size) = (subject.into_bytes(), Some(size));
            let expected = Overview { number, subject, size, ..Overview::default() };
            prop_assert_eq!(Overview::parse(line.as_bytes()), Some(expected));
        }
    }
}
