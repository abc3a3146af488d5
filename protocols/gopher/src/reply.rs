//! Reading a reply from the connection.

use anyget_core::{
    ByteStream, Bytes, Connection, Entry, Error, ErrorKind, Listing, Result, Source, Tap,
    TraceKind, async_trait,
};

use crate::closing::Tail;
use crate::item::Class;
use crate::menu::{self, MenuParser};
use crate::plus::{self, Extent, Header, MAX_HEADER};
use crate::refusal::{MAX_REFUSAL, ReplyStart, Verdict};
use crate::target::Target;
use crate::text::TextDecoder;

/// A reply that is not a refusal.
pub(crate) struct Reply {
    connection: Connection,
    /// What a Gopher+ header announced. A length counts down as the data is read.
    extent: Option<Extent>,
    /// The Gopher+ header as it came.
    header: Bytes,
    /// The end of what has been read, if this is a reply that a lone dot may close.
    tail: Option<Tail>,
    tap: Tap,
}

impl Reply {
    /// Reads as much as it takes to tell content from a refusal.
    pub(crate) async fn begin(mut connection: Connection, target: &Target) -> Result<Self> {
        if !target.plus.is_empty()
            && let Some((header, line)) = read_header(&mut connection).await?
        {
            let reply = Self {
                connection,
                extent: Some(header.extent),
                header: line,
                tail: (header.extent == Extent::UntilDot).then_some(Tail::START),
                tap: Tap::default(),
            };
            return match header.success {
                true => Ok(reply),
                false => Err(reply.into_error().await),
            };
        }
        let mut is_whole = false;
        loop {
            let start = ReplyStart {
                bytes: connection.buffered(),
                is_whole,
                is_menu: target.is_menu(),
            };
            match start.judge() {
                Verdict::Content => break,
                Verdict::Undecided => {
                    let tail = Tail::START.followed_by(connection.buffered());
                    is_whole = !tail.fill(&mut connection).await?;
                }
                Verdict::Refused(refusal) => return Err(refusal.into()),
            }
        }
        Ok(Self {
            connection,
            extent: None,
            header: Bytes::new(),
            tail: (target.item.class() != Class::Binary).then_some(Tail::START),
            tap: Tap::default(),
        })
    }

    pub(crate) fn with_tap(self, tap: Tap) -> Self {
        tap.copy(&self.header);
        Self { tap, ..self }
    }

    /// The size of the content, if Gopher+ gave it.
    pub(crate) fn size(&self) -> Option<u64> {
        match self.extent? {
            Extent::Length(length) => Some(length),
            Extent::UntilDot | Extent::UntilClose => None,
        }
    }

    /// The server's own bytes.
    pub(crate) fn into_raw(self) -> ByteStream {
        let header = self.header.clone();
        let mut stream = ByteStream::new(self);
        stream.unread(header);
        stream
    }

    /// The content of a document.
    pub(crate) fn into_content(self) -> ByteStream {
        match self.tail {
            Some(_) => ByteStream::new(Text {
                reply: self,
                decoder: Some(TextDecoder::new()),
            }),
            None => ByteStream::new(self),
        }
    }

    pub(crate) fn into_menu(self, parser: MenuParser) -> Listing {
        Listing::new(Menu {
            reply: self,
            parser,
        })
    }

    async fn into_error(self) -> Error {
        let mut text = self.into_content();
        let mut explanation = Vec::new();
        // The header has said that it failed, so a failure to read why changes nothing.
        while explanation.len() < MAX_REFUSAL
            && let Ok(Some(chunk)) = text.next_chunk().await
        {
            explanation.extend_from_slice(&chunk);
        }
        plus::error(&explanation)
    }

    fn is_complete(&self) -> bool {
        self.extent == Some(Extent::Length(0))
    }

    /// Cuts what was read to the announced length, if there is one, and copies it to the tap.
    fn count(&mut self, read: Option<Bytes>) -> Result<Option<Bytes>> {
        let Some(Extent::Length(left)) = &mut self.extent else {
            if read.is_none() && self.connection.ended_abruptly() {
                let note = "the server closed without ending TLS";
                self.connection.context().trace(TraceKind::Note, note);
            }
            return Ok(read.inspect(|bytes| self.tap.copy(bytes)));
        };
        let Some(mut bytes) = read else {
            return Err(cut_short(&format!("{left} bytes too early")));
        };
        bytes.truncate(usize::try_from(*left).unwrap_or(usize::MAX));
        *left -= bytes.len() as u64;
        self.tap.copy(&bytes);
        Ok(Some(bytes))
    }

    /// Only Gopher+ can promise a closing dot; without that, a plain close is a proper end.
    fn end_without_dot(&self) -> Result<()> {
        match self.extent {
            Some(Extent::UntilDot) => Err(cut_short("before the closing dot")),
            _ => Ok(()),
        }
    }
}

#[async_trait]
impl Source for Reply {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        if self.is_complete() {
            return Ok(None);
        }
        if let Some(tail) = &mut self.tail {
            if self.connection.buffered().is_empty() && !tail.fill(&mut self.connection).await? {
                return self.count(None);
            }
            *tail = tail.followed_by(self.connection.buffered());
        }
        let chunk = self.connection.read_chunk().await?;
        self.count(chunk)
    }
}

struct Text {
    reply: Reply,
    /// `None` once the text has ended.
    decoder: Option<TextDecoder>,
}

#[async_trait]
impl Source for Text {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(mut decoder) = self.decoder.take() else {
            return Ok(None);
        };
        if let Some(chunk) = self.reply.next().await? {
            let text = decoder.push(&chunk);
            self.decoder = Some(decoder);
            return Ok(Some(text));
        }
        let ending = decoder.finish();
        if !ending.closed {
            self.reply.end_without_dot()?;
        }
        Ok(Some(ending.text))
    }
}

struct Menu {
    reply: Reply,
    parser: MenuParser,
}

#[async_trait]
impl Source for Menu {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        if self.reply.is_complete() {
            return Ok(None);
        }
        let line = self.reply.connection.read_line().await?;
        let Some(line) = self.reply.count(line)? else {
            return self.reply.end_without_dot().map(|()| None);
        };
        if menu::is_closing_line(&line) {
            return Ok(None);
        }
        let connection = &self.reply.connection;
        if menu::is_cut_short(&line) || (connection.ended_abruptly() && !line.ends_with(b"\n")) {
            return Err(cut_short("in the middle of a line"));
        }
        Ok(Some(self.parser.entry(&line, connection.buffered())))
    }
}

/// Takes the Gopher+ header, unless the server knows no Gopher+ and has simply sent the item.
async fn read_header(connection: &mut Connection) -> Result<Option<(Header, Bytes)>> {
    loop {
        let start = connection.buffered();
        let start = &start[..start.len().min(MAX_HEADER)];
        if let Some(end) = memchr::memchr(b'\n', start) {
            let Some(header) = Header::parse(&start[..end]) else {
                return Ok(None);
            };
            let line = connection.read_bytes(end + 1).await?;
            let traced = String::from_utf8_lossy(line.trim_ascii_end());
            connection.context().trace(TraceKind::Received, traced);
            return Ok(Some((header, line)));
        }
        if start.len() == MAX_HEADER || !plus::may_start_header(start) {
            return Ok(None);
        }
        let is_empty = start.is_empty();
        if !connection.fill().await? {
            return Err(match is_empty {
                true => Error::new(ErrorKind::EmptyReply, "the server closed without a reply"),
                false => cut_short("in its Gopher+ header"),
            });
        }
    }
}

fn cut_short(when: &str) -> Error {
    Error::new(ErrorKind::CutShort, format!("the reply ended {when}"))
}
