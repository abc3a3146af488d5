//! HTTP requests, as the server and the proxy read them.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Received;
use crate::server::Client;
use crate::text::{find, lines, lossy, split_at_byte};

pub(crate) struct Request {
    pub(crate) method: String,
    pub(crate) target: Vec<u8>,
    /// Empty in HTTP/0.9.
    pub(crate) version: String,
    pub(crate) headers: Vec<(String, String)>,
}

impl Request {
    /// The next request's head. `None` at the end, or if a fault has answered it.
    pub(crate) async fn read(client: &mut Client) -> io::Result<Option<Self>> {
        let Some(head) = client.read_message(head_length).await? else {
            return Ok(None);
        };
        let is_ours = client
            .begin_request(Received::text_of(head.trim_ascii_start()), &head)
            .await?;
        Ok(is_ours.then(|| Self::parse(&head)))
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

    /// Whether another request may follow. The mock reads no body, so none may follow one.
    pub(crate) fn keeps_alive(&self) -> bool {
        let mut options = self.header("connection").unwrap_or_default().split(',');
        let closes = options.any(|option| option.trim().eq_ignore_ascii_case("close"));
        let has_body = self
            .header("content-length")
            .is_some_and(|length| length != "0")
            || self.header("transfer-encoding").is_some();
        self.version == "HTTP/1.1" && !closes && !has_body
    }
}

/// Empty lines before a request are skipped, as RFC 9112 asks.
fn head_length(input: &[u8]) -> Option<usize> {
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
