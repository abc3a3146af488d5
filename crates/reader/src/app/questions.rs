//! What the person's answer to a prompt does.

use std::path::PathBuf;

use anyget::{Charset, Error, ErrorKind, Login, Result, Url};

use super::state::{App, Arrival, Question};
use crate::keys::Key;
use crate::prompt::Prompt;
use crate::terminal::Terminal;

impl<T: Terminal> App<T> {
    pub(super) fn type_into(
        &mut self,
        mut prompt: Prompt,
        question: Question,
        key: Key,
    ) -> Result<()> {
        match (key, question) {
            (Key::Escape, _) => {}
            (Key::Enter, question) => return self.answer(question, prompt.text()),
            (
                Key::Tab,
                Question::FileName {
                    request,
                    other: Some((next, other)),
                    what,
                },
            ) => {
                self.ask_file_name(next, other, Some((what, request)));
            }
            (key, question) => {
                prompt.edit(key);
                self.ask(prompt, question);
            }
        }
        Ok(())
    }

    fn answer(&mut self, question: Question, typed: &str) -> Result<()> {
        let text = typed.trim();
        match question {
            Question::Password(request, arrival, user) => {
                let login = Login::new(user, typed);
                self.logins.insert(request.url().origin(), login.clone());
                self.open(request.with_login(login), arrival);
            }
            Question::Charset => {
                let charset = (!text.is_empty())
                    .then(|| text.parse::<Charset>())
                    .transpose();
                let charset =
                    charset.map_err(|error| Error::new(ErrorKind::Usage, error.to_string()))?;
                if let Some(request) = self.page().request.clone() {
                    self.open(request.with_charset(charset), Arrival::Reload);
                }
            }
            _ if text.is_empty() => {}
            Question::User(request, arrival) => {
                self.ask(
                    Prompt::secret("Password"),
                    Question::Password(request, arrival, text.to_owned()),
                );
            }
            Question::Address => self.open(self.terminal.request(Url::guess(text)?), Arrival::Push),
            Question::LinkNumber => self.follow_number(text)?,
            Question::Find => {
                typed.clone_into(&mut self.last_find);
                self.history.current.viewport.found = None;
                self.find_again();
            }
            Question::SearchWords(url) => {
                self.go_to(&self.client.search_url(&url, text)?, Arrival::Push)?
            }
            Question::FileName { request, .. } => {
                let request = self.with_known_login(*request);
                self.downloads.start(&self.client, request, path(text));
            }
        }
        Ok(())
    }

    fn follow_number(&mut self, text: &str) -> Result<()> {
        let viewport = &mut self.history.current.viewport;
        let found = text
            .parse()
            .ok()
            .and_then(|number| viewport.link_numbered(number));
        let missing = || Error::new(ErrorKind::Usage, format!("there is no link {text}"));
        let (place, link) = found
            .map(|(place, link)| (place, link.clone()))
            .ok_or_else(missing)?;
        viewport.choose(place);
        self.follow(&link)
    }

    pub(super) fn find_again(&mut self) {
        if self.last_find.is_empty() {
            self.ask(Prompt::new("Find", ""), Question::Find);
        } else if !self.history.current.viewport.find(&self.last_find) {
            self.notice(format!("Not found: {}", self.last_find));
        }
    }
}

/// No shell has read the text, so `~/` is expanded here.
fn path(text: &str) -> PathBuf {
    match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => text.into(),
    }
}
