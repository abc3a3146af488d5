//! Saving one URL, or a batch that is known in advance.

use anyget_core::{Request, Result};

use super::destination::Destination;
use super::event::Saved;
use super::options::SaveOptions;
use super::queue::Queue;
use crate::{Client, IntoRequest};

impl Client {
    /// Saves what a URL opens, whole, whatever its fragment. A listing is saved a line an entry.
    ///
    /// Dropping the future stops the download, and keeps the part as a failure would.
    pub async fn save(
        &self,
        request: impl IntoRequest,
        destination: Destination,
        options: &SaveOptions,
    ) -> Result<Saved> {
        let download = (request.into_request()?, destination);
        self.save_all([download], options).await.swap_remove(0)
    }

    /// Saves many URLs in parallel, as a [`Queue`] does, and gives their results in the same order.
    ///
    /// A failure stops no other download. Of those that want the same name, one gets it, and
    /// the others get `NAME.1`, `NAME.2` and so on. A server that says it is busy gets fewer at once.
    pub async fn save_all(
        &self,
        downloads: impl IntoIterator<Item = (Request, Destination)>,
        options: &SaveOptions,
    ) -> Vec<Result<Saved>> {
        let mut queue = Queue::new(self, options);
        for (request, destination) in downloads {
            queue.push(request, destination);
        }
        let mut finished = Vec::with_capacity(queue.len());
        while let Some(download) = queue.next_finished().await {
            finished.push(download);
        }
        finished.sort_unstable_by_key(|download| download.index);
        let results = finished.into_iter().map(|download| download.result);
        results.collect()
    }
}
