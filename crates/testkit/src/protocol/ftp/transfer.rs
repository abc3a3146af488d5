//! Files and listings on FTP's data connection, in both directions.

use std::io;

use super::data_channel::{self, ABORTED, Direction};
use super::refusal::refusal;
use super::session::Session;
use crate::content::{Content, Upload};
use crate::lock;
use crate::text::Crlf;

const COMPLETE: &str = "226 Transfer complete\r\n";

impl Session<'_> {
    pub(super) async fn send_content(
        &mut self,
        content: &Content,
        start: u64,
        is_file: bool,
    ) -> io::Result<()> {
        let Ok(mut chunks) = content.open(start, u64::MAX) else {
            return self.client.send_line("550 Permission denied").await;
        };
        let opening = match is_file && !self.is_ascii {
            true => format!(
                "150 Opening BINARY mode data connection ({} bytes)\r\n",
                content.size
            ),
            false => "150 Opening ASCII mode data connection\r\n".to_owned(),
        };
        self.was_aborted = true;
        let opened = self
            .data
            .open(self.client, opening.as_bytes(), Direction::Download);
        let Some(mut data) = opened.await? else {
            return Ok(());
        };
        let mut lines = (is_file && self.is_ascii).then(Crlf::plain);
        while let Some(mut chunk) = chunks.next()? {
            if let Some(lines) = &mut lines {
                chunk = lines.convert(&chunk);
            }
            if !self.client.send_data(&mut data, &chunk).await? {
                data.cut().await;
                return self.end_transfer(ABORTED).await;
            }
        }
        data_channel::close(data).await;
        self.end_transfer(COMPLETE).await
    }

    /// Stores what arrives, even if it breaks off, so that the client can resume.
    pub(super) async fn receive_file(
        &mut self,
        path: &[u8],
        mut upload: Upload,
        opening: &[u8],
    ) -> io::Result<()> {
        self.was_aborted = true;
        let opened = self.data.open(self.client, opening, Direction::Upload);
        let Some(mut data) = opened.await? else {
            return Ok(());
        };
        let (is_ascii, mut follows_cr) = (self.is_ascii, false);
        let store = |piece: &[u8]| match is_ascii {
            true => upload.write(&with_lf(piece, &mut follows_cr)),
            false => upload.write(piece),
        };
        let received = self.client.receive_data(&mut data, store).await;
        let last_cr = upload.write(if follows_cr { b"\r" } else { b"" });
        let stored = self.tree.lock().store(path, upload.finish());
        self.client.keep_stalling().await;
        match &received {
            Ok(Ok(())) => drop(data.close().await),
            Ok(Err(error)) | Err(error) => data.break_off(error).await,
        }
        let reply = match received?.and(last_cr) {
            Err(error) if error.kind() != io::ErrorKind::QuotaExceeded => ABORTED.to_owned(),
            received => match received.and(stored) {
                Ok(_) => COMPLETE.to_owned(),
                Err(error) => format!("{}\r\n", refusal(&error)),
            },
        };
        self.end_transfer(&reply).await
    }

    async fn end_transfer(&mut self, reply: &str) -> io::Result<()> {
        self.was_aborted = reply == ABORTED;
        let given = lock(self.site).closing_reply.clone();
        self.client.send(given.unwrap_or(reply.into())).await
    }
}

/// The text with LF for CR LF. A CR at its end is held back until the next byte is known.
fn with_lf(text: &[u8], follows_cr: &mut bool) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len() + 1);
    for &byte in text {
        if std::mem::replace(follows_cr, byte == b'\r') && byte != b'\n' {
            converted.push(b'\r');
        }
        if byte != b'\r' {
            converted.push(byte);
        }
    }
    converted
}
