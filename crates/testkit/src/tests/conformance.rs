//! The suite must pass a stranger's sound handler, and name the flaw of each unsound one.

use anyget_core::*;

use super::{assert_holds, panic_message};
use crate::text::percent_decode;
use crate::{Conformance, GopherMock, Setup, Tls};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    WrongSize,
    WrongRange,
    SendsFragment,
    TracesPassword,
    Smuggles,
    HidesErrors,
}

/// Sends the path, and gives what comes back.
struct Tiny(Flaw);

#[async_trait]
impl Handler for Tiny {
    fn schemes(&self) -> &[&str] {
        &["gopher", "gophers"]
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::Range
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let (url, flaw) = (request.url(), self.0);
        let endpoint = Endpoint::from_url(url)?;
        let mut connection = match url.scheme() {
            "gophers" => context.connect_tls(&endpoint).await?,
            _ => context.connect(&endpoint).await?,
        };
        let mut line = percent_decode(url.path().as_bytes());
        match flaw {
            Flaw::SendsFragment => line.extend(url.fragment().unwrap_or_default().bytes()),
            Flaw::TracesPassword => context.trace(TraceKind::Note, url.as_str()),
            Flaw::Smuggles => connection.send(&[&line[..], b"\r\n"].concat()).await?,
            _ => {}
        }
        if flaw != Flaw::Smuggles {
            connection.send_line(line).await?;
        }
        let content = match connection.into_stream().into_bytes(1000).await {
            Err(_) if flaw == Flaw::HidesErrors => Vec::new(),
            Ok(content) if content.starts_with(b"3") => {
                return Err(Error::new(ErrorKind::NotFound, "no such item"));
            }
            outcome => outcome?,
        };
        let metadata = Metadata::new(url)
            .with_size(content.len() as u64 + u64::from(flaw == Flaw::WrongSize))
            .with_offset(u64::from(
                flaw == Flaw::WrongRange && request.range().is_some(),
            ));
        Ok(Response::new(metadata, ByteStream::from_bytes(content)))
    }
}

fn run(flaw: Flaw, setup: Setup) {
    let gopher = GopherMock::start_with(setup).unwrap();
    gopher.file("/a", "Hello, world");
    let suite = Conformance::new(Tiny(flaw))
        .server(&gopher)
        .stream(&gopher.url("/a"), "Hello, world")
        .missing(&gopher.url("/none"));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build().unwrap().block_on(suite.run());
}

#[test]
fn a_sound_handler_conforms_with_and_without_tls() {
    run(Flaw::None, Setup::new());
    run(Flaw::None, Setup::new().tls(Tls::Implicit));
}

#[test]
fn each_flaw_is_named() {
    for (flaw, check) in [
        (Flaw::WrongSize, "[metadata]"),
        (Flaw::WrongRange, "[range]"),
        (Flaw::SendsFragment, "[fragment]"),
        (Flaw::TracesPassword, "[password]"),
        (Flaw::Smuggles, "[line ends]"),
        (Flaw::HidesErrors, "[faults]"),
    ] {
        let message = panic_message(|| run(flaw, Setup::new()));
        assert!(
            message.lines().skip(1).all(|line| line.contains(check)),
            "{message}"
        );
    }
}

#[test]
fn bad_certificates_can_be_had() {
    let tls = || Setup::new().tls(Tls::Implicit);
    for setup in [
        tls().expired_certificate(),
        tls().certificate_names(["other.example"]),
    ] {
        assert_holds(&panic_message(|| run(Flaw::None, setup)), "certificate");
    }
}
