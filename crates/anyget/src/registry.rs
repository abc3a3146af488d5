//! The handlers that come with anyget.

use crate::Registry;

/// A registry of every protocol that this build has a feature for.
pub fn default_registry() -> Registry {
    #[allow(unused_mut, reason = "a build may have no protocol")]
    let mut registry = Registry::new();
    registry
}
