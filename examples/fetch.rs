//! Fetches a URL of any scheme, in a few lines.
//!
//! `cargo run -p anyget-examples --bin fetch gopher://gopher.example/`

use anyget::text::printable;
use anyget::{Body, Client, Url};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = Url::guess(&std::env::args().nth(1).ok_or("usage: fetch URL")?)?;
    match Client::new().open(url).await?.into_body() {
        Body::Stream(mut stream) => {
            _ = tokio::io::copy(&mut stream, &mut tokio::io::stdout()).await?
        }
        Body::Listing(mut listing) => {
            while let Some(entry) = listing.next_entry().await? {
                println!("{:9} {}", entry.kind(), printable(entry.name()));
            }
        }
        _ => return Err("this URL opens a session: see the telnet-login example".into()),
    }
    Ok(())
}
