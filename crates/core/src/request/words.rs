//! Search words on their way to a server.

use std::borrow::Cow;

use crate::{Charset, Error, ErrorKind, Result};

/// The words of a search in the server's charset, if that is known.
///
/// Bytes that are not UTF-8 are taken to be in it already. A character that the charset lacks is an
/// error, as any stand-in would search for something else.
pub fn encode_words(words: &[u8], charset: Option<Charset>) -> Result<Cow<'_, [u8]>> {
    let (Some(charset), Ok(words)) = (charset, str::from_utf8(words)) else {
        return Ok(words.into());
    };
    match words.chars().find(|&c| !charset.can_encode(c)) {
        Some(lacking) => {
            let message = format!("\"{lacking}\" can't be searched for in {charset}");
            Err(Error::new(ErrorKind::Usage, message).with_hint("name another charset"))
        }
        None => Ok(charset.encode(words)),
    }
}
