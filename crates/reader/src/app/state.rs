//! All that the reader remembers.

use std::collections::HashMap;
use std::path::PathBuf;

use anyget::newsrc::Newsrc;
use anyget::url::Origin;
use anyget::{Client, Error, Login, Request, Result, Url, WindowSize};
use futures_util::future::LocalBoxFuture;

use crate::downloads::Downloads;
use crate::draw::{self, Status};
use crate::history::History;
use crate::opening::Opened;
use crate::page::{Page, address};
use crate::prompt::Prompt;
use crate::terminal::Terminal;
use crate::viewport::Size;

pub(crate) struct App<T> {
    pub(crate) terminal: T,
    pub(super) client: Client,
    pub(super) bookmarks: Option<PathBuf>,
    pub(super) newsrc: Option<Newsrc>,
    pub(crate) window: WindowSize,
    pub(crate) history: History,
    pub(crate) pending: Option<Pending>,
    pub(crate) downloads: Downloads,
    pub(super) question: Option<(Prompt, Question)>,
    /// It lasts until the next key.
    pub(super) message: Option<Message>,
    /// The logins that the person has typed.
    pub(super) logins: HashMap<Origin, Login>,
    pub(super) last_find: String,
    /// Whether the last key was a `q` that a download held up.
    pub(super) is_quitting: bool,
    pub(crate) has_quit: bool,
}

/// Work that will give the next page. The current one stays until then.
pub(crate) struct Pending {
    pub(crate) work: LocalBoxFuture<'static, Result<Step>>,
    /// What is being opened, to ask again with a login, or to save it.
    pub(super) request: Option<Request>,
    pub(super) arrival: Arrival,
}

pub(crate) enum Step {
    Opened(Opened),
    /// The next or previous page has been looked up.
    Neighbour(Option<Url>),
}

/// What a new page does to the history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Push,
    Replace,
    /// It replaces the current page, and shows the same place.
    Reload,
}

/// What the prompt's text is for.
pub(super) enum Question {
    Address,
    LinkNumber,
    Find,
    Charset,
    SearchWords(Url),
    /// With what Tab would save instead: the page for the link, or the link for the page.
    FileName {
        request: Box<Request>,
        other: Option<(&'static str, Box<Request>)>,
        what: &'static str,
    },
    User(Box<Request>, Arrival),
    Password(Box<Request>, Arrival, String),
}

pub(super) enum Message {
    Notice(String),
    Error(String),
}

impl<T: Terminal> App<T> {
    pub(crate) fn new(
        terminal: T,
        client: Client,
        bookmarks: Option<PathBuf>,
        newsrc: Option<Newsrc>,
        first: Page,
    ) -> Self {
        Self {
            window: terminal.size(),
            terminal,
            client,
            bookmarks,
            newsrc,
            history: History::new(first),
            pending: None,
            downloads: Downloads::default(),
            question: None,
            message: None,
            logins: HashMap::new(),
            last_find: String::new(),
            is_quitting: false,
            has_quit: false,
        }
    }

    pub(crate) fn page(&self) -> &Page {
        &self.history.current
    }

    pub(super) fn size(&self) -> Size {
        draw::page_size(self.window)
    }

    pub(crate) fn notice(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Notice(text.into()));
    }

    pub(crate) fn fail(&mut self, error: &Error) {
        self.message = Some(Message::Error(error.to_string()));
    }

    pub(super) fn ask(&mut self, prompt: Prompt, question: Question) {
        self.question = Some((prompt, question));
    }

    pub(crate) fn status(&self) -> Status<'_> {
        let opening = self
            .pending
            .as_ref()
            .and_then(|pending| pending.request.as_ref());
        match (&self.question, &self.message, opening) {
            (Some((prompt, _)), ..) => Status::Prompt(prompt),
            (_, Some(Message::Notice(text)), _) => Status::Notice(text),
            (_, Some(Message::Error(text)), _) => Status::Error(text),
            (_, _, Some(request)) => {
                Status::Hint(format!("Esc stops opening {}", address(request.url())))
            }
            _ => Status::Hint(self.downloads.status().unwrap_or_else(|| self.hint())),
        }
    }

    fn hint(&self) -> String {
        match self.page().viewport.selected() {
            Some((_, link)) => address(link.url()),
            None => "? help   Left back   g go   q quit".to_owned(),
        }
    }
}
