//! Matching replies to commands.
//!
//! suppaftp writes one command and waits for its reply. To save round trips, some commands are
//! sent before it writes them, and their replies wait here until it does.

use std::collections::VecDeque;

use super::repair::{Frame, is_transfer, verb};

#[derive(Debug)]
struct Pending {
    command: Vec<u8>,
    state: State,
    /// The first of a transfer's two replies, until suppaftp reads it.
    opening: Option<Frame>,
    needs_opening: bool,
    reply: Option<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// suppaftp has yet to write the command.
    SentAhead,
    Awaited,
    Abandoned,
}

/// The commands whose replies suppaftp has not read, oldest first.
#[derive(Debug, Default)]
pub(super) struct Pipeline {
    pending: VecDeque<Pending>,
    /// The code of the last reply.
    last_code: u16,
    last_was_transfer: bool,
    answers_type_with_226: bool,
}

impl Pipeline {
    pub(super) fn push(&mut self, command: &[u8]) {
        self.pending.push_back(Pending {
            command: command.to_vec(),
            state: State::SentAhead,
            opening: None,
            needs_opening: is_transfer(command),
            reply: None,
        });
    }

    pub(super) fn has_sent_ahead(&self, command: &[u8]) -> bool {
        self.pending.iter().any(|it| it.is_sent_ahead(command))
    }

    /// Notes that suppaftp now waits for the reply to `command`.
    pub(super) fn await_reply(&mut self, command: &[u8]) {
        if let Some(pending) = self.pending.iter_mut().find(|it| it.is_sent_ahead(command)) {
            pending.state = State::Awaited;
        }
    }

    /// Gives up on all that was sent ahead, but for `kept`.
    pub(super) fn abandon_all_but(&mut self, kept: &[u8]) {
        for pending in &mut self.pending {
            if pending.state == State::SentAhead && pending.command != kept {
                pending.state = State::Abandoned;
            }
        }
    }

    /// The command that the next reply answers.
    pub(super) fn unanswered(&self) -> Option<&[u8]> {
        let pending = self.pending.iter().find(|it| it.reply.is_none())?;
        Some(&pending.command)
    }

    /// Whether the last reply was a greeting or ended a login.
    pub(super) fn has_just_welcomed(&self) -> bool {
        matches!(self.last_code, 220 | 230)
    }

    pub(super) fn receive(&mut self, frame: Frame) {
        if self.is_surplus(frame.code) {
            return;
        }
        let Some(pending) = self.pending.iter_mut().find(|it| it.reply.is_none()) else {
            return;
        };
        // A server with nothing to send may skip to 226. Any other 1xx only means "wait".
        if pending.needs_opening && matches!(frame.code, ..200 | 226 | 250) {
            pending.needs_opening = false;
            pending.opening = Some(Frame::empty(150));
        }
        if frame.code >= 200 {
            self.last_code = frame.code;
            self.last_was_transfer = is_transfer(&pending.command);
            self.answers_type_with_226 |= frame.code == 226 && verb(&pending.command) == b"TYPE";
            pending.reply = Some(frame);
        }
    }

    /// Some servers greet, log in or end a transfer twice, which would shift every later reply.
    fn is_surplus(&self, code: u16) -> bool {
        let command = self.unanswered().unwrap_or_default();
        match (code, verb(command)) {
            (230, b"USER" | b"PASS" | b"ACCT") => false,
            (220 | 230 | 331, _) => code == self.last_code,
            (226, b"TYPE") if self.answers_type_with_226 => false,
            (226, _) => self.last_was_transfer && !is_transfer(command),
            _ => false,
        }
    }

    /// The reply that suppaftp waits for, if it has arrived.
    pub(super) fn pop(&mut self) -> Option<Frame> {
        let pending = &mut self.pending;
        pending.retain(|it| it.state != State::Abandoned || it.reply.is_none());
        let index = pending.iter().position(|it| it.state == State::Awaited)?;
        if let Some(opening) = pending[index].opening.take() {
            return Some(opening);
        }
        let reply = pending[index].reply.take()?;
        pending.remove(index);
        Some(reply)
    }
}

impl Pending {
    fn is_sent_ahead(&self, command: &[u8]) -> bool {
        self.state == State::SentAhead && self.command == command
    }
}
