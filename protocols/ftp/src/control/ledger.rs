//! Which reply answers which command, as pure code.
//!
//! suppaftp writes one command and waits for its reply. To save round trips some commands are
//! sent before it asks for them, so their replies wait here until it does.

use std::collections::VecDeque;

use crate::reply::Reply;

/// Whether a command is answered twice: when the data starts, and when it has ended.
pub(super) fn is_transfer(command: &[u8]) -> bool {
    [b"RETR", b"LIST", b"NLST", b"MLSD"]
        .iter()
        .any(|verb| command.starts_with(*verb))
}

#[derive(Debug)]
struct Exchange {
    command: Vec<u8>,
    interest: Interest,
    opening: Opening,
    reply: Option<Reply>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Interest {
    /// suppaftp has yet to ask.
    Ahead,
    Claimed,
    Abandoned,
}

/// The first of a transfer's two replies.
#[derive(Debug)]
enum Opening {
    NotDue,
    Due,
    Arrived(Reply),
}

/// The commands whose replies have not been collected, oldest first.
#[derive(Debug, Default)]
pub(super) struct Ledger(VecDeque<Exchange>);

impl Ledger {
    pub(super) fn record(&mut self, command: &[u8]) {
        self.0.push_back(Exchange {
            command: command.to_vec(),
            interest: Interest::Ahead,
            opening: if is_transfer(command) {
                Opening::Due
            } else {
                Opening::NotDue
            },
            reply: None,
        });
    }

    /// Whether `command` has been sent ahead and not yet claimed.
    pub(super) fn holds(&self, command: &[u8]) -> bool {
        self.ahead(command).is_some()
    }

    /// Asks for the reply to `command`.
    pub(super) fn claim(&mut self, command: &[u8]) {
        if let Some(index) = self.ahead(command) {
            self.0[index].interest = Interest::Claimed;
        }
    }

    /// Gives up on all that was sent ahead, but for `kept`.
    pub(super) fn abandon_all_but(&mut self, kept: &[u8]) {
        for exchange in &mut self.0 {
            if exchange.interest == Interest::Ahead && exchange.command != kept {
                exchange.interest = Interest::Abandoned;
            }
        }
    }

    /// The command that the next reply answers.
    pub(super) fn awaited(&self) -> Option<&[u8]> {
        let exchange = self.0.iter().find(|exchange| exchange.reply.is_none())?;
        Some(&exchange.command)
    }

    /// Files a reply under the oldest command that still lacks one.
    pub(super) fn receive(&mut self, reply: Reply) {
        let Some(exchange) = self.0.iter_mut().find(|exchange| exchange.reply.is_none()) else {
            return;
        };
        // Some servers end a transfer twice, which must not shift every later reply by one.
        if reply.code == 226 && !is_transfer(&exchange.command) {
            return;
        }
        // A server with nothing to send may skip to 226. Any other 1xx only means "wait".
        if matches!(exchange.opening, Opening::Due) && matches!(reply.code, ..200 | 226 | 250) {
            exchange.opening = Opening::Arrived(reply.with_code(150));
        }
        if !reply.is_preliminary() {
            exchange.reply = Some(reply);
        }
    }

    /// The next reply to a claimed command, if it has arrived.
    pub(super) fn collect(&mut self) -> Option<Reply> {
        self.0.retain(|exchange| {
            exchange.interest != Interest::Abandoned || exchange.reply.is_none()
        });
        let index = self
            .0
            .iter()
            .position(|exchange| exchange.interest == Interest::Claimed)?;
        let exchange = &mut self.0[index];
        match std::mem::replace(&mut exchange.opening, Opening::NotDue) {
            Opening::Arrived(reply) => return Some(reply),
            other => exchange.opening = other,
        }
        let reply = exchange.reply.take()?;
        self.0.remove(index);
        Some(reply)
    }

    fn ahead(&self, command: &[u8]) -> Option<usize> {
        let is_it = |exchange: &Exchange| {
            exchange.interest == Interest::Ahead && exchange.command == command
        };
        self.0.iter().position(is_it)
    }
}
