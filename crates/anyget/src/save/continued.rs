//! Retrying for a reader that can't take bytes back, such as a pipe.

use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use anyget_core::{
    Body, ByteStream, Bytes, Error, ErrorKind, Request, Response, Result, Source, async_trait,
};
use tokio::time::sleep;

use super::held::next_within;
use super::proof::Proof;
use super::{Retry, ended_early};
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
        loop {
            match self.open(request.clone()).await {
                Ok(response) => return Ok(wrap(self, &request, response, retry, on_retry)),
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
    let proof = Proof::new(request.url(), &metadata, !metadata.is_converted());
    let continued = Continued {
        client: client.clone(),
        request: request.clone(),
        retry,
        on_retry,
        stream,
        given: 0,
        due: 0,
        digest: digest_for(request, &proof),
        proof,
    };
    Response::new(metadata, ByteStream::new(continued))
}

fn digest_for(request: &Request, proof: &Proof) -> Option<DefaultHasher> {
    let can_skip = proof.is_conclusive() && request.range().is_none();
    (!can_skip).then(DefaultHasher::new)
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

struct Continued<F> {
    client: Client,
    request: Request,
    retry: Retry,
    on_retry: F,
    stream: ByteStream,
    proof: Proof,
    given: u64,
    /// The size that a continuation must reach, since it may not state one itself.
    due: u64,
    /// Of all that was given out, where the proof alone can't show that a response is the same.
    digest: Option<DefaultHasher>,
}

#[async_trait]
impl<F: Fn(&Error, Duration) + Send + Sync + 'static> Source for Continued<F> {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let mut next = self.stream.next_chunk().await;
        loop {
            match next {
                Err(error) if self.proof.is_resumable() || self.given == 0 => {
                    wait_to_retry(&mut self.retry, error, &self.on_retry).await?;
                    next = self.reopen().await;
                }
                Ok(Some(chunk)) => {
                    self.given += chunk.len() as u64;
                    self.digest.iter_mut().for_each(|sum| sum.write(&chunk));
                    return Ok(Some(chunk));
                }
                Ok(None) if self.given < self.due => next = Err(ended_early(self.given, self.due)),
                end => return end,
            }
        }
    }
}

impl<F> Continued<F> {
    /// Opens the request again, and gives the first bytes that were not given out yet.
    async fn reopen(&mut self) -> Result<Option<Bytes>> {
        let skips = self.digest.is_none() && self.given > 0;
        let request = match skips {
            true => self.request.clone().with_resume_from(self.given),
            false => self.request.clone(),
        };
        let response = match self.client.open(request).await {
            Err(error) if error.kind() == ErrorKind::Range => return Err(self.changed()),
            opened => opened?,
        };
        let metadata = response.metadata();
        let theirs = Proof::new(self.request.url(), metadata, !metadata.is_converted());
        let is_same = match skips {
            true => self.proof.confirms(&theirs) && theirs.is_resumable(),
            false => self.given == 0 || !self.proof.contradicts(&theirs),
        };
        if !is_same || metadata.is_unchanged() {
            return Err(self.changed());
        }
        let start = if skips { metadata.offset() } else { 0 };
        self.stream = response.into_stream()?;
        if self.given == 0 {
            self.digest = digest_for(&self.request, &theirs);
            self.proof = theirs;
        } else if self.request.range().is_none() {
            self.due = self.proof.size().unwrap_or(0);
        }
        self.pass_over(self.given.saturating_sub(start)).await?;
        self.stream.next_chunk().await
    }

    async fn pass_over(&mut self, mut left: u64) -> Result<()> {
        let mut digest = self.digest.as_ref().map(|_| DefaultHasher::new());
        while left > 0 {
            let chunk = next_within(&mut self.stream, left).await?;
            let chunk = chunk.ok_or_else(|| self.changed())?;
            digest.iter_mut().for_each(|sum| sum.write(&chunk));
            left -= chunk.len() as u64;
        }
        match digest.map(|sum| sum.finish()) == self.digest.as_ref().map(Hasher::finish) {
            true => Ok(()),
            false => Err(self.changed()),
        }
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
