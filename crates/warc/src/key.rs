//! What a record is filed under: a URL, and the variant of it that was asked for.

use anyget::{ByteRange, Handler, Request, Url};

/// The URL as a record names it. An FTP user's name stays, since it decides which files there are.
pub(crate) fn target(url: &Url) -> Url {
    match url.scheme() {
        "http" | "https" => url.without_userinfo().without_fragment(),
        _ => url.without_password().without_fragment(),
    }
}

/// How a request differs from a plain one for all of the URL's usual content.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    /// The handler's own word, such as `mbox`.
    own: Option<String>,
    is_raw: bool,
    /// A listing tells when a limit has cut it. A stream of entries does not, so the limit is noted.
    limit: Option<u64>,
    range: Option<ByteRange>,
    is_metadata_only: bool,
}

impl Variant {
    pub(crate) fn of(handler: &dyn Handler, request: &Request) -> Self {
        let own = handler.variant(request);
        let is_metadata_only = request.is_metadata_only();
        Self {
            limit: (request.limit()).filter(|_| request.is_raw() || own.is_some()),
            own,
            is_raw: request.is_raw(),
            range: (request.range()).filter(|_| !request.is_resuming() && !is_metadata_only),
            is_metadata_only,
        }
    }

    /// The variant of a record that has the server's own bytes, and so serves raw requests too.
    pub(crate) fn without_raw(&self) -> Self {
        Self {
            is_raw: false,
            limit: self.limit.filter(|_| self.own.is_some()),
            ..self.clone()
        }
    }

    pub(crate) fn with_raw(&self) -> Self {
        Self {
            is_raw: true,
            ..self.clone()
        }
    }

    /// The variant that has all of the content.
    pub(crate) fn whole(&self) -> Self {
        Self {
            range: None,
            is_metadata_only: false,
            ..self.clone()
        }
    }

    pub(crate) fn is_range(&self) -> bool {
        self.range.is_some()
    }

    pub(crate) fn is_metadata_only(&self) -> bool {
        self.is_metadata_only
    }

    /// As a record has it. It is empty for a plain request.
    pub(crate) fn words(&self) -> String {
        let words = [
            (self.own.as_ref()).map(|own| own.escape_default().to_string()),
            self.is_raw.then(|| "raw".to_owned()),
            self.limit.map(|limit| format!("limit={limit}")),
            self.range.map(|range| format!("range={range}")),
            self.is_metadata_only.then(|| "head".to_owned()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
