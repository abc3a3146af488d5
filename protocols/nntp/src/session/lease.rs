//! A session on loan from the pool.

use std::ops::{Deref, DerefMut};

use anyget_core::{Pool, PoolKey};

use super::Session;

/// When it is dropped, the session goes back to the pool if it owes us nothing, and else closes.
pub(crate) struct Lease {
    /// `None` only while it is dropped.
    session: Option<Session>,
    pool: Pool<Session>,
    key: PoolKey,
}

impl Lease {
    pub(crate) fn new(session: Session, pool: &Pool<Session>, key: &PoolKey) -> Self {
        Self {
            session: Some(session),
            pool: pool.clone(),
            key: key.clone(),
        }
    }
}

impl Deref for Lease {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.session.as_ref().expect("the lease is not dropped")
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Session {
        self.session.as_mut().expect("the lease is not dropped")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(session) = self.session.take().filter(Session::is_idle) {
            self.pool.put(self.key.clone(), session);
        }
    }
}
