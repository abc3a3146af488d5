//! The flags of `anyget mock`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyget_testkit::Dialect;

use super::faults::FaultArgs;

/// The flags that only a folder can serve.
const FOR_A_FOLDER: [&str; 5] = ["folder", "tls", "user", "writable", "listing"];

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder to serve. Nothing outside it is served, whatever its links point to
    #[arg(value_name = "DIR")]
    pub(super) folder: Option<PathBuf>,

    /// Run this with ANYGET_MOCK_HTTP and so on set to the mocks, and end with its exit code
    #[arg(last = true, value_name = "COMMAND")]
    pub(super) command: Vec<OsString>,

    /// Also serve https, ftps, gophers and nntps, and name the file of their throwaway CA
    #[arg(long)]
    pub(super) tls: bool,

    /// Require this login. Gopher and WAIS have none, and stay open
    #[arg(short, long, value_name = "USER:PASSWORD")]
    pub(super) user: Option<Secret>,

    /// Accept FTP uploads and changes, HTTP PUT and DELETE, and news posts. DIR is never changed
    #[arg(long)]
    pub(super) writable: bool,

    /// Answer FTP's LIST in this system's format, and refuse MLSD
    #[arg(long, value_name = "SYSTEM")]
    pub(super) listing: Option<Listing>,

    /// Also serve a URL at which a test can read the requests, and set faults and files
    #[arg(long)]
    pub(super) control: bool,

    /// Instead of DIR: relay to the server of URL, and write its replies to FILE without passwords
    #[arg(long, num_args = 2, value_names = ["URL", "FILE"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = FOR_A_FOLDER, conflicts_with = "replay")]
    pub(super) record: Vec<OsString>,

    /// Instead of DIR: serve the replies of a file that --record wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = FOR_A_FOLDER)]
    pub(super) replay: Option<PathBuf>,

    /// Record what clients send in FILE, as JSON Lines with passwords hidden
    #[arg(long, value_name = "FILE")]
    pub(super) transcript: Option<PathBuf>,

    /// Serve a scheme on this port, not on a free one; may be repeated
    #[arg(long, value_name = "SCHEME=PORT", value_parser = scheme_and_port)]
    pub(super) port: Vec<(String, u16)>,

    #[command(flatten)]
    pub(super) faults: FaultArgs,
}

impl Args {
    /// `anyget mock -- DIR` names a folder, which may start with a dash.
    pub(super) fn settle_folder(&mut self) {
        let has_source = self.folder.is_some() || self.replay.is_some() || !self.record.is_empty();
        if !has_source && self.command.len() == 1 {
            self.folder = self.command.pop().map(PathBuf::from);
        }
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Listing {
    Unix,
    Dos,
    Vms,
    Netware,
    Eplf,
}

impl From<Listing> for Dialect {
    fn from(listing: Listing) -> Self {
        match listing {
            Listing::Unix => Self::Unix,
            Listing::Dos => Self::Dos,
            Listing::Vms => Self::Vms,
            Listing::Netware => Self::Netware,
            Listing::Eplf => Self::Eplf,
        }
    }
}

/// Text that neither clap's errors nor `Debug` may repeat.
#[derive(Clone)]
pub(super) struct Secret(pub(super) String);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("***")
    }
}

fn scheme_and_port(text: &str) -> Result<(String, u16), &'static str> {
    let pair = text
        .split_once('=')
        .and_then(|(scheme, port)| Some((scheme.to_owned(), port.parse().ok()?)));
    pair.ok_or("write a scheme and a port up to 65535, such as gopher=7070")
}
