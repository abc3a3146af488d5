//! The bytes of a file, pipe or device.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use anyget_core::{
    ByteStream, Bytes, Error, ErrorKind, MediaType, Metadata, Request, Response, Result, Source,
    async_trait,
};

use crate::disk::{blocking, modified, unreadable};

const CHUNK_SIZE: u64 = 256 * 1024;

/// Opens anything but a folder. It blocks.
pub(crate) fn open(
    path: &Path,
    stat: &fs::Metadata,
    metadata: Metadata,
    request: &Request,
) -> Result<Response> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let metadata = metadata.with_media_type(MediaType::from_file_name(name));
    if stat.is_file() {
        return open_regular(path, metadata, request);
    }
    // Opening a pipe or device has effects of its own, such as waking its writer.
    let stream = match request.is_metadata_only() {
        true => ByteStream::empty(),
        false => open_special(path, stat).map_err(unreadable)?,
    };
    Ok(Response::new(metadata, stream))
}

fn open_regular(path: &Path, metadata: Metadata, request: &Request) -> Result<Response> {
    let mut file = File::open(path).map_err(unreadable)?;
    // Asked of the open file, since the name may have been given to another meanwhile.
    let stat = file.metadata().map_err(unreadable)?;
    let metadata = metadata.with_modified(modified(&stat));
    if request.is_metadata_only() {
        return Ok(Response::new(
            metadata.with_size(stat.len()),
            ByteStream::empty(),
        ));
    }
    if stat.len() < CHUNK_SIZE {
        return open_small(file, metadata, request);
    }
    let size = stat.len();
    let wanted = wanted_bytes(request, size)?;
    file.seek(SeekFrom::Start(wanted.start))
        .map_err(unreadable)?;
    let chunks = Chunks::new(file, Some(wanted.end - wanted.start));
    let metadata = metadata.with_size(size).with_offset(wanted.start);
    Ok(Response::new(metadata, ByteStream::new(chunks)))
}

/// Reads before it tells the size, because files such as those of `/proc` misstate theirs.
fn open_small(file: File, metadata: Metadata, request: &Request) -> Result<Response> {
    let mut start = Vec::new();
    (&file)
        .take(CHUNK_SIZE)
        .read_to_end(&mut start)
        .map_err(unreadable)?;
    let (size, start) = (start.len() as u64, Bytes::from(start));
    if size == CHUNK_SIZE {
        let mut stream = ByteStream::new(Chunks::new(file, None));
        stream.unread(start);
        return Ok(Response::new(metadata, stream));
    }
    let wanted = wanted_bytes(request, size)?;
    let stream = ByteStream::from_bytes(start.slice(wanted.start as usize..wanted.end as usize));
    Ok(Response::new(
        metadata.with_size(size).with_offset(wanted.start),
        stream,
    ))
}

fn wanted_bytes(request: &Request, size: u64) -> Result<std::ops::Range<u64>> {
    match request.range().map(|range| range.within(size)) {
        Some(Err(_)) if request.is_resuming() => Ok(0..size),
        Some(wanted) => wanted,
        None => Ok(0..size),
    }
}

fn open_special(path: &Path, stat: &fs::Metadata) -> io::Result<ByteStream> {
    #[cfg(target_os = "linux")]
    if std::os::unix::fs::FileTypeExt::is_fifo(&stat.file_type()) {
        let pipe = tokio::net::unix::pipe::OpenOptions::new().open_receiver(path)?;
        return Ok(ByteStream::new(Pipe(pipe)));
    }
    let _ = stat;
    Ok(ByteStream::new(Chunks::new(File::open(path)?, None)))
}

/// A file read to its end, or for exactly the bytes that were promised.
struct Chunks {
    file: Arc<File>,
    remaining: Option<u64>,
}

impl Chunks {
    fn new(file: File, remaining: Option<u64>) -> Self {
        Self {
            file: Arc::new(file),
            remaining,
        }
    }
}

#[async_trait]
impl Source for Chunks {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let length = self
            .remaining
            .map_or(CHUNK_SIZE, |remaining| remaining.min(CHUNK_SIZE));
        if length == 0 {
            return Ok(None);
        }
        let file = Arc::clone(&self.file);
        let chunk = blocking(move || read_some(&file, length as usize).map_err(unreadable)).await?;
        match &mut self.remaining {
            Some(_) if chunk.is_empty() => {
                return Err(Error::new(
                    ErrorKind::CutShort,
                    "the file shrank while it was read",
                ));
            }
            Some(remaining) => *remaining -= chunk.len() as u64,
            None => {}
        }
        Ok((!chunk.is_empty()).then(|| chunk.into()))
    }
}

/// One read, so that a device's bytes are passed on as they come.
fn read_some(mut file: &File, length: usize) -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; length];
    let count = loop {
        match file.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => break outcome?,
        }
    };
    chunk.truncate(count);
    chunk.shrink_to_fit();
    Ok(chunk)
}

/// A pipe that is waited for without a thread, so that the wait can be cancelled.
///
/// Only Linux lets such a reader wait for a writer that has yet to come.
#[cfg(target_os = "linux")]
struct Pipe(tokio::net::unix::pipe::Receiver);

#[cfg(target_os = "linux")]
#[async_trait]
impl Source for Pipe {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        use tokio::io::AsyncReadExt;

        const PIPE_CAPACITY: usize = 64 * 1024;
        let mut chunk = Vec::with_capacity(PIPE_CAPACITY);
        self.0.read_buf(&mut chunk).await.map_err(unreadable)?;
        chunk.shrink_to_fit();
        Ok((!chunk.is_empty()).then(|| chunk.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_file_that_is_larger_than_it_said_is_read_whole_with_no_size() {
        let content = vec![7; CHUNK_SIZE as usize + 10];
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &content).unwrap();
        let request = Request::new(anyget_core::Url::from_file_path(file.path()).unwrap());
        let response = open_small(
            file.reopen().unwrap(),
            Metadata::new(request.url()),
            &request,
        )
        .unwrap();
        assert_eq!(response.metadata().size(), None);
        assert_eq!(
            response
                .into_stream()
                .unwrap()
                .into_bytes(usize::MAX)
                .await
                .unwrap(),
            content
        );
    }
}
