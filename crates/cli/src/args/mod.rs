//! The flags, each defined once for parsing, help, the manual page and completions.

#[cfg(feature = "warc")]
mod archives;
mod connection;
#[cfg(feature = "mirror")]
mod mirror;
mod presentation;
mod request;
mod saving;
pub(crate) mod values;

use std::ffi::OsString;
use std::path::PathBuf;

#[cfg(feature = "warc")]
pub(crate) use archives::ArchiveArgs;
pub(crate) use connection::ConnectionArgs;
pub(crate) use presentation::{MessageArgs, PresentationArgs};
pub(crate) use request::{ProtocolArgs, RequestArgs};
pub(crate) use saving::SavingArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct FetchArgs {
    /// What to open. The scheme may be left out, and a path that starts with /, ./ or ../ is local
    #[arg(value_name = "URL")]
    pub(crate) urls: Vec<OsString>,

    /// Also open the URLs in FILE, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) input_file: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) presentation: PresentationArgs,
    #[command(flatten)]
    pub(crate) request: RequestArgs,
    #[command(flatten)]
    pub(crate) saving: SavingArgs,
    #[cfg(feature = "mirror")]
    #[command(flatten)]
    pub(crate) mirroring: mirror::MirrorArgs,
    #[command(flatten)]
    pub(crate) connection: ConnectionArgs,
    #[cfg(feature = "warc")]
    #[command(flatten)]
    pub(crate) archives: ArchiveArgs,
    #[command(flatten)]
    pub(crate) protocol: ProtocolArgs,
    #[command(flatten)]
    pub(crate) messages: MessageArgs,
}

impl FetchArgs {
    pub(crate) fn is_mirroring(&self) -> bool {
        #[cfg(feature = "mirror")]
        return self.mirroring.mirror;
        #[cfg(not(feature = "mirror"))]
        false
    }
}
