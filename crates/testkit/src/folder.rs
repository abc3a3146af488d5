//! One folder, served over every protocol at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::content::{Content, Folder};
use crate::protocol::{Ftp, Gopher, Http, Nntp, Protocol, Telnet, Wais, Z3950};
use crate::{Article, Document, Fault, Mock, Received, Setup, Tls};

const GROUP: &str = "mock.files";
const DATABASE: &str = "files";

const PLAIN_SCHEMES: [&str; 7] = ["http", "ftp", "gopher", "nntp", "telnet", "wais", "z39.50s"];
const TLS_SCHEMES: [&str; 4] = ["https", "ftps", "gophers", "nntps"];

type Listener = Arc<dyn Fn(&str, &Received) + Send + Sync>;

/// How to serve a folder over every protocol, as `anyget mock` does.
///
/// HTTP, FTP and gopher show the folder as it is at each request. The files that it holds at the
/// start are also the articles of the group `mock.files`, numbered in the order of their paths, and
/// the documents of the WAIS and Z39.50 database `files`. Telnet greets and echoes. Nothing outside
/// the folder is served, whatever its links point to.
///
/// ```no_run
/// let mocks = anyget_testkit::FolderSetup::new("fixtures").tls().start()?;
/// for (scheme, url) in mocks.urls() {
///     println!("{scheme}: {url}");
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "nothing is served until it is started"]
pub struct FolderSetup {
    path: PathBuf,
    has_tls: bool,
    login: Option<(Vec<u8>, Vec<u8>)>,
    ports: BTreeMap<String, u16>,
    faults: Vec<Fault>,
    listener: Listener,
}

/// The running mocks of a [`FolderSetup`]. Dropping it stops them all.
pub struct FolderMocks {
    mocks: Vec<Box<dyn Running>>,
    has_tls: bool,
}

/// A mock of any protocol.
trait Running: Send + Sync {
    fn place(&self) -> (&str, String);
    fn ca(&self) -> io::Result<&Path>;
}

impl<P: Protocol> Running for Mock<P> {
    fn place(&self) -> (&str, String) {
        (self.scheme(), self.url(""))
    }

    fn ca(&self) -> io::Result<&Path> {
        self.try_ca_file()
    }
}

impl FolderSetup {
    /// Serves this folder on free ports of 127.0.0.1.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            path: folder.into(),
            has_tls: false,
            login: None,
            ports: BTreeMap::new(),
            faults: Vec::new(),
            listener: Arc::new(|_, _| {}),
        }
    }

    /// Adds `https`, `ftps`, `gophers` and `nntps`, and offers TLS on `ftp` and `nntp`.
    pub fn tls(mut self) -> Self {
        self.has_tls = true;
        self
    }

    /// Demands this login. Gopher and WAIS have none, and stay open.
    pub fn require_login(mut self, user: impl AsRef<[u8]>, password: impl AsRef<[u8]>) -> Self {
        self.login = Some((user.as_ref().to_vec(), password.as_ref().to_vec()));
        self
    }

    /// Serves a scheme on this port.
    pub fn port(mut self, scheme: &str, port: u16) -> Self {
        self.ports.insert(scheme.to_ascii_lowercase(), port);
        self
    }

    /// Gives every mock this fault. Each counts its [`times`](Fault::times) for itself.
    pub fn fault(mut self, fault: Fault) -> Self {
        self.faults.push(fault);
        self
    }

    /// Hands each request to `listener`, with the scheme that it came by. None is kept.
    pub fn watch(mut self, listener: impl Fn(&str, &Received) + Send + Sync + 'static) -> Self {
        self.listener = Arc::new(listener);
        self
    }

    /// Starts the mocks, and returns once all listen.
    pub fn start(self) -> io::Result<FolderMocks> {
        self.check_ports()?;
        let folder = Folder::new(&self.path).map_err(|error| {
            explained(
                &error,
                format_args!("can't serve the folder {:?}", self.path),
            )
        })?;
        let files = folder.files();
        let mut mocks = Vec::new();
        let upgrade = if self.has_tls { Tls::Offered } else { Tls::Off };

        self.add_file_mocks(&mut mocks, &folder, &files, upgrade)?;
        mocks.push(self.start_one(Tls::Off, |_: &Mock<Telnet>| {})?);
        mocks.push(self.start_one(Tls::Off, |wais: &Mock<Wais>| {
            wais.database(DATABASE);
            for (name, file) in &files {
                wais.document(DATABASE, Document::of_file(name, file.clone()));
            }
        })?);
        mocks.push(self.start_one(Tls::Off, |catalog: &Mock<Z3950>| {
            catalog.database(DATABASE);
            for (name, file) in &files {
                catalog.document(DATABASE, Document::of_file(name, file.clone()).id(name));
            }
        })?);
        if self.has_tls {
            self.add_file_mocks(&mut mocks, &folder, &files, Tls::Implicit)?;
            mocks[0]
                .ca()
                .map_err(|error| explained(&error, format_args!("can't write the CA file")))?;
        }
        Ok(FolderMocks {
            mocks,
            has_tls: self.has_tls,
        })
    }

    /// Starts the four protocols that also come with TLS.
    fn add_file_mocks(
        &self,
        mocks: &mut Vec<Box<dyn Running>>,
        folder: &Folder,
        files: &[(Vec<u8>, Content)],
        tls: Tls,
    ) -> io::Result<()> {
        let folder = || Some(folder.clone());
        mocks.extend([
            self.start_one(tls, |http: &Mock<Http>| {
                _ = http.edit(|site| site.tree.folder = folder())
            })?,
            self.start_one(tls, |ftp: &Mock<Ftp>| {
                _ = ftp.edit(|site| site.tree.folder = folder())
            })?,
            self.start_one(tls, |gopher: &Mock<Gopher>| {
                _ = gopher.edit(|site| site.tree.folder = folder())
            })?,
            self.start_one(tls, |news: &Mock<Nntp>| {
                news.group(GROUP, "The files of a folder");
                for (name, file) in files {
                    news.article(GROUP, Article::of_file(name, file.clone()));
                }
            })?,
        ]);
        Ok(())
    }

    fn start_one<P: Protocol>(
        &self,
        tls: Tls,
        fill: impl FnOnce(&Mock<P>),
    ) -> io::Result<Box<dyn Running>> {
        let scheme = Mock::<P>::scheme_for(tls);
        let port = self.ports.get(scheme).copied().unwrap_or(0);
        let mock = Mock::<P>::start_with(Setup::new().port(port).tls(tls)).map_err(|error| {
            explained(&error, format_args!("can't serve {scheme} on port {port}"))
        })?;
        // A client may already be knocking at a chosen port, so the login comes before the content.
        if let Some((user, password)) = &self.login {
            mock.require_login(user, password);
        }
        let listener = Arc::clone(&self.listener);
        mock.watch(move |received| listener(scheme, received));
        for fault in &self.faults {
            mock.fault(fault.clone());
        }
        fill(&mock);
        Ok(Box::new(mock))
    }

    fn check_ports(&self) -> io::Result<()> {
        for scheme in self.ports.keys().map(String::as_str) {
            let message = match (
                PLAIN_SCHEMES.contains(&scheme),
                TLS_SCHEMES.contains(&scheme),
            ) {
                (false, true) if !self.has_tls => {
                    format!("{scheme} is served only with TLS turned on")
                }
                (false, false) => {
                    let known = [&PLAIN_SCHEMES[..], &TLS_SCHEMES].concat().join(", ");
                    format!("no mock serves {scheme:?}; the schemes are {known}")
                }
                _ => continue,
            };
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        Ok(())
    }
}

fn explained(error: &io::Error, doing: fmt::Arguments<'_>) -> io::Error {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    io::Error::new(error.kind(), format!("{doing}: {reason}"))
}

impl FolderMocks {
    /// Each scheme and its base URL, which has no closing slash.
    pub fn urls(&self) -> impl Iterator<Item = (&str, String)> {
        self.mocks.iter().map(|mock| mock.place())
    }

    /// The base URL of one scheme, if it is served.
    pub fn url(&self, scheme: &str) -> Option<String> {
        self.urls()
            .find(|(served, _)| *served == scheme)
            .map(|(_, url)| url)
    }

    /// With TLS, a file that holds the throwaway CA's certificate for as long as the mocks run.
    pub fn ca_file(&self) -> Option<&Path> {
        self.mocks.first().filter(|_| self.has_tls)?.ca().ok()
    }
}

impl fmt::Debug for FolderSetup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FolderSetup")
            .field("folder", &self.path)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for FolderMocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.urls()).finish()
    }
}
