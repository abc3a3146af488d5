//! Protocols' own options, found by their type.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(super) struct Options(Vec<Arc<dyn Any + Send + Sync>>);

impl Options {
    pub(super) fn insert<T: Any + Send + Sync>(&mut self, option: T) {
        self.0.retain(|held| !held.is::<T>());
        self.0.push(Arc::new(option));
    }

    pub(super) fn without<T: Any>(&self) -> Self {
        Self(self.0.iter().filter(|it| !it.is::<T>()).cloned().collect())
    }

    pub(super) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|held| held.downcast_ref())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} set", self.0.len())
    }
}
