//! What is behind a client's handle.

use std::sync::{Arc, Mutex};

use anyget::blocking::{self, CancelHandle};
use anyget::url::percent;
use anyget::zmodem::Receiver;
use anyget::{Request, Result, Url};

use crate::guard::{LastFailure, lock, misuse};
use crate::options::{CallOptions, ConnectionOptions};
use crate::progress::Progress;

/// Options, open connections, and the message of the latest failure.
#[derive(Debug, Default)]
pub struct Client(pub(crate) Arc<Shared>);

/// A client's responses keep this, so they may outlive its handle. No lock is held while waiting.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub(crate) last_failure: LastFailure,
    pub(crate) options: Mutex<CallOptions>,
    pub(crate) progress: Mutex<Progress>,
    connections: Mutex<Connections>,
    cancel: Mutex<CancelHandle>,
}

#[derive(Debug, Default)]
struct Connections {
    options: ConnectionOptions,
    /// Made at the first use, once the options are set.
    client: Option<blocking::Client>,
}

impl Shared {
    pub(crate) fn set(&self, name: &str, value: &[u8]) -> Result<()> {
        if lock(&self.options).set(name, value)? {
            return Ok(());
        }
        let mut connections = lock(&self.connections);
        if !connections.options.set(name, value)? {
            return Err(misuse(format!("there is no option \"{name}\""))
                .with_hint("anyget.h lists them at anyget_set"));
        }
        connections.client = None;
        Ok(())
    }

    pub(crate) fn cancel(&self) {
        lock(&self.cancel).cancel();
    }

    pub(crate) fn reset(&self) {
        let mut cancel = lock(&self.cancel);
        // A handle that has not been used must stay, for the responses that are open.
        if cancel.is_cancelled() {
            *cancel = CancelHandle::new();
        }
    }

    /// The request for an address that a person typed.
    pub(crate) fn request(&self, address: &[u8]) -> Result<Request> {
        let url = Url::guess(&percent::encode_invalid_utf8(address))?;
        lock(&self.options).request(url)
    }

    /// The request for a link that a server wrote on a page, with any words to search for.
    pub(crate) fn linked_request(
        &self,
        page: &Request,
        link: &str,
        words: &str,
    ) -> Result<Request> {
        let (client, link) = (self.blocking()?, page.url().without_password().join(link)?);
        let link = match words {
            "" => link,
            _ => client.search_url(&link, words)?,
        };
        Ok(lock(&self.options).apply(client.follow_link(page, &link)?))
    }

    pub(crate) fn zmodem_receiver(&self) -> Option<Receiver> {
        let folder = lock(&self.options).zmodem_folder.clone()?;
        Some(Receiver::new(folder).with_max_size(lock(&self.connections).options.max_size))
    }

    pub(crate) fn blocking(&self) -> Result<blocking::Client> {
        let Connections { options, client } = &mut *lock(&self.connections);
        let client = match client {
            Some(client) => client,
            None => client.insert(blocking::Client::from_async(options.client())?),
        };
        Ok(client.clone().with_cancel_handle(&lock(&self.cancel)))
    }
}
