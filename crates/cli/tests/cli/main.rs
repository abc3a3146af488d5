//! Tests that run the `anyget` command, against mocks on loopback.

mod documents;
mod gateway;
mod harness;
mod saving;
mod session;
mod url;
mod usage;
