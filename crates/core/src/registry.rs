//! Which handler serves which scheme.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::{Error, ErrorKind, Format, Handler, MediaType, Origin, Result, Url};

/// The handlers by scheme, and the formats that they bring.
#[derive(Clone, Default)]
pub struct Registry {
    handlers: BTreeMap<String, Arc<dyn Handler>>,
    formats: Vec<Format>,
}

impl Registry {
    /// A registry that knows no scheme.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a handler, which replaces any earlier one for its schemes and formats.
    pub fn register(&mut self, handler: impl Handler) -> &mut Self {
        let handler: Arc<dyn Handler> = Arc::new(handler);
        self.formats.extend(handler.formats());
        for scheme in handler.schemes() {
            self.handlers
                .insert(scheme.to_ascii_lowercase(), Arc::clone(&handler));
        }
        self
    }

    /// The handler of a scheme, or an error that lists the known ones.
    pub fn handler(&self, scheme: &str) -> Result<&dyn Handler> {
        match self.handlers.get(&scheme.to_ascii_lowercase()) {
            Some(handler) => Ok(handler.as_ref()),
            None => {
                let known = self.schemes().collect::<Vec<_>>().join(", ");
                let message = format!("unknown scheme \"{scheme}\"");
                Err(Error::new(ErrorKind::UnknownScheme, message)
                    .with_hint(format!("the known ones are {known}")))
            }
        }
    }

    /// The URL's origin, with the [default port](Handler::default_port) of its handler.
    pub fn origin(&self, url: &Url) -> Origin {
        let handler = self.handlers.get(url.scheme());
        let port = handler.and_then(|handler| handler.default_port(url.scheme()));
        url.origin().or_port(port)
    }

    /// The known schemes, in alphabetical order.
    pub fn schemes(&self) -> impl Iterator<Item = &str> {
        self.handlers.keys().map(String::as_str)
    }

    /// What makes a media type readable, if a handler brought it.
    pub fn format(&self, media_type: &MediaType) -> Option<&Format> {
        self.formats
            .iter()
            .rfind(|format| format.media_type() == media_type)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.schemes()).finish()
    }
}
