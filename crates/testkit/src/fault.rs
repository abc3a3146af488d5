//! Ways for a mock to misbehave.

use std::time::Duration;

/// A way to misbehave, for [`Mock::fault`](crate::Mock::fault).
///
/// Bytes are counted for each connection, before encryption. FTP's control and data connections
/// share one count, unless the fault is [`on_data`](Self::on_data). A fault "after N bytes" strikes
/// when the mock is about to send one more. A writable mock also counts what is uploaded, and
/// keeps exactly the bytes that came before the fault.
///
/// ```
/// # use anyget_testkit::Fault;
/// // The first article that is asked for breaks off after 100 bytes; a retry gets all of it.
/// let fault = Fault::cut_after(100).on("ARTICLE").times(1);
/// ```
#[derive(Clone, Debug)]
pub struct Fault {
    pub(crate) effect: Effect,
    pub(crate) request: Option<String>,
    pub(crate) data_only: bool,
    pub(crate) times: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Refuse,
    FailAtOnce,
    BusyAbove(usize),
    After(u64, Interruption),
    Trickle(usize, Duration),
    Delay(Duration),
    Replace(Vec<u8>),
    Reword(Vec<u8>),
    Greeting(Vec<u8>),
}

/// What happens once the count of bytes is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    Cut,
    Reset,
    Stall,
    Pause(Duration),
    EndlessLine,
}

impl Fault {
    fn new(effect: Effect) -> Self {
        Self {
            effect,
            request: None,
            data_only: false,
            times: u64::MAX,
        }
    }

    /// Stops listening, so that connections are refused until the faults are cleared.
    ///
    /// The mock never sees a refused client, so it can't count [`times`](Self::times):
    /// [`fail_first`](Self::fail_first) is for that.
    pub fn refuse() -> Self {
        Self::new(Effect::Refuse)
    }

    /// Resets the next so many connections as soon as they are made.
    pub fn fail_first(tries: u64) -> Self {
        Self::new(Effect::FailAtOnce).times(tries)
    }

    /// Turns new clients away while so many are connected: 503 in HTTP, 421 in FTP, 400 in NNTP,
    /// and a plain close elsewhere.
    pub fn busy_above(connections: usize) -> Self {
        Self::new(Effect::BusyAbove(connections))
    }

    /// Closes the connection after so many bytes, without TLS's closing message.
    pub fn cut_after(bytes: u64) -> Self {
        Self::new(Effect::After(bytes, Interruption::Cut))
    }

    /// Resets the connection after so many bytes. Those still on their way may be lost.
    pub fn reset_after(bytes: u64) -> Self {
        Self::new(Effect::After(bytes, Interruption::Reset))
    }

    /// Falls silent after so many bytes, until the client closes its side.
    pub fn stall_after(bytes: u64) -> Self {
        Self::new(Effect::After(bytes, Interruption::Stall))
    }

    /// Waits after so many bytes, then goes on. The client gets the reply in two pieces.
    pub fn pause_after(bytes: u64, pause: Duration) -> Self {
        Self::new(Effect::After(bytes, Interruption::Pause(pause)))
    }

    /// Sends `x` for ever after so many bytes, and never ends the line.
    pub fn endless_line_after(bytes: u64) -> Self {
        Self::new(Effect::After(bytes, Interruption::EndlessLine))
    }

    /// Sends so many bytes at a time (one at least), with a pause after each piece.
    pub fn trickle(bytes: usize, pause: Duration) -> Self {
        Self::new(Effect::Trickle(bytes.max(1), pause))
    }

    /// Holds each reply until this long after its request arrived, as a distant server would.
    /// Requests that are sent together wait together.
    pub fn delay(round_trip: Duration) -> Self {
        Self::new(Effect::Delay(round_trip))
    }

    /// Answers requests that start with `request` by sending these exact bytes, and does not carry
    /// them out. HTTP and gopher then close the connection.
    pub fn replace(request: impl Into<String>, reply: impl AsRef<[u8]>) -> Self {
        Self::new(Effect::Replace(reply.as_ref().to_vec())).on(request)
    }

    /// Like [`replace`](Self::replace), but carries the request out and changes only its first
    /// reply: FTP's 150, an HTTP head, an NNTP status line.
    pub fn reword(request: impl Into<String>, reply: impl AsRef<[u8]>) -> Self {
        Self::new(Effect::Reword(reply.as_ref().to_vec())).on(request)
    }

    /// Sends these exact bytes in place of what the mock says before any request.
    pub fn greeting(greeting: impl AsRef<[u8]>) -> Self {
        Self::new(Effect::Greeting(greeting.as_ref().to_vec()))
    }

    /// Keeps to the replies to requests whose [text](crate::Received::text) starts so, in any
    /// letter case. Bytes are then counted from the start of each such reply.
    #[must_use]
    pub fn on(mut self, request: impl Into<String>) -> Self {
        self.request = Some(request.into());
        self
    }

    /// Keeps to FTP's data connections, the bodies of HTTP requests and posted articles, and counts
    /// from the start of each. FTP's control connection lives on, and reports a broken transfer with 426.
    #[must_use]
    pub fn on_data(mut self) -> Self {
        self.data_only = true;
        self
    }

    /// Strikes only so many times, over all connections.
    #[must_use]
    pub fn times(mut self, times: u64) -> Self {
        self.times = times;
        self
    }
}
