//! Flags for cookies.

use std::path::PathBuf;

use anyget::http::CookieJar;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Cookies")]
pub(crate) struct CookieArgs {
    /// Send the cookie 'NAME=VALUE' to the first URL's host, or load cookies from FILE
    ///
    /// With a file, cookies that servers set are also kept for the rest of the run.
    #[arg(short = 'b', long, value_name = "DATA|FILE")]
    pub(crate) cookie: Vec<String>,

    /// Keep cookies, and at the end write them all to FILE; - is standard output
    #[arg(short = 'c', long, value_name = "FILE")]
    pub(crate) cookie_jar: Option<PathBuf>,

    /// Ignore session cookies (those with no expiry date) in the files of -b
    #[arg(short = 'j', long)]
    pub(crate) junk_session_cookies: bool,

    /// The jar that these flags have filled, once their files are read.
    #[arg(skip)]
    pub(crate) jar: Option<CookieJar>,
}

impl CookieArgs {
    pub(crate) fn pairs(&self) -> impl Iterator<Item = &str> {
        (self.cookie.iter().map(String::as_str)).filter(|text| text.contains('='))
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        (self.cookie.iter().map(String::as_str)).filter(|text| !text.contains('='))
    }
}
