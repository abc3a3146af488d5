//! Recording a real server's replies, and serving them again.

mod addresses;
mod format;
mod keys;
mod origin;
pub(crate) mod recorder;
mod relay;
mod relay_data;
pub(crate) mod replay;
mod requests;
mod tape;
mod track;

pub use self::tape::Recording;
