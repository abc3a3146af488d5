//! Damages a good exchange at every byte.

mod damage;
mod in_memory;
mod trial;

use std::fmt::{self, Debug, Display};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt, stream};
use tokio::io::DuplexStream;

use self::damage::{Case, Damage};
pub use self::trial::Trial;
use crate::server::protocol::Protocol;
use crate::{Mock, Script};

/// After this long a client counts as hung: on tokio's paused clock, and on the real one.
const PAUSED_LIMIT: Duration = Duration::from_secs(3600);
const REAL_LIMIT: Duration = Duration::from_secs(30);

/// How many stalled clients wait at once. Each takes about ten descriptors.
const STALLS_AT_ONCE: usize = 32;

/// The most bytes of a result that a failure shows.
const MAX_SHOWN: usize = 1000;

/// Takes a good exchange, and cuts, splits and stalls it at every byte that the server sends.
///
/// A split must give the expected result. A cut or a stall must give that or an error. Anything
/// else fails the test and names the byte: another result, a panic, a hang.
///
/// ```
/// use anyget_testkit::{Script, Torture};
/// use tokio::io::AsyncReadExt;
///
/// # #[tokio::main(flavor = "current_thread", start_paused = true)] async fn main() {
/// let script = Script::new().send([0, 0, 1, 0]);
/// Torture::expecting(256)
///     .script(&script, |mut server| async move {
///         let patience = std::time::Duration::from_secs(60);
///         tokio::time::timeout(patience, server.read_u32()).await?
///     })
///     .await;
/// # }
/// ```
pub struct Torture<T> {
    expected: T,
    is_allowed_after_cut: Box<dyn Fn(&T) -> bool + Send + Sync>,
    stride: usize,
}

impl<T: PartialEq + Debug> Torture<T> {
    /// A torture in which this is the one right result.
    pub fn expecting(expected: T) -> Self {
        Self {
            expected,
            is_allowed_after_cut: Box::new(|_| false),
            stride: 1,
        }
    }

    /// Also takes these results after a cut, for a protocol in which a cut looks like the end.
    #[must_use]
    pub fn allow_after_cut(
        mut self,
        is_allowed: impl Fn(&T) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.is_allowed_after_cut = Box::new(is_allowed);
        self
    }

    /// Tries only every n-th byte, for a long exchange.
    #[must_use]
    pub fn every(mut self, bytes: usize) -> Self {
        self.stride = bytes.max(1);
        self
    }

    /// Plays the script in memory, once for each damage, to a `client` that gets the other end.
    ///
    /// Run it on tokio's paused clock, where waiting out a stall takes no time. A
    /// [`reset`](Script::reset) is a plain close here.
    ///
    /// # Panics
    /// At the first run that goes wrong.
    pub async fn script<F, E>(self, script: &Script, client: impl Fn(DuplexStream) -> F)
    where
        F: Future<Output = Result<T, E>>,
        E: Display,
    {
        let length = in_memory::length(script);
        let damaged = [Damage::Split, Damage::Cut, Damage::Stall].map(|it| self.cases(it, length));
        for case in [None].into_iter().chain(damaged.into_iter().flatten()) {
            let (ours, theirs) = tokio::io::duplex(64 * 1024);
            tokio::select! {
                biased;
                complaint = in_memory::play(script, ours, case) => fail(case, &complaint),
                () = self.check(case, PAUSED_LIMIT, client(theirs)) => {}
            }
        }
    }

    /// Runs `client` on copies of the mock, once for each damage. This takes real time.
    ///
    /// Each copy has the mock's content and faults, and a port of its own, which the result must
    /// not depend on. The client takes its URL and timeout from the [`Trial`].
    ///
    /// # Panics
    /// At the first run that goes wrong.
    pub async fn mock<P, F, E>(self, mock: &Mock<P>, client: impl Fn(Trial) -> F)
    where
        P: Protocol,
        F: Future<Output = Result<T, E>>,
        E: Display,
    {
        let run = |case: Case| {
            let (torture, client) = (&self, &client);
            async move {
                let duplicate = mock.duplicate().expect("a mock can start");
                let trial = Trial::prepare(&duplicate, case);
                torture.check(case, REAL_LIMIT, client(trial)).await;
                if case.is_some() {
                    // A client that meets damage may well stray from a script.
                    duplicate.server.shared.state().complaints.clear();
                }
                duplicate.server.shared.bytes_sent()
            }
        };
        let length = run(None).await;
        assert!(
            length > 0,
            "the client never heard from the mock: use the trial's URL"
        );
        for (damage, at_once) in [
            (Damage::Split, 8),
            (Damage::Cut, 8),
            (Damage::Stall, STALLS_AT_ONCE),
        ] {
            let runs = stream::iter(self.cases(damage, length)).map(run);
            runs.buffer_unordered(at_once).count().await;
        }
    }

    fn cases(&self, damage: Damage, length: u64) -> impl Iterator<Item = Case> + use<T> {
        (0..length)
            .step_by(self.stride)
            .map(move |at| Some((damage, at)))
    }

    async fn check<E: Display>(
        &self,
        case: Case,
        limit: Duration,
        run: impl Future<Output = Result<T, E>>,
    ) {
        let damage = case.map(|(damage, _)| damage);
        let complaint = match tokio::time::timeout(limit, AssertUnwindSafe(run).catch_unwind())
            .await
        {
            Ok(Ok(Ok(result))) if result == self.expected => return,
            Ok(Ok(Ok(result)))
                if damage == Some(Damage::Cut) && (self.is_allowed_after_cut)(&result) =>
            {
                return;
            }
            Ok(Ok(Err(_))) if matches!(damage, Some(Damage::Cut | Damage::Stall)) => return,
            Ok(Ok(Ok(result))) => format!(
                "the client reported success with\n  {:.MAX_SHOWN$}\nin place of\n  {:.MAX_SHOWN$}",
                format!("{result:?}"),
                format!("{:?}", self.expected),
            ),
            Ok(Ok(Err(error))) => format!("the client failed: {error}"),
            Ok(Err(_)) => "the client panicked".to_owned(),
            Err(_) => "the client hung".to_owned(),
        };
        fail(case, &complaint);
    }
}

fn fail(case: Case, complaint: &str) {
    match case {
        None => panic!("in the good exchange, {complaint}"),
        Some((damage, at)) => {
            let damage = format!("{damage:?}").to_lowercase();
            panic!("with a {damage} after {at} byte(s), {complaint}")
        }
    }
}

impl<T: Debug> Debug for Torture<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Torture")
            .field("expected", &self.expected)
            .finish_non_exhaustive()
    }
}
