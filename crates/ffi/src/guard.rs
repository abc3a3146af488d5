//! What every call from C goes through: no panic escapes, and a failure leaves its message.

use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use anyget::text::printable;
use anyget::{Error, ErrorKind, Result};

use crate::codes::{ANYGET_INTERNAL, ANYGET_OK};

/// The message of a client's latest failure.
#[derive(Debug, Default)]
pub(crate) struct LastFailure(Mutex<CString>);

impl LastFailure {
    /// Makes the call, and gives its result as a code.
    pub(crate) fn catch(&self, call: impl FnOnce() -> Result<()>) -> c_int {
        #[cfg(target_os = "linux")]
        let _blocked = crate::sigpipe::Blocked::new();
        let (code, message) = match catch_unwind(AssertUnwindSafe(call)) {
            Ok(Ok(())) => return ANYGET_OK,
            Ok(Err(error)) => (error.kind().exit_code().into(), error.to_string()),
            Err(_) => (ANYGET_INTERNAL, "libanyget has a fault".to_owned()),
        };
        *lock(&self.0) = c_text(&message);
        code
    }

    pub(crate) fn message(&self) -> *const c_char {
        lock(&self.0).as_ptr()
    }
}

/// Text for C, with pictures in place of control characters, NUL included.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(printable(text).as_bytes()).unwrap_or_default()
}

/// A path that the system has opened holds no NUL.
pub(crate) fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default()
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A handle's state, unless a progress function or another thread calls in while it is in use.
pub(crate) fn lock_if_free<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    mutex.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => misuse("another call is using this handle"),
        TryLockError::Poisoned(_) => misuse("an earlier fault has made this handle unusable"),
    })
}

pub(crate) fn misuse(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Usage, message)
}
