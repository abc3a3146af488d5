//! The variables of `-w`, with curl's names and forms.

use std::path::Path;
use std::time::Duration;

use anyget::{Error, Headers, Metadata, TransferReport, Url, attribute, header_text};
use serde_json::{Map, Value, json};

/// All that is known of one URL once it is over.
pub(super) struct Transfer<'a> {
    pub(super) position: usize,
    pub(super) url: Option<&'a Url>,
    pub(super) is_head: bool,
    pub(super) file: Option<&'a Path>,
    pub(super) report: &'a TransferReport,
    pub(super) error: Option<&'a Error>,
}

pub(super) struct Variable {
    pub(super) name: &'static str,
    value: fn(&Transfer<'_>) -> Value,
}

const fn variable(name: &'static str, value: fn(&Transfer<'_>) -> Value) -> Variable {
    Variable { name, value }
}

pub(super) const VARIABLES: &[Variable] = &[
    variable("content_type", |it| json!(it.header("content-type"))),
    variable("errormsg", |it| json!(it.error.map(Error::message))),
    variable("exitcode", |it| {
        json!(it.error.map_or(0, |error| error.kind().exit_code()))
    }),
    variable("filename_effective", |it| {
        json!(it.file.map(Path::to_string_lossy))
    }),
    variable("http_code", |it| json!(it.status())),
    variable("http_version", |it| json!(it.http_version())),
    variable("method", |it| {
        json!(if it.is_head { "HEAD" } else { "GET" })
    }),
    variable("num_connects", |it| json!(it.report.connections)),
    variable("num_headers", |it| {
        json!(it.headers().map_or(0, |all| all.iter().count()))
    }),
    variable("num_redirects", |it| json!(it.report.redirects)),
    variable("redirect_url", |it| json!(it.redirect_url())),
    variable("remote_ip", |it| {
        json!(it.report.peer.map(|peer| peer.ip().to_string()))
    }),
    variable("remote_port", |it| {
        json!(it.report.peer.map_or(0, |peer| peer.port()))
    }),
    variable("response_code", |it| json!(it.status())),
    variable("scheme", |it| {
        json!(it.last_url().map(|url| url.scheme().to_uppercase()))
    }),
    variable("size_download", |it| json!(it.report.downloaded)),
    variable("size_header", |it| json!(it.report.heads.len())),
    variable("size_upload", |_| json!(0)),
    variable("speed_download", |it| json!(it.speed())),
    variable("speed_upload", |_| json!(0)),
    variable("time_appconnect", |it| seconds(it.report.tls_time)),
    variable("time_connect", |it| seconds(it.report.connect_time)),
    variable("time_namelookup", |it| seconds(it.report.lookup_time)),
    variable("time_pretransfer", |it| {
        seconds(it.report.connect_time.max(it.report.tls_time))
    }),
    variable("time_redirect", |it| seconds(it.report.redirect_time)),
    variable("time_starttransfer", |it| seconds(it.report.reply_time)),
    variable("time_total", |it| seconds(it.report.total_time)),
    variable("url", |it| json!(it.url.map(Url::as_str))),
    variable("url_effective", |it| json!(it.last_url().map(Url::as_str))),
    variable("urlnum", |it| json!(it.position)),
];

fn seconds(time: Duration) -> Value {
    json!(time.as_micros() as f64 / 1e6)
}

impl Variable {
    pub(super) fn text(&self, transfer: &Transfer<'_>) -> String {
        match (self.value)(transfer) {
            Value::Null => String::new(),
            Value::String(text) => text,
            time if time.is_f64() => format!("{:.6}", time.as_f64().unwrap_or_default()),
            code if self.name.ends_with("_code") => format!("{:0>3}", code.to_string()),
            number => number.to_string(),
        }
    }
}

impl Transfer<'_> {
    pub(super) fn json(&self) -> String {
        let field = |it: &Variable| (it.name.to_owned(), (it.value)(self));
        Value::from(Map::from_iter(VARIABLES.iter().map(field))).to_string()
    }

    /// Each name with the list of its values, laid out as curl does.
    pub(super) fn header_json(&self) -> String {
        let mut lists = Map::new();
        for (name, value) in self.headers().into_iter().flat_map(Headers::iter) {
            if let Value::Array(list) = lists.entry(name).or_insert(json!([])) {
                list.push(header_text(value).into());
            }
        }
        let lines = lists
            .iter()
            .map(|(name, list)| format!("{}:{list}", json!(name)));
        format!("{{{}\n}}", Vec::from_iter(lines).join(",\n"))
    }

    pub(super) fn header(&self, name: &str) -> Option<String> {
        self.headers()?.get(name).map(header_text)
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.report.metadata.as_ref()
    }

    fn headers(&self) -> Option<&Headers> {
        self.metadata()?.headers()
    }

    fn last_url(&self) -> Option<&Url> {
        self.report.url.as_ref().or(self.url)
    }

    /// HTTP's status, or the code with which another protocol's server refused.
    fn status(&self) -> u64 {
        let of_http = || {
            self.headers()
                .and(self.metadata()?.attributes().value(attribute::HTTP_STATUS))
        };
        let of_refusal = self.error.and_then(Error::server_code).map(u64::from);
        of_refusal.or(of_http().copied()).unwrap_or(0)
    }

    fn http_version(&self) -> &str {
        let version = self
            .metadata()
            .and_then(|it| it.attributes().value(attribute::HTTP_VERSION));
        let number = version.and_then(|version| version.strip_prefix("HTTP/"));
        number.map_or("0", |number| number.trim_end_matches(".0"))
    }

    fn redirect_url(&self) -> Option<String> {
        let location = self
            .header("location")
            .filter(|_| self.status() / 100 == 3)?;
        Some(self.metadata()?.url().join(&location).ok()?.into())
    }

    fn speed(&self) -> u64 {
        (self.report.downloaded as f64 / self.report.total_time.as_secs_f64()) as u64
    }
}
