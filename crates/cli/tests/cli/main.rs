//! Tests that run the `anyget` command, against mocks on loopback.

mod demo;
mod documents;
mod every_flag;
mod failures;
mod flags;
mod gateway;
mod harness;
mod limits;
mod lists;
mod mock;
mod released;
mod saving;
mod session;
mod url;
mod usage;
