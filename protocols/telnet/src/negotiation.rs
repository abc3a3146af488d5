//! Option negotiation that cannot loop (RFC 1143).
//!
//! We ask for nothing unless the caller does, so that a service that doesn't speak telnet sees
//! nothing but what is typed.

use anyget_core::{Negotiated, SessionOption, SessionSide};

use crate::codes::{Opt, Verb};

/// The options that we agree to, and the ends at which we do.
const SUPPORTED: [(SessionSide, Opt, SessionOption); 8] = {
    use SessionSide::{Client, Server};
    [
        (Client, Opt::BINARY, SessionOption::Binary),
        (Client, Opt::SGA, SessionOption::SuppressGoAhead),
        (Client, Opt::TTYPE, SessionOption::TerminalType),
        (Client, Opt::NAWS, SessionOption::WindowSize),
        (Client, Opt::NEW_ENVIRON, SessionOption::Environment),
        (Server, Opt::BINARY, SessionOption::Binary),
        (Server, Opt::SGA, SessionOption::SuppressGoAhead),
        (Server, Opt::ECHO, SessionOption::Echo),
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Settled {
        on: bool,
    },
    /// We have asked for `on`. Until the answer comes, a change of mind is only noted in `wanted`.
    Asked {
        on: bool,
        wanted: bool,
    },
}

/// What each end has agreed to do, in the order of [`SUPPORTED`].
#[derive(Debug)]
pub(crate) struct Negotiation([State; SUPPORTED.len()]);

impl Default for Negotiation {
    fn default() -> Self {
        Self([State::Settled { on: false }; SUPPORTED.len()])
    }
}

/// What a command of the server leads to.
#[derive(Debug, Default)]
pub(crate) struct Reaction {
    pub(crate) reply: Option<Verb>,
    /// Whether an option's state changed, as it also does when a request of ours is refused.
    pub(crate) has_changed: bool,
}

impl Negotiation {
    pub(crate) fn is_on(&self, side: SessionSide, option: Opt) -> bool {
        position(side, option).is_some_and(|at| match self.0[at] {
            State::Settled { on } => on,
            // The server goes on as it was until it has read our request to stop.
            State::Asked { on, .. } => !on && side == SessionSide::Server,
        })
    }

    pub(crate) fn negotiated(&self) -> Negotiated {
        (SUPPORTED.iter())
            .filter(|&&(side, code, _)| self.is_on(side, code))
            .fold(Negotiated::default(), |all, &(side, _, option)| {
                all.with(side, option)
            })
    }

    /// Notes what we want, and gives the request to send if one is due.
    pub(crate) fn ask(&mut self, side: SessionSide, option: Opt, wanted: bool) -> Option<Verb> {
        let state = &mut self.0[position(side, option)?];
        match *state {
            State::Settled { on } if on == wanted => None,
            State::Settled { .. } => {
                *state = State::Asked { on: wanted, wanted };
                Some(our_verb(side, wanted))
            }
            State::Asked { on, .. } => {
                *state = State::Asked { on, wanted };
                None
            }
        }
    }

    /// Takes in what the server said.
    pub(crate) fn receive(&mut self, verb: Verb, option: Opt) -> Reaction {
        let (side, said_on) = match verb {
            Verb::Do => (SessionSide::Client, true),
            Verb::Dont => (SessionSide::Client, false),
            Verb::Will => (SessionSide::Server, true),
            Verb::Wont => (SessionSide::Server, false),
        };
        let Some(at) = position(side, option) else {
            return Reaction {
                reply: said_on.then(|| our_verb(side, false)),
                has_changed: false,
            };
        };
        let (on, reply) = match self.0[at] {
            State::Settled { on } if on == said_on => return Reaction::default(),
            State::Settled { .. } => (said_on, Some(our_verb(side, said_on))),
            State::Asked { on, wanted } if on == said_on => {
                self.0[at] = State::Settled { on };
                return Reaction {
                    reply: self.ask(side, option, wanted),
                    has_changed: true,
                };
            }
            // A refusal, or the error of refusing to stop. To reply to either could start a loop.
            State::Asked { wanted, .. } => (said_on && wanted, None),
        };
        self.0[at] = State::Settled { on };
        Reaction {
            reply,
            has_changed: true,
        }
    }
}

fn position(side: SessionSide, option: Opt) -> Option<usize> {
    (SUPPORTED.iter()).position(|supported| (supported.0, supported.1) == (side, option))
}

/// How we say that an option should be on or off at one end.
fn our_verb(side: SessionSide, on: bool) -> Verb {
    match (side, on) {
        (SessionSide::Client, true) => Verb::Will,
        (SessionSide::Client, false) => Verb::Wont,
        (SessionSide::Server, true) => Verb::Do,
        (SessionSide::Server, false) => Verb::Dont,
    }
}
