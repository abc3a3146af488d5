//! A stream on standard output: exact bytes for a pipe, something to read for a terminal.

use anyget::{AnchorUse, Form, Reading, Response, Result, WindowSize};

use super::link_list;
use super::run::Run;
use crate::args::FetchArgs;
use crate::args::values::ResumePoint;
use crate::output::Output;

const REVERSE_VIDEO: &str = "\x1b[7m";
const NORMAL_VIDEO: &str = "\x1b[0m";
/// Longer lines of prose are hard to follow, however wide the window.
const MAX_WIDTH: usize = 120;

pub(super) async fn show(run: Run<'_>, response: Response, output: &mut Output) -> Result<()> {
    let reading = reading(run.args, output);
    let document = run.client.read(response, &reading).await?;
    let missing = document.missing_anchor().cloned();
    let warn = || {
        if let Some(missing) = &missing {
            let warning = format_args!("{missing}; this is the whole document");
            run.console.warning(warning);
        }
    };
    if run.args.presentation.links && document.page().is_none() {
        let url = document.metadata().url().readable();
        run.console.warning(format_args!(
            "--links has no effect on {url}; it applies to an HTML page"
        ));
    }
    let anchor = document.anchor();
    let mut stream = match numbers_links(run.args, output) {
        true => link_list::appended(document, anchor),
        false => document.into_stream(),
    };
    if !output.is_terminal() {
        warn();
        return output.copy(stream).await;
    }

    let (mut is_line_open, mut lines) = (false, 0);
    let end = loop {
        match stream.next_chunk().await {
            Ok(Some(chunk)) => {
                is_line_open = !chunk.ends_with(b"\n");
                lines += chunk.iter().filter(|&&byte| byte == b'\n').count();
                output.write(chunk)?;
            }
            end => break end,
        }
    };
    // The prompt or a message gets a line of its own, and the warning doesn't scroll away.
    if is_line_open {
        output.write("\n")?;
    }
    warn();
    let has_scrolled_off = terminal_size().is_some_and(|size| lines >= size.rows().into());
    if cfg!(all(unix, feature = "reader")) && anchor.is_some() && has_scrolled_off {
        run.console
            .note("the anchor has scrolled off the screen; --browse opens the page there");
    }
    end.map(drop)
}

/// Whether the output gets each byte as it comes.
pub(super) fn is_exact(args: &FetchArgs, output: &Output) -> bool {
    form(args, output) == Form::Bytes
}

fn form(args: &FetchArgs, output: &Output) -> Form {
    let args = &args.presentation;
    match output.is_terminal() {
        true if args.raw => Form::Printable,
        true => Form::Readable,
        false if args.text => Form::Readable,
        false if args.charset.is_some() => Form::Utf8,
        false => Form::Bytes,
    }
}

fn numbers_links(args: &FetchArgs, output: &Output) -> bool {
    let args = &args.presentation;
    args.links || (output.is_terminal() && !args.text)
}

fn reading(args: &FetchArgs, output: &Output) -> Reading {
    // A range is exact bytes, in which lines and characters would be counted from the wrong place.
    let is_range = args.request.range.is_some()
        || matches!(args.saving.continue_at, Some(ResumePoint::Byte(1..)));
    let numbers_links = numbers_links(args, output);
    let form = form(args, output);
    let args = &args.presentation;
    let anchor = match args.whole || args.raw || is_range {
        true => AnchorUse::Ignore,
        false => AnchorUse::Cut,
    };
    let mut reading = Reading::new()
        .with_form(form)
        .with_charset(args.charset)
        .with_anchor(anchor)
        .with_link_numbers(numbers_links)
        .with_required_anchor(args.require_anchor);
    if let Some(size) = terminal_size() {
        reading = reading.with_width(MAX_WIDTH.min(size.columns().into()));
    }
    if output.takes_styles() {
        reading = reading.with_highlight(REVERSE_VIDEO, NORMAL_VIDEO);
    }
    reading
}

#[cfg(unix)]
pub(super) fn terminal_size() -> Option<WindowSize> {
    let size = rustix::termios::tcgetwinsize(std::io::stdout()).ok()?;
    (size.ws_col > 0).then_some(WindowSize::new(size.ws_col, size.ws_row))
}

#[cfg(not(unix))]
pub(super) fn terminal_size() -> Option<WindowSize> {
    None
}
