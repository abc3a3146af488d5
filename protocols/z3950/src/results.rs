//! Reads the records of a result set in order, a batch at a time.

use std::collections::VecDeque;

use anyget_core::Result;

use crate::association::Association;
use crate::pdu::Diagnostic;
use crate::pdu::reply::Item;
use crate::syntax::Syntax;
use crate::target::Form;

/// How many records are asked for at once.
const BATCH_SIZE: u32 = 50;

pub(crate) struct Results {
    association: Association,
    /// The syntax to ask for, and those to try if the server refuses it.
    syntax: Syntax,
    other_syntaxes: VecDeque<Syntax>,
    element_set: Option<Vec<u8>>,
    batch_size: u32,
    /// The position of the next record to give, and how many are still to be fetched.
    position: u32,
    unfetched: u32,
    fetched: VecDeque<Item>,
}

impl Results {
    /// Fetches the first batch of the `count` records from position `first`, so that a refusal
    /// shows at once. A refusal of each record in turn counts as one.
    pub(crate) async fn open(
        association: Association,
        form: &Form,
        first: u32,
        count: u32,
    ) -> Result<Self> {
        let (syntax, other_syntaxes) = match form.syntaxes.split_first() {
            Some((first, others)) => (first.clone(), others.to_vec()),
            None => (Syntax::usmarc(), Syntax::fallbacks()),
        };
        let mut results = Self {
            association,
            syntax,
            other_syntaxes: other_syntaxes.into(),
            element_set: form.element_set.clone(),
            batch_size: BATCH_SIZE,
            position: first,
            unfetched: count,
            fetched: VecDeque::new(),
        };
        results.fetch().await?;
        let has_nothing = results.unfetched == 0 && results.fetched.iter().all(Item::is_err);
        match results.peek() {
            Some(Err(diagnostic)) if has_nothing => Err(diagnostic.clone().into()),
            _ => Ok(results),
        }
    }

    /// The item that [`next`](Self::next) will give, if it has been fetched.
    pub(crate) fn peek(&self) -> Option<&Item> {
        self.fetched.front()
    }

    /// The next position, and what is there.
    pub(crate) async fn next(&mut self) -> Result<Option<(u32, Item)>> {
        if self.fetched.is_empty() {
            self.fetch().await?;
        }
        let position = self.position;
        self.position = position.saturating_add(1);
        Ok(self.fetched.pop_front().map(|item| (position, item)))
    }

    async fn fetch(&mut self) -> Result<()> {
        while self.unfetched > 0 && self.fetched.is_empty() {
            let count = self.batch_size.min(self.unfetched);
            let element_set = self.element_set.as_deref();
            let batch = self
                .association
                .present(self.position, count, &self.syntax, element_set)
                .await?;
            let refuses_syntax = match &batch {
                Ok(items) => items
                    .iter()
                    .all(|item| item.as_ref().is_err_and(Diagnostic::refuses_syntax)),
                Err(diagnostic) => diagnostic.refuses_syntax(),
            };
            if let Some(other) = self.other_syntaxes.pop_front_if(|_| refuses_syntax) {
                self.syntax = other;
                continue;
            }
            match batch {
                Ok(items) => {
                    self.unfetched -= items.len() as u32;
                    self.fetched = items.into();
                    // Records of several syntaxes would not make one file.
                    self.other_syntaxes.clear();
                }
                Err(diagnostic) if diagnostic.refuses_amount() && count > 1 => {
                    self.batch_size = count / 2
                }
                Err(diagnostic) => return Err(diagnostic.into()),
            }
        }
        if self.unfetched == 0 {
            self.association.close().await;
        }
        Ok(())
    }
}
