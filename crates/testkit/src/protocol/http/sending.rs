//! A reply on the wire.

use std::io;

use super::request::Request;
use crate::content::reply::{Reply, reason};
use crate::server::Client;

impl Reply {
    /// Sends the reply, and tells whether the connection can take another request.
    pub(crate) async fn send(&self, request: &Request, client: &mut Client) -> io::Result<bool> {
        let length = self.part.end - self.part.start;
        let Ok(mut chunks) = self.content.open(self.part.start, length) else {
            return Box::pin(Self::plain(403).send(request, client)).await;
        };
        let is_chunked = self.is_chunked && request.version == "HTTP/1.1";
        let keeps_alive = request.keeps_alive() && self.value("connection") != Some(b"close");
        if !request.version.is_empty() {
            client.send(self.head(is_chunked, keeps_alive)).await?;
        }
        if request.method == "HEAD" || self.forbids_body() {
            return Ok(keeps_alive);
        }
        let mut sent = 0;
        while let Some(mut chunk) = chunks.next()? {
            sent += chunk.len() as u64;
            if is_chunked {
                chunk = [format!("{:x}\r\n", chunk.len()).as_bytes(), &chunk, b"\r\n"].concat();
            }
            client.send(chunk).await?;
        }
        if is_chunked {
            client.send("0\r\n\r\n").await?;
        }
        // After a wrong length the client can't find the next reply.
        let stated = self
            .value("content-length")
            .map_or(Some(length), crate::text::parse);
        Ok(keeps_alive && stated == Some(sent))
    }

    fn head(&self, is_chunked: bool, keeps_alive: bool) -> Vec<u8> {
        let mut head = format!("HTTP/1.1 {} {}\r\n", self.status, reason(self.status)).into_bytes();
        let mut add = |name: &str, value: &[u8]| {
            head.extend([name.as_bytes(), b": ", value, b"\r\n"].concat())
        };
        for (name, value) in &self.headers {
            add(name, value);
        }
        if is_chunked {
            add("Transfer-Encoding", b"chunked");
        } else if self.value("content-length").is_none() && !self.forbids_body() {
            add(
                "Content-Length",
                (self.part.end - self.part.start).to_string().as_bytes(),
            );
        }
        if !keeps_alive && self.value("connection").is_none() {
            add("Connection", b"close");
        }
        head.extend_from_slice(b"\r\n");
        head
    }

    fn value(&self, name: &str) -> Option<&[u8]> {
        let found = self
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_slice())
    }

    fn forbids_body(&self) -> bool {
        matches!(self.status, 100..=199 | 204 | 304)
    }
}
