//! libanyget, the C interface of anyget. `include/anyget.h` is generated from this crate.
//!
//! Only `exports`, `pointers` and `sigpipe` have unsafe code. The rest is ordinary Rust on the
//! public API of `anyget`.

mod client;
mod codes;
#[allow(unsafe_code, reason = "C calls these")]
mod exports;
mod facts;
mod guard;
mod options;
#[allow(unsafe_code, reason = "it reads C's pointers")]
mod pointers;
mod progress;
mod response;
mod session;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the signal mask has no safe interface")]
mod sigpipe;
#[cfg(test)]
mod tests;

pub use client::Client;
pub use codes::*;
pub use exports::*;
pub use progress::ProgressFunction;
pub use response::Response;
