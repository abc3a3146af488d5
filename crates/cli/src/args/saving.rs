//! Flags for saving.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::values::{ResumePoint, parallel_count, resume_point};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Saving")]
pub(crate) struct SavingArgs {
    /// Save as FILE; each -o pairs with a URL, in order, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Vec<PathBuf>,

    /// Save every URL that has no -o, under its own name
    #[arg(short = 'O', long, visible_alias = "remote-name-all")]
    pub(crate) remote_name: bool,

    /// Like -O, but save into DIR, creating it if needed; files of -o go there too
    #[arg(long, value_name = "DIR")]
    pub(crate) output_dir: Option<PathBuf>,

    /// Use the file name that the server suggests, and never overwrite a file
    #[arg(short = 'J', long)]
    pub(crate) remote_header_name: bool,

    /// Add a number to the name instead of overwriting a file
    #[arg(long)]
    pub(crate) no_clobber: bool,

    /// Create missing folders in the paths of -o
    #[arg(long)]
    pub(crate) create_dirs: bool,

    /// Give a saved file the server's date
    #[arg(short = 'R', long)]
    pub(crate) remote_time: bool,

    /// Resume a download: - continues where it stopped, and N from that byte
    #[arg(short = 'C', long, value_name = "-|N", value_parser = resume_point, conflicts_with = "range")]
    pub(crate) continue_at: Option<ResumePoint>,

    /// Try N more times after a temporary failure
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) retry: u32,

    /// Save this many URLs at once; 0 means the default
    #[arg(long, value_name = "N", default_value = "24", value_parser = parallel_count::<24>)]
    pub(crate) parallel_max: NonZeroUsize,

    /// Save this many URLs of one host at once; 0 leaves only --parallel-max
    #[arg(long, value_name = "N", default_value = "6", value_parser = parallel_count::<{ usize::MAX }>)]
    pub(crate) parallel_max_host: NonZeroUsize,

    /// Save in parallel even with cookies, -w, -D or --fail-early, which otherwise turn that off
    #[arg(short = 'Z', long)]
    pub(crate) parallel: bool,
}

impl SavingArgs {
    /// Whether a URL that has no `-o` is saved under its own name.
    pub(crate) fn saves_by_name(&self) -> bool {
        self.remote_name || self.remote_header_name || self.output_dir.is_some()
    }
}
