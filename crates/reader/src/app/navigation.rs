//! Going from page to page.

use std::rc::Rc;

use anyget::view::Link;
use anyget::{
    Capability, Error, ErrorKind, Metadata, Remedy, Request, Response, Result, Url, View,
    attribute, save,
};

use super::state::{App, Arrival, Pending, Question, Step};
use crate::opening::{self, Content, Html, Opened};
use crate::page::{Page, Transfer, address};
use crate::prompt::Prompt;
use crate::terminal::Terminal;

impl<T: Terminal> App<T> {
    /// Opens what the person has asked for at the start, in place of the start page.
    pub(crate) fn open_first(&mut self, request: Request) {
        self.open(request, Arrival::Replace);
    }

    pub(super) fn open(&mut self, request: Request, arrival: Arrival) {
        let mut request = self.with_known_login(request);
        if let Some(newsrc) = &self.newsrc {
            (request, _) = newsrc.select_unread(request);
        }
        let opening = opening::open(self.client.clone(), request.clone(), self.size().columns);
        self.start(opening, Some(request), arrival);
    }

    /// Shows a page whose source is at hand.
    pub(super) fn show(&mut self, html: Html, request: Option<Request>, arrival: Arrival) {
        let opening = opening::lay_out(self.client.clone(), html, request, self.size().columns);
        self.start(
            async { Ok(Opened::Page(Box::new(opening.await?))) },
            None,
            arrival,
        );
    }

    fn start(
        &mut self,
        opening: impl Future<Output = Result<Opened>> + 'static,
        request: Option<Request>,
        arrival: Arrival,
    ) {
        let work = Box::pin(async { opening.await.map(Step::Opened) });
        self.pending = Some(Pending {
            work,
            request,
            arrival,
        });
    }

    /// The request for a URL that the current page names.
    pub(super) fn request_for_link(&self, url: &Url) -> Result<Request> {
        match &self.page().request {
            Some(page) => self.client.follow_link(page, url),
            // The reader's own pages list only what the person has chosen before.
            None => Ok(self.terminal.request(url.clone())),
        }
    }

    pub(super) fn with_known_login(&self, request: Request) -> Request {
        let has_password = request
            .login()
            .is_some_and(|login| login.password().is_some());
        match self
            .logins
            .get(&request.url().origin())
            .filter(|_| !has_password)
        {
            Some(login) => request.with_login(login.clone()),
            None => request,
        }
    }

    pub(super) fn follow(&mut self, link: &Link) -> Result<()> {
        if link.is_search() {
            let words = self.page().search_words.clone().unwrap_or_default();
            self.ask(
                Prompt::new("Search for", words),
                Question::SearchWords(link.url().clone()),
            );
            return Ok(());
        }
        let (url, page) = (link.url(), self.page());
        let is_here = url.fragment().is_some()
            && url.without_fragment() == page.metadata.url().without_fragment();
        match page.html.clone().filter(|_| is_here) {
            Some(html) => {
                let metadata = Metadata::new(url)
                    .with_media_type(html.metadata.media_type().cloned())
                    .with_charset(html.metadata.charset());
                self.show(
                    Html { metadata, ..html },
                    Some(self.request_for_link(url)?),
                    Arrival::Push,
                );
                Ok(())
            }
            None => self.go_to(url, Arrival::Push),
        }
    }

    pub(super) fn go_to(&mut self, url: &Url, arrival: Arrival) -> Result<()> {
        self.open(self.request_for_link(url)?, arrival);
        Ok(())
    }

    /// Goes to the next or the previous article or page. Back then still leads to their list.
    pub(super) fn go_along(
        &mut self,
        look_up: impl AsyncFnOnce(&View) -> Result<Option<Url>> + 'static,
    ) {
        let Transfer::Whole(view) = &self.page().transfer else {
            return self
                .notice("This page has not arrived whole, so it is not known what is next to it");
        };
        let view = Rc::clone(view);
        let work = Box::pin(async move { look_up(&view).await.map(Step::Neighbour) });
        self.pending = Some(Pending {
            work,
            request: None,
            arrival: Arrival::Replace,
        });
    }

    /// Fits the current page to the window.
    pub(crate) fn fit_page(&mut self) {
        let (size, page) = (self.size(), &mut self.history.current);
        page.resize(size);
        if self.pending.is_none()
            && let Some(html) = page.html_to_lay_out(size.columns)
        {
            let request = page.request.clone();
            self.show(html, request, Arrival::Reload);
        }
    }

    /// Takes the result of the pending work. Returns a session, for the terminal to run.
    pub(crate) fn finish_pending(&mut self, result: Result<Step>) -> Option<Box<Response>> {
        let Pending {
            request, arrival, ..
        } = self.pending.take()?;
        let outcome = match result {
            Ok(Step::Opened(Opened::Session(session))) => return Some(session),
            Ok(Step::Opened(Opened::Page(content))) => {
                self.arrive(*content, arrival);
                Ok(())
            }
            Ok(Step::Neighbour(Some(url))) => self.go_to(&url, arrival),
            Ok(Step::Neighbour(None)) => {
                self.notice("There is nothing more in that direction");
                Ok(())
            }
            Err(error) => self.offer_remedy(error, request, arrival),
        };
        if let Err(error) = outcome {
            self.fail(&error);
        }
        None
    }

    fn arrive(&mut self, content: Content, arrival: Arrival) {
        if arrival != Arrival::Reload && content.view.missing_anchor().is_some() {
            self.notice("The anchor was not found; this is the start of the page");
        }
        let mut page = Page::new(content, self.size());
        if arrival == Arrival::Reload {
            page.landing = Some(self.page().same_place());
        }
        match arrival {
            Arrival::Push => self.history.push(page),
            Arrival::Replace | Arrival::Reload => self.history.current = page,
        }
        let read = self.history.current.read_ready();
        self.after_reading(read);
    }

    /// Says how the page has ended, if it has and there is something to say.
    pub(crate) fn after_reading(&mut self, read: Result<()>) {
        match (
            read.and_then(|()| self.update_read_marks()),
            &self.page().transfer,
        ) {
            (Err(error), _) => self.fail(&error),
            (Ok(()), Transfer::Whole(_)) if self.has_no_unread_articles() => {
                self.notice("There are no unread articles here")
            }
            (Ok(()), Transfer::Whole(_)) if self.page().viewport.lines.is_empty() => {
                self.notice("There is nothing here")
            }
            (Ok(()), Transfer::Whole(view)) if view.is_cut() => {
                self.notice("This is a part of the list; [ and ] turn its pages")
            }
            _ => {}
        }
    }

    /// An article is marked only when all of it has arrived.
    fn update_read_marks(&self) -> Result<()> {
        let (Some(newsrc), Transfer::Whole(_)) = (&self.newsrc, &self.page().transfer) else {
            return Ok(());
        };
        newsrc.mark_article(&self.page().metadata)?;
        newsrc.check_numbering(&self.page().metadata)
    }

    fn has_no_unread_articles(&self) -> bool {
        let page = self.page();
        let is_group = page.metadata.attributes().value(attribute::HIGH).is_some();
        self.newsrc.is_some() && is_group && page.viewport.lines.is_empty()
    }

    /// Asks for a login or a file's name, where that would help. Any other error stays one.
    fn offer_remedy(
        &mut self,
        error: Error,
        request: Option<Request>,
        arrival: Arrival,
    ) -> Result<()> {
        let Some(request) = request else {
            return Err(error);
        };
        // After a redirect it is another server that asks.
        let asking = &error.url().unwrap_or(request.url()).clone();
        let wants_login = error.kind() == ErrorKind::Login
            || (error.kind() == ErrorKind::Status && error.server_code() == Some(401));
        if wants_login && self.client.supports(asking, Capability::Login) {
            let request = match asking.origin() == request.url().origin() {
                true => request,
                false => self.client.follow_link(&request, asking)?,
            };
            let server = address(
                &asking
                    .without_userinfo()
                    .with_path("")
                    .with_query(None)
                    .without_fragment(),
            );
            let refused = request.login();
            self.logins.remove(&asking.origin());
            let label = match refused.as_ref().and_then(|login| login.password()) {
                Some(_) => format!("Refused. User at {server}"),
                None => format!("User at {server}"),
            };
            let user = refused.map(|login| String::from_utf8_lossy(login.user()).into_owned());
            self.ask(
                Prompt::new(label, user.unwrap_or_default()),
                Question::User(Box::new(request), arrival),
            );
        } else if error.kind() == ErrorKind::Write && error.remedy() == Some(Remedy::Save) {
            self.ask_file_name("binary file", Box::new(request), None);
        } else {
            return Err(error);
        }
        Ok(())
    }

    pub(super) fn ask_file_name(
        &mut self,
        what: &'static str,
        request: Box<Request>,
        other: Option<(&'static str, Box<Request>)>,
    ) {
        let name = save::file_name(&request).unwrap_or_else(|| "index".to_owned());
        let label = match other {
            Some((other, _)) => format!("Save the {what} (Tab: the {other}) as"),
            None => format!("Save the {what} as"),
        };
        self.ask(
            Prompt::new(label, name),
            Question::FileName {
                request,
                other,
                what,
            },
        );
    }
}
