//! What each key does.

use std::path::Path;

use anyget::{Capability, Error, ErrorKind, Request, Result, Url};

use super::state::{App, Arrival, Question};
use crate::downloads::Downloads;
use crate::keys::Key;
use crate::page::Transfer;
use crate::prompt::Prompt;
use crate::terminal::Terminal;
use crate::{bookmarks, own_pages};

impl<T: Terminal> App<T> {
    pub(crate) fn press(&mut self, key: Key) {
        self.message = None;
        let done = match self.question.take() {
            Some((prompt, question)) => self.type_into(prompt, question, key),
            None => self.obey(key),
        };
        if let Err(error) = done {
            self.fail(&error);
        }
    }

    fn obey(&mut self, key: Key) -> Result<()> {
        let was_quitting = std::mem::take(&mut self.is_quitting);
        match key {
            Key::Enter | Key::Right => {
                if let Some(link) = self
                    .page()
                    .viewport
                    .selected()
                    .map(|(_, link)| link.clone())
                {
                    self.follow(&link)?;
                }
            }
            Key::Left | Key::Backspace => self.back(),
            Key::Escape => self.stop(),
            Key::Char(digit @ '0'..='9') => {
                self.ask(Prompt::new("Follow link", digit), Question::LinkNumber)
            }
            Key::Char('g') => self.ask(Prompt::new("Go to", ""), Question::Address),
            Key::Char('/') => self.ask(Prompt::new("Find", ""), Question::Find),
            Key::Char('n') => self.find_again(),
            Key::Char(']') => self.go_along(async |view| view.next_url().await),
            Key::Char('[') => self.go_along(async |view| view.previous_url().await),
            Key::Char('u') => self.go_up(self.page().up.clone(), "There is nothing above this")?,
            Key::Char('p') => self.go_up(self.page().parent.clone(), "This answers no article")?,
            Key::Char('r') => self.open(self.page_request()?, Arrival::Reload),
            Key::Char('c') => {
                self.page_request()?;
                self.ask(Prompt::new("Charset (none: guess)", ""), Question::Charset);
            }
            Key::Char('s') => self.save()?,
            Key::Char('a') => self.add_bookmark()?,
            Key::Char('v') => {
                let file = self.bookmark_file()?;
                let page = own_pages::bookmarks(&bookmarks::read(file)?, &file.to_string_lossy());
                self.show(page, None, Arrival::Push);
            }
            Key::Char('h') => self.show(
                own_pages::history(self.history.pages()),
                None,
                Arrival::Push,
            ),
            Key::Char('=') => self.show(own_pages::facts(self.page()), None, Arrival::Push),
            Key::Char('?') => self.show(own_pages::help(), None, Arrival::Push),
            Key::Char('q') if self.downloads.is_empty() || was_quitting => self.has_quit = true,
            Key::Char('q') => {
                self.is_quitting = true;
                self.notice("A download is still running; q again quits");
            }
            key => self.scroll(key),
        }
        Ok(())
    }

    fn scroll(&mut self, key: Key) {
        let page = &mut self.history.current;
        let viewport = &mut page.viewport;
        match key {
            Key::Down | Key::Tab => viewport.next_link(key == Key::Tab),
            Key::Up | Key::BackTab => viewport.previous_link(key == Key::BackTab),
            Key::Char(' ') | Key::PageDown => viewport.screen_down(),
            Key::Char('b') | Key::PageUp => viewport.screen_up(),
            Key::Char('j') => viewport.scroll_down(1),
            Key::Char('k') => viewport.scroll_up(1),
            Key::Home => viewport.go_to_start(),
            Key::End => viewport.go_to_end(),
            _ => return,
        }
        page.landing = None;
    }

    fn back(&mut self) {
        self.pending = None;
        if !self.history.back() {
            self.notice("This is the first page; q quits");
        }
    }

    /// Stops one thing: the page that is being opened, else this one's transfer, else the downloads.
    fn stop(&mut self) {
        if self.pending.take().is_some() {
            self.notice("Stopped");
        } else if self.page().is_arriving() {
            self.history.current.transfer = Transfer::Incomplete;
            self.notice("Stopped; r loads the page again");
        } else if !self.downloads.is_empty() {
            self.downloads = Downloads::default();
            self.notice("Stopped saving");
        }
    }

    fn go_up(&mut self, url: Option<Url>, otherwise: &str) -> Result<()> {
        match url {
            Some(url) => return self.go_to(&url, Arrival::Push),
            None => self.notice(otherwise),
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let link = self.page().viewport.selected().map(|(_, link)| link);
        let link = link.filter(|link| {
            !link.is_search() && !self.client.supports(link.url(), Capability::Session)
        });
        match link.and_then(|link| self.request_for_link(link.url()).ok()) {
            Some(link) => {
                let page = self
                    .page()
                    .request
                    .clone()
                    .map(|page| ("page", Box::new(page)));
                self.ask_file_name("link", Box::new(link), page);
            }
            None => self.ask_file_name("page", Box::new(self.page_request()?), None),
        }
        Ok(())
    }

    fn add_bookmark(&mut self) -> Result<()> {
        let url = self.page_request()?.url().clone();
        self.notice(
            match bookmarks::add(self.bookmark_file()?, &url, &self.page().title)? {
                true => "Added to the bookmarks; v shows them",
                false => "This is a bookmark already",
            },
        );
        Ok(())
    }

    fn page_request(&self) -> Result<Request> {
        let own = || {
            Error::new(
                ErrorKind::Usage,
                "this page is the reader's own, and has no address",
            )
        };
        self.page().request.clone().ok_or_else(own)
    }

    fn bookmark_file(&self) -> Result<&Path> {
        let none = || {
            Error::new(ErrorKind::Usage, "there is no folder for bookmarks").with_hint("set HOME")
        };
        self.bookmarks.as_deref().ok_or_else(none)
    }
}
