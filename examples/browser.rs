//! A line-mode browser for every scheme, on the blocking client.
//!
//! `cargo run -p anyget-examples --bin browser gopher://gopher.example/`
//!
//! Type a link's number, a URL, `b` to go back, `s WORDS` to search here, or `q` to quit.

use std::io::{self, Write};

use anyget::blocking::{Client, Listing, Response};
use anyget::text::printable;
use anyget::{Body, Capability, Error, ErrorKind, Form, Reading, Request, Result, Url};

const MAX_ENTRIES: u64 = 500;
const MAX_TEXT: usize = 8 << 20;

struct Screen {
    url: Url,
    text: String,
    links: Vec<Url>,
}

fn main() -> Result<()> {
    let client = Client::new()?;
    let mut history = Vec::new();
    let commands = std::env::args().skip(1).map(Ok).chain(io::stdin().lines());
    for command in commands {
        match command?.trim() {
            "q" => break,
            command => match obey(&client, &mut history, command) {
                Ok(()) => print!("{}", history.last().map_or("", |screen| &screen.text)),
                Err(error) => println!("! {error}"),
            },
        }
        print!("NUMBER, URL, b(ack), s(earch) WORDS or q(uit)> ");
        io::stdout().flush()?;
    }
    Ok(())
}

fn obey(client: &Client, history: &mut Vec<Screen>, command: &str) -> Result<()> {
    let url = match (
        history.last(),
        command.parse::<usize>(),
        command.strip_prefix("s "),
    ) {
        (Some(here), Ok(number), _) => link(client, here, number)?,
        (Some(here), _, Some(words)) => client.search_url(&here.url, words)?,
        _ if command == "b" => {
            history.truncate(history.len().saturating_sub(1).max(1));
            return Ok(());
        }
        _ => Url::guess(command)?,
    };
    history.push(open(client, url)?);
    Ok(())
}

fn link(client: &Client, here: &Screen, number: usize) -> Result<Url> {
    let is_local = |url| client.as_async().supports(url, Capability::LocalFiles);
    match here.links.get(number.wrapping_sub(1)) {
        Some(url) if is_local(&here.url) || !is_local(url) => Ok(url.clone()),
        Some(_) => Err(Error::new(
            ErrorKind::Usage,
            "a server's link can't open a local file",
        )),
        None => Err(Error::new(ErrorKind::Usage, "no link has that number")),
    }
}

fn open(client: &Client, url: Url) -> Result<Screen> {
    let response = client.open(Request::new(url).with_limit(MAX_ENTRIES))?;
    let url = response.metadata().url().clone();
    let mut screen = Screen {
        text: format!("== {}\n", url.readable()),
        url,
        links: Vec::new(),
    };
    match response.body() {
        Body::Listing(_) => screen.add_listing(response.into_listing()?)?,
        Body::Session(_) => screen.text += "This is a session: open it with `anyget URL`.\n",
        _ => screen.add_document(client, response)?,
    }
    Ok(screen)
}

impl Screen {
    fn add_listing(&mut self, listing: Listing) -> Result<()> {
        for entry in listing {
            let entry = entry?;
            let mark = self.mark(entry.url().cloned());
            self.text += &format!("{mark:>5} {}\n", printable(entry.name()));
        }
        Ok(())
    }

    fn add_document(&mut self, client: &Client, response: Response) -> Result<()> {
        let document = client.read(response, &Reading::new().with_form(Form::Readable))?;
        let Some(page) = document.page() else {
            self.text += &String::from_utf8_lossy(&document.into_stream().into_bytes(MAX_TEXT)?);
            return Ok(());
        };
        let mut shown = page.anchor().map_or(0, |anchor| anchor.start() as usize);
        for link in page.links() {
            if let Some(text) = page.text().get(shown..link.range().end) {
                let mark = self.mark(link.url());
                self.text += &format!("{text}{mark}");
                shown = link.range().end;
            }
        }
        self.text += &page.text()[shown..];
        Ok(())
    }

    /// Numbers a link.
    fn mark(&mut self, url: Option<Url>) -> String {
        url.map_or_else(String::new, |url| {
            self.links.push(url);
            format!("[{}]", self.links.len())
        })
    }
}
