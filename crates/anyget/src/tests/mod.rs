//! Tests of the client, on handlers that need no server.

mod adapting;
mod links;
mod listing_format;
mod redirects;
mod scripted_handler;
mod user_files;
