//! Retrying for a reader that can't take bytes back, such as a pipe.

use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use anyget_core::{
    Body, ByteStream, Bytes, Error, ErrorKind, Metadata, Request, Response, Result, Source,
    async_trait,
};
use tokio::time::sleep;

use super::copy::next_within;
use super::error::ended_early;
use super::resume::{Decision, Earlier, Location, Provenance, Stage, decide};
use super::retry::Retry;
use super::validators::Validators;
use crate::{Client, IntoRequest};

impl Client {
    /// Like [`open`](Self::open), but tries again after a failure that may pass, and tells
    /// `on_retry` the failure and how long it will wait.
    ///
    /// A stream that breaks goes on where it was, and gives no byte twice. If the server can't
    /// resume, or has no ETag or date, it is read again from the start and checked against what was
    /// given out. If it has changed, or is converted, the failure stands, as it does in a listing.
    pub async fn open_with_retry(
        &self,
        request: impl IntoRequest,
        mut retry: Retry,
        on_retry: impl Fn(&Error, Duration) + Send + Sync + 'static,
    ) -> Result<Response> {
        let request = request.into_request()?;
        retry.start();
        loop {
            match self.open(request.clone()).await {
                Ok(response) => {
                    let answered = response.request().unwrap_or(&request).clone();
                    let response = wrap(self, &request, response, retry, on_retry);
                    return Ok(response.with_request(answered));
                }
                Err(error) => wait_to_retry(&mut retry, error, &on_retry).await?,
            }
        }
    }
}

/// Makes the stream of a response to `request` go on after a failure.
pub(super) fn wrap(
    client: &Client,
    request: &Request,
    response: Response,
    retry: Retry,
    on_retry: impl Fn(&Error, Duration) + Send + Sync + 'static,
) -> Response {
    let (metadata, stream) = match response.into_parts() {
        (metadata, Body::Stream(stream)) if !retry.is_spent() => (metadata, stream),
        (metadata, body) => return Response::new(metadata, body),
    };
    let retrying = RetryingStream {
        client: client.clone(),
        request: request.clone(),
        retry,
        on_retry,
        stream,
        validators: validators(request, &metadata),
        given: 0,
        given_hash: DefaultHasher::new(),
        required_size: 0,
    };
    Response::new(metadata, ByteStream::new(retrying))
}

/// A range is asked for whole each time, and compared.
fn validators(request: &Request, metadata: &Metadata) -> Validators {
    let validators = Validators::of_request(request.url(), true).with_response(metadata);
    match request.range() {
        Some(_) => validators.weakened(),
        None => validators,
    }
}

async fn wait_to_retry(
    retry: &mut Retry,
    error: Error,
    on_retry: &impl Fn(&Error, Duration),
) -> Result<()> {
    let Some(wait) = retry.spend(&error) else {
        return Err(error);
    };
    on_retry(&error, wait);
    sleep(wait).await;
    Ok(())
}

struct RetryingStream<F> {
    client: Client,
    request: Request,
    retry: Retry,
    on_retry: F,
    stream: ByteStream,
    validators: Validators,
    /// How many bytes the reader has.
    given: u64,
    /// Kept up only where the validators are not strong.
    given_hash: DefaultHasher,
    /// The size that a continuation must reach, since it may not state one itself.
    required_size: u64,
}

#[async_trait]
impl<F: Fn(&Error, Duration) + Send + Sync + 'static> Source for RetryingStream<F> {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let mut next = self.stream.next_chunk().await;
        loop {
            match next {
                Err(error) => {
                    let Some(start) = self.resume_point() else {
                        return Err(error);
                    };
                    wait_to_retry(&mut self.retry, error, &self.on_retry).await?;
                    next = self.reopen(start).await;
                }
                Ok(Some(chunk)) => {
                    self.given += chunk.len() as u64;
                    if !self.validators.is_strong() {
                        self.given_hash.write(&chunk);
                    }
                    return Ok(Some(chunk));
                }
                Ok(None) if self.given < self.required_size => {
                    next = Err(ended_early(self.given, self.required_size));
                }
                Ok(None) => return Ok(None),
            }
        }
    }
}

impl<F> RetryingStream<F> {
    fn earlier(&self) -> Option<Earlier> {
        (self.given > 0).then(|| Earlier {
            length: self.given,
            location: Location::Pipe,
            provenance: Provenance::Known(self.validators.clone()),
        })
    }

    /// The byte to ask for, or `None` if the stream can't go on.
    fn resume_point(&self) -> Option<u64> {
        let Some(earlier) = self.earlier() else {
            return Some(0);
        };
        match decide(&earlier, Stage::Asking(&self.validators)) {
            Decision::ContinueAt(start) | Decision::CompareFrom(start) => Some(start),
            Decision::Restart(_) | Decision::Done => None,
        }
    }

    /// Opens the request again, and gives the first bytes that were not given out yet.
    async fn reopen(&mut self, start: u64) -> Result<Option<Bytes>> {
        let request = match start {
            0 => self.request.clone(),
            _ => self.request.clone().with_resume_from(start),
        };
        let response = match self.client.open(request).await {
            Err(error) if error.kind() == ErrorKind::Range => return Err(self.changed()),
            Ok(response) if response.metadata().is_unchanged() => return Err(self.changed()),
            opened => opened?,
        };
        let is_range = self.request.range().is_some();
        let offset = Some(response.metadata().offset()).filter(|_| !is_range);
        let validators = validators(&self.request, response.metadata());
        self.stream = response.into_stream()?;
        let Some(earlier) = self.earlier() else {
            self.validators = validators;
            return self.stream.next_chunk().await;
        };
        if !is_range {
            self.required_size = self.validators.size().unwrap_or(0);
        }
        let validators = &validators;
        match decide(&earlier, Stage::Answered { validators, offset }) {
            Decision::ContinueAt(start) => self.pass_over_given(start, |_| {}).await?,
            Decision::CompareFrom(start) => {
                let mut hash = DefaultHasher::new();
                let hashing = |bytes: &[u8]| hash.write(bytes);
                self.pass_over_given(start, hashing).await?;
                if hash.finish() != self.given_hash.finish() {
                    return Err(self.changed());
                }
            }
            Decision::Restart(_) => return Err(self.changed()),
            Decision::Done => return Ok(None),
        }
        self.stream.next_chunk().await
    }

    async fn pass_over_given(&mut self, start: u64, mut see: impl FnMut(&[u8])) -> Result<()> {
        let mut left = self.given - start;
        while left > 0 {
            let chunk = next_within(&mut self.stream, left).await?;
            let chunk = chunk.ok_or_else(|| self.changed())?;
            see(&chunk);
            left -= chunk.len() as u64;
        }
        Ok(())
    }

    fn changed(&self) -> Error {
        let given = self.given;
        let message =
            format!("the transfer broke after {given} bytes, and the resource has changed");
        Error::new(ErrorKind::CutShort, message)
            .with_hint("fetch it again, or save it to a file, which can start again")
            .with_retryable(false)
    }
}
