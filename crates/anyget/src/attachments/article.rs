//! Walking through an article's MIME structure a line at a time, so that none of it is held.

use anyget_core::{Charset, ErrorKind, MAX_LINE_LENGTH, Result};
use anyget_nntp::plumbing::{Boundary, Header, MAX_NESTING, Part as MimePart};

use super::body::{Body, BodyEnd};
use super::found::{Findings, Flaw, Found, shortened};
use super::spool::Spool;
use super::subject;

const MAX_HEADER: usize = MAX_LINE_LENGTH;

/// Who posted an article, and as what.
#[derive(Clone, Default)]
pub(super) struct Posting {
    pub(super) poster: String,
    pub(super) subject: String,
    /// The subject without its counter.
    pub(super) topic: String,
}

pub(super) struct ArticleScanner {
    findings: Findings,
    /// Known once the article's own header has been read.
    posting: Option<Posting>,
    /// Those of the multipart bodies that are open, from the outermost.
    boundaries: Vec<Vec<u8>>,
    state: State,
}

enum State {
    Header(Vec<u8>),
    Body(Box<Body>),
    Skipping,
}

impl ArticleScanner {
    /// An article that was put together from parts has the `posting` of those.
    pub(super) fn new(spool: &Spool, charset: Option<Charset>, posting: Option<Posting>) -> Self {
        Self {
            findings: Findings::new(spool.clone(), charset),
            posting,
            boundaries: Vec::new(),
            state: State::Header(Vec::new()),
        }
    }

    pub(super) fn push(&mut self, line: &[u8]) -> Result<()> {
        let mut open = self.boundaries.iter().enumerate().rev();
        if let Some((depth, boundary)) =
            open.find_map(|(depth, it)| Some((depth, Boundary::in_line(line, it)?)))
        {
            self.end_body(BodyEnd::Boundary)?;
            self.boundaries
                .truncate(depth + usize::from(boundary == Boundary::Next));
            if boundary == Boundary::Next {
                self.state = State::Header(Vec::new());
            } else {
                self.begin_text();
            }
            return Ok(());
        }
        match &mut self.state {
            State::Header(header) if header.len() > MAX_HEADER => {
                self.give_up("a header in it is longer than 1 MiB".to_owned())
            }
            State::Header(header) if Header::takes_line(line, header.is_empty()) => {
                header.extend_from_slice(line);
                header.push(b'\n');
            }
            State::Header(header) => {
                let header = std::mem::take(header);
                self.begin_body(&MimePart::new(&header));
                // The empty line may be missing.
                if !line.is_empty() {
                    return self.push(line);
                }
            }
            State::Body(body) => body.push(line, &mut self.findings)?,
            State::Skipping => {}
        }
        Ok(())
    }

    pub(super) fn end(&mut self) -> Result<()> {
        self.end_body(match self.boundaries.is_empty() {
            true => BodyEnd::Article,
            false => BodyEnd::MissingBoundary,
        })?;
        self.findings.end();
        Ok(())
    }

    /// Hands over what has been found since the last call.
    pub(super) fn drain(
        &mut self,
        mut take: impl FnMut(&Posting, Found) -> Result<()>,
    ) -> Result<()> {
        if self.findings.found.is_empty() {
            return Ok(());
        }
        let posting = self.posting.get_or_insert_default();
        self.findings
            .found
            .drain(..)
            .try_for_each(|found| take(posting, found))
    }

    fn begin_body(&mut self, part: &MimePart<'_>) {
        if self.posting.is_none() {
            let subject = part.header.text("Subject", self.findings.charset);
            let topic;
            (self.findings.counter, topic) = subject::split(&subject);
            self.findings.subject = shortened(&subject);
            let poster = part.header.text("From", self.findings.charset);
            self.posting = Some(Posting {
                poster,
                subject: self.findings.subject.clone(),
                topic,
            });
        }
        let is_encoded = matches!(&*part.transfer_encoding(), "base64" | "quoted-printable");
        match (part.media_type(), part.parameter("boundary")) {
            (("multipart", _), Some(_)) if self.boundaries.len() == MAX_NESTING => {
                self.give_up(format!("its parts are more than {MAX_NESTING} deep"));
            }
            (("multipart", _), Some(boundary)) => {
                self.boundaries.push(boundary.into());
                self.begin_text();
            }
            (("message", "rfc822" | "news"), _)
                if !is_encoded && part.file_name(None).is_none() =>
            {
                self.state = State::Header(Vec::new());
            }
            _ => self.begin_leaf(part),
        }
    }

    /// What lies outside the parts is looked through too, since the boundary may never come.
    fn begin_text(&mut self) {
        self.begin_leaf(&MimePart::new(b""));
    }

    fn begin_leaf(&mut self, part: &MimePart<'_>) {
        let body = Body::begin(part, &mut self.findings);
        self.state = body.map_or(State::Skipping, |body| State::Body(Box::new(body)));
    }

    fn end_body(&mut self, end: BodyEnd) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Skipping) {
            State::Body(body) => body.end(end, &mut self.findings),
            _ => Ok(()),
        }
    }

    fn give_up(&mut self, reason: String) {
        self.findings
            .add_whole(None, Err(Flaw::new(ErrorKind::Limit, reason)));
        self.state = State::Skipping;
    }
}
