//! HTTP requests, as the server and the proxy read them.

use std::io::{self, ErrorKind};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::body::{self, Framing};
use crate::Received;
use crate::content::{Content, Upload};
use crate::server::Client;
use crate::text::{find, lines, lossy, split_at_byte};

pub(crate) struct Request {
    pub(crate) method: String,
    pub(crate) target: Vec<u8>,
    /// Empty in HTTP/0.9.
    pub(crate) version: String,
    pub(crate) headers: Vec<(String, String)>,
    /// The body, or the status that says why it can't be taken.
    pub(crate) body: Result<Option<Content>, u16>,
}

impl Request {
    /// The next request. `None` at the end, or if a fault or a rule has answered it.
    pub(crate) async fn read(client: &mut Client) -> io::Result<Option<Self>> {
        let Some((request, received)) = Self::receive(client).await? else {
            return Ok(None);
        };
        if request.body.is_err() && !client.has_replacement() {
            client.shared.record(received);
            return Ok(Some(request));
        }
        Ok(client.dispatch(received).await?.then_some(request))
    }

    /// The same, but any body is left unread, for a proxy to pass on.
    pub(crate) async fn read_head(client: &mut Client) -> io::Result<Option<Self>> {
        let Some((request, received)) = Self::begin(client).await? else {
            return Ok(None);
        };
        Ok(client.dispatch(received).await?.then_some(request))
    }

    /// Reads a request, which is recorded only if the connection breaks in its body.
    pub(crate) async fn receive(client: &mut Client) -> io::Result<Option<(Self, Received)>> {
        let Some((mut request, mut received)) = Self::begin(client).await? else {
            return Ok(None);
        };
        let waits = request.version == "HTTP/1.1"
            && (request.header("expect")).is_some_and(|it| it.eq_ignore_ascii_case("100-continue"));
        let framing = match request.framing() {
            Ok(Some(_)) if waits && client.has_replacement() => Ok(None),
            Ok(Some(Framing::Length(length))) if !client.shared.quota.disk.has(length) => Err(413),
            framing => framing,
        };
        request.body = framing.map(|_| None);
        let Ok(Some(framing)) = framing else {
            return Ok(Some((request, received)));
        };
        if waits {
            (client.send_interim(b"HTTP/1.1 100 Continue\r\n\r\n")).await?;
        }
        let mut upload = Upload::new(&client.shared.quota);
        let outcome = body::read(framing, client, &mut upload).await;
        client.is_in_body = outcome.is_err();
        received.body = Some(upload.finish());
        request.body = match outcome.map_err(|error| error.kind()) {
            Ok(()) => Ok(received.body.clone()),
            Err(ErrorKind::QuotaExceeded) => Err(413),
            Err(ErrorKind::InvalidData | ErrorKind::UnexpectedEof) => Err(400),
            Err(broken) => {
                client.shared.record(received);
                return Err(broken.into());
            }
        };
        Ok(Some((request, received)))
    }

    async fn begin(client: &mut Client) -> io::Result<Option<(Self, Received)>> {
        let Some(head) = client.read_message(head_length).await? else {
            return Ok(None);
        };
        let request = Self::parse(&head);
        let text = Received::text_of(head.trim_ascii_start());
        client.begin_reply(&text);
        client.is_in_body = !matches!(request.framing(), Ok(None));
        Ok(Some((request, Received::new(client.number, text, &head))))
    }

    fn framing(&self) -> Result<Option<Framing>, u16> {
        let length = self.header("content-length").map(str::parse);
        match (self.header("transfer-encoding"), length) {
            (Some(coding), _) if coding.eq_ignore_ascii_case("chunked") => {
                Ok(Some(Framing::Chunks))
            }
            (Some(_), _) => Err(501),
            (None, None | Some(Ok(0))) => Ok(None),
            (None, Some(Ok(length))) => Ok(Some(Framing::Length(length))),
            (None, Some(Err(_))) => Err(400),
        }
    }

    fn parse(head: &[u8]) -> Self {
        let mut lines = lines(head.trim_ascii_start());
        let (method, rest) = split_at_byte(lines.next().unwrap_or_default(), b' ');
        let (target, version) = split_at_byte(rest, b' ');
        let header = |line| {
            let (name, value) = split_at_byte(line, b':');
            (lossy(name), lossy(value.trim_ascii()))
        };
        Self {
            method: lossy(method),
            target: target.to_vec(),
            version: lossy(version),
            headers: lines.filter(|line| !line.is_empty()).map(header).collect(),
            body: Ok(None),
        }
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let found = self
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Whether the header holds the login that the mock wants, if it wants one.
    pub(crate) fn is_authorized(&self, header: &str, client: &Client) -> bool {
        let basic = || {
            let (scheme, login) = self.header(header)?.split_once(' ')?;
            let login = BASE64_STANDARD.decode(login.trim()).ok()?;
            scheme.eq_ignore_ascii_case("basic").then_some(login)
        };
        !client.shared.wants_login()
            || basic().is_some_and(|login| {
                let (user, password) = split_at_byte(&login, b':');
                client.shared.accepts_login(user, password)
            })
    }

    /// Whether another request may follow.
    pub(crate) fn keeps_alive(&self) -> bool {
        let mut options = self.header("connection").unwrap_or_default().split(',');
        let closes = options.any(|option| option.trim().eq_ignore_ascii_case("close"));
        self.version == "HTTP/1.1" && !closes && self.body.is_ok()
    }
}

/// Empty lines before a request are skipped, as RFC 9112 asks.
pub(crate) fn head_length(input: &[u8]) -> Option<usize> {
    let head = input.trim_ascii_start();
    Some(input.len() - head.len() + bare_head_length(head)?)
}

fn bare_head_length(input: &[u8]) -> Option<usize> {
    let first_end = find(input, b"\n")? + 1;
    if find(&input[..first_end], b" HTTP/").is_none() {
        return Some(first_end);
    }
    let ends = [&b"\n\r\n"[..], b"\n\n"].map(|end| Some(find(input, end)? + end.len()));
    ends.into_iter().flatten().min()
}
