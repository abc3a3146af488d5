//! Carries out the faults of one connection.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::shared::LiveFault;
use super::socket::gone;
use super::{Shared, Socket};
use crate::fault::{Blow, Effect};
use crate::text::starts_ignoring_case;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Main,
    Data,
}

#[derive(Default)]
pub(super) struct Saboteur {
    /// The text of the request being answered, or `None` before the first.
    request: Option<String>,
    has_replied: bool,
    armed: Vec<Armed>,
    /// Whether a fault of the whole connection struck while data was being sent.
    pub(super) is_fatal: bool,
}

/// A fault that applies to what is being sent.
struct Armed {
    live: Arc<LiveFault>,
    counted: u64,
    is_active: bool,
}

impl Saboteur {
    pub(super) fn begin_reply(&mut self, request: &str) {
        self.request = Some(request.to_owned());
        self.has_replied = false;
        self.armed
            .retain(|armed| armed.live.fault.request.is_none() && !armed.live.fault.data_only);
    }

    /// Catches up with the faults that the test has added or cleared.
    pub(super) fn refresh(&mut self, shared: &Shared) {
        let state = shared.state();
        let is_live = |armed: &Armed| {
            state
                .faults
                .iter()
                .any(|live| Arc::ptr_eq(live, &armed.live))
        };
        self.armed.retain(is_live);
        for live in &state.faults {
            let applies = live.fault.request.as_ref().is_none_or(|wanted| {
                let starts =
                    |text: &String| starts_ignoring_case(text.as_bytes(), wanted.as_bytes());
                self.request.as_ref().is_some_and(starts)
            });
            if applies
                && !self
                    .armed
                    .iter()
                    .any(|armed| Arc::ptr_eq(live, &armed.live))
            {
                // The slow faults have no one moment, so taking hold of a connection is their strike.
                let is_slow = matches!(live.fault.effect, Effect::Trickle(..) | Effect::Delay(_));
                self.armed.push(Armed {
                    live: Arc::clone(live),
                    counted: 0,
                    is_active: !is_slow || live.strike(),
                });
            }
        }
    }

    /// The reply that takes the place of carrying out the request.
    pub(super) fn replacement(&self) -> Option<Vec<u8>> {
        self.armed
            .iter()
            .find_map(|armed| match &armed.live.fault.effect {
                Effect::Replace(reply) if armed.live.strike() => Some(reply.clone()),
                _ => None,
            })
    }

    /// Other words for what is about to be sent, if that starts a reply.
    pub(super) fn rewording(&mut self) -> Option<Vec<u8>> {
        if std::mem::replace(&mut self.has_replied, true) {
            return None;
        }
        self.armed
            .iter()
            .find_map(|armed| match (&armed.live.fault.effect, &self.request) {
                (Effect::Reword(words), Some(_)) | (Effect::Greeting(words), None) => {
                    armed.live.strike().then(|| words.clone())
                }
                _ => None,
            })
    }

    /// Whether no fault is waiting to silence or end the whole connection.
    pub(super) fn spares_main_channel(&mut self) -> bool {
        self.active(Channel::Main)
            .all(|armed| !matches!(armed.live.fault.effect, Effect::After(..)))
    }

    pub(super) fn delay(&mut self, channel: Channel) -> Option<Duration> {
        let delay = |armed: &mut Armed| match armed.live.fault.effect {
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
            if let Some(blow) = self.due_blow(channel) {
                deal(blow, socket).await?;
                self.is_fatal = false;
                continue;
            }
            let (length, pause) = self.next_piece(bytes.len(), channel);
            socket.write(&bytes[..length]).await?;
            bytes = &bytes[length..];
            for armed in self.active(channel) {
                armed.counted += length as u64;
            }
            if !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
        }
        Ok(())
    }

    fn due_blow(&mut self, channel: Channel) -> Option<Blow> {
        let (blow, data_only) = self.active(channel).find_map(|armed| {
            let fault = &armed.live.fault;
            match fault.effect {
                Effect::After(bytes, blow) if armed.counted >= bytes => {
                    armed.is_active = false;
                    armed.live.strike().then_some((blow, fault.data_only))
                }
                _ => None,
            }
        })?;
        self.is_fatal = !data_only;
        Some(blow)
    }

    /// How many bytes can go before a fault has a say, and how long to wait after them.
    fn next_piece(&mut self, mut length: usize, channel: Channel) -> (usize, Duration) {
        let mut pause = Duration::ZERO;
        for armed in self.active(channel) {
            match armed.live.fault.effect {
                Effect::After(bytes, _) => {
                    length = length.min((bytes - armed.counted).try_into().unwrap_or(usize::MAX));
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

    fn active(&mut self, channel: Channel) -> impl Iterator<Item = &mut Armed> {
        self.armed.iter_mut().filter(move |armed| {
            armed.is_active && (channel == Channel::Data || !armed.live.fault.data_only)
        })
    }
}

async fn deal(blow: Blow, socket: &mut Socket) -> io::Result<()> {
    match blow {
        Blow::Pause(pause) => {
            tokio::time::sleep(pause).await;
            Ok(())
        }
        Blow::Cut => {
            socket.cut().await;
            Err(gone())
        }
        Blow::Reset => Err(socket.reset()),
        Blow::Stall => Err(socket.stall().await),
        Blow::EndlessLine => loop {
            socket.write(&[b'x'; 16 * 1024]).await?;
        },
    }
}
