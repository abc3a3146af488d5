//! Directory listings, as pure code over lines of bytes.

mod clock;
mod columns;
mod date;
mod dos;
mod entries;
mod facts;
mod ibm;
mod item;
mod locate;
mod month;
mod parser;
mod read_date;
mod unix;
mod vms;

pub(crate) use entries::Entries;
#[cfg(test)]
pub(crate) use item::{Item, Kind};
#[cfg(test)]
pub(crate) use parser::Parser;
pub(crate) use parser::Style;
