//! Flags for when and how to try again.

use std::time::Duration;

use anyget::save::Retry;

use super::values::seconds;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Saving")]
pub(crate) struct RetryArgs {
    /// Wait this long before each retry [default: 1, and then twice as long each time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    retry_delay: Option<Duration>,

    /// Stop retrying once this long has passed since the first try; 0 is no limit
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    retry_max_time: Option<Duration>,

    /// Retry after any failure, even "not found"
    #[arg(long)]
    retry_all_errors: bool,
}

impl RetryArgs {
    pub(crate) fn policy(&self, retries: u32) -> Retry {
        let retry = Retry::new(retries)
            .with_max_time(self.retry_max_time.filter(|time| !time.is_zero()))
            .with_all_errors(self.retry_all_errors);
        let delay = self.retry_delay.filter(|time| !time.is_zero());
        delay.map_or(retry, |delay| retry.with_fixed_wait(delay))
    }
}
