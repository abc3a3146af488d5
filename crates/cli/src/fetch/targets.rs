//! The requests of a run, and where each one's result goes.

use std::io::{IsTerminal, stdin};

use anyget::{Capability, Error, ErrorKind, Request, Result, Url, save};

use super::request::RequestMaker;
use super::run::Run;
use super::urls::Urls;
use crate::output::Output;

pub(super) struct Target {
    /// Its place among the URLs given.
    pub(super) position: usize,
    /// Or why the URL can't be asked for. That fails it alone.
    pub(super) request: Result<Request>,
    pub(super) destination: Destination,
}

pub(super) enum Destination {
    Stdout,
    /// `-o` names the person's terminal, which must get no control sequence from a server.
    Terminal(Output),
    Saved(save::Destination),
}

pub(super) struct Targets<'a> {
    run: Run<'a>,
    urls: Urls<'a>,
    maker: RequestMaker<'a>,
    position: usize,
    stdout_is_terminal: bool,
}

impl<'a> Targets<'a> {
    pub(super) async fn open(run: Run<'a>, stdout: &Output) -> Result<Self> {
        let mut urls = Urls::open(run)?;
        if !urls.has_at_least(run.args.saving.output.len()).await {
            return Err(Error::new(ErrorKind::Usage, "there are more -o than URLs")
                .with_hint("each -o pairs with one URL"));
        }
        // A password that is typed must not be taken for a line of a list.
        if run.args.request.user.is_some() && stdin().is_terminal() && urls.is_arriving() {
            urls.read_all().await;
        }
        Ok(Self {
            run,
            urls,
            maker: RequestMaker::new(run)?,
            position: 0,
            stdout_is_terminal: stdout.is_terminal(),
        })
    }

    /// Whether the flags could send any of the remaining URLs to a file.
    pub(super) fn may_save_more(&self) -> bool {
        let flags = &self.run.args.saving;
        flags.saves_by_name() || self.position < flags.output.len()
    }

    /// An error here ends the run. Nothing is lost if this is cancelled.
    pub(super) async fn next(&mut self) -> Result<Option<Target>> {
        let Some(url) = self.urls.next().await else {
            return Ok(None);
        };
        let destination = self.destination(url.as_ref().ok());
        let is_read = match destination {
            Destination::Stdout => self.stdout_is_terminal,
            Destination::Terminal(_) => true,
            Destination::Saved(_) => false,
        };
        if let Ok(url) = &url {
            self.maker.log_in_to_first(url)?;
        }
        self.position += 1;
        Ok(Some(Target {
            position: self.position - 1,
            request: url.and_then(|url| self.maker.request(url, is_read)),
            destination,
        }))
    }

    /// A session reads standard input, and must not send the rest of a list to its server.
    pub(super) async fn make_way_for(&mut self, request: &Request) {
        if self.run.client.supports(request.url(), Capability::Session) && self.urls.is_arriving() {
            self.urls.read_all().await;
        }
    }

    fn destination(&self, url: Option<&Url>) -> Destination {
        let flags = &self.run.args.saving;
        let folder = flags.output_dir.clone().unwrap_or_default();
        let path = match flags.output.get(self.position) {
            Some(path) if path.as_os_str() != "-" => folder.join(path),
            None if flags.saves_by_name() => {
                return Destination::Saved(save::Destination::folder(folder));
            }
            _ => return Destination::Stdout,
        };
        let is_session = |url| self.run.client.supports(url, Capability::Session);
        match Output::own_terminal_at(&path) {
            Some(terminal) if self.stdout_is_terminal || !url.is_some_and(is_session) => {
                Destination::Terminal(terminal)
            }
            _ => Destination::Saved(save::Destination::file(path)),
        }
    }
}
