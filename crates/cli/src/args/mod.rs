//! The flags, each defined once for parsing, help, the manual page and completions.

#[cfg(feature = "warc")]
mod archives;
mod connection;
mod cookies;
mod ftp;
mod habits;
mod http;
#[cfg(feature = "mirror")]
mod mirror;
mod presentation;
mod request;
mod retries;
mod saving;
mod scripts;
mod session;
mod usenet;
pub(crate) mod values;

use std::ffi::OsString;
use std::path::PathBuf;

#[cfg(feature = "warc")]
pub(crate) use archives::ArchiveArgs;
pub(crate) use connection::ConnectionArgs;
pub(crate) use cookies::CookieArgs;
pub(crate) use ftp::FtpArgs;
pub(crate) use habits::HabitArgs;
pub(crate) use http::HttpArgs;
pub(crate) use presentation::{MessageArgs, PresentationArgs};
pub(crate) use request::{ProtocolArgs, RequestArgs};
pub(crate) use retries::RetryArgs;
pub(crate) use saving::SavingArgs;
pub(crate) use scripts::ScriptArgs;
pub(crate) use session::SessionArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct FetchArgs {
    /// What to open. The scheme may be left out, and a path that starts with /, ./ or ../ is local
    #[arg(value_name = "URL")]
    pub(crate) urls: Vec<OsString>,

    /// Open this URL; this is how a config file (-K) gives URLs
    #[arg(long, value_name = "URL")]
    pub(crate) url: Vec<OsString>,

    /// Expand {a,b}, [1-9] and [a-z] in URLs; in -o, #1 stands for the first pattern's value
    #[arg(long, overrides_with = "globoff")]
    pub(crate) glob: bool,

    /// Read flags from FILE, one a line as in curl; - is standard input
    #[arg(short = 'K', long, value_name = "FILE")]
    config: Vec<PathBuf>,

    /// Start a new group of flags and URLs; cookies and message flags such as -s carry over
    #[arg(short = ':', long)]
    next: bool,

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
    pub(crate) http: HttpArgs,
    #[command(flatten)]
    pub(crate) cookies: CookieArgs,
    #[command(flatten)]
    pub(crate) ftp: FtpArgs,
    #[command(flatten)]
    pub(crate) usenet: usenet::UsenetArgs,
    #[command(flatten)]
    pub(crate) session: SessionArgs,
    #[command(flatten)]
    pub(crate) retries: RetryArgs,
    #[command(flatten)]
    pub(crate) script: ScriptArgs,
    #[command(flatten)]
    pub(crate) messages: MessageArgs,
    #[command(flatten)]
    pub(crate) habits: HabitArgs,
}

impl FetchArgs {
    /// Whether one URL's cookies, failure or report bear on the next, and `-Z` does not overrule that.
    pub(crate) fn goes_in_order(&self) -> bool {
        let script = &self.script;
        let is_chained = self.cookies.jar.is_some() || script.fail_early || script.has_reports();
        is_chained && !self.saving.parallel
    }

    /// Whether a mailbox's articles are marked as read, and so will not come again.
    pub(crate) fn marks_mailboxes(&self) -> bool {
        self.usenet.newsrc.is_some() && self.protocol.mbox
    }

    /// Whether a group's articles are fetched whole, and not listed.
    pub(crate) fn takes_articles(&self) -> bool {
        self.protocol.mbox || self.usenet.attachments.is_some()
    }

    pub(crate) fn is_mirroring(&self) -> bool {
        #[cfg(feature = "mirror")]
        return self.mirroring.mirror;
        #[cfg(not(feature = "mirror"))]
        false
    }
}
