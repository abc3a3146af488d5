//! Sessions that wait.

use std::time::Duration;

use super::driver::Driver;
use crate::{Bytes, Result, SessionEvent, WindowSize};

/// See [`Session`](crate::Session).
#[derive(Debug)]
pub struct Session {
    reader: SessionReader,
    writer: SessionWriter,
}

impl Session {
    pub(super) fn new(session: crate::Session, driver: Driver) -> Self {
        let (reader, writer) = session.split();
        Self {
            reader: SessionReader {
                reader,
                driver: driver.clone(),
            },
            writer: SessionWriter { writer, driver },
        }
    }

    /// The two halves, to read and write on two threads.
    pub fn split(self) -> (SessionReader, SessionWriter) {
        (self.reader, self.writer)
    }

    /// See [`SessionReader::next_event`].
    pub fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        self.reader.next_event()
    }

    /// See [`SessionReader::wait_for`].
    pub fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        self.reader.wait_for(prompt, limit)
    }

    /// See [`SessionReader::is_remote_echo`].
    pub fn is_remote_echo(&self) -> bool {
        self.reader.is_remote_echo()
    }

    /// See [`SessionWriter::send`].
    pub fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.writer.send(data)
    }

    /// See [`SessionWriter::resize`].
    pub fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.writer.resize(size)
    }

    /// See [`SessionWriter::finish`].
    pub fn finish(&mut self) -> Result<()> {
        self.writer.finish()
    }
}

/// The receiving half of a [`Session`].
#[derive(Debug)]
pub struct SessionReader {
    reader: crate::SessionReader,
    driver: Driver,
}

impl SessionReader {
    /// The next event, or `None` once the server has closed.
    pub fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        self.driver.run(self.reader.next_event())
    }

    /// See [`SessionReader::wait_for`](crate::SessionReader::wait_for).
    pub fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        self.driver.run(self.reader.wait_for(prompt, limit))
    }

    /// Whether the other side echoes what is sent.
    pub fn is_remote_echo(&self) -> bool {
        self.reader.is_remote_echo()
    }
}

/// The sending half of a [`Session`].
#[derive(Debug)]
pub struct SessionWriter {
    writer: crate::SessionWriter,
    driver: Driver,
}

impl SessionWriter {
    /// Sends input, as if it were typed.
    pub fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.driver.run(self.writer.send(data))
    }

    /// Tells the other side the size of the window.
    pub fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.driver.run(self.writer.resize(size))
    }

    /// Says that no more input will come. Output goes on until the server closes.
    pub fn finish(&mut self) -> Result<()> {
        self.driver.run(self.writer.finish())
    }
}
