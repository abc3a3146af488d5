//! One run of a torture on a mock.

use std::net::SocketAddr;
use std::time::Duration;

use super::damage::{Case, Damage};
use crate::{Fault, Mock};

const SPLIT_PAUSE: Duration = Duration::from_millis(2);
const STALL_TIMEOUT: Duration = Duration::from_millis(50);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

/// Where a client of [`Torture::mock`](crate::Torture::mock) connects, and how long it waits.
#[derive(Clone, Debug)]
pub struct Trial {
    scheme: String,
    address: SocketAddr,
    idle_timeout: Duration,
}

impl Trial {
    pub(super) fn prepare<P>(mock: &Mock<P>, case: Case) -> Self {
        if let Some((damage, at)) = case {
            mock.fault(match damage {
                Damage::Split => Fault::pause_after(at, SPLIT_PAUSE),
                Damage::Cut => Fault::cut_after(at),
                Damage::Stall => Fault::stall_after(at),
            });
        }
        Self {
            scheme: mock.scheme().to_owned(),
            address: mock.address(),
            idle_timeout: match case {
                Some((Damage::Stall, _)) => STALL_TIMEOUT,
                _ => USUAL_TIMEOUT,
            },
        }
    }

    /// The address of this run's mock.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A URL of this run's mock, as [`Mock::url`] makes it.
    pub fn url(&self, path: &str) -> String {
        crate::mock::url(&self.scheme, self.address, path)
    }

    /// How long the client should bear silence. It is short only where the mock will stall.
    pub fn idle_timeout(&self) -> Duration {
        self.idle_timeout
    }

    /// A context for a handler, which has that timeout and trusts the throwaway CA.
    #[cfg(feature = "conformance")]
    pub fn context(&self) -> anyget_core::Context {
        crate::conformance::trusting_context()
            .with_idle_timeout(self.idle_timeout)
            .with_session_idle_timeout(self.idle_timeout)
    }
}
