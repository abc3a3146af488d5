//! The mocks that the flags ask for.

use std::io;
use std::path::Path;

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::{
    Fault, FolderMocks, FolderSetup, Mock, Received, RecordingMock, ReplayMock, Setup,
};

use super::args::{Args, Secret};
use crate::user_file;

pub(super) enum Servers {
    Folder(FolderMocks),
    Relay(RecordingMock),
    Replay(ReplayMock),
}

/// What hears each request, with its scheme.
pub(super) trait Listener: Fn(&str, &Received) + Send + Sync + 'static {}
impl<F: Fn(&str, &Received) + Send + Sync + 'static> Listener for F {}

impl Servers {
    pub(super) fn start(args: &Args, listener: impl Listener) -> Result<Self> {
        let faults = args.faults.all()?;
        let setup = Setup::new().port(args.port.last().map_or(0, |chosen| chosen.1));
        if let Some(folder) = &args.folder {
            let setup = faults
                .into_iter()
                .fold(folder_setup(folder, args)?, FolderSetup::fault);
            setup
                .watch(listener)
                .start()
                .map(Self::Folder)
                .map_err(not_started)
        } else if let Some(url) = args.record.first() {
            let relay = RecordingMock::relay_to(&url.to_string_lossy(), setup);
            prepare(relay, args, faults, listener).map(Self::Relay)
        } else if let Some(path) = &args.replay {
            let recording = user_file::text(path)?.parse().map_err(|error| {
                Error::new(ErrorKind::Usage, format!("{}, {error}", path.display()))
            })?;
            prepare(ReplayMock::replay(recording, setup), args, faults, listener).map(Self::Replay)
        } else {
            Err(Error::new(ErrorKind::Usage, "there is nothing to serve")
                .with_hint("name a folder, or give --record URL FILE or --replay FILE"))
        }
    }

    pub(super) fn urls(&self) -> Vec<(String, String)> {
        match self {
            Self::Folder(mocks) => mocks.urls().map(|it| (it.0.to_owned(), it.1)).collect(),
            Self::Relay(mock) => vec![(mock.scheme().to_owned(), mock.url(""))],
            Self::Replay(mock) => vec![(mock.scheme().to_owned(), mock.url(""))],
        }
    }

    pub(super) fn folder(&self) -> Option<&FolderMocks> {
        match self {
            Self::Folder(mocks) => Some(mocks),
            _ => None,
        }
    }

    pub(super) fn ca_file(&self) -> Option<&Path> {
        self.folder()?.ca_file()
    }

    /// `scheme` is one of those that are served.
    pub(super) fn fault(&self, scheme: &str, fault: Fault) {
        match self {
            Self::Folder(mocks) => _ = mocks.fault(scheme, fault),
            Self::Relay(mock) => _ = mock.fault(fault),
            Self::Replay(mock) => _ = mock.fault(fault),
        }
    }

    pub(super) fn reset(&self) -> io::Result<()> {
        match self {
            Self::Folder(mocks) => return mocks.reset(),
            Self::Relay(mock) => _ = mock.clear_faults(),
            Self::Replay(mock) => _ = mock.clear_faults().rewind(),
        }
        Ok(())
    }
}

fn folder_setup(folder: &Path, args: &Args) -> Result<FolderSetup> {
    if let Err(error) = std::fs::read_dir(folder) {
        let doing = format!("can't serve the folder {}", folder.display());
        return Err(Error::from_io(ErrorKind::ReadFile, doing, error));
    }
    let mut setup = FolderSetup::new(folder);
    if args.tls {
        setup = setup.tls();
    }
    if args.writable {
        setup = setup.writable();
    }
    if let Some(listing) = args.listing {
        setup = setup.dialect(listing.into());
    }
    if let Some(Secret(login)) = &args.user {
        let (user, password) = login.split_once(':').ok_or_else(|| {
            Error::new(ErrorKind::Usage, "the login has no password")
                .with_hint("write --user USER:PASSWORD")
        })?;
        setup = setup.require_login(user, password);
    }
    for (scheme, port) in &args.port {
        setup = setup.port(scheme, *port);
    }
    Ok(setup)
}

/// Gives the one mock of a recording what a folder's mocks get from their setup.
fn prepare<P>(
    mock: io::Result<Mock<P>>,
    args: &Args,
    faults: Vec<Fault>,
    listener: impl Listener,
) -> Result<Mock<P>> {
    let mock = mock.map_err(not_started)?;
    let scheme = mock.scheme().to_owned();
    if let Some((other, _)) = args
        .port
        .iter()
        .find(|it| !it.0.eq_ignore_ascii_case(&scheme))
    {
        let message = format!("no mock serves {other:?}; the recording's scheme is {scheme}");
        return Err(Error::new(ErrorKind::Usage, message));
    }
    mock.watch(move |received| listener(&scheme, received));
    for fault in faults {
        mock.fault(fault);
    }
    Ok(mock)
}

fn not_started(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput => Error::new(ErrorKind::Usage, error.to_string()),
        io::ErrorKind::AddrInUse | io::ErrorKind::PermissionDenied => {
            Error::new(ErrorKind::Connect, error.to_string())
                .with_hint("choose another port, or leave out --port")
        }
        _ => Error::new(ErrorKind::Connect, error.to_string()),
    }
}
