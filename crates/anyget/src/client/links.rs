//! Whether a link may be followed, and with which login.

use super::settings::Client;
use crate::{Capability, Error, ErrorKind, Origin, Request, Result, Url};

impl Client {
    /// The request that follows a link from a page, or why the link may not be followed.
    ///
    /// `page` is the [request](crate::Response::request) that gave the page. Only a local page may
    /// lead to a local file, and the link's scheme must be known and allowed. A link may open a
    /// session, so ask [`supports`](Self::supports) first if no person chose it.
    ///
    /// The page's login and charset go along within its [origin](Url::origin), unless the link
    /// names another user. Its limits, options and need for TLS always do. As after a redirect, a
    /// link to another origin gets no secret header and no `default` login of a netrc file.
    ///
    /// ```
    /// use anyget::{Client, Request, Url};
    ///
    /// let client = Client::new();
    /// let page: Request = "ftp://ann:secret@ftp.example/pub/".parse()?;
    /// let follow = |link| client.follow_link(&page, &Url::parse(link)?);
    ///
    /// assert_eq!(follow("ftp://ftp.example/pub/a")?.login(), page.login());
    /// assert_eq!(follow("ftp://other.example/a")?.login(), None);
    /// assert!(follow("file:///etc/passwd").is_err());
    /// # Ok::<(), anyget::Error>(())
    /// ```
    pub fn follow_link(&self, page: &Request, link: &Url) -> Result<Request> {
        let handler = self.handler(link).map_err(|error| error.with_url(link))?;
        let is_page_local = self.supports(page.url(), Capability::LocalFiles);
        if handler.supports(link, Capability::LocalFiles) && !is_page_local {
            let message = "a server's link can't open a local file";
            return Err(Error::new(ErrorKind::SchemeNotAllowed, message).with_url(link));
        }
        let is_same_server = self.server_of(page.url()) == self.server_of(link);
        Ok(page.linked(link.clone(), is_same_server))
    }

    /// The URL's origin, under one name where a protocol has two schemes for the same server.
    fn server_of(&self, url: &Url) -> Origin {
        // A newsgroup lists its articles under the second, and a catalogue its records.
        let renamed = match url.scheme() {
            "news" => url.with_scheme("nntp").ok(),
            "snews" => url.with_scheme("nntps").ok(),
            "z39.50s" => url.with_scheme("z39.50r").ok(),
            _ => None,
        };
        self.registry().origin(renamed.as_ref().unwrap_or(url))
    }
}
