//! From a ready session to a response.

mod article;
mod group;
mod groups;
mod mailbox;
mod survey;

use anyget_core::{Error, ErrorKind, Request, Response, Result};

use crate::session::lease::Lease;
use crate::target::Target;

/// What to fetch, and in which form.
pub(crate) struct Fetch<'a> {
    request: &'a Request,
    target: Target,
    mbox: bool,
}

impl<'a> Fetch<'a> {
    pub(crate) fn new(request: &'a Request, mbox: bool) -> Result<Self> {
        let target = Target::parse(request.url())?;
        if mbox && matches!(target, Target::Groups(_)) {
            return Err(
                Error::new(ErrorKind::Usage, "a list of groups can't be a mailbox")
                    .with_hint("name one group"),
            );
        }
        Ok(Self {
            request,
            target,
            mbox,
        })
    }

    pub(crate) async fn run(&self, session: Lease) -> Result<Response> {
        let request = self.request;
        match &self.target {
            Target::Groups(pattern) => groups::open(session, request, pattern).await,
            Target::Group { name, span } if self.mbox => {
                mailbox::open(session, request, name, *span).await
            }
            Target::Group { name, span } => group::open(session, request, name, *span).await,
            Target::Article(which) => article::open(session, request, which, self.mbox).await,
        }
    }
}
