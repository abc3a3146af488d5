//! `--browse`: the terminal, the settings and the bookmarks of the reader.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use anyget::{Error, ErrorKind, Request, Response, Result, Url, WindowSize};
use anyget_reader::{Input, Reader, Terminal};
use rustix::termios::LocalModes;
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::document::terminal_size;
use super::request::RequestMaker;
use super::run::Run;
use crate::args::values::url_from_argument;
use crate::output::Output;
use crate::session;
use crate::terminal_modes::{self, TerminalModes, unusable};

/// The alternate screen, without wrapping at its edge.
const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?7l";
/// Plain text, wrapping, a visible cursor, and the screen as it was.
const LEAVE_SCREEN: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// A serial line has no size.
const USUAL_SIZE: WindowSize = WindowSize::new(80, 24);

pub(super) async fn run(run: Run<'_>) -> Result<()> {
    let output = Output::stdout();
    if !output.is_terminal()
        || !stdin().is_terminal()
        || std::env::var_os("TERM") == Some("dumb".into())
    {
        return Err(Error::new(ErrorKind::Usage, "--browse needs a terminal")
            .with_hint("for a pipe or a file, use --text --links"));
    }
    let mut maker = RequestMaker::new(run)?;
    let first = first_request(run, &mut maker)?;
    let reader = Reader::new(run.client.clone())
        .with_bookmarks(bookmark_file())
        .with_newsrc(run.newsrc.cloned())
        .with_colors(output.takes_styles());

    // The message of a panic would be lost with the alternate screen.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        terminal_modes::restore();
        report(panic);
    }));
    let continued = SignalKind::from_raw(signal_hook::consts::SIGCONT);
    let mut terminal = StandardTerminal {
        run,
        maker,
        output,
        modes: None,
        resized: signal(SignalKind::window_change()).map_err(unusable)?,
        continued: signal(continued).map_err(unusable)?,
    };
    terminal.take_screen()?;
    reader.run(terminal, first).await
}

fn first_request(run: Run<'_>, maker: &mut RequestMaker<'_>) -> Result<Option<Request>> {
    let (args, misuse) = (run.args, |message| {
        Err(Error::new(ErrorKind::Usage, message))
    });
    let url = match &args.urls[..] {
        [] if args.request.search.is_some() || args.request.user.is_some() => {
            return misuse("--search and -u need a URL");
        }
        [] => return Ok(None),
        [text] => url_from_argument(text)?,
        _ => return misuse("--browse opens one URL"),
    };
    maker.log_in_to_first(&url)?;
    let url = if args.presentation.whole {
        url.without_fragment()
    } else {
        url
    };
    maker.request(url, true).map(Some)
}

/// In the user's data folder, as the XDG Base Directory Specification names it.
fn bookmark_file() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_DATA_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(std::env::home_dir()?.join(".local/share")))?;
    Some(folder.join("anyget/bookmarks"))
}

/// The terminal on standard input and output.
struct StandardTerminal<'a> {
    run: Run<'a>,
    maker: RequestMaker<'a>,
    output: Output,
    /// Absent while a session has the terminal.
    modes: Option<TerminalModes>,
    resized: Signal,
    continued: Signal,
}

impl StandardTerminal<'_> {
    fn take_screen(&mut self) -> Result<()> {
        let modes = self
            .modes
            .insert(TerminalModes::save_with_undo(LEAVE_SCREEN)?);
        modes.set(|modes| {
            modes.make_raw();
            // Ctrl-C and Ctrl-Z must work even while a large page is laid out.
            modes.local_modes |= LocalModes::ISIG;
        })?;
        self.output.write(ENTER_SCREEN)
    }
}

impl Terminal for StandardTerminal<'_> {
    fn size(&self) -> WindowSize {
        terminal_size()
            .filter(|size| size.rows() > 0)
            .unwrap_or(USUAL_SIZE)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.output.write(bytes)
    }

    async fn next_input(&mut self) -> Result<Option<Input>> {
        tokio::select! {
            keys = session::read_keys() => return Ok(keys?.map(Input::Keys)),
            _ = self.resized.recv() => {}
            _ = self.continued.recv() => self.output.write(ENTER_SCREEN)?,
        }
        Ok(Some(Input::Redraw))
    }

    async fn run_session(&mut self, response: Response) -> Result<()> {
        self.modes = None;
        let ended = session::run(response, self.run.args, self.run.console).await;
        self.take_screen().and(ended)
    }

    fn request(&self, url: Url) -> Request {
        self.maker.request_without_search(url, true)
    }
}
