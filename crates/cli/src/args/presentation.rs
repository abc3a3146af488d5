//! Flags for what the output looks like.

use std::path::PathBuf;

use anyget::{Charset, ListingFormat};

use super::values::charset;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct PresentationArgs {
    /// Open the full-screen reader, at its start page if no URL is given
    #[cfg(all(unix, feature = "reader"))]
    #[arg(long, conflicts_with_all = [
        "SavingArgs", "RetryArgs", "ScriptArgs", "glob", "input_file", "json", "list_only", "only_urls", "text", "links", "raw",
        "require_anchor", "head", "range", "time_cond", "mbox",
    ])]
    pub(crate) browse: bool,

    /// Print a listing as JSON Lines, and with -I the metadata as JSON
    #[arg(long, conflicts_with_all = ["list_only", "only_urls", "raw"])]
    pub(crate) json: bool,

    /// Print only the names of a listing
    #[arg(short, long, conflicts_with_all = ["only_urls", "raw"])]
    pub(crate) list_only: bool,

    /// Print only the URLs of a listing that can be saved
    #[arg(long = "urls", conflicts_with = "raw")]
    pub(crate) only_urls: bool,

    /// Output readable text even to a pipe or file: HTML as text, old charsets as UTF-8
    #[arg(long, conflicts_with = "raw")]
    pub(crate) text: bool,

    /// List an HTML page's links; with --text, number them in the text and list them at its end
    #[arg(long, conflicts_with_all = ["raw", "head", "range"])]
    pub(crate) links: bool,

    /// Output the server's exact bytes, even for a menu or folder, and ignore the #anchor
    #[arg(long)]
    pub(crate) raw: bool,

    /// Decode text, names and sessions from this charset to UTF-8
    #[arg(long, value_name = "NAME", value_parser = charset)]
    pub(crate) charset: Option<Charset>,

    /// Ignore the URL's #fragment
    #[arg(long)]
    pub(crate) whole: bool,

    /// Exit with code 78, printing nothing, if the anchor is missing
    #[arg(long, conflicts_with_all = ["whole", "raw", "range"])]
    pub(crate) require_anchor: bool,
}

impl PresentationArgs {
    /// Whether a page is to become a listing of its links.
    pub(crate) fn lists_links(&self) -> bool {
        self.links && (!self.text || self.listing_format().is_some())
    }

    /// The form of listings, if a flag names one.
    pub(crate) fn listing_format(&self) -> Option<ListingFormat> {
        (self.json.then_some(ListingFormat::Json))
            .or(self.list_only.then_some(ListingFormat::Names))
            .or(self.only_urls.then_some(ListingFormat::Urls))
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Messages")]
pub(crate) struct MessageArgs {
    /// Show no progress, notes or errors
    #[arg(short, long)]
    pub(crate) silent: bool,

    /// Show errors even with -s
    #[arg(short = 'S', long)]
    pub(crate) show_error: bool,

    /// Show no bars, no line for each file and no summary, but keep warnings and errors
    #[arg(long)]
    pub(crate) no_progress_meter: bool,

    /// Write all messages to FILE; - is standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) stderr: Option<PathBuf>,
}
