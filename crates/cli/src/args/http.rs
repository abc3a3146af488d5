//! Flags for HTTP's logins, versions and queries.

use anyget::http::{AuthScheme, HttpVersion};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Protocol options")]
pub(crate) struct HttpArgs {
    /// HTTP: send this Referer; add ;auto to send the previous URL after each redirect
    #[arg(short = 'e', long, value_name = "URL")]
    pub(crate) referer: Option<String>,

    /// HTTP: send the login at once, as Basic (the default)
    #[arg(long, overrides_with = "anyauth")]
    basic: bool,

    /// HTTP: send the login only in answer to a Digest challenge
    #[arg(long, overrides_with = "anyauth")]
    digest: bool,

    /// HTTP: send the login when the server asks, as Digest or else as Basic
    #[arg(long)]
    anyauth: bool,

    /// HTTP: send this OAuth 2 token to the first URL's host
    #[arg(long, value_name = "TOKEN")]
    pub(crate) oauth2_bearer: Option<String>,

    /// HTTP: speak HTTP/1.0
    #[arg(short = '0', long = "http1.0", overrides_with_all = ["http1_1", "http2"])]
    http1_0: bool,

    /// HTTP: speak HTTP/1.1, and never HTTP/2
    #[arg(long = "http1.1", overrides_with = "http2")]
    http1_1: bool,

    /// HTTP: speak HTTP/2 to a TLS server that offers it (the default)
    #[arg(long)]
    http2: bool,

    /// HTTP: ask for gzip as the Transfer-Encoding, and decompress it
    #[arg(long)]
    pub(crate) tr_encoding: bool,

    /// HTTP: put the data of -d and --data-urlencode into the URL's query
    #[arg(short = 'G', long)]
    pub(crate) get: bool,

    /// HTTP: with -G, add DATA or the text of @FILE to the query as it is
    #[arg(short, long, value_name = "DATA")]
    pub(crate) data: Vec<String>,

    /// HTTP: with -G, add NAME=VALUE or NAME@FILE to the query, and encode the value
    #[arg(long, value_name = "DATA")]
    pub(crate) data_urlencode: Vec<String>,

    /// The data of both flags in the order given, each with whether it is to be encoded.
    #[arg(skip)]
    pub(crate) query: Vec<(String, bool)>,
}

impl HttpArgs {
    pub(crate) fn auth_scheme(&self) -> AuthScheme {
        match (self.anyauth || self.basic && self.digest, self.digest) {
            (true, _) => AuthScheme::Any,
            (false, true) => AuthScheme::Digest,
            (false, false) => AuthScheme::Basic,
        }
    }

    pub(crate) fn max_version(&self) -> HttpVersion {
        match (self.http1_0, self.http1_1) {
            (true, _) => HttpVersion::V1_0,
            (_, true) => HttpVersion::V1_1,
            _ => HttpVersion::V2,
        }
    }
}
