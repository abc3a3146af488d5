//! The `z39.50r:` and `z39.50s:` handler of anyget: library catalogues over Z39.50 version 3.
//!
//! | URL | Opens |
//! | --- | --- |
//! | `z39.50r://host/database?id` | The record with that id (RFC 2056) |
//! | `z39.50s://host/database` | A search entry |
//! | `z39.50s://host/database/search?query=words` | Hits, for words or a PQF query |
//! | `z39.50s://host/database/search?query=words&start=51` | The hits from the 51st on |
//! | `z39.50s://host/database/search?query=words&record=3` | The third hit |
//!
//! `rs=` chooses the record syntax and `esn=` the element set. The handler also brings the formats
//! that make MARC and OPAC records readable.
//!
//! ```
//! use anyget_core::{Handler, Url};
//! use anyget_z3950::Z3950Handler;
//!
//! let catalogue = Url::parse("z39.50s://library.example/books;rs=xml")?;
//! let search = Z3950Handler::new().search_url(&catalogue, "moby dick").unwrap();
//! assert_eq!(search.as_str(), "z39.50s://library.example/books/search?query=moby%20dick&rs=xml");
//! # Ok::<(), anyget_core::Error>(())
//! ```

mod answer;
mod association;
mod ber;
mod collection;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod handler;
mod marc;
mod opac;
mod pdu;
mod query;
mod raw;
mod record;
mod results;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod xml;

pub use handler::Z3950Handler;
