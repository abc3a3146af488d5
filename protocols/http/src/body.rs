//! The bytes of a reply.

use anyget_core::{Bytes, Context, Error, ErrorKind, Result, Source, async_trait};

use crate::transport::failure;

/// Hands on the buffers that the socket was read into, and sees that none is missing.
pub(crate) struct Content {
    answer: reqwest::Response,
    owed: Option<u64>,
    received: u64,
    context: Context,
}

impl Content {
    pub(crate) fn new(answer: reqwest::Response, owed: Option<u64>, context: &Context) -> Self {
        Self {
            answer,
            owed,
            received: 0,
            context: context.clone(),
        }
    }

    fn cut_short(&self) -> Error {
        let received = self.received;
        let message = match self.owed {
            Some(owed) => format!("the transfer was cut short after {received} of {owed} bytes"),
            None => format!("the transfer was cut short after {received} bytes"),
        };
        Error::new(ErrorKind::CutShort, message)
    }
}

#[async_trait]
impl Source for Content {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        match self.context.unless_idle(self.answer.chunk()).await? {
            Ok(Some(chunk)) => {
                self.received += chunk.len() as u64;
                Ok(Some(chunk))
            }
            Ok(None) if self.owed.is_some_and(|owed| self.received < owed) => Err(self.cut_short()),
            Ok(None) => Ok(None),
            Err(error) => {
                let error = error.without_url();
                Err(failure::in_content(&error)
                    .unwrap_or_else(|| self.cut_short())
                    .with_source(error))
            }
        }
    }
}
