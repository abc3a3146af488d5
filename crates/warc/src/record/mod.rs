//! Recording what a client fetches.

mod bodies;
mod capture;
mod records;

use std::path::Path;
use std::sync::Arc;

use anyget::{Body, Client, Context, Handler, Registry, Request, Response, Result, async_trait};

use crate::description::Description;
use crate::format::Writer;
use crate::wrap::{Layer, wrap};
use capture::Capture;
use records::Ending;

/// An archive that is being added to. Clones share it.
///
/// A record is in the file before its reader is told that the body has ended. A body that fails or
/// is dropped is recorded as far as it came, and marked as truncated. Once a write has failed, so
/// does every request, with an error whose source is the `io::Error`.
#[derive(Clone, Debug)]
pub struct Recorder(Arc<Writer>);

impl Recorder {
    /// Opens or makes an archive. A new one is gzipped record by record if its name ends in `.gz`.
    ///
    /// An existing archive is read through, so this blocks. If it ends inside a record, that record
    /// is removed. A file that is damaged, is no archive or has another writer is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Arc::new(Writer::open(path.as_ref())?)))
    }

    /// The same client, which also records all but sessions. Add any handlers of your own first.
    ///
    /// It resumes no download, but asks for each from its first byte, so that the record is whole.
    pub fn record(&self, client: Client) -> Client {
        wrap(client, self)
    }

    /// Waits until the disk has all that was recorded, and fails if any write has.
    pub fn finish(self) -> Result<()> {
        self.0.sync()
    }
}

#[async_trait]
impl Layer for Recorder {
    async fn open(
        &self,
        handler: &dyn Handler,
        _: &Registry,
        mut request: Request,
        context: &Context,
    ) -> Result<Response> {
        self.0.check()?;
        if request.is_resuming() {
            request = request.with_range(None);
        }
        let mut capture = Capture::new(&self.0, handler, &request);
        let tapped = request.clone().with_options(capture.tap());
        let (metadata, body) = match handler.open(tapped, context).await {
            Ok(response) => response.into_parts(),
            Err(error) => {
                capture.describe(Description::of_failure(&error));
                capture.save(Ending::Whole).await?;
                return Err(error);
            }
        };
        let has_content = !request.is_metadata_only() && !metadata.is_unchanged();
        capture.describe(match &body {
            Body::Stream(_) => Some(Description::Stream(metadata.clone())),
            Body::Listing(listing) => Some(Description::Listing {
                metadata: metadata.clone(),
                entries: 0,
                is_cut: listing.is_cut(),
            }),
            Body::Redirect(to) => Some(Description::Redirect(metadata.clone(), to.clone())),
            _ => None,
        });
        let body = match body {
            Body::Stream(stream) if has_content => bodies::stream(stream, metadata.size(), capture)
                .await
                .into(),
            Body::Listing(listing) if has_content => {
                bodies::listing(listing, &request, capture).into()
            }
            body => {
                capture.save(Ending::Whole).await?;
                body
            }
        };
        Ok(Response::new(metadata, body))
    }
}
