//! The settings for decoding attachments.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyget_core::Error;

#[cfg(feature = "newsrc")]
use crate::newsrc::Newsrc;
use crate::save::Retry;

type OnRetry = Arc<dyn Fn(&Error, Duration) + Send + Sync>;

/// How to decode attachments.
#[derive(Clone, Default)]
pub struct AttachmentOptions {
    pub(super) max_size: Option<u64>,
    pub(super) retry: Option<(Retry, OnRetry)>,
    #[cfg(feature = "newsrc")]
    pub(super) newsrc: Option<Newsrc>,
}

impl AttachmentOptions {
    /// Files of any size from all the articles, in one try.
    pub fn new() -> Self {
        Self::default()
    }

    /// A larger file is an error of its own. The [client's size](crate::Client::with_max_size)
    /// holds for all the articles together.
    #[must_use]
    pub fn with_max_size(mut self, bytes: impl Into<Option<u64>>) -> Self {
        self.max_size = bytes.into();
        self
    }

    /// Tries again until the first article comes, as [`open_with_retry`](crate::Client::open_with_retry) does.
    #[must_use]
    pub fn with_retry(
        mut self,
        retry: Retry,
        on_retry: impl Fn(&Error, Duration) + Send + Sync + 'static,
    ) -> Self {
        self.retry = Some((retry, Arc::new(on_retry)));
        self
    }

    /// Takes only unread articles, and marks them after the last file has been asked for.
    ///
    /// The articles of a file that was not saved stay unread, so a later run can finish it.
    #[cfg(feature = "newsrc")]
    #[must_use]
    pub fn with_newsrc(mut self, newsrc: impl Into<Option<Newsrc>>) -> Self {
        self.newsrc = newsrc.into();
        self
    }
}

impl fmt::Debug for AttachmentOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttachmentOptions")
            .field("max_size", &self.max_size)
            .finish_non_exhaustive()
    }
}
