//! curl's flags for what anyget does anyway.

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Accepted as in curl")]
pub(crate) struct HabitArgs {
    /// Do not expand patterns in URLs, which undoes an earlier --glob
    #[arg(short, long, overrides_with = "glob")]
    globoff: bool,

    /// Read no default config file (always so)
    #[arg(short = 'q', long)]
    disable: bool,

    /// Write output as it arrives (always so)
    #[arg(short = 'N', long)]
    no_buffer: bool,

    /// Show progress as a bar (always so, on a terminal)
    #[arg(short = '#', long)]
    progress_bar: bool,

    /// Let --retry also retry a refused connection (always so)
    #[arg(long)]
    retry_connrefused: bool,

    /// Use this method, which must be GET, or HEAD with -I
    #[arg(short = 'X', long = "request", value_name = "METHOD")]
    pub(crate) method: Option<String>,
}
