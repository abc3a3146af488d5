//! Asking for many articles without waiting for each.

use std::collections::VecDeque;

use anyget_core::{Error, ErrorKind, Result};

use super::Session;
use crate::numbers::Numbers;
use crate::reply::Reply;

/// How many bytes of commands may be unanswered. More could fill the buffers both ways, and leave
/// each side waiting for the other to read (RFC 3977 section 3.5).
const MAX_UNANSWERED: usize = 4000;

/// How many numbers in a row may turn out to have no article.
pub(crate) const MAX_GAP: u64 = 100_000;

/// How much of an article is wanted.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Part {
    Whole,
    Header,
}

impl Part {
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Whole => "ARTICLE",
            Self::Header => "HEAD",
        }
    }

    pub(crate) fn code(self) -> u16 {
        match self {
            Self::Whole => 220,
            Self::Header => 221,
        }
    }
}

/// The articles of the selected group that have these numbers, oldest first.
pub(crate) struct Pipeline {
    part: Part,
    unasked: Numbers,
    /// The number and the length of each unanswered command.
    asked: VecDeque<(u64, usize)>,
    asked_bytes: usize,
    has_begun: bool,
    refused: Option<Refused>,
}

/// The articles that the server has and would not send.
struct Refused {
    first: u64,
    reply: Reply,
    count: u64,
}

impl Refused {
    fn error(&self) -> Error {
        let Self {
            first,
            reply,
            count,
        } = self;
        let message = match count {
            1 => format!("the server did not send article {first}"),
            _ => format!("the server did not send {count} articles, starting with {first}"),
        };
        reply.explain(Error::new(reply.error().kind(), message))
    }
}

impl Pipeline {
    pub(crate) fn new(part: Part, numbers: Numbers) -> Self {
        Self {
            part,
            unasked: numbers,
            asked: VecDeque::new(),
            asked_bytes: 0,
            has_begun: false,
            refused: None,
        }
    }

    /// Begins the block of the next article that exists, and gives its number.
    ///
    /// An article that is refused is skipped, and is an error in place of the end.
    pub(crate) async fn next(&mut self, session: &mut Session) -> Result<Option<u64>> {
        let mut refusal = None;
        for _ in 0..=MAX_GAP {
            let next = self.next_reply(session).await;
            // A server that hangs up after a refusal has said why.
            let Some((number, reply)) = next.map_err(|error| refusal.take().unwrap_or(error))?
            else {
                return self
                    .refused
                    .as_ref()
                    .map_or(Ok(None), |refused| Err(refused.error()));
            };
            if reply.is_missing() {
                refusal = None;
            } else if reply.refuses_one_article() {
                refusal = Some(session.fail(&reply));
                let first = Refused {
                    first: number,
                    reply,
                    count: 0,
                };
                self.refused.get_or_insert(first).count += 1;
            } else {
                session.begin_block(&reply, self.part.code())?;
                return Ok(Some(number));
            }
        }
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        let message = format!("the group has a gap of more than {MAX_GAP} articles");
        Err(Error::new(ErrorKind::Limit, message)
            .with_hint("ask for a range, as in nntp://HOST/GROUP/FIRST-"))
    }

    async fn next_reply(&mut self, session: &mut Session) -> Result<Option<(u64, Reply)>> {
        // A login can't come in the middle of a pipeline, so while one is in hand the first goes alone.
        if !std::mem::replace(&mut self.has_begun, true)
            && session.login.is_some()
            && let Some(number) = self.unasked.next()
        {
            let reply = session
                .ask(self.part.verb(), &[number.to_string().as_bytes()])
                .await?;
            return Ok(Some((number, reply)));
        }
        if self.asked_bytes <= MAX_UNANSWERED / 2 {
            self.top_up(session).await?;
        }
        let Some((number, length)) = self.asked.pop_front() else {
            return Ok(None);
        };
        self.asked_bytes -= length;
        Ok(Some((number, session.status().await?)))
    }

    async fn top_up(&mut self, session: &mut Session) -> Result<()> {
        let mut commands = Vec::new();
        while self.asked_bytes < MAX_UNANSWERED
            && let Some(number) = self.unasked.next()
        {
            let command = format!("{} {number}", self.part.verb());
            let length = command.len() + "\r\n".len();
            self.asked.push_back((number, length));
            self.asked_bytes += length;
            commands.push(command);
        }
        if commands.is_empty() {
            return Ok(());
        }
        session.last_refusal = None;
        session.send(&commands).await
    }
}
