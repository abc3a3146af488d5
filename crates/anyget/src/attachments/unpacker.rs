//! From the bytes of a mailbox to its files.

use std::collections::VecDeque;

use anyget_core::{Charset, Error, ErrorKind, Result};
use anyget_nntp::plumbing::{Numbers, is_from_line, unquoted_line};

use super::article::{ArticleScanner, Posting};
use super::found::{Flaw, Found};
use super::joiner::Joiner;
use super::lines::LineBuffer;
use super::parts::Joined;
use super::spool::{Data, Spool};

/// How often an article that was sent in parts may itself be a part of another.
const MAX_REASSEMBLIES: usize = 4;
/// The files of such an article all wait until it has been read through.
const MAX_REASSEMBLED_FILES: usize = 10_000;

pub(super) struct Unpacker {
    lines: LineBuffer,
    mailbox: Mailbox,
}

struct Mailbox {
    article: Option<ArticleScanner>,
    /// The current article's place in the mailbox, counted from 1, as a set.
    place: Numbers,
    whole_articles: u64,
    /// An empty line is held back, because the one before a `From ` line is the mailbox's own.
    owes_empty_line: bool,
    files: Files,
}

struct Files {
    spool: Spool,
    charset: Option<Charset>,
    joiner: Joiner,
    ready: VecDeque<Joined>,
}

impl Unpacker {
    pub(super) fn new(spool: Spool, charset: Option<Charset>) -> Self {
        let joiner = Joiner::new(spool.max_size());
        let mailbox = Mailbox {
            article: None,
            place: Numbers::default(),
            whole_articles: 0,
            owes_empty_line: false,
            files: Files {
                spool,
                charset,
                joiner,
                ready: VecDeque::new(),
            },
        };
        Self {
            lines: LineBuffer::default(),
            mailbox,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.lines.push(bytes, |line| self.mailbox.push(line))
    }

    /// Says that the last article has come whole. If it has not, what is open in it is dropped.
    pub(super) fn end_article(&mut self) -> Result<()> {
        self.lines.flush(|line| self.mailbox.push(line))?;
        self.mailbox.end_article()
    }

    /// Gives up the files that still lack parts. Gives the articles that may yet prove to be parts.
    pub(super) fn end(&mut self) -> Numbers {
        let (files, mut doubtful) = (&mut self.mailbox.files, Numbers::default());
        files.ready.extend(files.joiner.end(&mut doubtful));
        doubtful
    }

    pub(super) fn next_file(&mut self) -> Option<Joined> {
        self.mailbox.files.ready.pop_front()
    }

    pub(super) fn whole_articles(&self) -> u64 {
        self.mailbox.whole_articles
    }
}

impl Mailbox {
    fn push(&mut self, line: &[u8]) -> Result<()> {
        if is_from_line(line) {
            self.end_article()?;
            self.article = Some(ArticleScanner::new(
                &self.files.spool,
                self.files.charset,
                None,
            ));
            self.place = Numbers::default();
            self.place.insert(self.whole_articles + 1);
            self.owes_empty_line = false;
        } else if let Some(article) = &mut self.article {
            if std::mem::replace(&mut self.owes_empty_line, line.is_empty()) {
                article.push(b"")?;
            }
            if !line.is_empty() {
                article.push(unquoted_line(line))?;
            }
            self.files.collect(article, &self.place, 0)?;
        }
        Ok(())
    }

    fn end_article(&mut self) -> Result<()> {
        if let Some(mut article) = self.article.take() {
            article.end()?;
            self.files.collect(&mut article, &self.place, 0)?;
            self.whole_articles += 1;
        }
        Ok(())
    }
}

impl Files {
    fn collect(
        &mut self,
        article: &mut ArticleScanner,
        places: &Numbers,
        depth: usize,
    ) -> Result<()> {
        article.drain(|posting, found| {
            let joined = match found {
                Found::Whole { name, content } => {
                    let content = content.and_then(|data| self.within_max_size(data));
                    Some(Joined::new(name, posting, places, content))
                }
                Found::Part(part) => self.joiner.add(*part, posting, places)?,
            };
            joined.map_or(Ok(()), |joined| self.add(joined, posting, depth))
        })
    }

    fn within_max_size(&self, data: Data) -> Result<Vec<Data>, Flaw> {
        match data.len() > self.spool.max_size() {
            true => Err(Flaw::too_large(self.spool.max_size())),
            false => Ok(vec![data]),
        }
    }

    fn add(&mut self, mut joined: Joined, posting: &Posting, depth: usize) -> Result<()> {
        match &mut joined.content {
            Ok(parts) if joined.is_article && depth < MAX_REASSEMBLIES => {
                return self.reassemble(parts, posting, &joined.articles, depth + 1);
            }
            Ok(_) if joined.is_article => {
                let reason = format!("it was split more than {MAX_REASSEMBLIES} times over");
                joined.content = Err(Flaw::new(ErrorKind::Limit, reason));
            }
            // A reassembled article is read in one go, so its files must not pile up in memory.
            Ok(parts) if depth > 0 => parts.iter_mut().try_for_each(Data::set_aside)?,
            _ => {}
        }
        self.ready.push_back(joined);
        Ok(())
    }

    fn reassemble(
        &mut self,
        parts: &[Data],
        posting: &Posting,
        places: &Numbers,
        depth: usize,
    ) -> Result<()> {
        let mut article = ArticleScanner::new(&self.spool, self.charset, Some(posting.clone()));
        let (mut lines, count_before) = (LineBuffer::default(), self.ready.len());
        let mut push = |line: &[u8]| {
            article.push(line)?;
            self.collect(&mut article, places, depth)?;
            check_file_count(self.ready.len() - count_before)
        };
        for part in parts {
            part.read(|bytes| lines.push(bytes, &mut push))?;
        }
        lines.flush(push)?;
        article.end()?;
        self.collect(&mut article, places, depth)
    }
}

fn check_file_count(count: usize) -> Result<()> {
    if count > MAX_REASSEMBLED_FILES {
        let message = format!(
            "an article that was sent in parts has more than {MAX_REASSEMBLED_FILES} files"
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
