//! The requests of a run, and where each one's result goes.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use anyget::{Capability, Error, ErrorKind, Request, Result, save};

use super::request::RequestMaker;
use super::run::Run;
use super::urls::{Given, Urls};
use crate::output::Output;

pub(super) struct Target {
    /// Its place among the URLs given.
    pub(super) position: usize,
    /// Or why the URL can't be asked for. That fails it alone.
    pub(super) request: Result<Request>,
    pub(super) destination: Destination,
    /// The file that its `-o` names.
    pub(super) file: Option<PathBuf>,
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
        if !urls.has_sources(run.args.saving.output.len()).await {
            run.console
                .warning("there are more -o than URLs; each -o pairs with one URL");
        }
        if let Some(flag) = run.args.script.flag_for_one_url()
            && urls.has_at_least(2).await
        {
            return Err(
                Error::new(ErrorKind::Usage, format!("{flag} is for one URL"))
                    .with_hint("put --next between the URLs"),
            );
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
        flags.saves_by_name() || self.urls.next_source() < flags.output.len()
    }

    /// An error here ends the run. Nothing is lost if this is cancelled.
    pub(super) async fn next(&mut self) -> Result<Option<Target>> {
        let Some(given) = self.urls.next().await else {
            return Ok(None);
        };
        let (destination, file) = self.destination(&given);
        let url = given.url;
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
            file,
        }))
    }

    /// A session reads standard input, and must not send the rest of a list to its server.
    pub(super) async fn read_list_before_session(&mut self, request: &Request) {
        if self.run.client.supports(request.url(), Capability::Session) && self.urls.is_arriving() {
            self.urls.read_all().await;
        }
    }

    /// Where a URL goes, and the path if an `-o` names one.
    fn destination(&self, given: &Given) -> (Destination, Option<PathBuf>) {
        let flags = &self.run.args.saving;
        let folder = flags.output_dir.clone().unwrap_or_default();
        let path = match flags.output.get(given.source) {
            Some(path) if path.as_os_str() != "-" => match given.glob.as_ref().zip(path.to_str()) {
                Some((glob, template)) => folder.join(glob.fill(template)),
                None => folder.join(path),
            },
            None if flags.saves_by_name() => {
                return (Destination::Saved(save::Destination::folder(folder)), None);
            }
            _ => return (Destination::Stdout, None),
        };
        let is_session = |url| self.run.client.supports(url, Capability::Session);
        let destination = match Output::own_terminal_at(&path) {
            Some(terminal)
                if self.stdout_is_terminal || !given.url.as_ref().is_ok_and(is_session) =>
            {
                Destination::Terminal(terminal)
            }
            _ => Destination::Saved(save::Destination::file(&path)),
        };
        (destination, Some(path))
    }
}
