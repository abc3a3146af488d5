//! Making a request from a URL or its text.

use std::str::FromStr;

use super::Request;
use crate::{Error, Result, Url};

impl From<Url> for Request {
    fn from(url: Url) -> Self {
        Self::new(url)
    }
}

impl From<&Url> for Request {
    fn from(url: &Url) -> Self {
        Self::new(url.clone())
    }
}

impl FromStr for Request {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self> {
        Ok(Self::new(Url::parse(url)?))
    }
}

impl TryFrom<&str> for Request {
    type Error = Error;

    fn try_from(url: &str) -> Result<Self> {
        url.parse()
    }
}

impl TryFrom<&String> for Request {
    type Error = Error;

    fn try_from(url: &String) -> Result<Self> {
        url.parse()
    }
}

impl TryFrom<String> for Request {
    type Error = Error;

    fn try_from(url: String) -> Result<Self> {
        url.parse()
    }
}
