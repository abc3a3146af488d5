//! The `wais:` handler of anyget: Wide Area Information Servers, which speak Z39.50-1988.
//!
//! | URL | Opens |
//! | --- | --- |
//! | `wais://host/database` | A search entry, the database's description and its catalog |
//! | `wais://host/database?words` | Hits, best first |
//! | `wais://host/database/type/id` | A document, of any size and type |
//!
//! ```
//! use anyget_core::{Handler, Url};
//! use anyget_wais::WaisHandler;
//!
//! let database = Url::parse("wais://wais.example/directory-of-servers")?;
//! let search = WaisHandler::new().search_url(&database, "tide tables").unwrap();
//! assert_eq!(search.as_str(), "wais://wais.example/directory-of-servers?tide%20tables");
//! # Ok::<(), anyget_core::Error>(())
//! ```

mod association;
mod chunk;
mod doc_id;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod handler;
mod hit;
mod retrieval;
mod search;
mod source;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod wire;

pub use handler::WaisHandler;
