//! `anyget url parse`.

use anyget::text::printable;
use anyget::url::TextDirective;
use anyget::{Host, Result, Url};
use serde_json::{Value, json};

use super::input::Urls;
use super::report::Report;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    urls: Urls,
}

pub(super) fn run(args: &Args, report: &mut Report) -> Result<()> {
    let mut is_first = true;
    args.urls.iter()?.try_for_each(|url| {
        let Some(url) = report.ok(url) else {
            return Ok(());
        };
        if args.json {
            return report.line(object(&url).to_string());
        }
        if !std::mem::take(&mut is_first) {
            report.line("")?;
        }
        table(&url)
            .iter()
            .try_for_each(|(label, value)| report.line(format!("{label:<9} {}", printable(value))))
    })
}

fn object(url: &Url) -> Value {
    let mut object = json!({
        "scheme": url.scheme(),
        "user": url.user(),
        "host": url.host().map(Host::to_string),
        "host_unicode": url.host().map(Host::readable),
        "port": url.port_or_default(),
        "path": url.path(),
        "query": url.query(),
        "params": url.query().map(|_| url.query_pairs().collect::<Vec<_>>()),
        "fragment": url.fragment(),
        "url": url.redacted(),
        "display": url.readable(),
    });
    if let Value::Object(keys) = &mut object {
        keys.retain(|_, value| !value.is_null());
    }
    object
}

fn table(url: &Url) -> Vec<(&'static str, String)> {
    let host = url
        .host()
        .map(|host| match (host.to_string(), host.readable()) {
            (ascii, unicode) if ascii == unicode => ascii,
            (ascii, unicode) => format!("{ascii} ({unicode})"),
        });
    let port = url.port_or_default().map(|port| match url.port() {
        Some(_) => port.to_string(),
        None => format!("{port} (default)"),
    });
    let mut rows = vec![
        ("scheme", Some(url.scheme().to_owned())),
        ("user", url.user().map(str::to_owned)),
        ("password", url.password().map(|_| "***".to_owned())),
        ("host", host),
        ("port", port),
        (
            "path",
            Some(url.path().to_owned()).filter(|path| !path.is_empty()),
        ),
        ("query", url.query().map(str::to_owned)),
    ];
    let pairs = url.query_pairs();
    rows.extend(pairs.map(|(key, value)| ("param", Some(format!("{key} = {value}")))));
    rows.push(("fragment", url.fragment().map(str::to_owned)));
    let directives = url.text_directives();
    rows.extend(
        directives
            .iter()
            .map(|directive| ("text", Some(in_words(directive)))),
    );
    rows.push(("url", Some(url.redacted())));
    rows.push(("display", Some(url.readable())));
    let present = rows
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)));
    present.collect()
}

fn in_words(directive: &TextDirective) -> String {
    let terms = [
        ("", Some(directive.start())),
        (" to ", directive.end()),
        (", after ", directive.prefix()),
        (", before ", directive.suffix()),
    ];
    let phrases = terms
        .iter()
        .filter_map(|&(lead, term)| Some(format!("{lead}\"{}\"", term?)));
    phrases.collect()
}
