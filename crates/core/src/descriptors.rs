//! Sharing the process's file descriptors between transfers and idle connections.

use std::io;

/// What is taken as the limit where the system has none.
const UNLIMITED: usize = 1 << 20;

/// How many connections may be idle, in all pools together: a quarter of the limit.
pub(crate) fn max_idle_connections() -> usize {
    limit() / 4
}

/// How many downloads may run at once. They share half of the limit, and FTP takes up to four.
pub fn max_downloads() -> usize {
    (limit() / 8).max(1)
}

/// Whether an operation failed because the process or the system has no descriptor left.
#[cfg(unix)]
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    use rustix::io::Errno;
    matches!(
        Errno::from_io_error(error),
        Some(Errno::MFILE | Errno::NFILE)
    )
}

/// Whether an operation failed because the process or the system has no descriptor left.
#[cfg(not(unix))]
pub(crate) fn is_shortage(_: &io::Error) -> bool {
    false
}

#[cfg(unix)]
fn limit() -> usize {
    let soft = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    soft.and_then(|soft| soft.try_into().ok())
        .unwrap_or(UNLIMITED)
}

#[cfg(not(unix))]
fn limit() -> usize {
    UNLIMITED
}
