//! Reading the values of flags.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyget::url::percent;
use anyget::{Charset, Login, Url};

/// Bytes that are not UTF-8 name a file or selector as they are.
pub(crate) fn url_from_argument(argument: &OsStr) -> anyget::Result<Url> {
    let path = Path::new(argument);
    let is_path = path.is_absolute() || path.starts_with(".") || path.starts_with("..");
    Ok(match argument.to_str() {
        None if is_path => Url::from_file_path(path)?,
        Some(text) if is_path => match file_and_fragment(text) {
            Some((file, fragment)) => Url::from_file_path(file)?.with_fragment(Some(fragment)),
            None => Url::guess(text)?,
        },
        _ => Url::guess(&percent::encode_invalid_utf8(argument.as_encoded_bytes()))?,
    })
}

/// Splits `./page.html#id` after the longest name that a file has, unless that is all of it.
fn file_and_fragment(path: &str) -> Option<(&str, &str)> {
    if !path.contains('#') || Path::new(path).symlink_metadata().is_ok() {
        return None;
    }
    let mut splits = path
        .rmatch_indices('#')
        .map(|(at, _)| (&path[..at], &path[at + 1..]));
    splits.find(|(file, _)| Path::new(file).is_file())
}

/// Seconds, perhaps with a fraction.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().parse().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .ok_or("write a number of seconds, such as 30 or 0.5")
}

/// Bytes, perhaps with K, M, G or T for powers of 1024.
pub(crate) fn byte_count(text: &str) -> Result<u64, &'static str> {
    let digits = text
        .trim()
        .trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text.trim()[digits.len()..].to_ascii_lowercase();
    let power = match unit.trim_end_matches('b').trim_end_matches('i') {
        "" => Some(0),
        letter => ["k", "m", "g", "t"]
            .iter()
            .zip(1..)
            .find(|pair| *pair.0 == letter)
            .map(|pair| pair.1),
    };
    let number = digits
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|n| n.is_finite() && *n >= 0.0);
    let bytes = number
        .zip(power)
        .map(|(number, power)| number * 1024_f64.powi(power));
    bytes
        .map(|bytes| bytes.ceil() as u64)
        .ok_or("write a number of bytes, such as 4096, 200K, 1.5M or 2G")
}

pub(crate) fn charset(label: &str) -> Result<Charset, &'static str> {
    Charset::from_label(label)
        .ok_or("name a charset such as utf-8, latin1, cp437, petscii, euc-kr or macintosh")
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ResumePoint {
    /// Wherever the download has got to.
    Found,
    Byte(u64),
}

pub(super) fn resume_point(text: &str) -> Result<ResumePoint, &'static str> {
    match text {
        "-" => Ok(ResumePoint::Found),
        _ => (text.parse().map(ResumePoint::Byte))
            .map_err(|_| "write `-C -` to continue a download, or `-C N` to go on from byte N"),
    }
}

pub(super) fn redirect_count(text: &str) -> Result<u32, &'static str> {
    match text {
        "-1" => Ok(u32::MAX),
        _ => text
            .parse()
            .map_err(|_| "write a number, or -1 for no limit"),
    }
}

pub(super) fn parallel_count<const FOR_ZERO: usize>(
    text: &str,
) -> Result<NonZeroUsize, &'static str> {
    let count = text
        .parse()
        .ok()
        .map(|count| if count == 0 { FOR_ZERO } else { count });
    count
        .and_then(NonZeroUsize::new)
        .ok_or("write a number, such as 8")
}

/// `USER:PASSWORD`, or `USER` alone.
pub(crate) fn login(text: &OsStr) -> Login {
    let mut parts = text.as_encoded_bytes().splitn(2, |&byte| byte == b':');
    let user = parts.next().unwrap_or_default();
    parts.next().map_or_else(
        || Login::without_password(user),
        |password| Login::new(user, password),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_counts_take_curls_units() {
        let read =
            ["4096", "200k", "1.5M", "2G", "1 KiB", "3B"].map(|text| byte_count(text).unwrap());
        assert_eq!(read, [4096, 204_800, 1_572_864, 2 << 30, 1024, 3]);
        for bad in ["", "k", "-1", "5x", "inf", "nan", "1kk"] {
            assert!(byte_count(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn seconds_may_have_a_fraction_and_no_sign() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        for bad in ["", "-1", "1s", "nan", "1e30"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
