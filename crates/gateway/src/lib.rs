//! An HTTP/1.0 gateway that serves every anyget scheme to old browsers.
//!
//! It is a proxy for browsers that have `http_proxy`, `gopher_proxy` and their like, and a site
//! with an address form for any browser. Listings become HTML 2.0 pages, and TLS is spoken on the
//! browser's behalf. It opens no local file, and by default no private address.
//!
//! ```
//! use anyget_gateway::Gateway;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> anyget::Result<()> {
//! let gateway = Gateway::new().with_charset(Some("latin1".parse()?));
//! let server = gateway.bind(([127, 0, 0, 1], 0).into()).await?;
//! let url = server.url().clone();
//! tokio::spawn(server.run());
//!
//! let home = anyget::Client::new().open(url).await?;
//! assert_eq!(home.metadata().media_type(), Some(&anyget::MediaType::HTML));
//! # Ok(())
//! # }
//! ```

mod answer;
mod budget;
mod charset;
mod compressed_file;
mod content;
mod gateway;
mod http;
mod length;
mod links;
mod logins;
mod markup;
mod pages;
mod peek;
mod reply;
mod request_line;
mod rewrite;
mod route;
mod server;
mod sniffing;
mod status;
#[cfg(test)]
mod tests;
mod time_limit;

pub use charset::BrowserCharset;
pub use gateway::Gateway;
pub use server::Server;
