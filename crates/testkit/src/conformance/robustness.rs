//! Checks of how a handler treats secrets, odd URLs and a server that misbehaves.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyget_core::{ErrorKind, Url};

use super::subject::{CheckResult, Expected, Sample, Subject, ensure};
use crate::server::Server;
use crate::{Fault, lock};

const PASSWORD: &str = "c0nformance-secret";
const SMUGGLED: &str = "SMUGGLED";
const STALL_TIMEOUT: Duration = Duration::from_millis(100);
const CLOSING_TIME: Duration = Duration::from_secs(10);

impl Subject {
    pub(super) async fn hides_password(&self, sample: &Sample) -> CheckResult {
        if sample.url.host().is_none() {
            return Ok(());
        }
        let bare = sample.url.without_userinfo();
        let url = Url::parse(
            &bare
                .as_str()
                .replacen("://", &format!("://ann:{PASSWORD}@"), 1),
        )?;
        let trace = Arc::new(Mutex::new(String::new()));
        let context = self.context.clone().with_trace({
            let trace = Arc::clone(&trace);
            move |_, line| lock(&trace).push_str(line)
        });

        let opened = self.handler.open((&url).into(), &context).await;
        let mut shown = format!("{opened:?}");
        match opened.and_then(|response| {
            shown.push_str(response.metadata().url().as_str());
            response.into_listing()
        }) {
            Ok(listing) => {
                let entries = listing.into_entries().await.unwrap_or_default();
                shown.extend(
                    entries
                        .iter()
                        .filter_map(|entry| Some(entry.url()?.as_str())),
                );
            }
            Err(error) => shown.push_str(&error.to_string()),
        }
        ensure(
            !shown.contains(PASSWORD),
            "a password is in the response or the error",
        )?;
        ensure(
            !lock(&trace).contains(PASSWORD),
            "a password is in the trace",
        )
    }

    /// An encoded line end must never start a line of its own on the wire.
    pub(super) async fn escapes_line_ends(&self, sample: &Sample, server: &Server) -> CheckResult {
        let path = match sample.url.path() {
            "" => "/",
            path => path,
        };
        let before = server.shared.state().transcript.len();
        for line_end in ["%0D%0A", "%0A"] {
            let url = sample.url.with_path(&format!("{path}{line_end}{SMUGGLED}"));
            drop(self.read(&url, &sample.holds, &self.context).await);
        }
        // By the time of another exchange, the mock has read all of those.
        self.gives(sample).await?;
        let state = server.shared.state();
        ensure(
            state.watcher.is_none(),
            "the mock is watched, and so keeps no requests to check",
        )?;
        // The summary of a binary message is one line, whatever bytes it carries.
        let mut lines = state
            .transcript
            .iter()
            .skip(before)
            .flat_map(|it| it.text().lines());
        ensure(
            !lines.any(|line| line.starts_with(SMUGGLED)),
            "%0A in the path reached the server as a line end",
        )
    }

    pub(super) async fn reads_trickle(&self, sample: &Sample, server: &Server) -> CheckResult {
        let size = match &sample.holds {
            Expected::Stream(content) => content.len(),
            _ => 0,
        };
        let _fault = TemporaryFault::new(
            server,
            Fault::trickle(7.max(size / 100), Duration::from_millis(1)),
        );
        self.gives(sample).await
    }

    pub(super) async fn reconnects(&self, sample: &Sample, server: &Server) -> CheckResult {
        self.gives(sample).await?;
        server.shared.hang_up();
        self.gives(sample).await
    }

    pub(super) async fn reports_faults(&self, sample: &Sample, server: &Server) -> CheckResult {
        let impatient = self.context.clone().with_idle_timeout(STALL_TIMEOUT);
        let impatient = impatient.with_session_idle_timeout(STALL_TIMEOUT);
        let cases = [
            (
                "a refusal",
                Fault::refuse(),
                Some(ErrorKind::Connect),
                &self.context,
            ),
            ("a reset", Fault::reset_after(0), None, &self.context),
            (
                "a stall",
                Fault::stall_after(0),
                Some(ErrorKind::Timeout),
                &impatient,
            ),
        ];
        for (name, fault, kind, context) in cases {
            let fault = TemporaryFault::new(server, fault);
            server.shared.hang_up();
            let Err(error) = self.read(&sample.url, &sample.holds, context).await else {
                return Err(format!("{name} gave no error").into());
            };
            drop(fault);
            let is_fitting = kind.is_none_or(|kind| error.kind() == kind);
            ensure(
                is_fitting,
                format!("{name} gave {:?}: {error}", error.kind()),
            )?;
            let recovery = self.gives(sample).await;
            recovery.map_err(|error| format!("after {name} had passed: {error}"))?;
        }
        Ok(())
    }
}

/// A fault that lasts until this is dropped.
pub(super) struct TemporaryFault<'a> {
    server: &'a Server,
    earlier: usize,
}

impl<'a> TemporaryFault<'a> {
    pub(super) fn new(server: &'a Server, fault: Fault) -> Self {
        let earlier = server.shared.state().faults.len();
        server.add_fault(fault);
        Self { server, earlier }
    }
}

impl Drop for TemporaryFault<'_> {
    fn drop(&mut self) {
        // If the port is lost, the next check says so.
        let _ = self.server.keep_faults(self.earlier);
    }
}

/// Waits without blocking, since the handler's tasks may need this thread to close their sockets.
pub(super) async fn all_closed(server: &Server) -> CheckResult {
    let closing = async {
        while server.shared.state().open > 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    let closed = tokio::time::timeout(CLOSING_TIME, closing).await;
    ensure(closed.is_ok(), "it left a connection open")
}
