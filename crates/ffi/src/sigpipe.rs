//! Keeping SIGPIPE from the program.
//!
//! A write to a connection that the server has closed raises it, and it ends a C program. A library
//! may not change how the process handles a signal, so it is blocked for the length of a call.
//! The threads that a call starts inherit that.

use std::mem::MaybeUninit;
use std::ptr::null_mut;

use libc::{SIG_BLOCK, SIG_UNBLOCK, SIGPIPE, sigset_t, timespec};

/// SIGPIPE is blocked on this thread until this is dropped.
pub(crate) struct Blocked(sigset_t);

impl Blocked {
    /// `None` if the program has blocked it itself.
    pub(crate) fn new() -> Option<Self> {
        let (mut sigpipe, mut before) = (MaybeUninit::uninit(), MaybeUninit::zeroed());
        // SAFETY: sigemptyset fills the first set before it is read, and the second is zeroed.
        unsafe {
            libc::sigemptyset(sigpipe.as_mut_ptr());
            libc::sigaddset(sigpipe.as_mut_ptr(), SIGPIPE);
            libc::pthread_sigmask(SIG_BLOCK, sigpipe.as_ptr(), before.as_mut_ptr());
            (libc::sigismember(before.as_ptr(), SIGPIPE) == 0).then(|| Self(sigpipe.assume_init()))
        }
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        // SAFETY: the set is valid, a zeroed time is none, and both calls allow the null pointer.
        unsafe {
            // This takes away the signal that the call may have raised.
            libc::sigtimedwait(&self.0, null_mut(), &std::mem::zeroed::<timespec>());
            libc::pthread_sigmask(SIG_UNBLOCK, &self.0, null_mut());
        }
    }
}
