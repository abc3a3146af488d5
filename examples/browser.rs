//! A line-mode browser for every scheme, on the blocking client.
//!
//! `cargo run -p anyget-examples --bin browser gopher://gopher.example/`
//!
//! Type a link's number, a URL, `b` to go back, `u` to go up, `n` or `p` for the next or previous
//! article, `s WORDS` to search here, or `q` to quit.

use std::io::{self, Write};

use anyget::blocking::{Client, View};
use anyget::view::{Line, ViewOptions};
use anyget::{Error, ErrorKind, Request, Result, Url};

const MAX_ENTRIES: u64 = 500;
const MAX_LINES: usize = 100_000;
const THREAD_MEMORY: usize = 4 << 20;

struct Screen {
    view: View,
    lines: Vec<Line>,
}

fn main() -> Result<()> {
    let client = Client::new()?;
    let mut history = Vec::new();
    let commands = std::env::args().skip(1).map(Ok).chain(io::stdin().lines());
    for command in commands {
        match command?.trim() {
            "q" => break,
            command => match run_command(&client, &mut history, command) {
                Ok(()) => history.last().into_iter().for_each(Screen::print),
                Err(error) => println!("! {error}"),
            },
        }
        print!("NUMBER, URL, b(ack), u(p), n(ext), p(revious), s(earch) WORDS or q(uit)> ");
        io::stdout().flush()?;
    }
    Ok(())
}

fn run_command(client: &Client, history: &mut Vec<Screen>, command: &str) -> Result<()> {
    if command == "b" {
        history.truncate(history.len().saturating_sub(1).max(1));
        return Ok(());
    }
    let link = history.last().map(|here| here.link(client, command));
    let request = match (history.last(), link.transpose()?.flatten()) {
        (Some(here), Some(link)) => client.follow_link(here.view.request(), &link)?,
        _ => Request::new(Url::guess(command)?).with_limit(MAX_ENTRIES),
    };
    let options = ViewOptions::new().with_threads(THREAD_MEMORY);
    let mut view = client.view(client.open(request)?, &options)?;
    let lines = view.by_ref().take(MAX_LINES).collect::<Result<_>>()?;
    history.push(Screen { view, lines });
    Ok(())
}

impl Screen {
    /// Where a command leads from here. `None` if it is no command, and so a URL.
    fn link(&self, client: &Client, command: &str) -> Result<Option<Url>> {
        let required = |url: Option<Url>, message| {
            url.map(Some)
                .ok_or_else(|| Error::new(ErrorKind::Usage, message))
        };
        match (command, command.parse::<u64>(), command.strip_prefix("s ")) {
            ("u", ..) => required(self.view.up_url(), "there is nothing above"),
            ("n", ..) => required(self.view.next_url()?, "nothing comes next"),
            ("p", ..) => required(self.view.previous_url()?, "nothing comes before"),
            (_, Ok(number), _) => {
                let mut links = self.lines.iter().flat_map(Line::links);
                let link = links.find(|link| link.number() == number);
                required(
                    link.map(|link| link.url().clone()),
                    "no link has that number",
                )
            }
            (_, _, Some(words)) => client
                .search_url(self.view.metadata().url(), words)
                .map(Some),
            _ => Ok(None),
        }
    }

    /// Prints the lines from the anchor on, with each link's number behind it.
    fn print(&self) {
        println!("== {}", self.view.metadata().url().readable());
        let anchor = self
            .lines
            .iter()
            .position(|line| line.fragment_start().is_some());
        for line in &self.lines[anchor.unwrap_or(0)..] {
            let mut shown = 0;
            for link in line.links() {
                print!(
                    "{}[{}]",
                    &line.text()[shown..link.range().end],
                    link.number()
                );
                shown = link.range().end;
            }
            println!("{}", &line.text()[shown..]);
        }
    }
}
