//! `anyget url`: taking URLs apart, tidying them and judging them.

mod check;
mod expand;
mod input;
mod parse;
mod report;

use std::ffi::OsString;
use std::process::ExitCode;

use anyget::url::percent;
use anyget::{Result, Url};

use crate::args::values::url_from_argument;
use input::Urls;
use report::Report;

#[derive(Debug, clap::Args)]
#[command(after_help = "With no URL or text, each command reads one a line from standard input.")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Show the parts of a URL
    Parse(parse::Args),
    /// Print the normal form of a URL, by RFC 3986
    #[command(alias = "normalise")]
    Normalize(Urls),
    /// Resolve relative references against a base
    Resolve {
        /// The URL of the document that has the references
        base: OsString,
        /// A link as it is written, such as ../index.html [default: standard input]
        #[arg(value_name = "REF")]
        references: Vec<OsString>,
    },
    /// Percent-encode, as JavaScript's encodeURI does
    Encode(Coding),
    /// Undo percent-encoding, as JavaScript's decodeURI does
    Decode(Coding),
    /// Say why a URL deserves a second look; the exit code is 120 on a warning
    Check(check::Args),
    /// Print each hop of a shortened link, the final URL last
    Expand(Box<expand::Args>),
}

#[derive(Debug, clap::Args)]
struct Coding {
    /// Take the text as one part of a URL, so that ; / ? : @ & = + $ , # are coded too
    #[arg(long)]
    component: bool,

    /// A URL, or a part of one [default: standard input]
    #[arg(value_name = "TEXT")]
    texts: Vec<OsString>,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let mut report = Report::new();
    match args.action {
        Action::Parse(args) => parse::run(&args, &mut report)?,
        Action::Normalize(urls) => {
            for url in urls.iter()? {
                report.url(url.map(|url| url.normalize()))?;
            }
        }
        Action::Resolve { base, references } => {
            let base = url_from_argument(&base)?;
            input::for_each_text(&references, |text| report.url(resolve(&base, text)))?;
        }
        Action::Encode(Coding { component, texts }) => {
            input::for_each_text(&texts, |text| report.line(encode(text, component)))?;
        }
        Action::Decode(Coding { component, texts }) => {
            input::for_each_text(&texts, |text| report.line(decode(text, component)))?;
        }
        Action::Check(args) => check::run(&args, &mut report)?,
        Action::Expand(args) => expand::run(&args, &mut report).await?,
    }
    Ok(report.exit_code())
}

fn resolve(base: &Url, reference: &[u8]) -> Result<Url> {
    Ok(base.join(&percent::encode_invalid_utf8(reference))?)
}

fn encode(text: &[u8], component: bool) -> String {
    match component {
        true => percent::encode_component(text),
        false => percent::encode_uri(text),
    }
}

fn decode(text: &[u8], component: bool) -> Vec<u8> {
    let text = percent::encode_invalid_utf8(text);
    match component {
        true => percent::decode(&text).into_owned(),
        false => percent::decode_uri(&text),
    }
}
