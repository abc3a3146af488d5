//! What every handler for anyget must do, as one test.

mod content;
mod robustness;
mod subject;
mod wire;

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use anyget_core::{Context, Handler, Trust, Url};

use self::subject::{CheckResult, Expected, Sample, Subject};
use crate::Mock;
use crate::server::{Server, authority};

/// After this long one check counts as hung.
const CHECK_LIMIT: Duration = Duration::from_secs(60);

/// Checks a [`Handler`] against what the client and its users rely on.
///
/// Name some URLs and what they hold, and the suite picks the checks that apply, also by what the
/// handler says that it [`supports`](Handler::supports). With a [`server`](Self::server) it adds
/// faults. It needs a tokio runtime whose clock is not paused.
///
/// ```no_run
/// # use anyget_testkit::{Conformance, GopherMock};
/// # async fn test(handler: impl anyget_core::Handler) {
/// let gopher = GopherMock::start();
/// gopher.file("/a.txt", "Hello");
/// Conformance::new(handler)
///     .server(&gopher)
///     .stream(&gopher.url("/0/a.txt"), "Hello")
///     .listing(&gopher.url("/"), ["a.txt"])
///     .run()
///     .await;
/// # }
/// ```
#[must_use = "nothing is checked until it is run"]
pub struct Conformance<'a> {
    subject: Subject,
    server: Option<&'a Server>,
    checks_wire: bool,
    samples: Vec<Sample>,
}

pub(crate) fn trusting_context() -> Context {
    static TRUST: LazyLock<Trust> =
        LazyLock::new(|| Trust::from_pem(authority::ca_pem()).expect("our own CA can be read"));
    Context::new().with_trust(TRUST.clone())
}

impl<'a> Conformance<'a> {
    /// A suite for this handler, in a context that trusts the throwaway CA.
    pub fn new(handler: impl Handler) -> Self {
        Self {
            subject: Subject {
                handler: Box::new(handler),
                context: trusting_context(),
            },
            server: None,
            checks_wire: false,
            samples: Vec::new(),
        }
    }

    /// Uses this context instead.
    pub fn context(mut self, context: Context) -> Self {
        self.subject.context = context;
        self
    }

    /// Names the mock that serves the URLs, so that the suite can make it misbehave and read its
    /// transcript. Faults that it has are kept.
    pub fn server<P>(mut self, mock: &'a Mock<P>) -> Self {
        self.server = Some(&mock.server);
        self
    }

    /// Adds three checks, which need a [`server`](Self::server): the fragment is never sent, a
    /// broken connection is never taken for the end, and the context makes the connections.
    pub fn wire_checks(mut self) -> Self {
        self.checks_wire = true;
        self
    }

    /// Names a URL that opens a stream of exactly these bytes.
    ///
    /// # Panics
    /// This and the like panic if the URL can't be parsed.
    #[track_caller]
    pub fn stream(self, url: &str, content: impl AsRef<[u8]>) -> Self {
        self.sample(url, Expected::Stream(content.as_ref().to_vec()))
    }

    /// Names a URL that opens a listing with exactly these names, in this order.
    #[track_caller]
    pub fn listing(self, url: &str, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.sample(
            url,
            Expected::Listing(names.into_iter().map(Into::into).collect()),
        )
    }

    /// Names a URL that opens a session in which this prompt arrives unasked.
    #[track_caller]
    pub fn session(self, url: &str, prompt: impl AsRef<[u8]>) -> Self {
        self.sample(url, Expected::Session(prompt.as_ref().to_vec()))
    }

    /// Names a URL at which the server has nothing.
    #[track_caller]
    pub fn missing(self, url: &str) -> Self {
        self.sample(url, Expected::Nothing)
    }

    #[track_caller]
    fn sample(mut self, url: &str, holds: Expected) -> Self {
        let url = Url::parse(url).expect("a sample's URL can be parsed");
        self.samples.push(Sample { url, holds });
        self
    }

    /// Runs every check that applies.
    ///
    /// # Panics
    /// If any fails, with one line for each that did; or if no URL was named.
    pub async fn run(self) {
        assert!(
            !self.samples.is_empty(),
            "name a URL for the suite to check"
        );
        assert!(
            self.server.is_some() || !self.checks_wire,
            "name the server for the wire checks"
        );
        let subject = self.subject;
        let mut report = Report::default();
        for sample in &self.samples {
            report.url = sample.url.without_password().to_string();
            report
                .check("scheme", async { subject.declares(sample) })
                .await;
            // The other checks would only repeat this one's failure.
            if !report.check("content", subject.gives(sample)).await {
                continue;
            }
            report
                .check("fragment", subject.ignores_fragment(sample))
                .await;
            report
                .check("concurrency", subject.serves_many(sample))
                .await;
            report
                .check("dropping", subject.survives_drops(sample))
                .await;
            report.check("metadata", subject.describes(sample)).await;
            report.check("range", subject.serves_ranges(sample)).await;
            report
                .check("entries", subject.lists_usable_urls(sample))
                .await;
            report
                .check("password", subject.hides_password(sample))
                .await;
            if let Some(server) = self.server {
                report
                    .check("line ends", subject.escapes_line_ends(sample, server))
                    .await;
                report
                    .check("trickle", subject.reads_trickle(sample, server))
                    .await;
                report
                    .check("stale connection", subject.reconnects(sample, server))
                    .await;
                report
                    .check("faults", subject.reports_faults(sample, server))
                    .await;
            }
            if let Some(server) = self.server.filter(|_| self.checks_wire) {
                report
                    .check("fragment sent", subject.withholds_fragment(sample, server))
                    .await;
                report
                    .check("broken connection", subject.notices_breaks(sample, server))
                    .await;
                report
                    .check("context", subject.dials_by_context(sample, server))
                    .await;
            }
        }
        drop(subject);
        if let Some(server) = self.server {
            report.url = "the dropped handler".to_owned();
            report.check("leaks", robustness::all_closed(server)).await;
        }
        let failures = report.failures.join("\n  ");
        assert!(
            failures.is_empty(),
            "the handler does not conform:\n  {failures}"
        );
    }
}

#[derive(Default)]
struct Report {
    url: String,
    failures: Vec<String>,
}

impl Report {
    async fn check(&mut self, name: &str, check: impl Future<Output = CheckResult>) -> bool {
        let result = tokio::time::timeout(CHECK_LIMIT, check).await;
        let result = result.unwrap_or_else(|_| Err("it hung".into()));
        if let Err(complaint) = &result {
            self.failures
                .push(format!("[{name}] {}: {complaint}", self.url));
        }
        result.is_ok()
    }
}

impl fmt::Debug for Conformance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let schemes = self.subject.handler.schemes();
        f.debug_struct("Conformance")
            .field("schemes", &schemes)
            .finish_non_exhaustive()
    }
}
