//! Flags for what the output looks like.

use anyget::{Charset, ListingFormat};

use super::values::charset;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct PresentationArgs {
    /// Print a listing as JSON Lines, and with -I the metadata as JSON
    #[arg(long, conflicts_with_all = ["list_only", "only_urls", "raw"])]
    pub(crate) json: bool,

    /// Print only the names of a listing
    #[arg(short, long, conflicts_with_all = ["only_urls", "raw"])]
    pub(crate) list_only: bool,

    /// Print only the URLs of a listing that can be saved
    #[arg(long = "urls", conflicts_with = "raw")]
    pub(crate) only_urls: bool,

    /// Give a pipe or file what a terminal gets: HTML as text, old charsets as UTF-8
    #[arg(long, conflicts_with = "raw")]
    pub(crate) text: bool,

    /// Give the server's own bytes: a menu or folder as it was sent, and no anchor
    #[arg(long)]
    pub(crate) raw: bool,

    /// Decode text, names and sessions from this charset to UTF-8
    #[arg(long, value_name = "NAME", value_parser = charset)]
    pub(crate) charset: Option<Charset>,

    /// Ignore the URL's #fragment
    #[arg(long)]
    pub(crate) whole: bool,

    /// Fail with 78, printing nothing, if the anchor is missing
    #[arg(long, conflicts_with_all = ["whole", "raw", "range"])]
    pub(crate) require_anchor: bool,
}

impl PresentationArgs {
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
}
