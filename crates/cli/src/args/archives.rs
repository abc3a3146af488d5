//! Flags for recording and replaying.

use std::path::PathBuf;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Archives")]
pub(crate) struct ArchiveArgs {
    /// Also record all that is fetched in this WARC file, which is gzipped if it ends in .gz
    ///
    /// An archive that is there already is added to. No password, login header or cookie is
    /// recorded. A download is not resumed, so that its record is whole.
    #[arg(long, value_name = "FILE")]
    pub(crate) warc: Option<PathBuf>,

    /// Open URLs from this WARC file, and never from the network; give it again for more files
    #[arg(long, value_name = "FILE")]
    pub(crate) archive: Vec<PathBuf>,
}
