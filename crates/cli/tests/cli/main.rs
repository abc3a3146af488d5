//! Tests that run the `anyget` command, against mocks on loopback.

mod harness;
mod session;
mod usage;
