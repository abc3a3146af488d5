//! What goes over a data connection.

use suppaftp::tokio::TransferStream;
use suppaftp::{FtpResult, Status};

use crate::control::{Channel, Ftp, latin1};

pub(crate) type DataStream = TransferStream<Channel>;

/// The `TYPE` of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TransferType {
    Image,
    Ascii,
}

impl TransferType {
    pub(super) fn command(self) -> &'static [u8] {
        match self {
            Self::Image => b"TYPE I",
            Self::Ascii => b"TYPE A",
        }
    }
}

/// What to send over a data connection.
#[derive(Clone, Copy)]
pub(crate) enum Transfer<'a> {
    File {
        name: &'a [u8],
        offset: u64,
    },
    /// The answer to this command.
    Listing(&'a [u8]),
}

impl Transfer<'_> {
    /// Gets a data connection in the mode that is set, and sends the commands.
    pub(super) async fn start(self, ftp: &mut Ftp) -> FtpResult<DataStream> {
        match self {
            Self::File { name, offset } => {
                let offset = offset.try_into().unwrap_or(usize::MAX);
                ftp.resume_transfer(offset).await?;
                ftp.retr_as_stream(latin1(name)).await
            }
            Self::Listing(command) => {
                let started = ftp.custom_data_command(latin1(command), &[Status::AboutToSend]);
                Ok(started.await?.1)
            }
        }
    }
}
