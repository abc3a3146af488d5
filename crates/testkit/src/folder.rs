//! One folder, served over every protocol at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use crate::content::{Folder, Quota, Tree, Upload};
use crate::protocol::{Ftp, Gopher, Http, Nntp, Protocol, Telnet, Wais, Z3950};
use crate::server::{Server, Shared};
use crate::{Article, Dialect, Document, Fault, Mock, Received, Setup, Tls, lock};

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
    is_writable: bool,
    dialect: Option<Dialect>,
    login: Option<(Vec<u8>, Vec<u8>)>,
    ports: BTreeMap<String, u16>,
    faults: Vec<Fault>,
    listener: Listener,
}

/// The running mocks of a [`FolderSetup`]. Dropping it stops them all.
pub struct FolderMocks {
    mocks: Vec<Box<dyn Running>>,
    has_tls: bool,
    sites: Sites,
    quota: Quota,
}

/// What the protocols that also come with TLS serve, so that a change shows in all.
struct Sites {
    tree: Tree,
    http: Arc<Mutex<Http>>,
    ftp: Arc<Mutex<Ftp>>,
    gopher: Arc<Mutex<Gopher>>,
    news: Arc<Mutex<Nntp>>,
}

impl Sites {
    fn new(folder: Folder) -> Self {
        let sites = Self {
            tree: Tree::over(folder),
            http: Arc::default(),
            ftp: Arc::default(),
            gopher: Arc::default(),
            news: Arc::default(),
        };
        lock(&sites.http).tree = sites.tree.clone();
        lock(&sites.ftp).tree = sites.tree.clone();
        lock(&sites.gopher).tree = sites.tree.clone();
        sites
    }
}

/// A mock of any protocol.
trait Running: Send + Sync {
    fn place(&self) -> (&str, String);
    fn ca(&self) -> io::Result<&Path>;
    fn server(&self) -> &Server;
}

impl<P: Protocol> Running for Mock<P> {
    fn place(&self) -> (&str, String) {
        (self.scheme(), self.url(""))
    }

    fn ca(&self) -> io::Result<&Path> {
        self.try_ca_file()
    }

    fn server(&self) -> &Server {
        &self.server
    }
}

impl FolderSetup {
    /// Serves this folder on free ports of 127.0.0.1.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            path: folder.into(),
            has_tls: false,
            is_writable: false,
            dialect: None,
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

    /// Takes FTP's uploads and changes, HTTP's `PUT` and `DELETE`, and news posts. HTTP, FTP and
    /// gopher all show the changes, and the folder itself stays as it is.
    pub fn writable(mut self) -> Self {
        self.is_writable = true;
        self
    }

    /// Makes FTP list in this [dialect](crate::FtpMock::dialect).
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = Some(dialect);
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
        let sites = Sites::new(folder);
        if let Some(dialect) = self.dialect {
            lock(&sites.ftp).imitate(dialect);
        }
        lock(&sites.news).describe(GROUP, b"The files of a folder");
        for (name, file) in &files {
            lock(&sites.news).add_given(GROUP, Article::of_file(name, file.clone()));
        }
        let upgrade = if self.has_tls { Tls::Offered } else { Tls::Off };

        let mut mocks = Vec::from(self.start_sites(&sites, upgrade)?);
        mocks.push(self.start_one::<Telnet>(&Arc::default(), Tls::Off)?);
        let wais = self.start_one::<Wais>(&Arc::default(), Tls::Off)?;
        let catalog = self.start_one::<Z3950>(&Arc::default(), Tls::Off)?;
        wais.database(DATABASE);
        catalog.database(DATABASE);
        for (name, file) in &files {
            let document = Document::of_file(name, file.clone());
            wais.document(DATABASE, document.clone());
            catalog.document(DATABASE, document.id(name));
        }
        mocks.extend([wais as Box<dyn Running>, catalog]);
        if self.has_tls {
            mocks.extend(self.start_sites(&sites, Tls::Implicit)?);
            mocks[0]
                .ca()
                .map_err(|error| explained(&error, format_args!("can't write the CA file")))?;
        }
        Ok(FolderMocks {
            mocks,
            has_tls: self.has_tls,
            sites,
            quota: Quota::default(),
        })
    }

    fn start_sites(&self, sites: &Sites, tls: Tls) -> io::Result<[Box<dyn Running>; 4]> {
        Ok([
            self.start_one(&sites.http, tls)?,
            self.start_one(&sites.ftp, tls)?,
            self.start_one(&sites.gopher, tls)?,
            self.start_one(&sites.news, tls)?,
        ])
    }

    fn start_one<P: Protocol>(&self, site: &Arc<Mutex<P>>, tls: Tls) -> io::Result<Box<Mock<P>>> {
        let scheme = Mock::<P>::scheme_for(tls);
        let port = self.ports.get(scheme).copied().unwrap_or(0);
        let listener = Arc::clone(&self.listener);
        // A client may already be knocking at a chosen port, so these are set before the mock listens.
        let prepare = |shared: &Shared| {
            let mut state = shared.state();
            (state.login, state.is_writable) = (self.login.clone(), self.is_writable);
            state.watcher = Some(Arc::new(move |received| listener(scheme, received)));
        };
        let setup = Setup::new().port(port).tls(tls);
        let mock = Mock::serving(Arc::clone(site), setup, prepare).map_err(|error| {
            explained(&error, format_args!("can't serve {scheme} on port {port}"))
        })?;
        for fault in &self.faults {
            mock.fault(fault.clone());
        }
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

    /// Adds a fault to the mock of one scheme. False if that is not served.
    #[must_use = "the scheme may not be served"]
    pub fn fault(&self, scheme: &str, fault: Fault) -> bool {
        let mock = self.mocks.iter().find(|mock| mock.place().0 == scheme);
        mock.map(|mock| mock.server().add_fault(fault)).is_some()
    }

    /// Sets what HTTP, FTP and gopher serve at a path. The folder itself stays as it is.
    ///
    /// It fails if a directory is there or a file is on the way, or if there is no room.
    pub fn write_file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> io::Result<()> {
        let mut upload = Upload::new(&self.quota);
        upload.write(content.as_ref())?;
        let mut tree = self.sites.tree.lock();
        tree.store(path.as_ref(), upload.finish()).map(drop)
    }

    /// What a file holds now, uploads included, or `None` if there is no such file.
    pub fn read_file(&self, path: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        self.sites.tree.read_file(path.as_ref())
    }

    /// Forgets every fault, change and post. It fails if another program took a port during
    /// [`Fault::refuse`].
    pub fn reset(&self) -> io::Result<()> {
        self.sites.tree.lock().forget_changes();
        lock(&self.sites.news).forget_posts();
        (self.mocks.iter()).try_for_each(|mock| mock.server().keep_faults(0))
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
