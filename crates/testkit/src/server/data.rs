//! Content that travels apart from requests and replies: FTP's data connections, and uploads.

use std::io;

use super::client::Client;
use super::injector::Channel;
use super::socket::{Socket, aborted};
use crate::content::Upload;
use crate::text::{ftp_command, lines};

impl Client {
    /// Sends on FTP's data connection. False if that broke and the control connection lives on.
    pub(crate) async fn send_data(&mut self, data: &mut Socket, bytes: &[u8]) -> io::Result<bool> {
        self.injector.refresh(&self.shared);
        self.prepare(bytes, Channel::Data).await?;
        let mut injector = std::mem::take(&mut self.injector);
        let takes_abort = injector.leaves_main_channel_open();
        let outcome = tokio::select! {
            biased;
            true = self.receives_abort(), if takes_abort => Err(aborted()),
            outcome = injector.send(data, bytes, Channel::Data) => outcome,
        };
        self.injector = injector;
        match outcome {
            Err(error) if self.injector.is_fatal => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// Reads FTP's data connection to its end, and gives each piece to `store`.
    ///
    /// The outer error ends the control connection too, and the inner one only the transfer.
    pub(crate) async fn receive_data(
        &mut self,
        data: &mut Socket,
        mut store: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<io::Result<()>> {
        self.injector.refresh(&self.shared);
        let mut injector = std::mem::take(&mut self.injector);
        let takes_abort = injector.leaves_main_channel_open();
        let receiving = async {
            let mut chunk = Vec::new();
            while data.read(&mut chunk).await? {
                (injector.receive(data, &chunk, Channel::Data, &mut store)).await?;
                chunk.clear();
            }
            Ok(())
        };
        let outcome = tokio::select! {
            biased;
            outcome = receiving => outcome,
            true = self.receives_abort(), if takes_abort => Err(aborted()),
        };
        self.injector = injector;
        Ok(match outcome {
            Err(error) if self.injector.is_fatal => return Err(error),
            outcome => outcome,
        })
    }

    /// After a stalled upload the client waits for a reply, so the silence must go on there.
    pub(crate) async fn keep_stalling(&mut self) {
        match (self.injector.take_stall(), self.injector.is_fatal) {
            (true, true) => drop(self.socket.stall().await),
            (true, false) => _ = self.receives_abort().await,
            (false, _) => {}
        }
    }

    /// Waits for FTP's `ABOR`, and leaves it unread. False if none can come.
    pub(crate) async fn receives_abort(&mut self) -> bool {
        while !lines(self.buffered()).any(|line| ftp_command(line).0 == "ABOR") {
            if !matches!(self.fill().await, Ok(true)) {
                return false;
            }
        }
        true
    }

    /// Adds bytes of an HTTP body or an article to the upload, as far as the faults let them.
    pub(crate) async fn admit(&mut self, bytes: &[u8], upload: &mut Upload) -> io::Result<()> {
        let channel = match self.shared.is_writable() {
            true => Channel::Data,
            false => Channel::Body,
        };
        let store = &mut |piece: &[u8]| upload.write(piece);
        (self
            .injector
            .receive(&mut self.socket, bytes, channel, store))
        .await
    }
}
