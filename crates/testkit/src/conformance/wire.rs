//! Checks of what a handler really does on the network.

use anyget_core::ConnectTo;

use super::robustness::TemporaryFault;
use super::subject::{CheckResult, Expected, Sample, Subject, ensure};
use crate::server::Server;
use crate::text::find;
use crate::{Fault, Script, ScriptedMock};

const FRAGMENT: &str = "c0nformance-fragment";

/// At how many places, spread over its exchange, a sample's connection is broken.
const BREAKS: u64 = 24;

impl Subject {
    pub(super) async fn withholds_fragment(&self, sample: &Sample, server: &Server) -> CheckResult {
        let url = sample.url.with_fragment(Some(FRAGMENT));
        drop(self.read(&url, &sample.holds, &self.context).await);
        // By the time of another exchange, the mock has read all of that one.
        self.gives(sample).await?;
        let state = server.shared.state();
        let mut sent = state.transcript.iter().map(|request| request.bytes());
        ensure(
            !sent.any(|bytes| find(bytes, FRAGMENT.as_bytes()).is_some()),
            "the fragment reached the server",
        )
    }

    /// After a break it may fail or try again, and must never give less than all.
    pub(super) async fn notices_breaks(&self, sample: &Sample, server: &Server) -> CheckResult {
        if !matches!(sample.holds, Expected::Stream(_) | Expected::Listing(_)) {
            return Ok(());
        }
        let shared = &server.shared;
        shared.hang_up();
        let before = shared.bytes_sent();
        self.gives(sample).await?;
        let length = shared.bytes_sent() - before;
        let mut places: Vec<_> = (1..=BREAKS)
            .map(|part| length * part / (BREAKS + 1))
            .collect();
        places.dedup();
        for place in places {
            let close = server
                .marks_reply_ends
                .then(|| ("a close", Fault::cut_after(place)));
            for (name, fault) in close
                .into_iter()
                .chain([("a reset", Fault::reset_after(place))])
            {
                let _fault = TemporaryFault::new(server, fault);
                shared.hang_up();
                if let Ok(Err(complaint)) =
                    self.read(&sample.url, &sample.holds, &self.context).await
                {
                    return Err(format!(
                        "after {name} at byte {place} it saw no error, and {complaint}"
                    )
                    .into());
                }
            }
        }
        Ok(())
    }

    /// Proxies and the address rule hold only for a handler that lets the context dial.
    pub(super) async fn dials_by_context(&self, sample: &Sample, server: &Server) -> CheckResult {
        let decoy = ScriptedMock::play("tcp", Script::new());
        let rule: ConnectTo = format!("::{}", decoy.address()).parse()?;
        let context = self.context.clone().with_connect_to(rule);
        server.shared.hang_up();
        let before = server.shared.state().accepted;
        drop(self.read(&sample.url, &sample.holds, &context).await);
        ensure(
            server.shared.state().accepted == before,
            "it reached the server, though the context dials another",
        )?;
        // This also leaves the check for leaks a connection to look at.
        self.gives(sample).await
    }
}
