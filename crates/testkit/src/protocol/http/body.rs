//! The body of an HTTP request (RFC 9112, sections 6 and 7).

use std::io::{self, ErrorKind};

use crate::content::Upload;
use crate::server::Client;
use crate::text::{lossy, split_at_byte};

/// How many lines may follow the last chunk.
const MAX_TRAILERS: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Framing {
    Length(u64),
    Chunks,
}

/// Fails with `InvalidData` or `UnexpectedEof` if the client is at fault, and with
/// `QuotaExceeded` if there is no room.
pub(super) async fn read(
    framing: Framing,
    client: &mut Client,
    upload: &mut Upload,
) -> io::Result<()> {
    match framing {
        Framing::Length(length) => read_bytes(length, client, upload).await,
        Framing::Chunks => read_chunks(client, upload).await,
    }
}

async fn read_bytes(mut left: u64, client: &mut Client, upload: &mut Upload) -> io::Result<()> {
    while left > 0 {
        if client.buffered().is_empty() && !client.fill().await? {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let piece = client.take(left.min(client.buffered().len() as u64) as usize);
        client.admit(&piece, upload).await?;
        left -= piece.len() as u64;
    }
    Ok(())
}

async fn read_chunks(client: &mut Client, upload: &mut Upload) -> io::Result<()> {
    loop {
        let digits = lossy(split_at_byte(&read_line(client).await?, b';').0);
        match u64::from_str_radix(digits.trim(), 16).map_err(|_| ErrorKind::InvalidData)? {
            0 => break,
            length => read_bytes(length, client, upload).await?,
        }
        if !read_line(client).await?.is_empty() {
            return Err(ErrorKind::InvalidData.into());
        }
    }
    for _ in 0..MAX_TRAILERS {
        if read_line(client).await?.is_empty() {
            return Ok(());
        }
    }
    Err(ErrorKind::InvalidData.into())
}

async fn read_line(client: &mut Client) -> io::Result<Vec<u8>> {
    let line = client.read_line().await?.ok_or(ErrorKind::UnexpectedEof)?;
    Ok(crate::text::without_line_end(&line).to_vec())
}
