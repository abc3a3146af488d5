//! Reads the records of a result set in order, a batch at a time.

use std::collections::VecDeque;

use anyget_core::{Error, ErrorKind, Result};

use crate::association::Association;
use crate::pdu::Diagnostic;
use crate::pdu::reply::{Batch, Item};
use crate::syntax::{Family, Syntax};
use crate::target::Form;

/// How many records are asked for at once.
const BATCH_SIZE: u32 = 50;

pub(crate) struct Results {
    association: Association,
    /// The syntax to ask for, and those to try if the server refuses it.
    syntax: Syntax,
    other_syntaxes: VecDeque<Syntax>,
    form: Form,
    batch_size: u32,
    /// The position of the next record to give, and how many are still to be fetched.
    position: u32,
    unfetched: u32,
    fetched: VecDeque<Item>,
}

impl Results {
    /// Fetches the first batch of the `count` records from position `first`, so that a refusal
    /// shows at once. If every record is refused, the first refusal is the error.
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
            form: form.clone(),
            batch_size: BATCH_SIZE,
            position: first,
            unfetched: count,
            fetched: VecDeque::new(),
        };
        results.fetch().await?;
        let has_nothing = results.unfetched == 0 && results.fetched.iter().all(Item::is_err);
        match results.fetched.front() {
            Some(Err(diagnostic)) if has_nothing => Err(diagnostic.clone().into()),
            _ => Ok(results),
        }
    }

    /// The family of the next record, or of the syntax asked for if none has come yet.
    pub(crate) fn family(&self) -> Family {
        let next = self.fetched.iter().flatten().next();
        next.map_or(&self.syntax, |record| &record.syntax).family()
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
        let mut count = self.batch_size.min(self.unfetched);
        while count > 0 && self.fetched.is_empty() {
            let batch = self.present(count).await?;
            let unwanted = self.unwanted_syntax(&batch);
            let is_refused = unwanted.is_some() || fails_with(&batch, Diagnostic::refuses_syntax);
            if let Some(other) = self.other_syntaxes.pop_front_if(|_| is_refused) {
                self.syntax = other;
                continue;
            }
            if let Some(sent) = unwanted {
                let message = format!("the server sent {sent} in place of {}", self.syntax);
                return Err(Error::new(ErrorKind::Server, message)
                    .with_hint("leave out rs= to take what the server has"));
            }
            match batch {
                Ok(mut items) => {
                    // A record that is too large for a batch may still come alone.
                    let is_large =
                        |item: &Item| item.as_ref().is_err_and(Diagnostic::exceeds_preferred_size);
                    if let Some(large) = items.iter().position(is_large).filter(|_| count > 1) {
                        items.truncate(large);
                        count = 1;
                    }
                    self.unfetched -= items.len() as u32;
                    self.fetched = items.into();
                }
                Err(diagnostic) if diagnostic.refuses_amount() && count > 1 => {
                    count /= 2;
                    self.batch_size = count;
                }
                Err(diagnostic) => return Err(diagnostic.into()),
            }
        }
        // Records of several syntaxes would not make one file.
        self.other_syntaxes.clear();
        if self.unfetched == 0 {
            self.association.close().await;
        }
        Ok(())
    }

    /// Asks in the URL's element set, or else in any that the syntax implies and the server knows.
    async fn present(&mut self, count: u32) -> Result<Batch> {
        let named = self.form.element_set.as_deref();
        loop {
            let implied = self.syntax.element_set.map(str::as_bytes);
            let batch = (self.association)
                .present(self.position, count, &self.syntax, named.or(implied))
                .await?;
            let is_refused = fails_with(&batch, Diagnostic::may_refuse_element_set);
            if !is_refused || named.is_some() || self.syntax.element_set.take().is_none() {
                return Ok(batch);
            }
        }
    }

    /// The syntax of a record that is of no family that the URL names. To a server, the syntax in
    /// a request is only a preference.
    fn unwanted_syntax<'a>(&self, batch: &'a Batch) -> Option<&'a Syntax> {
        let named = &self.form.syntaxes;
        // OPAC, for one, is rightly answered with MARC where there are no holdings.
        let takes_any =
            named.is_empty() || matches!(self.syntax.family(), Family::Opac | Family::Other);
        let mut sent = batch.iter().flatten().flatten().map(|it| &it.syntax);
        sent.find(|sent| !takes_any && named.iter().all(|it| it.family() != sent.family()))
    }
}

/// Whether the whole request, or else each record, failed for such a reason.
fn fails_with(batch: &Batch, reason: fn(&Diagnostic) -> bool) -> bool {
    match batch {
        Ok(items) => items.iter().all(|item| item.as_ref().is_err_and(reason)),
        Err(diagnostic) => reason(diagnostic),
    }
}
