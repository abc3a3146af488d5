//! The format of `-w`.

use std::io::{Write, stderr};

use anyget::Result;

use super::variables::{Transfer, VARIABLES, Variable};
use crate::console::Console;
use crate::output::Output;
use crate::user_file;

pub(super) struct WriteOut(Vec<Piece>);

enum Piece {
    Text(char),
    Variable(&'static Variable),
    Header(String),
    Json,
    HeaderJson,
    /// The rest is printed only after a failure.
    OnError,
    Stream {
        is_stderr: bool,
    },
}

impl WriteOut {
    pub(super) fn new(flag: &str, console: Console) -> Result<Self> {
        let format = match flag.strip_prefix('@') {
            // As in curl, only `\n` makes a line end.
            Some(path) => user_file::text(path)?.replace(['\r', '\n'], ""),
            None => flag.to_owned(),
        };
        let (mut pieces, mut rest) = (Vec::new(), format.as_str());
        while let Some(first) = rest.chars().next() {
            let braced = |start| {
                rest.strip_prefix(start)
                    .and_then(|it: &str| it.split_once('}'))
            };
            if let Some((name, after)) = braced("%header{") {
                pieces.push(Piece::Header(name.to_owned()));
                rest = after;
            } else if let Some((name, after)) = braced("%{") {
                match named(name) {
                    Some(piece) => pieces.push(piece),
                    None => console.warning(format_args!("-w has no variable %{{{name}}}")),
                }
                rest = after;
            } else {
                let (text, length) = match rest.get(..2) {
                    Some("%%") => ('%', 2),
                    Some("\\n") => ('\n', 2),
                    Some("\\r") => ('\r', 2),
                    Some("\\t") => ('\t', 2),
                    _ => (first, first.len_utf8()),
                };
                pieces.push(Piece::Text(text));
                rest = &rest[length..];
            }
        }
        Ok(Self(pieces))
    }

    pub(super) fn needs_heads(&self) -> bool {
        self.0.iter().any(|piece| match piece {
            Piece::Variable(variable) => variable.name == "size_header",
            piece => matches!(piece, Piece::Json),
        })
    }

    pub(super) fn print(&self, transfer: &Transfer<'_>, stdout: &mut Output) -> Result<()> {
        let (mut for_stdout, mut for_stderr) = (String::new(), String::new());
        let mut text = &mut for_stdout;
        for piece in &self.0 {
            match piece {
                Piece::Text(plain) => text.push(*plain),
                Piece::Variable(variable) => *text += &inert(&variable.text(transfer)),
                Piece::Header(name) => *text += &inert(&transfer.header(name).unwrap_or_default()),
                Piece::Json => *text += &inert(&transfer.json()),
                Piece::HeaderJson => *text += &inert(&transfer.header_json()),
                Piece::OnError if transfer.error.is_none() => break,
                Piece::OnError => {}
                Piece::Stream { is_stderr: true } => text = &mut for_stderr,
                Piece::Stream { is_stderr: false } => text = &mut for_stdout,
            }
        }
        let _ = stderr().write_all(for_stderr.as_bytes());
        stdout.write(for_stdout)
    }
}

fn named(name: &str) -> Option<Piece> {
    Some(match name {
        "json" => Piece::Json,
        "header_json" => Piece::HeaderJson,
        "onerror" => Piece::OnError,
        "stderr" | "stdout" => Piece::Stream {
            is_stderr: name == "stderr",
        },
        _ => Piece::Variable(VARIABLES.iter().find(|it| it.name == name)?),
    })
}

/// A server's text with no control that a terminal would act on.
pub(super) fn inert(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(anyget::text::printable)).join("\n")
}
