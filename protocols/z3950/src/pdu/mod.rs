//! The messages of Z39.50 version 3, as pure code over bytes.

mod bib1;
mod diagnostic;
pub(crate) mod reply;
pub(crate) mod request;
mod tag;

pub(crate) use diagnostic::Diagnostic;
