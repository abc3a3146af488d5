//! Tests that run the `anyget` command, against mocks on loopback.

#[cfg(feature = "warc")]
mod archives;
#[cfg(all(unix, feature = "reader"))]
mod browse;
mod curl_flags;
mod demo;
mod documents;
mod every_flag;
mod failures;
mod flags;
mod gateway;
mod harness;
mod limits;
mod links;
mod lists;
#[cfg(feature = "mirror")]
mod mirror;
#[cfg(all(feature = "mirror", feature = "warc"))]
mod mirror_archives;
mod mock;
mod mock_control;
#[cfg(unix)]
mod pty;
mod released;
mod saving;
mod session;
mod url;
mod usage;
mod usenet;
mod user_files;
