//! The verbs that every mock has.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::{fmt, io, thread};

use tempfile::NamedTempFile;

use crate::expectation::{self, Expectation};
use crate::rule::CountedRule;
use crate::server::protocol::Protocol;
use crate::server::{Serve, Server, Shared, authority};
use crate::{Fault, Received, Rule, Setup, Tls, lock};

/// A server on loopback that speaks the protocol `P`. Use it by an alias, such as
/// [`FtpMock`](crate::FtpMock).
///
/// Content and faults can be changed while it runs. Dropping it closes its port and connections,
/// and checks its expectations.
pub struct Mock<P> {
    pub(crate) server: Server,
    site: Arc<Mutex<P>>,
    setup: Setup,
    scheme: String,
    expectations: Mutex<Vec<Expectation>>,
    ca_file: OnceLock<NamedTempFile>,
}

impl<P: Protocol> Mock<P> {
    /// Starts on a free port of 127.0.0.1.
    ///
    /// # Panics
    /// If the system has no port or thread to spare.
    #[track_caller]
    pub fn start() -> Self {
        Self::start_with(Setup::new()).expect("a mock can start")
    }

    /// Like [`start`](Self::start), with TLS from the first byte.
    #[track_caller]
    pub fn start_tls() -> Self {
        Self::start_with(Setup::new().tls(Tls::Implicit)).expect("a mock can start")
    }

    /// Starts with a chosen port, address or kind of TLS.
    pub fn start_with(setup: Setup) -> io::Result<Self> {
        Self::serving(Arc::default(), setup, |_| {})
    }

    /// Another mock with the same content, login, rules and faults, on a port of its own.
    pub(crate) fn duplicate(&self) -> io::Result<Self> {
        let state = self.server.shared.state();
        let fresh = |counted: &Arc<CountedRule>| CountedRule::new(counted.rule.clone());
        let setup = self.setup.clone().port(0);
        let duplicate = Self::serving(Arc::clone(&self.site), setup, |shared| {
            let mut copy = shared.state();
            (copy.login, copy.is_writable) = (state.login.clone(), state.is_writable);
            copy.rules = state.rules.iter().map(fresh).collect();
        })?;
        for counted in &state.faults {
            duplicate.fault(counted.fault.clone());
        }
        Ok(duplicate.with_scheme(&self.scheme))
    }
}

#[expect(private_bounds, reason = "nothing here is public")]
impl<P: Serve> Mock<P> {
    pub(crate) fn scheme_for(tls: Tls) -> &'static str {
        match tls {
            Tls::Implicit => P::TLS_SCHEME,
            _ => P::SCHEME,
        }
    }

    /// `prepare` runs before the first client is served.
    pub(crate) fn serving(
        site: Arc<Mutex<P>>,
        setup: Setup,
        prepare: impl FnOnce(&Shared),
    ) -> io::Result<Self> {
        let scheme = Self::scheme_for(setup.tls);
        Ok(Self {
            server: Server::start(Arc::clone(&site), &setup, prepare)?,
            site,
            setup,
            scheme: scheme.to_owned(),
            expectations: Mutex::default(),
            ca_file: OnceLock::new(),
        })
    }
}

impl<P> Mock<P> {
    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.server.shared.address
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.address().port()
    }

    /// The scheme of its URLs.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// Its URL with `path` added as it is written. `url("")` has no closing slash.
    pub fn url(&self, path: &str) -> String {
        url(&self.scheme, self.address(), path)
    }

    /// The certificate of the throwaway CA, in PEM. All mocks of a process share it, and its key
    /// is never written down.
    pub fn ca_pem(&self) -> &str {
        authority::ca_pem()
    }

    /// A file that holds [`ca_pem`](Self::ca_pem) for as long as the mock lives.
    ///
    /// # Panics
    /// If no temporary file can be written.
    pub fn ca_file(&self) -> &Path {
        self.try_ca_file().expect("a temporary file can be written")
    }

    pub(crate) fn try_ca_file(&self) -> io::Result<&Path> {
        if let Some(file) = self.ca_file.get() {
            return Ok(file.path());
        }
        let file = authority::write_ca_file()?;
        Ok(self.ca_file.get_or_init(|| file).path())
    }

    /// Serves only clients that give this login. Gopher, WAIS and scripts have none, and stay open.
    pub fn require_login(&self, user: impl AsRef<[u8]>, password: impl AsRef<[u8]>) -> &Self {
        let login = (user.as_ref().to_vec(), password.as_ref().to_vec());
        self.server.shared.state().login = Some(login);
        self
    }

    /// Adds a rule. Of those that take a request, the one that was added last replies.
    pub fn rule(&self, rule: Rule) -> &Self {
        let counted = CountedRule::new(rule);
        let expectation = |times| Expectation::Rule(Arc::clone(&counted), times);
        lock(&self.expectations).extend(counted.rule.expected.map(expectation));
        self.server.shared.state().rules.push(counted);
        self
    }

    /// Fails the test on a request that is not expected, and shows the nearest rule.
    ///
    /// A request is expected if a [rule](Self::rule) takes it, if it sets a session up, or if it
    /// reads something that the mock serves. So a missing file, an unknown command and any change
    /// need a rule. The client gets the usual reply all the same.
    pub fn strict(&self) -> &Self {
        self.server.shared.state().is_strict = true;
        self
    }

    /// Adds a fault. It holds for open connections too, which count bytes from now.
    pub fn fault(&self, fault: Fault) -> &Self {
        self.server.add_fault(fault);
        self
    }

    /// Takes all faults away. Connections that have already stalled stay so.
    ///
    /// # Panics
    /// If another program took the port during [`Fault::refuse`].
    pub fn clear_faults(&self) -> &Self {
        self.server.keep_faults(0).expect("the port is still ours");
        self
    }

    /// Closes every open connection without a word, as a server does to idle clients.
    pub fn hang_up(&self) -> &Self {
        self.server.shared.hang_up();
        self
    }

    /// How many connections it has accepted, without FTP's data connections.
    pub fn connections(&self) -> u64 {
        self.server.shared.state().accepted
    }

    /// The most connections that were open at one time.
    pub fn peak_connections(&self) -> usize {
        self.server.shared.state().peak
    }

    /// How many connections are open.
    pub fn open_connections(&self) -> usize {
        self.server.shared.state().open
    }

    /// Every request so far, in the order of arrival.
    pub fn transcript(&self) -> Vec<Received> {
        self.server.shared.state().transcript.clone()
    }

    /// The [first line](Received::line) of every request so far.
    pub fn requests(&self) -> Vec<String> {
        let state = self.server.shared.state();
        let lines = state.transcript.iter().map(Received::line);
        lines.map(String::from).collect()
    }

    /// How many requests so far hold the text.
    pub fn count(&self, text: &str) -> usize {
        expectation::count(&self.server.shared.state().transcript, text)
    }

    /// Hands each later request to `listener` and keeps none, so that a long run stays small.
    ///
    /// Expectations and assertions about requests then fail, as they have nothing to look at.
    pub fn watch(&self, listener: impl Fn(&Received) + Send + Sync + 'static) -> &Self {
        self.server.shared.state().watcher = Some(Arc::new(listener));
        self
    }

    /// Expects a request that holds the text. [`verify`](Self::verify) and dropping check it.
    pub fn expect(&self, text: &str) -> &Self {
        self.expect_in_order([text])
    }

    /// Expects requests that hold these texts, in this order, with any others between.
    pub fn expect_in_order<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> &Self {
        let texts = texts.into_iter().map(String::from).collect();
        lock(&self.expectations).push(Expectation::InOrder(texts));
        self
    }

    /// Expects exactly so many requests that hold the text.
    pub fn expect_times(&self, text: &str, times: usize) -> &Self {
        lock(&self.expectations).push(Expectation::Times(text.to_owned(), times));
        self
    }

    /// Checks the expectations so far, and forgets them. A request may take two more seconds.
    ///
    /// # Panics
    /// If one is not met, or a client strayed from a [`Script`](crate::Script). The message shows
    /// what did arrive.
    #[track_caller]
    pub fn verify(&self) {
        let expectations = std::mem::take(&mut *lock(&self.expectations));
        self.check(&expectations);
    }

    /// What the mock has found wrong by itself, such as an unexpected request. It then forgets
    /// that, so that dropping it does not panic.
    pub fn take_failures(&self) -> Vec<String> {
        std::mem::take(&mut self.server.shared.state().complaints)
    }

    /// Panics, showing what did arrive, unless a request holds the text within two seconds.
    #[track_caller]
    pub fn assert_received(&self, text: &str) -> &Self {
        self.check(&[Expectation::InOrder(vec![text.to_owned()])])
    }

    /// Panics, showing what did arrive, if a request so far holds the text.
    #[track_caller]
    pub fn assert_not_received(&self, text: &str) -> &Self {
        self.check(&[Expectation::Times(text.to_owned(), 0)])
    }

    /// Panics unless every client has closed its connection within two seconds.
    #[track_caller]
    pub fn assert_closed(&self) -> &Self {
        let mut state = self.server.shared.wait_while(|state| state.open > 0);
        if let open @ 1.. = state.open {
            let complaint = format!("still has {open} connection(s) open");
            state.complaints.push(complaint);
        }
        drop(state);
        self.check(&[])
    }

    #[track_caller]
    fn check(&self, expectations: &[Expectation]) -> &Self {
        let mut state = self.server.shared.wait_while(|state| {
            let is_pending = |wanted: &Expectation| wanted.is_pending(&state.transcript);
            state.watcher.is_none() && expectations.iter().any(is_pending)
        });
        let mut complaints = std::mem::take(&mut state.complaints);
        if state.watcher.is_some() && !expectations.is_empty() {
            complaints.push("is watched, and so keeps no requests to check".to_owned());
        }
        let complaint = |wanted: &Expectation| wanted.complaint(&state.transcript);
        complaints.extend(expectations.iter().filter_map(complaint));
        if !complaints.is_empty() {
            let report = expectation::report(&self.url(""), &complaints, &state.transcript);
            drop(state);
            panic!("{report}");
        }
        self
    }

    pub(crate) fn with_scheme(mut self, scheme: &str) -> Self {
        self.scheme = scheme.to_owned();
        self
    }

    pub(crate) fn allow_writing(&self) -> &Self {
        self.server.shared.state().is_writable = true;
        self
    }

    pub(crate) fn site(&self) -> MutexGuard<'_, P> {
        lock(&self.site)
    }

    /// Changes what is served.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut P)) -> &Self {
        change(&mut self.site());
        self
    }
}

pub(crate) fn url(scheme: &str, address: SocketAddr, path: &str) -> String {
    match path.chars().next() {
        None | Some('/') => format!("{scheme}://{address}{path}"),
        Some(_) => format!("{scheme}://{address}/{path}"),
    }
}

impl<P> Drop for Mock<P> {
    fn drop(&mut self) {
        // A second panic would abort the whole test binary.
        if !thread::panicking() {
            self.verify();
        }
    }
}

impl<P> fmt::Debug for Mock<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mock").field(&self.url("")).finish()
    }
}
