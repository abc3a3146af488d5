//! Keeping a body to the length that its header promises.

use anyget::{ByteStream, Bytes, Error, ErrorKind, Result, Source, async_trait};

/// The stream, which fails unless it ends properly after `length` bytes.
///
/// A browser that has as many bytes as were promised takes them for whole. So the last of them
/// wait until the server has ended the transfer, and has said that it went well.
pub(crate) fn confirmed(stream: ByteStream, length: u64) -> ByteStream {
    ByteStream::new(Confirmed {
        stream,
        left: length,
    })
}

struct Confirmed {
    stream: ByteStream,
    left: u64,
}

#[async_trait]
impl Source for Confirmed {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let chunk = self.stream.next_chunk().await?;
        let left = self
            .left
            .checked_sub(chunk.as_ref().map_or(0, Bytes::len) as u64);
        let is_right = match left {
            Some(0) => self.stream.next_chunk().await?.is_none(),
            Some(_) => chunk.is_some(),
            None => false,
        };
        if !is_right {
            let message = "the content is not of the size that the server gave";
            return Err(Error::new(ErrorKind::Protocol, message));
        }
        self.left = left.unwrap_or_default();
        Ok(chunk)
    }
}
