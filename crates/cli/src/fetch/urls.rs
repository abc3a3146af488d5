//! The URLs of a run: its arguments, and then the lines of its lists as they arrive.

use std::collections::VecDeque;
use std::io::stdin;
use std::path::Path;
use std::thread;

use anyget::url::percent;
use anyget::{Error, ErrorKind, GlobMatch, OwnedUrlLine, Result, Url, UrlGlob, UrlList};
use clap::Subcommand;
use tokio::sync::mpsc;

use super::run::Run;
use crate::args::values::url_from_argument;
use crate::commands::Command;

/// How many lines of a pipe are read ahead.
const READ_AHEAD: usize = 1024;

type Line = Result<OwnedUrlLine>;

pub(super) struct Given {
    /// Or why the argument or line is none.
    pub(super) url: Result<Url>,
    /// The number of its argument or line, which pairs it with an `-o`.
    pub(super) source: usize,
    pub(super) glob: Option<GlobMatch>,
}

pub(super) struct Urls<'a> {
    run: Run<'a>,
    /// The arguments, and what was read ahead.
    ready: VecDeque<Given>,
    /// With `--glob`, the arguments that are not used up, each with its number.
    globs: VecDeque<(usize, UrlGlob)>,
    /// How many arguments and lines there have been.
    sources: usize,
    lists: VecDeque<List>,
}

struct List {
    name: String,
    lines: Lines,
    has_had_a_line: bool,
}

enum Lines {
    /// A file on the disk never keeps us waiting, so every run takes it in the same steps.
    Stored(Box<dyn Iterator<Item = Line>>),
    Arriving(mpsc::Receiver<Line>),
}

impl<'a> Urls<'a> {
    /// Opens every list, so that one that is missing stops the run before it has begun.
    pub(super) fn open(run: Run<'a>) -> Result<Self> {
        let args = run.args;
        if args.urls.is_empty() && args.input_file.is_empty() {
            return Err(Error::new(ErrorKind::Usage, "no URL was given")
                .with_hint("try `anyget demo`, or `anyget --help`"));
        }
        // After a flag, clap takes a command's name for a URL, which would be looked up as a host.
        let first = args.urls.first().and_then(|text| text.to_str());
        if let Some(name) = first.filter(|name| Command::has_subcommand(name)) {
            let message = format!("the command {name} must come before any flag");
            return Err(Error::new(ErrorKind::Usage, message)
                .with_hint(format!("for the host of that name, write http://{name}/")));
        }
        let (mut ready, mut globs) = (VecDeque::new(), VecDeque::new());
        for (source, text) in args.urls.iter().enumerate() {
            match args.glob {
                true => globs.push_back((
                    source,
                    percent::encode_invalid_utf8(text.as_encoded_bytes()).parse()?,
                )),
                false => ready.push_back(Given {
                    url: url_from_argument(text),
                    source,
                    glob: None,
                }),
            }
        }
        let mut lists = VecDeque::new();
        let mut has_stdin = false;
        for path in &args.input_file {
            // Two readers of one pipe would tear its lines.
            if path != Path::new("-") || !std::mem::replace(&mut has_stdin, true) {
                lists.push_back(List::open(path)?);
            }
        }
        Ok(Self {
            run,
            ready,
            globs,
            sources: args.urls.len(),
            lists,
        })
    }

    /// The next URL, or why a line is none. Nothing is lost if this is cancelled.
    pub(super) async fn next(&mut self) -> Option<Given> {
        self.has_at_least(1).await;
        self.ready.pop_front()
    }

    /// The [`source`](Given::source) of the next URL is at least this.
    pub(super) fn next_source(&self) -> usize {
        let ready = self.ready.front().map(|given| given.source);
        (ready.or(self.globs.front().map(|glob| glob.0))).unwrap_or(self.sources)
    }

    /// Whether there are so many arguments and lines. Call it before the first URL is taken.
    pub(super) async fn has_sources(&mut self, count: usize) -> bool {
        self.sources >= count || !self.lists.is_empty() && self.has_at_least(count).await
    }

    /// Whether a list comes from a pipe or a terminal, and has not ended.
    pub(super) fn is_arriving(&self) -> bool {
        (self.lists.iter()).any(|list| matches!(list.lines, Lines::Arriving(_)))
    }

    /// Reads the lists to their ends, so that standard input is free for another use.
    pub(super) async fn read_all(&mut self) {
        self.has_at_least(usize::MAX).await;
    }

    /// Waits until there are so many more, or the lists have ended.
    pub(super) async fn has_at_least(&mut self, count: usize) -> bool {
        while self.ready.len() < count {
            if let Some((source, pattern)) = self.globs.front_mut() {
                match pattern.next() {
                    Some(glob) => self.ready.push_back(Given {
                        url: url_from_argument(glob.as_str().as_ref()),
                        source: *source,
                        glob: Some(glob),
                    }),
                    None => drop(self.globs.pop_front()),
                }
                continue;
            }
            let Some(list) = self.lists.front_mut() else {
                return false;
            };
            if let Some(line) = list.next_line().await {
                let url = line.and_then(|line| list.url(&line, self.run));
                self.ready.push_back(Given {
                    url,
                    source: self.sources,
                    glob: None,
                });
                self.sources += 1;
            } else if let Some(list) = self.lists.pop_front().filter(|list| !list.has_had_a_line) {
                let warning = format_args!("{} lists no URL", list.name);
                self.run.console.warning(warning);
            }
        }
        true
    }
}

impl List {
    fn open(path: &Path) -> Result<Self> {
        let (name, lines) = if path == Path::new("-") {
            let lines = Lines::arriving(UrlList::stream(stdin()))?;
            ("standard input".into(), lines)
        } else {
            let lines = UrlList::stream_file(path)?;
            let lines = match path.is_file() {
                true => Lines::Stored(Box::new(lines)),
                false => Lines::arriving(lines)?,
            };
            (path.display().to_string(), lines)
        };
        Ok(Self {
            name,
            lines,
            has_had_a_line: false,
        })
    }

    async fn next_line(&mut self) -> Option<Line> {
        let line = match &mut self.lines {
            Lines::Stored(lines) => lines.next(),
            Lines::Arriving(lines) => lines.recv().await,
        };
        self.has_had_a_line |= line.is_some();
        line
    }

    fn url(&self, line: &OwnedUrlLine, run: Run<'_>) -> Result<Url> {
        let named = |error: Error, place: &str| {
            Error::new(error.kind(), format!("{}, {place}{error}", self.name))
        };
        let url = line.url().map_err(|error| named(error, ""))?;
        match run.client.registry().handler(url.scheme()) {
            Ok(_) => Ok(url),
            Err(error) => Err(named(error, &format!("line {}: ", line.number()))),
        }
    }
}

impl Lines {
    /// Reads on a thread of its own, so that downloads go on while the writer is silent.
    fn arriving(mut lines: impl Iterator<Item = Line> + Send + 'static) -> Result<Self> {
        let (sender, receiver) = mpsc::channel(READ_AHEAD);
        let reading = move || lines.all(|line| sender.blocking_send(line).is_ok());
        match thread::Builder::new().spawn(reading) {
            Ok(_) => Ok(Self::Arriving(receiver)),
            Err(error) => Err(Error::from_io(ErrorKind::Limit, "can't start", error)),
        }
    }
}
