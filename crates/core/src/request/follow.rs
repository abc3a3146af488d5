//! The request that a redirect or a link leads to, and which secrets go along.

use super::{Login, Redirects, Request};
use crate::{Redirect, TransferLog, Url};

impl Request {
    /// The request that follows a redirect. The fragment survives if the new URL names none.
    #[doc(hidden)]
    #[must_use]
    pub fn redirected(mut self, redirect: &Redirect) -> Self {
        let target = match redirect.url().fragment() {
            Some(_) => redirect.url().clone(),
            None => redirect.url().with_fragment(self.url.fragment()),
        };
        let hands_secrets_over = redirect.is_hand_over() && !self.is_redirected_away();
        let left = std::mem::replace(&mut self.url, target);
        self.redirects = (!hands_secrets_over).then(|| {
            Box::new(Redirects {
                first: self.redirects.map_or_else(|| left.clone(), |it| it.first),
                previous: left,
            })
        });
        self.host_login = None;
        self
    }

    /// The request for a link of the page that this one opened.
    #[doc(hidden)]
    #[must_use]
    pub fn linked(&self, url: Url, is_same_server: bool) -> Self {
        let fits_link = |login: &Login| {
            let named = Login::from_url(&url);
            named.is_none_or(|named| named.user() == login.user() && named.password().is_none())
        };
        Self {
            is_linked_away: !(is_same_server && self.is_at_first_origin()),
            login: self
                .login()
                .filter(|login| is_same_server && fits_link(login)),
            charset: self.charset.filter(|_| is_same_server),
            requires_tls: self.requires_tls,
            limit: self.limit,
            kind_limits: self.kind_limits.clone(),
            options: self.options.without::<TransferLog>(),
            ..Self::new(url)
        }
    }
}
