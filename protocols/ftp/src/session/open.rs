//! Starting a transfer in the mode that the options choose.

use anyget_core::Result;

use super::transfer::{DataStream, Transfer};
use super::{Answer, Session};

impl Session {
    /// Starts a transfer. A refusal is that of PRET, of REST or of the transfer's own command.
    pub(crate) async fn open(&mut self, transfer: Transfer<'_>) -> Result<Answer<DataStream>> {
        match self.options.is_active {
            // Boxed, so that the usual transfer does not carry this one's state.
            true => Box::pin(self.open_active(transfer)).await,
            false => self.open_passive(transfer).await,
        }
    }
}
