//! Option negotiation that cannot loop (RFC 1143).
//!
//! We only ever answer, so that a service that doesn't speak telnet sees nothing but what is typed.
//! That leaves two of the RFC's states, on and off, and its one rule: answer only a request that
//! would change the state.

use crate::codes::{Opt, Verb};

/// The options of one end of the connection.
#[derive(Debug)]
pub(crate) struct Side {
    supported: &'static [Opt],
    enabled: Vec<Opt>,
    agree: Verb,
    refuse: Verb,
}

impl Side {
    pub(crate) fn is_on(&self, option: Opt) -> bool {
        self.enabled.contains(&option)
    }

    fn request(&mut self, option: Opt, on: bool) -> Option<Verb> {
        if on == self.is_on(option) {
            None
        } else if on && self.supported.contains(&option) {
            self.enabled.push(option);
            Some(self.agree)
        } else {
            self.enabled.retain(|enabled| *enabled != option);
            Some(self.refuse)
        }
    }
}

/// What each end has agreed to do.
#[derive(Debug)]
pub(crate) struct Negotiation {
    pub(crate) client: Side,
    pub(crate) server: Side,
}

impl Default for Negotiation {
    fn default() -> Self {
        Self {
            client: Side {
                supported: &[
                    Opt::BINARY,
                    Opt::SGA,
                    Opt::TTYPE,
                    Opt::NAWS,
                    Opt::NEW_ENVIRON,
                ],
                enabled: Vec::new(),
                agree: Verb::Will,
                refuse: Verb::Wont,
            },
            server: Side {
                supported: &[Opt::BINARY, Opt::SGA, Opt::ECHO],
                enabled: Vec::new(),
                agree: Verb::Do,
                refuse: Verb::Dont,
            },
        }
    }
}

impl Negotiation {
    /// Takes in what the server said, and gives our answer if one is due.
    pub(crate) fn answer(&mut self, verb: Verb, option: Opt) -> Option<Verb> {
        match verb {
            Verb::Do => self.client.request(option, true),
            Verb::Dont => self.client.request(option, false),
            Verb::Will => self.server.request(option, true),
            Verb::Wont => self.server.request(option, false),
        }
    }
}
