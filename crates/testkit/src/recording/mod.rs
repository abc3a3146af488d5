//! Recording a real server's replies, and serving them again.

mod addresses;
mod exchange;
mod format;
mod keys;
mod log;
mod origin;
pub(crate) mod recorder;
mod relay;
mod relay_data;
pub(crate) mod replay;
mod requests;

pub use self::exchange::Recording;
