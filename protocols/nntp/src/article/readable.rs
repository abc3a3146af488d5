//! An article as a person reads it: the fields that matter, and the text decoded.

use std::borrow::Cow;

use anyget_core::Url;
use anyget_text::{Charset, printable};

use super::header::{self, lines};
use super::mime::{MAX_NESTING, Part};

/// The columns that an HTML part is laid out in, as articles are by custom.
const HTML_WIDTH: usize = 72;
/// Layout can make text far longer than its source. Past this, HTML parts are only named.
const MAX_TEXT_LENGTH: usize = 64 * 1024 * 1024;

const SHOWN_FIELDS: [&str; 9] = [
    "From",
    "To",
    "Newsgroups",
    "Followup-To",
    "Subject",
    "Date",
    "Organization",
    "Message-ID",
    "References",
];

/// With `charset`, the text is read as that, whatever the article says.
pub(crate) fn render(article: &[u8], charset: Option<Charset>) -> String {
    let mut page = Page {
        text: String::new(),
        charset,
    };
    page.message(article, 0);
    page.text
}

struct Page {
    text: String,
    charset: Option<Charset>,
}

impl Page {
    fn message(&mut self, bytes: &[u8], depth: usize) {
        let message = Part::new(bytes);
        // Raw bytes in a header are most likely in the charset of the text below it.
        let charset = self
            .charset
            .unwrap_or_else(|| match str::from_utf8(message.header.0) {
                Ok(_) => Charset::detect(message.header.0),
                Err(_) => message
                    .declared_charset()
                    .unwrap_or_else(|| Charset::detect(bytes)),
            });
        let mut fields = String::new();
        for name in SHOWN_FIELDS {
            if let Some(value) = message.header.field(name) {
                let value = header::decode(&value, charset).replace('\t', " ");
                fields += &format!("{name}: {}\n", printable(&value));
            }
        }
        if fields.is_empty() && message.header.field("Content-Type").is_none() {
            return self.paragraph(&message.decode(bytes, self.charset));
        }
        self.paragraph(&fields);
        self.part(&message, depth);
    }

    fn part(&mut self, part: &Part<'_>, depth: usize) {
        match part.media_type() {
            _ if depth >= MAX_NESTING => self.attachment(part),
            ("multipart", _) if part.parts().next().is_none() => self.text(part),
            ("multipart", "alternative") => {
                if let Some(plainest) = part.parts().min_by_key(distance_from_plain_text) {
                    self.part(&plainest, depth + 1);
                }
            }
            ("multipart", _) => part.parts().for_each(|inner| self.part(&inner, depth + 1)),
            ("message", "rfc822" | "news") => self.message(&part.content(), depth + 1),
            ("text", "html") => self.html(part),
            ("text" | "message", _) => self.text(part),
            _ => self.attachment(part),
        }
    }

    fn text(&mut self, part: &Part<'_>) {
        self.paragraph(&part.decode(&without_yenc(&part.content()), self.charset));
    }

    fn html(&mut self, part: &Part<'_>) {
        let content = part.content();
        let in_page = || (!part.names_charset()).then(|| Charset::of_html(&content));
        let html = part.decode(&content, self.charset.or_else(in_page));
        // Only the text is kept, so no link needs the article's own URL.
        let base = Url::parse("news:")
            .ok()
            .filter(|_| self.text.len() < MAX_TEXT_LENGTH);
        match base.and_then(|base| anyget_text::Page::render(&html, &base, HTML_WIDTH).ok()) {
            Some(page) => self.paragraph(page.text()),
            None => self.attachment(part),
        }
    }

    fn attachment(&mut self, part: &Part<'_>) {
        let (kind, subtype) = part.media_type();
        let name = part.file_name(self.charset);
        let name = name.map(|name| name + ", ").unwrap_or_default();
        let size = part.content().len();
        let note = format!("[attachment: {name}{kind}/{subtype}, {size} bytes]");
        self.paragraph(&printable(&note));
    }

    fn paragraph(&mut self, text: &str) {
        if !self.text.is_empty() && !text.is_empty() {
            self.text.push('\n');
        }
        for line in text.lines() {
            self.text.push_str(line);
            self.text.push('\n');
        }
    }
}

fn distance_from_plain_text(part: &Part<'_>) -> u8 {
    match part.media_type() {
        ("text", "plain") => 0,
        ("multipart", _) => 1,
        ("text", _) => 2,
        _ => 3,
    }
}

/// Leaves out the binary data between `=ybegin` and `=yend`, which MIME knows nothing of.
fn without_yenc(text: &[u8]) -> Cow<'_, [u8]> {
    const BEGIN: &[u8] = b"=ybegin ";
    if memchr::memmem::find(text, BEGIN).is_none() {
        return Cow::Borrowed(text);
    }
    let mut inside = false;
    let kept = lines(text).filter(|line| {
        inside &= !line.starts_with(b"=yend");
        let is_text = !inside;
        inside |= line.starts_with(BEGIN) && memchr::memmem::find(line, b" name=").is_some();
        is_text
    });
    Cow::Owned(kept.flatten().copied().collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn render(article: &[u8]) -> String {
        super::render(article, None)
    }

    #[test]
    fn a_charset_that_the_reader_names_wins() {
        let article = b"Subject: \xc9\nContent-Type: text/plain; charset=latin1\n\n\xbb\n";
        assert_eq!(
            super::render(article, Some(Charset::CP437)),
            "Subject: ╔\n\n╗\n"
        );
    }

    #[test]
    fn encodings_are_undone_and_routing_fields_left_out() {
        let article = b"Path: a!b\r\nSubject: =?utf-8?q?caf=C3=A9=0A?=\r\nFrom: Andr\xe9\r\n\
            Content-Type: TEXT/plain;\r\n charset=\"ISO-8859-15\"\r\n\
            Content-Transfer-Encoding: Quoted-Printable\r\n\r\n5 =A4 a cu=\r\np\r\n2 =? 3\r\n";
        assert_eq!(
            render(article),
            "From: André\nSubject: café␊\n\n5 € a cup\n2 =? 3\n"
        );
    }

    #[test]
    fn a_charset_that_is_not_declared_is_detected() {
        let text = "대한민국은 동아시아의 한반도 남부에 위치한 나라이다.\n";
        for claim in ["", "Content-Type: text/plain; charset=us-ascii\n"] {
            let article = format!("{claim}Subject: 한글\n\n{text}");
            let rendered = render(&Charset::EUC_KR.encode(&article));
            assert_eq!(rendered, format!("Subject: 한글\n\n{text}"));
        }
    }

    #[test]
    fn parts_are_shown_or_named() {
        let article = "Subject: s\nContent-Type: multipart/mixed; boundary=a\n\npreamble\n\
            --a\nContent-Type: multipart/alternative; boundary=ab\n\n\
            --ab\nContent-Type: text/html\n\n<b>rich</b>\n--ab\n\nplain\n--ab--\n\
            --a\nContent-Type: image/gif\nContent-Transfer-Encoding: base64\n\
            Content-Disposition: attachment; filename=\"x.gif\"\n\nR0lG\nODlh\n\
            --a\nContent-Type: message/rfc822\n\nFrom: b\nContent-Type: text/html\n\n<i>1 &lt; 2</i>\n\
            --a--\nepilogue\n";
        assert_eq!(
            render(article.as_bytes()),
            "Subject: s\n\nplain\n\n[attachment: x.gif, image/gif, 6 bytes]\n\nFrom: b\n\n1 < 2\n"
        );
    }

    #[test]
    fn an_html_part_is_laid_out_as_a_page() {
        let article = b"Subject: s\nContent-Type: text/html\n\n<p>2<sup>8</sup><p>b<ul><li>c\n";
        assert_eq!(render(article), "Subject: s\n\n2^8\n\nb\n\n  * c\n");
    }

    #[test]
    fn text_is_never_lost_to_a_broken_structure() {
        let no_boundary = b"Subject: s\nContent-Type: multipart/mixed; boundary=a\n\nwords\n";
        assert_eq!(render(no_boundary), "Subject: s\n\nwords\n");
        assert_eq!(render(b"no header\r\nat all\r\n"), "no header\nat all\n");
    }

    #[test]
    fn the_body_starts_at_the_first_line_that_is_no_header() {
        for body in [
            "Hello all,\nFrom: me\n\nbye\n",
            "http://x.example/\n",
            "one line\n",
        ] {
            let article = format!("Subject: s\n folded\nPath: x\n{body}");
            assert_eq!(
                render(article.as_bytes()),
                format!("Subject: s folded\n\n{body}")
            );
        }
        let from_mailbox = b"From ann Fri Nov 19 1982\nSubject: s\n\nhi\n";
        assert_eq!(render(from_mailbox), "Subject: s\n\nhi\n");
    }

    #[test]
    fn html_may_name_its_own_charset() {
        let article = b"Subject: s\nContent-Type: text/html\n\n<meta charset=koi8-r>\xc4\xd7\xc1";
        assert_eq!(render(article), "Subject: s\n\nдва\n");
    }

    #[test]
    fn yenc_data_is_left_out() {
        let article = b"Subject: s\n\nhi\n=ybegin size=3 name=x\n\x9f\x01\xfe\n=yend size=3\nbye\n";
        assert_eq!(
            render(article),
            "Subject: s\n\nhi\n=ybegin size=3 name=x\n=yend size=3\nbye\n"
        );
    }

    #[test]
    fn nesting_is_bounded() {
        let article = "Content-Type: message/rfc822\n\n".repeat(20_000);
        assert!(render(article.as_bytes()).starts_with("[attachment: message/rfc822, "));
    }

    fn scraps() -> impl Strategy<Value = Vec<u8>> {
        let scraps: &[&[u8]] = &[
            b"Subject: ",
            b"Date: ",
            b"Content-Type: ",
            b"Content-Transfer-Encoding: ",
            b"base64",
            b"quoted-printable",
            b"multipart/mixed; boundary=a",
            b"text/html",
            b"message/rfc822",
            b"; charset=utf-7",
            b"; name*0*=",
            b"--a",
            b"--",
            b"\n",
            b"\r\n",
            b"\n\n",
            b" ",
            b"=",
            b"=?utf-8?q?",
            b"=?euc-kr?b?",
            b"?=",
            b"\xe9",
            b"<",
            b"&",
            b"\"",
            b"x",
        ];
        prop::collection::vec(prop::sample::select(scraps.to_vec()), 0..30).prop_map(|s| s.concat())
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn anything_renders_as_whole_lines(article in scraps()) {
            let page = render(&article);
            prop_assert!(page.is_empty() || page.ends_with('\n'));
        }
    }
}
