//! Digests as WARC's tools expect them: SHA-1 in base 32. They show damage, not forgery.

use data_encoding::{BASE32, HEXLOWER_PERMISSIVE};
use sha1::{Digest, Sha1};

pub(super) fn label(hasher: Sha1) -> String {
    format!("sha1:{}", BASE32.encode(&hasher.finalize()))
}

/// `None` for another algorithm or spelling, which is then not checked.
pub(super) fn parse(label: &str) -> Option<[u8; 20]> {
    let (algorithm, value) = label.split_once(':')?;
    let encoding = if value.len() == 40 {
        HEXLOWER_PERMISSIVE
    } else {
        BASE32
    };
    let bytes = encoding.decode(value.as_bytes()).ok()?;
    (bytes.try_into().ok()).filter(|_| algorithm.eq_ignore_ascii_case("sha1"))
}
