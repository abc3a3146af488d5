//! A handler for `finger://host/user` (RFC 1288), written outside the library.
//!
//! It gets proxies, timeouts, the trace, anchors and saving without a line of its own.
//!
//! `cargo run -p anyget-examples --bin finger finger://finger.example/ann`

use anyget::url::percent;
use anyget::{
    ByteStream, Client, Context, Endpoint, Form, Handler, MediaType, Metadata, Reading, Request,
    Response, Result, async_trait, check_command,
};

const FINGER_PORT: u16 = 79;

struct FingerHandler;

#[async_trait]
impl Handler for FingerHandler {
    fn schemes(&self) -> &[&str] {
        &["finger"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let url = request.url();
        let user = percent::decode(url.path().trim_start_matches('/'));
        check_command(&user)?;

        let endpoint = Endpoint::with_default_port(url, FINGER_PORT)?;
        let mut connection = context.connect(&endpoint).await?;
        let metadata = Metadata::new(url).with_media_type(MediaType::TEXT);
        if request.is_metadata_only() {
            return Ok(Response::new(metadata, ByteStream::empty()));
        }
        connection.send_line(&user).await?;
        Ok(Response::new(metadata, connection.into_stream()))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("usage: finger URL")?;
    let client = Client::new().with_handler(FingerHandler);
    let response = client.open(url).await?;
    let document = client
        .read(response, &Reading::new().with_form(Form::Printable))
        .await?;
    tokio::io::copy(&mut document.into_stream(), &mut tokio::io::stdout()).await?;
    Ok(())
}

#[cfg(test)]
#[tokio::test]
async fn it_passes_the_conformance_suite() {
    use anyget_testkit::{Conformance, Script, ScriptedMock};

    let plan = "Login: ann\r\nPlan: grow beans\r\n";
    let server = ScriptedMock::play("finger", Script::new().read_line().send(plan));
    let suite = Conformance::new(FingerHandler)
        .server(&server)
        .wire_checks();
    suite.stream(&server.url("/ann"), plan).run().await;
}
