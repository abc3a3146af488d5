//! Saving one URL, or a batch that is known in advance.

use anyget_core::{Request, Response, Result};

use super::destination::{Destination, Place};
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

    /// Saves a response that is open already, without fetching it again. So a program can look at
    /// the metadata first, and then show the content or save it.
    ///
    /// The server is asked again only for a retry, or for the rest of a part that the options say
    /// to resume. In a folder, a name that comes from a redirect never replaces a file.
    pub async fn save_response(
        &self,
        response: Response,
        destination: Destination,
        options: &SaveOptions,
    ) -> Result<Saved> {
        let mut options = options.clone();
        match response.request() {
            Some(request) => {
                let is_redirected = request.redirected_from().is_some();
                options.no_clobber |= is_redirected && matches!(destination.0, Place::Folder(_));
            }
            None => (options.resume, options.resume_at) = (false, None),
        }
        let mut queue = Queue::new(self, &options);
        queue.push_opened(response, destination);
        results_in_order(queue).await.swap_remove(0)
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
        results_in_order(queue).await
    }
}

async fn results_in_order(mut queue: Queue) -> Vec<Result<Saved>> {
    let mut finished = Vec::with_capacity(queue.len());
    while let Some(download) = queue.next_finished().await {
        finished.push(download);
    }
    finished.sort_unstable_by_key(|download| download.index);
    let results = finished.into_iter().map(|download| download.result);
    results.collect()
}
