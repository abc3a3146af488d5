//! anyget against real servers, one module a protocol. `tests/real-servers/run` runs these.

#[allow(dead_code, reason = "each protocol's module uses a part of it")]
mod lab;

mod archives;
mod c_library;
mod chromium;
mod curl;
mod downloads;
mod ftp;
mod gateway;
mod gateway_reading;
mod gopher;
mod http;
mod mirror;
mod mock_clients;
mod mock_writing;
mod nntp;
mod proxies;
mod recordings;
mod telnet;
mod usenet;
mod z3950;
mod zmodem;
