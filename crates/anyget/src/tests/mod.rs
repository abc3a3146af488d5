//! Tests of the client, on handlers that need no server.

mod fitting;
mod links;
mod listing_format;
mod redirects;
mod scripted_handler;
mod user_files;
