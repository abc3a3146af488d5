//! The runtime behind the blocking client.

use std::convert::Infallible;
use std::sync::Arc;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::{Error, ErrorKind, Result};

/// A runtime on a thread of its own, so that connections close and stay alive between calls.
/// The thread ends with the last clone.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    handle: Handle,
    _in_use: Arc<oneshot::Sender<Infallible>>,
}

impl Driver {
    pub(super) fn start() -> Result<Self> {
        Self::start_thread()
            .map_err(|error| Error::from_io(ErrorKind::Limit, "can't start the client", error))
    }

    pub(super) fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.handle.block_on(work)
    }

    pub(super) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        self.handle.spawn(work)
    }

    fn start_thread() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (in_use, unused) = oneshot::channel();
        let thread = thread::Builder::new().name("anyget".into());
        thread.spawn(move || _ = runtime.block_on(unused))?;
        Ok(Self {
            handle,
            _in_use: Arc::new(in_use),
        })
    }
}
