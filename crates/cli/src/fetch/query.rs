//! The query that `-G` makes of `-d` and `--data-urlencode`.

use anyget::url::percent;
use anyget::{Result, Url};

use crate::args::HttpArgs;
use crate::user_file;

pub(super) struct Query(Vec<String>);

impl Query {
    pub(super) fn new(args: &HttpArgs) -> Result<Self> {
        let field = |(data, is_encoded): &(String, bool)| match (is_encoded, data.strip_prefix('@'))
        {
            (true, _) => encoded(data),
            (false, Some(path)) => Ok(user_file::text(path)?.replace(['\r', '\n'], "")),
            (false, None) => Ok(data.clone()),
        };
        args.query
            .iter()
            .map(field)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(super) fn add_to(&self, url: Url) -> Url {
        if self.0.is_empty() || !matches!(url.scheme(), "http" | "https") {
            return url;
        }
        let own = url.query().filter(|query| !query.is_empty());
        let fields = Vec::from_iter(own.into_iter().chain(self.0.iter().map(String::as_str)));
        url.with_query(Some(&fields.join("&")))
    }
}

/// `VALUE`, `NAME=VALUE`, or either with `@FILE` for the value.
fn encoded(data: &str) -> Result<String> {
    let (name, value) = match (data.split_once('='), data.split_once('@')) {
        (Some((name, value)), _) => (name, value.into()),
        (None, Some((name, path))) => (name, user_file::read_or_stdin(path)?),
        (None, None) => ("", data.into()),
    };
    let value = percent::encode_component(&value).replace("%20", "+");
    Ok(match name {
        "" => value,
        _ => format!("{name}={value}"),
    })
}
