//! From C's pointers to Rust's references. A null pointer is an error that names the argument.
//!
//! Each function is safe to call with a null pointer, or with one that is valid as the header says.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use anyget::{Error, Result};

use crate::guard::misuse;

fn null(name: &str) -> Error {
    misuse(format!("the argument {name} is null"))
}

/// The place for a result, which holds `empty` until there is one.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, empty: T, name: &str) -> Result<&'a mut T> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is valid for a write, after which it is initialised.
    unsafe {
        pointer.write(empty);
        Ok(&mut *pointer)
    }
}

pub(crate) unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Result<&'a [u8]> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: it points to a string that ends in NUL.
    Ok(unsafe { CStr::from_ptr(pointer) }.to_bytes())
}

pub(crate) unsafe fn bytes<'a>(pointer: *const c_void, size: usize) -> Result<&'a [u8]> {
    if pointer.is_null() {
        return Err(null("data"));
    }
    // SAFETY: it points to `size` bytes.
    Ok(unsafe { std::slice::from_raw_parts(pointer.cast(), size) })
}

/// Copies what `fill` gives into the buffer, and returns its length.
///
/// C's buffer may be uninitialised, so it never becomes a slice.
pub(crate) unsafe fn fill_buffer<B: AsRef<[u8]>>(
    buffer: *mut c_void,
    size: usize,
    fill: impl FnOnce() -> Result<B>,
) -> Result<usize> {
    if buffer.is_null() {
        return Err(null("buffer"));
    } else if size == 0 {
        return Err(misuse("the buffer has no room"));
    }
    let content = fill()?;
    let content = content.as_ref();
    assert!(content.len() <= size);
    // SAFETY: the buffer has room for `size` bytes, and is not our own memory.
    unsafe { std::ptr::copy_nonoverlapping(content.as_ptr(), buffer.cast(), content.len()) };
    Ok(content.len())
}

pub(crate) fn text(string: &[u8]) -> Result<&str> {
    str::from_utf8(string).map_err(|_| {
        misuse(format!("\"{}\" is not UTF-8", string.escape_ascii())).with_hint("convert it first")
    })
}

pub(crate) fn path(string: &[u8]) -> Result<&Path> {
    #[cfg(unix)]
    return Ok(Path::new(
        <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(string),
    ));
    #[cfg(not(unix))]
    text(string).map(Path::new)
}
