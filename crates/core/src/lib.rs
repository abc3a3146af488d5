//! What a protocol handler for anyget is made of: requests, responses, errors and dialling.
//!
//! A [`Handler`] turns a [`Request`] into a [`Response`]. The [`Context`] lends it timeouts, the
//! trace and the route to a host, so that proxies and TLS work alike for every scheme. Programs
//! that only fetch want the `anyget` crate, which re-exports all of this.
//!
//! ```
//! use anyget_core::{Context, Endpoint, Handler, Metadata, Registry, Request, Response, Result};
//!
//! struct Daytime;
//!
//! #[anyget_core::async_trait]
//! impl Handler for Daytime {
//!     fn schemes(&self) -> &[&str] {
//!         &["daytime"]
//!     }
//!
//!     async fn open(&self, request: Request, context: &Context) -> Result<Response> {
//!         let endpoint = Endpoint::with_default_port(request.url(), 13)?;
//!         let connection = context.connect(&endpoint).await?;
//!         Ok(Response::new(Metadata::new(request.url()), connection.into_stream()))
//!     }
//! }
//!
//! let mut registry = Registry::new();
//! registry.register(Daytime);
//! assert!(registry.handler("daytime").is_ok());
//! ```

mod context;
mod date;
#[doc(hidden)]
pub mod descriptors;
mod error;
mod format;
mod handler;
#[doc(hidden)]
pub mod local_file;
mod metadata;
mod net;
mod redirect;
mod registry;
mod request;
mod response;
mod tap;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod text_file;
mod time_limit;
mod trace;
mod transfer_log;

pub use anyget_text::Charset;
pub use anyget_url::{Host, Origin, Url};
pub use async_trait::async_trait;
pub use bytes::Bytes;

pub use context::Context;
pub use error::{Error, ErrorKind, Remedy, Result};
pub use format::Format;
pub use handler::{Capability, Handler};
pub use metadata::Metadata;
pub use metadata::attribute;
pub use metadata::attributes::{Attributes, Value};
pub use metadata::entry::{Entry, EntryKind};
pub use metadata::headers::Headers;
#[doc(hidden)]
pub use metadata::headers::header_text;
pub use metadata::media_type::MediaType;
pub use metadata::timestamp::{Precision, Timestamp};
pub use net::address_rule::{AddressRule, Network};
pub use net::connect_to::ConnectTo;
pub use net::connection::{Connection, MAX_LINE_LENGTH, check_command};
#[doc(hidden)]
pub use net::dial::TCP_KEEPALIVE;
pub use net::endpoint::Endpoint;
pub use net::exchange::Exchange;
#[doc(hidden)]
pub use net::idle::close_idle_connections;
pub use net::ip_version::IpVersion;
pub use net::pool::{Pool, PoolKey, Pooled};
pub use net::proxy::{Proxies, Proxy, ProxyKind};
pub use net::resolve::Resolve;
pub use net::route::Route;
#[cfg(feature = "tls")]
pub use net::{client_certificate::ClientCertificate, tls_settings::TlsVersion, trust::Trust};
pub use redirect::Redirect;
pub use registry::Registry;
pub use request::{ByteRange, Login, Request, encode_words};
pub use response::download::{Download, DownloadState};
pub use response::listing::Listing;
#[doc(hidden)]
pub use response::meter;
pub use response::negotiated::{Negotiated, SessionOption, SessionSide};
pub use response::session::{
    Session, SessionEvent, SessionReader, SessionSink, SessionWriter, WindowSize,
};
pub use response::source::Source;
pub use response::stream::ByteStream;
pub use response::{Body, Response};
pub use tap::{Tap, Tapped};
#[doc(hidden)]
pub use time_limit::wait_for_server;
pub use trace::TraceKind;
pub use transfer_log::{TransferLog, TransferReport};
