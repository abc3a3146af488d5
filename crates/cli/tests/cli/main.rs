//! Tests that run the `anyget` command, against mocks on loopback.

mod demo;
mod documents;
mod gateway;
mod harness;
mod mock;
mod saving;
mod session;
mod url;
mod usage;
