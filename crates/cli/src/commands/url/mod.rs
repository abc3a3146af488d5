//! `anyget url`: taking URLs apart, tidying them and judging them.

mod check;
mod expand;
mod input;
mod parse;

use std::ffi::OsString;
use std::process::ExitCode;

use anyget::text::printable;
use anyget::url::percent;
use anyget::{Error, Result, Url};

use crate::args::values::url_from_argument;
use crate::console::Console;
use crate::output::Output;
use input::Urls;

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
    let mut report = Report {
        output: Output::stdout(),
        code: None,
    };
    match args.action {
        Action::Parse(args) => parse::run(&args, &mut report)?,
        Action::Normalize(urls) => {
            urls.for_each(|url| report.outcome(url.map(|url| url.normalize())))?;
        }
        Action::Resolve { base, references } => {
            let base = url_from_argument(&base)?;
            input::for_each_text(&references, |text| report.outcome(resolve(&base, text)))?;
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
    Ok(report.code.unwrap_or(0).into())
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

/// The output of a run, and the code of the first thing in it that went wrong.
struct Report {
    output: Output,
    code: Option<u8>,
}

impl Report {
    /// A pipe gets exact bytes, and a terminal no control sequence.
    fn line(&mut self, line: impl AsRef<[u8]>) -> Result<()> {
        let mut line = match self.output.is_terminal() {
            true => printable(&String::from_utf8_lossy(line.as_ref()))
                .as_bytes()
                .to_vec(),
            false => line.as_ref().to_vec(),
        };
        line.push(b'\n');
        self.output.write(line)
    }

    fn outcome(&mut self, url: Result<Url>) -> Result<()> {
        self.passed(url)
            .map_or(Ok(()), |url| self.line(url.as_str()))
    }

    /// The value, or else reports the failure and lets the run go on.
    fn passed<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(&error)).ok()
    }

    fn fail(&mut self, error: &Error) {
        Console::default().error(error);
        self.code.get_or_insert(error.kind().exit_code());
    }
}
