//! Tests of the parts that every handler leans on.

mod bodies;
mod connection;
mod dialling;
mod errors;
mod metadata;
mod pool;
mod requests;
mod routes;

use crate::{Endpoint, Url};

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

fn endpoint(text: &str) -> Endpoint {
    Endpoint::from_url(&url(text)).unwrap()
}
