//! Flags for mirroring.

use std::path::PathBuf;
use std::time::Duration;

use anyget::Host;

use super::values::seconds;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Mirroring")]
pub(crate) struct MirrorArgs {
    /// Copy everything under each URL into --output-dir; run it again to resume or update the copy
    #[arg(long, conflicts_with_all = [
        "output", "remote_header_name", "no_clobber", "time_cond", "range", "head", "mbox",
        "raw", "text", "links", "list_only", "only_urls", "require_anchor", "ScriptArgs",
        "use_ascii", "location_trusted",
    ])]
    #[cfg_attr(all(unix, feature = "reader"), arg(conflicts_with = "browse"))]
    pub(crate) mirror: bool,

    /// Save straight into the output folder, without folders for the URL's host and path
    #[arg(long, requires = "mirror")]
    pub(crate) strip_prefix: bool,

    /// Follow N links or levels at most; 0 is only the URL, with its pictures and styles
    #[arg(long, value_name = "N", requires = "mirror")]
    pub(crate) depth: Option<u32>,

    /// Save only the files that match GLOB; without a slash, it is matched against the file name
    #[arg(long, value_name = "GLOB", requires = "mirror")]
    pub(crate) accept: Vec<String>,

    /// Skip the files and folders that match GLOB
    #[arg(long, value_name = "GLOB", requires = "mirror")]
    pub(crate) reject: Vec<String>,

    /// Also follow web and gopher links to these hosts and their subdomains
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "mirror")]
    pub(crate) span_hosts: Vec<Host>,

    /// Rewrite links in saved pages and style sheets to point at the saved files
    #[arg(long, requires = "mirror")]
    pub(crate) convert_links: bool,

    /// Remove what an earlier run saved and the server no longer has
    #[arg(long, requires = "mirror")]
    pub(crate) delete: bool,

    /// Say what would happen, and change nothing
    #[arg(long, requires = "mirror")]
    pub(crate) dry_run: bool,

    /// Pause this long between a host's requests
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "mirror")]
    pub(crate) wait: Option<Duration>,

    /// Do not obey robots.txt
    #[arg(long, requires = "mirror")]
    pub(crate) no_robots: bool,

    /// Write the SHA-256 of every mirrored file to FILE, for `sha256sum -c`; - is standard output
    #[arg(long, value_name = "FILE", requires = "mirror")]
    pub(crate) manifest: Option<PathBuf>,
}
