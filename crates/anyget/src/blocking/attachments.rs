//! Decoding attachments without async.

use std::path::Path;

use super::Client;
use super::driver::Driver;
use crate::attachments::{self, Attachment, AttachmentOptions};
use crate::{IntoRequest, Metadata, Result};

impl Client {
    /// See [`Client::attachments`](crate::Client::attachments).
    pub fn attachments(
        &self,
        request: impl IntoRequest,
        folder: impl AsRef<Path>,
        options: &AttachmentOptions,
    ) -> Result<Attachments> {
        let files = self
            .driver
            .run(self.client.attachments(request, folder, options))?;
        let driver = self.driver.clone();
        Ok(Attachments { files, driver })
    }
}

/// The files of some articles, as they become whole. Go on after an error: the others still come.
#[derive(Debug)]
pub struct Attachments {
    files: attachments::Attachments,
    driver: Driver,
}

impl Attachments {
    /// That of the article or the group.
    pub fn metadata(&self) -> &Metadata {
        self.files.metadata()
    }
}

impl Iterator for Attachments {
    type Item = Result<Attachment>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = async { self.files.next_file().await.transpose() };
        self.driver.next_item(next)
    }
}
