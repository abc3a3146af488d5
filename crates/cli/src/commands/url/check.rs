//! `anyget url check`.

use std::path::{Path, PathBuf};

use anyget::url::check::{Checker, Finding};
use anyget::{Error, ErrorKind, Host, Result, Url, UrlList, text_file};
use serde_json::{Value, json};

use super::input::Urls;
use super::report::Report;
use crate::console::Console;
use crate::user_file;

const EXIT_WARNING: u8 = 120;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Also trust the hosts in FILE, one a line, and warn of their near misses
    #[arg(long, value_name = "FILE")]
    known: Vec<PathBuf>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    urls: Urls,
}

pub(super) fn run(args: &Args, report: &mut Report) -> Result<()> {
    let mut files = args.known.iter();
    let checker = files.try_fold(Checker::new(), |checker, path| learn(checker, path))?;
    args.urls.iter()?.try_for_each(|url| {
        let Some(url) = report.ok(url) else {
            return Ok(());
        };
        let findings = checker.check(&url);
        if findings.iter().any(Finding::is_warning) {
            report.set_exit_code(EXIT_WARNING);
        }
        if args.json {
            return report.line(object(&url, &findings).to_string());
        }
        let shown = url.readable();
        if findings.is_empty() {
            return report.line(format!("{shown}: nothing looks odd"));
        }
        findings
            .iter()
            .try_for_each(|finding| report.line(format!("{shown}: {}: {finding}", level(finding))))
    })
}

fn learn(checker: Checker, path: &Path) -> Result<Checker> {
    let fault = |why: String| Error::new(ErrorKind::Usage, format!("{}, {why}", path.display()));
    // A guessed charset could turn a name into another host's, which would then be trusted.
    let lines = text_file::lines(&user_file::read(path)?, &path.to_string_lossy())?;
    let list = UrlList::from_bytes(&*String::from_utf8_lossy(&lines));
    if list.lines().next().is_none() {
        Console::default().warning(format_args!("{} lists no host", path.display()));
    }
    list.lines().try_fold(checker, |checker, line| {
        let at_line = |why: &str| fault(format!("line {}: {why}", line.number()));
        if line.text().contains(char::REPLACEMENT_CHARACTER) {
            return Err(at_line("it is not UTF-8").with_hint("save the file as UTF-8"));
        }
        let url = line.url().map_err(|error| fault(error.to_string()))?;
        let host = url.host().ok_or_else(|| at_line("there is no host"))?;
        let site = site(host).ok_or_else(|| at_line("write one host a line"))?;
        Ok(checker.with_known_host(&site))
    })
}

/// Reads `*.bank.example` as `bank.example`, and refuses a name that no URL's host would match.
fn site(host: &Host) -> Option<Host> {
    let Host::Name(name) = host else {
        return Some(host.clone());
    };
    let name = name.trim_start_matches(['*', '.']);
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    Host::parse(name)
        .ok()
        .filter(|_| name.bytes().all(is_plain))
}

fn object(url: &Url, findings: &[Finding]) -> Value {
    let describe = |finding: &Finding| {
        let (kind, message) = (finding.kind().as_str(), finding.to_string());
        json!({ "level": level(finding), "kind": kind, "message": message })
    };
    json!({ "url": url.redacted(), "findings": findings.iter().map(describe).collect::<Value>() })
}

fn level(finding: &Finding) -> &'static str {
    if finding.is_warning() {
        "warning"
    } else {
        "hint"
    }
}
