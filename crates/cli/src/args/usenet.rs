//! Flags for reading Usenet.

use std::path::PathBuf;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Usenet")]
pub(crate) struct UsenetArgs {
    /// Decode the MIME, uuencode and yEnc files of an article, range or group into DIR
    ///
    /// Files that were sent in parts are joined. Each whole file's path is printed, and
    /// --max-filesize applies to each file.
    #[arg(long, value_name = "DIR", conflicts_with_all = [
        "output", "remote_name", "output_dir", "remote_header_name", "continue_at", "mbox", "head",
        "range", "raw", "text", "links", "list_only", "only_urls", "require_anchor", "checksum",
    ])]
    #[cfg_attr(all(unix, feature = "reader"), arg(conflicts_with = "browse"))]
    #[cfg_attr(feature = "mirror", arg(conflicts_with = "mirror"))]
    pub(crate) attachments: Option<PathBuf>,

    /// Take only the articles that this .newsrc file does not mark as read
    ///
    /// With --mbox, --attachments or --browse, delivered articles are marked as read. A saved
    /// mailbox never overwrites a file.
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "continue_at", "head", "range", "links", "require_anchor",
    ])]
    #[cfg_attr(feature = "warc", arg(conflicts_with = "archive"))]
    #[cfg_attr(feature = "mirror", arg(conflicts_with = "mirror"))]
    pub(crate) newsrc: Option<PathBuf>,
}
