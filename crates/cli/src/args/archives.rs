//! Flags for recording and replaying.

use std::path::PathBuf;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Archives")]
pub(crate) struct ArchiveArgs {
    /// Also record everything fetched in this WARC file, gzipped if its name ends in .gz
    ///
    /// An existing archive is appended to. No password, login header or cookie is
    /// recorded. A download is not resumed, so that its record is whole.
    #[arg(long, value_name = "FILE")]
    pub(crate) warc: Option<PathBuf>,

    /// Open URLs from this WARC file, and never from the network; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) archive: Vec<PathBuf>,
}
