//! The handler.

use std::fs;

use anyget_core::{
    Capability, Context, Handler, Metadata, Redirect, Request, Response, Result, Url, async_trait,
};

use crate::disk::{blocking, modified, unreadable};
use crate::{content, folder, target};

/// Opens `file:` URLs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileHandler {}

impl FileHandler {
    /// A handler for all the files that the process may read.
    pub fn new() -> Self {
        Self::default()
    }
}

#[async_trait]
impl Handler for FileHandler {
    fn schemes(&self) -> &[&str] {
        &["file"]
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        let url = request.url().clone();
        let response = match target::is_local(&url) {
            true => blocking(move || open_local(&request)).await,
            false => hand_over(&url),
        };
        response.map_err(|error| error.with_url(&url))
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        match capability {
            Capability::Range | Capability::LocalFiles => true,
            Capability::Login | Capability::Tls => !target::is_local(url),
            _ => false,
        }
    }
}

fn open_local(request: &Request) -> Result<Response> {
    let path = target::path(request.url())?;
    let stat = fs::metadata(&path).map_err(unreadable)?;
    let metadata = Metadata::new(request.url());
    match stat.is_dir() {
        true => folder::open(&path, metadata.with_modified(modified(&stat)), request),
        false => content::open(&path, &stat, metadata, request),
    }
}

fn hand_over(url: &Url) -> Result<Response> {
    let redirect = Redirect::hand_over(url.with_scheme("ftp")?).with_hint(
        "file://HOST/ is fetched by FTP; for a local file, write three slashes: file:///PATH",
    );
    Ok(Response::new(Metadata::new(url), redirect))
}
