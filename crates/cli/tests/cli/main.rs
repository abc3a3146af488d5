//! Tests that run the `anyget` command, against mocks on loopback.

mod documents;
mod harness;
mod session;
mod usage;
