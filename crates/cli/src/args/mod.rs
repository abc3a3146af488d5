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

use clap::{ArgMatches, Args, Command, FromArgMatches};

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
    #[arg(long)]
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
    pub(crate) request: RequestArgs,
    #[command(flatten)]
    pub(crate) saving: SavingArgs,
    #[command(flatten)]
    pub(crate) messages: MessageArgs,

    // Defining every flag would take clap about a tenth of a small fetch's time. So these groups
    // are defined and read only for a command line that needs them.
    #[arg(skip)]
    pub(crate) presentation: PresentationArgs,
    #[cfg(feature = "mirror")]
    #[arg(skip)]
    pub(crate) mirroring: mirror::MirrorArgs,
    #[arg(skip)]
    pub(crate) connection: ConnectionArgs,
    #[cfg(feature = "warc")]
    #[arg(skip)]
    pub(crate) archives: ArchiveArgs,
    #[arg(skip)]
    pub(crate) protocol: ProtocolArgs,
    #[arg(skip)]
    pub(crate) http: HttpArgs,
    #[arg(skip)]
    pub(crate) cookies: CookieArgs,
    #[arg(skip)]
    pub(crate) ftp: FtpArgs,
    #[arg(skip)]
    pub(crate) usenet: usenet::UsenetArgs,
    #[arg(skip)]
    pub(crate) session: SessionArgs,
    #[arg(skip)]
    pub(crate) retries: RetryArgs,
    #[arg(skip)]
    pub(crate) script: ScriptArgs,
    #[arg(skip)]
    pub(crate) habits: HabitArgs,
}

impl FetchArgs {
    pub(crate) fn define_uncommon_flags(command: Command) -> Command {
        let groups = [
            PresentationArgs::augment_args,
            #[cfg(feature = "mirror")]
            mirror::MirrorArgs::augment_args,
            ConnectionArgs::augment_args,
            #[cfg(feature = "warc")]
            ArchiveArgs::augment_args,
            ProtocolArgs::augment_args,
            HttpArgs::augment_args,
            CookieArgs::augment_args,
            FtpArgs::augment_args,
            usenet::UsenetArgs::augment_args,
            SessionArgs::augment_args,
            RetryArgs::augment_args,
            ScriptArgs::augment_args,
            HabitArgs::augment_args,
        ];
        groups.iter().fold(command, |command, add| add(command))
    }

    pub(crate) fn read_uncommon_flags(
        &mut self,
        matches: &mut ArgMatches,
    ) -> clap::error::Result<()> {
        self.presentation.update_from_arg_matches_mut(matches)?;
        #[cfg(feature = "mirror")]
        self.mirroring.update_from_arg_matches_mut(matches)?;
        self.connection.update_from_arg_matches_mut(matches)?;
        #[cfg(feature = "warc")]
        self.archives.update_from_arg_matches_mut(matches)?;
        self.protocol.update_from_arg_matches_mut(matches)?;
        self.http.update_from_arg_matches_mut(matches)?;
        self.cookies.update_from_arg_matches_mut(matches)?;
        self.ftp.update_from_arg_matches_mut(matches)?;
        self.usenet.update_from_arg_matches_mut(matches)?;
        self.session.update_from_arg_matches_mut(matches)?;
        self.retries.update_from_arg_matches_mut(matches)?;
        self.script.update_from_arg_matches_mut(matches)?;
        self.habits.update_from_arg_matches_mut(matches)?;
        Ok(())
    }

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
