//! A session on loan from the pool.

use std::ops::{Deref, DerefMut};

use anyget_core::Pooled;

use super::Session;

/// When it is dropped, the session goes back to the pool if no reply is pending, and else closes.
pub(crate) struct Lease(Option<Pooled<Session>>);

impl Lease {
    pub(crate) fn new(session: Pooled<Session>) -> Self {
        Self(Some(session))
    }
}

impl Deref for Lease {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.0.as_ref().expect("only a drop takes the session")
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Session {
        self.0.as_mut().expect("only a drop takes the session")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(session) = self.0.take().filter(|session| session.is_idle()) {
            session.release();
        }
    }
}
