//! Telling a compressed file from content that was compressed for the transfer.
//!
//! Old servers send `a.tar.gz` as a tar file with `Content-Encoding: x-gzip`. With that undone, the
//! browser would save other bytes than the name promises.

use anyget::{ErrorKind, MediaType, Response, Result, Url};

const ENDINGS: [&str; 7] = ["gz", "tgz", "svgz", "z", "taz", "br", "zst"];

/// Whether decompression has unpacked, or failed on, a file that should have stayed compressed.
pub(crate) fn was_unpacked(opened: &Result<Response>) -> bool {
    match opened {
        Ok(response) => {
            let metadata = response.metadata();
            metadata.is_converted()
                && !metadata.media_type().is_some_and(MediaType::is_html)
                && is_compressed_file(metadata.url(), metadata.name())
        }
        Err(error) => {
            error.kind() == ErrorKind::Protocol
                && error.url().is_some_and(|url| is_compressed_file(url, None))
        }
    }
}

fn is_compressed_file(url: &Url, given_name: Option<&str>) -> bool {
    let parts = given_name.unwrap_or(url.path()).rsplit_once('.');
    matches!(url.scheme(), "http" | "https")
        && parts.is_some_and(|(_, ending)| ENDINGS.contains(&&*ending.to_ascii_lowercase()))
}
