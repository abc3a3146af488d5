//! Leaving out the articles that have been read, and noting those that a mailbox has delivered.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::Result;

use crate::numbers::Numbers;

/// Says which articles have been read.
pub trait ReadMarks: Send + Sync + 'static {
    /// The numbers of the group's articles that have been read.
    fn read_in(&self, group: &[u8]) -> Result<Numbers>;

    /// Fails if new marks could not be stored. It is called before a mailbox delivers an article.
    fn check_writable(&self) -> Result<()>;
}

/// A request option that leaves out the articles already read. Its clones share their state.
#[derive(Clone)]
pub struct Unread {
    marks: Arc<dyn ReadMarks>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The last group's marks are kept, so that a retry or a link sees the same articles.
    last_group: Option<(Vec<u8>, Arc<Numbers>)>,
    given: Option<Given>,
}

/// The articles that the request's latest mailbox has delivered.
#[derive(Clone, Debug)]
pub struct Given {
    /// The group's name.
    pub group: Vec<u8>,
    /// The group's lowest number, if it is known. Articles below it never come back.
    pub low: Option<u64>,
    /// The articles past whose end the stream has been read.
    pub numbers: Numbers,
}

impl Unread {
    /// Leaves out what `marks` has when a group is first opened.
    pub fn new(marks: impl ReadMarks) -> Self {
        Self {
            marks: Arc::new(marks),
            state: Arc::default(),
        }
    }

    /// `None` if no mailbox has been opened.
    pub fn given(&self) -> Option<Given> {
        self.state().given.clone()
    }

    pub(crate) fn read_in(&self, group: &[u8]) -> Result<Arc<Numbers>> {
        let last_group = &mut self.state().last_group;
        if let Some((_, read)) = last_group.as_ref().filter(|(name, _)| name == group) {
            return Ok(Arc::clone(read));
        }
        let read = Arc::new(self.marks.read_in(group)?);
        *last_group = Some((group.to_vec(), Arc::clone(&read)));
        Ok(read)
    }

    pub(crate) fn begin_mailbox(&self, group: &[u8], low: Option<u64>) -> Result<()> {
        self.marks.check_writable()?;
        self.state().given = Some(Given {
            group: group.to_vec(),
            low,
            numbers: Numbers::default(),
        });
        Ok(())
    }

    pub(crate) fn note_given(&self, number: u64) {
        if let Some(given) = &mut self.state().given {
            given.numbers.insert(number);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unread").finish_non_exhaustive()
    }
}
