//! Reading a client's requests in any protocol, and what is recorded of each.

use std::io;

use super::origin::{Origin, Wire};
use crate::Received;
use crate::protocol::http::request::{Request as HttpRequest, head_length};
use crate::protocol::nntp::posting::{MESSAGE, read_message};
use crate::protocol::telnet::codec::{Token, next_token};
use crate::protocol::{wais, z3950};
use crate::server::Client;
use crate::text::{lossy, origin_form, without_line_end};
use crate::transcript::is_secret_name;

/// What stands for a secret, and for every line that is typed in telnet.
pub(super) const HIDDEN: &str = "***";

/// The headers that make a reply a part of the content, or leave it out.
pub(super) const CONDITIONS: [&str; 6] = [
    "If-Match",
    "If-Modified-Since",
    "If-None-Match",
    "If-Range",
    "If-Unmodified-Since",
    "Range",
];

pub(super) struct Request {
    /// With what is recorded of it. `None` for telnet's bytes that end no line.
    pub(super) whole: Option<(Received, Vec<u8>)>,
    /// What goes to the server, before any body.
    pub(super) forwarded: Vec<u8>,
}

pub(super) struct Requests<'a> {
    server: &'a Origin,
    /// Whether NNTP's last reply has asked for an article.
    pub(super) awaits_article: bool,
    follows_cr: bool,
}

impl<'a> Requests<'a> {
    pub(super) fn new(server: &'a Origin) -> Self {
        Self {
            server,
            awaits_article: false,
            follows_cr: false,
        }
    }

    /// The length of the first request, less any body, once so much has arrived.
    pub(super) fn measure(&self, input: &[u8]) -> Option<usize> {
        let length = match self.server.wire {
            Wire::Ftp | Wire::Gopher | Wire::Nntp => memchr::memchr(b'\n', input)? + 1,
            Wire::Http => head_length(input)?,
            Wire::Telnet => match next_token(input)? {
                (Token::Data(_), length) => {
                    memchr::memchr2(b'\r', b'\n', &input[..length]).map_or(length, |at| at + 1)
                }
                (_, length) => length,
            },
            Wire::Wais => wais::codec::packet_length(input)?,
            Wire::Z3950 => z3950::message_length(input)?,
        };
        (length <= input.len()).then_some(length)
    }

    /// `None` at the end of the input.
    pub(super) async fn next(&mut self, client: &mut Client) -> io::Result<Option<Request>> {
        let wire = self.server.wire;
        if wire == Wire::Http {
            return self.next_http(client).await;
        } else if std::mem::take(&mut self.awaits_article) {
            let (message, is_whole) = read_message(client).await?;
            return Ok(is_whole.then(|| Request {
                forwarded: message.bytes().to_vec(),
                whole: Some((message, MESSAGE.into())),
            }));
        }
        let Some(bytes) = client.read_message(|input| self.measure(input)).await? else {
            return Ok(None);
        };
        let text = match wire {
            Wire::Telnet => self.ends_typed_line(&bytes).then(|| HIDDEN.to_owned()),
            Wire::Wais => Some(wais::describe(&bytes)),
            Wire::Z3950 => Some(z3950::describe(&bytes)),
            _ => Some(Received::text_of(&bytes)),
        };
        let whole = text.map(|text| {
            client.begin_reply(&text);
            let kept = if wire == Wire::Telnet {
                HIDDEN.as_ref()
            } else {
                &bytes[..]
            };
            let received = Received::new(client.number, text, kept);
            // A line's own bytes keep names apart that are not UTF-8.
            let recorded = match (received.redacted(), without_line_end(&bytes)) {
                (shown, line) if shown == lossy(line) => line.to_vec(),
                (shown, _) => shown.into(),
            };
            (received, recorded)
        });
        Ok(Some(Request {
            whole,
            forwarded: bytes,
        }))
    }

    fn ends_typed_line(&mut self, bytes: &[u8]) -> bool {
        let followed_cr = std::mem::replace(&mut self.follows_cr, bytes.ends_with(b"\r"));
        let is_data = matches!(next_token(bytes), Some((Token::Data(_), _)));
        is_data && (self.follows_cr || bytes.ends_with(b"\n") && !(followed_cr && bytes == b"\n"))
    }

    async fn next_http(&self, client: &mut Client) -> io::Result<Option<Request>> {
        let Some((request, received)) = HttpRequest::receive(client).await? else {
            return Ok(None);
        };
        if let Err(status) = request.body {
            crate::Reply::plain(status).send(&request, client).await?;
            return Ok(None);
        }
        let target = origin_form(&request.target);
        let mut recorded = format!("{} {}", request.method, without_secrets(&lossy(target)));
        for name in CONDITIONS.into_iter().chain(["Accept-Encoding"]) {
            recorded.extend(
                request
                    .header(name)
                    .map(|value| format!("\n{name}: {value}")),
            );
        }
        if request.header("authorization").is_some() {
            recorded += &format!("\nAuthorization: {HIDDEN}");
        }
        Ok(Some(Request {
            forwarded: self.http_head(&request, &received),
            whole: Some((received, recorded.into())),
        }))
    }

    /// The body has been read by now, so it goes with its length and at once.
    fn http_head(&self, request: &HttpRequest, received: &Received) -> Vec<u8> {
        let line = [request.method.as_bytes(), origin_form(&request.target)].join(&b' ');
        if request.version.is_empty() {
            return [line, b"\r\n".into()].concat();
        }
        let mut rest = format!(
            " {}\r\nHost: {}\r\n",
            request.version,
            self.server.authority()
        );
        for (name, value) in &request.headers {
            let replaced = ["host", "expect", "transfer-encoding"];
            let is_framing = received.body.is_some() && name.eq_ignore_ascii_case("content-length");
            if !is_framing && !replaced.iter().any(|it| it.eq_ignore_ascii_case(name)) {
                rest += &format!("{name}: {value}\r\n");
            }
        }
        if received.body.is_some() {
            rest += &format!("Content-Length: {}\r\n", received.body_size());
        }
        [line, rest.into(), b"\r\n".into()].concat()
    }
}

/// A target whose query has `***` for the values of secrets.
fn without_secrets(target: &str) -> String {
    let Some((path, query)) = target.split_once('?') else {
        return target.to_owned();
    };
    let hide = |pair: &str| match pair.split_once('=') {
        Some((name, _)) if is_secret_name(name) => format!("{name}={HIDDEN}"),
        _ => pair.to_owned(),
    };
    format!(
        "{path}?{}",
        Vec::from_iter(query.split('&').map(hide)).join("&")
    )
}
