mod browsers;
mod check;
mod display;
mod guess;
mod parse;
mod properties;
mod resolve;

use crate::Url;

#[track_caller]
fn url(text: &str) -> Url {
    Url::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}
