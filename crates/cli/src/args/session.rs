//! Flags for sessions.

use std::path::PathBuf;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Sessions")]
pub(crate) struct SessionArgs {
    /// Receive ZMODEM downloads into DIR; without it a session writes no file
    #[arg(long, value_name = "DIR")]
    pub(crate) zmodem: Option<PathBuf>,
}
