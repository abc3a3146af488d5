//! A server's side of an exchange, step by step.

use std::fmt;
use std::time::Duration;

use crate::text::{find, lossy};
use crate::transcript::redacted;

/// What a server says and waits for, in order. After the last step it closes the connection.
///
/// A [`ScriptedMock`](crate::ScriptedMock) plays it byte for byte, and a
/// [`TelnetMock`](crate::TelnetMock) as a dialogue.
///
/// ```
/// # use anyget_testkit::Script;
/// let script = Script::new().send("200 ready\r\n").expect("QUIT\r\n").send("205 bye\r\n");
/// ```
#[derive(Clone, Default)]
pub struct Script {
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone)]
pub(crate) enum Step {
    Send(Vec<u8>, u64),
    Read(Wanted),
    Pause(Duration),
    Stall,
    Reset,
}

/// What a step waits for.
#[derive(Clone)]
pub(crate) enum Wanted {
    Exactly(Vec<u8>),
    Until(Vec<u8>),
    Bytes(usize),
}

impl Script {
    /// A script with no steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends these bytes.
    #[must_use]
    pub fn send(self, bytes: impl AsRef<[u8]>) -> Self {
        self.repeat(bytes, 1)
    }

    /// Sends these bytes so many times, without holding them all. `u64::MAX` is for ever.
    #[must_use]
    pub fn repeat(self, bytes: impl AsRef<[u8]>, times: u64) -> Self {
        match bytes.as_ref() {
            bytes if bytes.is_empty() || times == 0 => self,
            bytes => self.then(Step::Send(bytes.to_vec(), times)),
        }
    }

    /// Waits for exactly these bytes. Any others end the connection and fail the test.
    ///
    /// A client may close first. [`Mock::expect`](crate::Mock::expect) demands that they come.
    #[must_use]
    pub fn expect(self, bytes: impl AsRef<[u8]>) -> Self {
        self.then(Step::Read(Wanted::Exactly(bytes.as_ref().to_vec())))
    }

    /// Waits for a line, whatever it holds.
    #[must_use]
    pub fn read_line(self) -> Self {
        self.read_until("\n")
    }

    /// Waits for anything that ends so, as `"\r\n\r\n"` ends an HTTP request.
    #[must_use]
    pub fn read_until(self, end: impl AsRef<[u8]>) -> Self {
        self.then(Step::Read(Wanted::Until(end.as_ref().to_vec())))
    }

    /// Waits for so many bytes, whatever they are.
    #[must_use]
    pub fn read_bytes(self, count: usize) -> Self {
        self.then(Step::Read(Wanted::Bytes(count)))
    }

    /// Does nothing for a while.
    #[must_use]
    pub fn pause(self, pause: Duration) -> Self {
        self.then(Step::Pause(pause))
    }

    /// Ends by staying silent until the client closes.
    #[must_use]
    pub fn stall(self) -> Self {
        self.then(Step::Stall)
    }

    /// Ends by resetting the connection.
    #[must_use]
    pub fn reset(self) -> Self {
        self.then(Step::Reset)
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}

impl Wanted {
    /// How much of the input belongs to this step, once that is clear.
    pub(crate) fn measure(&self, input: &[u8]) -> Option<usize> {
        match self {
            Self::Exactly(bytes) if input.starts_with(bytes) => Some(bytes.len()),
            Self::Exactly(bytes) => (!bytes.starts_with(input)).then_some(input.len()),
            Self::Until(end) => Some(find(input, end)? + end.len()),
            Self::Bytes(count) => (input.len() >= *count).then_some(*count),
        }
    }

    /// What is wrong with the measured input, if anything.
    pub(crate) fn complaint(&self, input: &[u8]) -> Option<String> {
        let shown = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) if redacted(text).contains("***") => format!("{:?}", redacted(&lossy(bytes))),
            _ => format!("\"{}\"", bytes.escape_ascii()),
        };
        match self {
            Self::Exactly(bytes) if bytes != input => Some(format!(
                "expected {}, and got {}",
                shown(bytes),
                shown(input)
            )),
            _ => None,
        }
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Script({} steps)", self.steps.len())
    }
}
