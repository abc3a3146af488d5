//! What the two ends of a session have agreed to do.

/// One end of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SessionSide {
    /// This program.
    Client,
    /// The other end.
    Server,
}

/// Something that one end of a session can agree to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SessionOption {
    /// It sends bytes as they are, with no conversion of line ends.
    Binary,
    /// It shows what the other end types.
    Echo,
    /// It sends at any time, without signalling whose turn it is.
    SuppressGoAhead,
    /// It tells the type of its terminal.
    TerminalType,
    /// It tells the size of its window.
    WindowSize,
    /// It tells environment variables, such as the user's name.
    Environment,
}

/// The options that are on, at each end of a session. By default none is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Negotiated {
    client: Vec<SessionOption>,
    server: Vec<SessionOption>,
}

impl Negotiated {
    /// Adds an option that is on.
    #[must_use]
    pub fn with(mut self, side: SessionSide, option: SessionOption) -> Self {
        let options = match side {
            SessionSide::Client => &mut self.client,
            SessionSide::Server => &mut self.server,
        };
        if let Err(place) = options.binary_search(&option) {
            options.insert(place, option);
        }
        self
    }

    /// The options that are on at one end.
    pub fn options(&self, side: SessionSide) -> &[SessionOption] {
        match side {
            SessionSide::Client => &self.client,
            SessionSide::Server => &self.server,
        }
    }

    /// Whether an option is on at one end.
    pub fn is_on(&self, side: SessionSide, option: SessionOption) -> bool {
        self.options(side).contains(&option)
    }
}
