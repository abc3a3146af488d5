//! Carries out the faults of one connection.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::shared::{CountedFault, Shared};
use super::socket::{Socket, aborted};
use crate::fault::{Effect, Interruption};
use crate::text::starts_ignoring_case;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Main,
    /// FTP's data connection, or an upload to a writable mock.
    Data,
    /// A body that is not stored. Faults of the whole connection count only its reply.
    Body,
}

#[derive(Default)]
pub(super) struct FaultInjector {
    /// The text of the request being answered, or `None` before the first.
    request: Option<String>,
    has_replied: bool,
    applied: Vec<AppliedFault>,
    /// Whether a fault of the whole connection happened while data was being sent.
    pub(super) is_fatal: bool,
    has_stalled: bool,
}

/// A fault that applies to what is being sent.
struct AppliedFault {
    counted: Arc<CountedFault>,
    sent: u64,
    is_active: bool,
}

impl FaultInjector {
    pub(super) fn begin_reply(&mut self, request: &str) {
        self.request = Some(request.to_owned());
        (self.has_replied, self.has_stalled) = (false, false);
        self.applied.retain(|applied| {
            applied.counted.fault.request.is_none() && !applied.counted.fault.data_only
        });
    }

    /// Catches up with the faults that the test has added or cleared.
    pub(super) fn refresh(&mut self, shared: &Shared) {
        let state = shared.state();
        let is_current = |applied: &AppliedFault| {
            state
                .faults
                .iter()
                .any(|counted| Arc::ptr_eq(counted, &applied.counted))
        };
        self.applied.retain(is_current);
        for counted in &state.faults {
            let applies = counted.fault.request.as_ref().is_none_or(|wanted| {
                let starts =
                    |text: &String| starts_ignoring_case(text.as_bytes(), wanted.as_bytes());
                self.request.as_ref().is_some_and(starts)
            });
            if applies
                && !self
                    .applied
                    .iter()
                    .any(|applied| Arc::ptr_eq(counted, &applied.counted))
            {
                // A trickle or a delay lasts, so it is counted once, when it starts to apply.
                let is_slow =
                    matches!(counted.fault.effect, Effect::Trickle(..) | Effect::Delay(_));
                self.applied.push(AppliedFault {
                    counted: Arc::clone(counted),
                    sent: 0,
                    is_active: !is_slow || counted.trigger(),
                });
            }
        }
    }

    /// The reply that takes the place of carrying out the request.
    pub(super) fn replacement(&self) -> Option<Vec<u8>> {
        self.applied
            .iter()
            .find_map(|applied| match &applied.counted.fault.effect {
                Effect::Replace(reply) if applied.counted.trigger() => Some(reply.clone()),
                _ => None,
            })
    }

    pub(super) fn has_replacement(&self) -> bool {
        self.applied.iter().any(|applied| {
            matches!(applied.counted.fault.effect, Effect::Replace(_)) && applied.counted.is_left()
        })
    }

    /// Whether a stall has happened in this reply. Asking clears it.
    pub(super) fn take_stall(&mut self) -> bool {
        std::mem::take(&mut self.has_stalled)
    }

    /// Other words for what is about to be sent, if that starts a reply.
    pub(super) fn rewording(&mut self) -> Option<Vec<u8>> {
        if std::mem::replace(&mut self.has_replied, true) {
            return None;
        }
        self.applied.iter().find_map(|applied| {
            match (&applied.counted.fault.effect, &self.request) {
                (Effect::Reword(words), Some(_)) | (Effect::Greeting(words), None) => {
                    applied.counted.trigger().then(|| words.clone())
                }
                _ => None,
            }
        })
    }

    /// Whether no fault is waiting to silence or end the whole connection.
    pub(super) fn leaves_main_channel_open(&mut self) -> bool {
        self.active(Channel::Main)
            .all(|applied| !matches!(applied.counted.fault.effect, Effect::After(..)))
    }

    pub(super) fn delay(&mut self, channel: Channel) -> Option<Duration> {
        let delay = |applied: &mut AppliedFault| match applied.counted.fault.effect {
            Effect::Delay(delay) => Some(delay),
            _ => None,
        };
        self.active(channel).filter_map(delay).max()
    }

    pub(super) async fn send(
        &mut self,
        socket: &mut Socket,
        mut bytes: &[u8],
        channel: Channel,
    ) -> io::Result<()> {
        while !bytes.is_empty() {
            while let Some(interruption) = self.due_interruption(channel) {
                interrupt(interruption, socket).await?;
                self.is_fatal = false;
            }
            let (length, pause) = self.next_piece(bytes.len(), channel);
            socket.write(&bytes[..length]).await?;
            bytes = &bytes[length..];
            self.count(length, pause, channel).await;
        }
        Ok(())
    }

    /// Like [`send`](Self::send), for bytes that have come from the socket. A cut or a reset is
    /// left to the caller, by [`Socket::break_off`], so that what came is kept before it shows.
    pub(super) async fn receive(
        &mut self,
        socket: &mut Socket,
        mut bytes: &[u8],
        channel: Channel,
        store: &mut impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        while !bytes.is_empty() {
            while let Some(interruption) = self.due_interruption(channel) {
                self.has_stalled = interruption == Interruption::Stall;
                match interruption {
                    Interruption::Cut => return Err(aborted()),
                    Interruption::Reset => return Err(io::ErrorKind::ConnectionReset.into()),
                    _ => interrupt(interruption, socket).await?,
                }
                self.is_fatal = false;
            }
            let (length, pause) = self.next_piece(bytes.len(), channel);
            store(&bytes[..length])?;
            bytes = &bytes[length..];
            self.count(length, pause, channel).await;
        }
        Ok(())
    }

    async fn count(&mut self, length: usize, pause: Duration, channel: Channel) {
        for applied in self.active(channel) {
            applied.sent += length as u64;
        }
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
    }

    fn due_interruption(&mut self, channel: Channel) -> Option<Interruption> {
        let (interruption, data_only) = self.active(channel).find_map(|applied| {
            let fault = &applied.counted.fault;
            match fault.effect {
                Effect::After(bytes, interruption) if applied.sent >= bytes => {
                    applied.is_active = false;
                    applied
                        .counted
                        .trigger()
                        .then_some((interruption, fault.data_only))
                }
                _ => None,
            }
        })?;
        self.is_fatal = !data_only;
        Some(interruption)
    }

    /// How many bytes can be sent before the next fault, and how long to wait after them.
    fn next_piece(&mut self, mut length: usize, channel: Channel) -> (usize, Duration) {
        let mut pause = Duration::ZERO;
        for applied in self.active(channel) {
            match applied.counted.fault.effect {
                Effect::After(bytes, _) => {
                    length = length.min((bytes - applied.sent).try_into().unwrap_or(usize::MAX));
                }
                Effect::Trickle(bytes, wait) => {
                    length = length.min(bytes);
                    pause = pause.max(wait);
                }
                _ => {}
            }
        }
        (length, pause)
    }

    fn active(&mut self, channel: Channel) -> impl Iterator<Item = &mut AppliedFault> {
        self.applied.iter_mut().filter(move |applied| {
            let data_only = applied.counted.fault.data_only;
            applied.is_active
                && match channel {
                    Channel::Main => !data_only,
                    Channel::Data => true,
                    Channel::Body => data_only,
                }
        })
    }
}

async fn interrupt(interruption: Interruption, socket: &mut Socket) -> io::Result<()> {
    match interruption {
        Interruption::Pause(pause) => {
            tokio::time::sleep(pause).await;
            Ok(())
        }
        Interruption::Cut => {
            socket.cut().await;
            Err(aborted())
        }
        Interruption::Reset => Err(socket.reset()),
        Interruption::Stall => Err(socket.stall().await),
        Interruption::EndlessLine => loop {
            socket.write(&[b'x'; 16 * 1024]).await?;
        },
    }
}
