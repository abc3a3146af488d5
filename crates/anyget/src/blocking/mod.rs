//! The client for programs without async.
//!
//! It has the powers of the async [`Client`](crate::Client), and is set up as one. A stream is a
//! `Read`, and a listing is an `Iterator`. A [`CancelHandle`] stops any call from another thread.
//! No call here may be made from an async task: it panics.
//!
//! ```
//! use anyget::{Url, blocking::Client};
//!
//! let client = Client::new()?;
//! let mut stream = client.open(Url::guess("./Cargo.toml")?)?.into_stream()?;
//! assert!(std::io::read_to_string(&mut stream)?.contains("anyget"));
//! # Ok::<(), anyget::Error>(())
//! ```

#[cfg(feature = "attachments")]
mod attachments;
mod cancel;
mod document;
mod driver;
mod queue;
mod response;
mod session;
#[cfg(feature = "render")]
mod view;

#[cfg(feature = "attachments")]
pub use attachments::Attachments;
pub use cancel::CancelHandle;
pub use document::Document;
pub use queue::Queue;
pub use response::{Body, ByteStream, Listing, Response};
pub use session::{Session, SessionReader, SessionWriter};
#[cfg(feature = "render")]
pub use view::View;

use std::time::Duration;

use crate::save::{self, Destination, Retry, SaveOptions, Saved};
use crate::{Error, IntoRequest, Reading, Redirect, Request, Result, Url};
use driver::Driver;

/// Opens URLs, and waits. Clones share one background thread, and their connections.
#[derive(Clone, Debug)]
pub struct Client {
    client: crate::Client,
    driver: Driver,
}

impl Client {
    /// A client for every protocol of this build.
    pub fn new() -> Result<Self> {
        Self::from_async(crate::Client::new())
    }

    /// A client with the handlers and settings of an async one.
    pub fn from_async(client: crate::Client) -> Result<Self> {
        let driver = Driver::start()?;
        Ok(Self { client, driver })
    }

    /// Lets the handle cancel this client's calls, and those of all that it opens from now on.
    ///
    /// Other clones of the client are not affected. So give each job a clone with a new handle.
    #[must_use]
    pub fn with_cancel_handle(mut self, handle: &CancelHandle) -> Self {
        self.driver = self.driver.with_cancel_handle(handle);
        self
    }

    /// The async client inside, to read its settings.
    pub fn as_async(&self) -> &crate::Client {
        &self.client
    }

    /// See [`Client::open`](crate::Client::open).
    pub fn open(&self, request: impl IntoRequest) -> Result<Response> {
        let response = self.driver.run(self.client.open(request))?;
        Ok(Response::driven_by(response, &self.driver))
    }

    /// See [`Client::open_once`](crate::Client::open_once).
    pub fn open_once(&self, request: impl IntoRequest) -> Result<Response> {
        let response = self.driver.run(self.client.open_once(request))?;
        Ok(Response::driven_by(response, &self.driver))
    }

    /// See [`Client::open_with_retry`](crate::Client::open_with_retry).
    pub fn open_with_retry(
        &self,
        request: impl IntoRequest,
        retry: Retry,
        on_retry: impl Fn(&Error, Duration) + Send + Sync + 'static,
    ) -> Result<Response> {
        let opening = self.client.open_with_retry(request, retry, on_retry);
        Ok(Response::driven_by(self.driver.run(opening)?, &self.driver))
    }

    /// See [`Client::read`](crate::Client::read).
    pub fn read(&self, response: Response, reading: &Reading) -> Result<Document> {
        let driver = response.driver.cancelled_with(&self.driver);
        let (client, response, reading) = (self.client.clone(), response.response, reading.clone());
        let document =
            driver.run_computation(async move { client.read(response, &reading).await })?;
        Ok(Document { document, driver })
    }

    /// See [`Client::view`](crate::Client::view).
    #[cfg(feature = "render")]
    pub fn view(&self, response: Response, options: &crate::view::ViewOptions) -> Result<View> {
        let driver = response.driver.cancelled_with(&self.driver);
        let (client, response, options) = (self.client.clone(), response.response, options.clone());
        let view = driver.run_computation(async move { client.view(response, &options).await })?;
        Ok(View { view, driver })
    }

    /// See [`Client::list_links`](crate::Client::list_links).
    #[cfg(feature = "render")]
    pub fn list_links(&self, response: Response) -> Result<Response> {
        let driver = response.driver.cancelled_with(&self.driver);
        let (client, page) = (self.client.clone(), response.response);
        let response = driver.run_computation(async move { client.list_links(page).await })?;
        Ok(Response { response, driver })
    }

    /// See [`Client::save`](crate::Client::save).
    pub fn save(
        &self,
        request: impl IntoRequest,
        destination: Destination,
        options: &SaveOptions,
    ) -> Result<Saved> {
        let saving = self.client.save(request, destination, options);
        self.driver.run(saving)
    }

    /// See [`Client::save_response`](crate::Client::save_response).
    pub fn save_response(
        &self,
        response: Response,
        destination: Destination,
        options: &SaveOptions,
    ) -> Result<Saved> {
        let driver = response.driver.cancelled_with(&self.driver);
        driver.run((self.client).save_response(response.response, destination, options))
    }

    /// See [`Client::save_all`](crate::Client::save_all). After a cancel, the downloads that had
    /// ended keep their results.
    pub fn save_all(
        &self,
        downloads: impl IntoIterator<Item = (Request, Destination)>,
        options: &SaveOptions,
    ) -> Vec<Result<Saved>> {
        let mut queue = save::Queue::new(&self.client, options);
        let mut results = Vec::new();
        for (request, destination) in downloads {
            results.push(Err(cancel::cancelled().with_url(request.url())));
            queue.push(request, destination);
        }
        // Its only failure is a cancel, which the results tell.
        let _: Result<()> = self.driver.run(async {
            let mut queue = queue;
            while let Some(download) = queue.next_finished().await {
                results[download.index] = download.result;
            }
            Ok(())
        });
        results
    }

    /// An empty queue of downloads, which all have these options.
    pub fn queue(&self, options: &SaveOptions) -> Queue {
        Queue::start(save::Queue::new(&self.client, options), &self.driver)
    }

    /// See [`Client::follow`](crate::Client::follow).
    pub fn follow(&self, request: Request, redirect: &Redirect) -> Result<Request> {
        self.client.follow(request, redirect)
    }

    /// See [`Client::follow_link`](crate::Client::follow_link).
    pub fn follow_link(&self, page: &Request, link: &Url) -> Result<Request> {
        self.client.follow_link(page, link)
    }

    /// See [`Client::search_url`](crate::Client::search_url).
    pub fn search_url(&self, url: &Url, words: &str) -> Result<Url> {
        self.client.search_url(url, words)
    }
}
