//! On the test kit's server: conformance, TLS and load.

use anyget_core::{Context, ErrorKind, Handler, Request, Result};
use anyget_testkit::{Conformance, Fault, FtpMock};

use crate::FtpHandler;

fn large() -> Vec<u8> {
    (0..300_000u32).map(|at| (at % 251) as u8).collect()
}

async fn get(handler: &FtpHandler, request: Request, context: &Context) -> Result<Vec<u8>> {
    handler
        .open(request, context)
        .await?
        .into_stream()?
        .into_bytes(1 << 20)
        .await
}

async fn conforms(mock: &FtpMock) {
    mock.file("/pub/a b.txt", "Hello,\r\nworld\n")
        .file("/pub/empty", "")
        .file("/large.bin", large());
    Conformance::new(FtpHandler::new())
        .server(mock)
        .wire_checks()
        .stream(&mock.url("/pub/a%20b.txt"), "Hello,\r\nworld\n")
        .stream(&mock.url("/pub/empty"), "")
        .stream(&mock.url("/large.bin"), large())
        .listing(&mock.url("/pub/"), ["a b.txt", "empty"])
        .listing(&mock.url("/pub"), ["a b.txt", "empty"])
        .missing(&mock.url("/pub/missing"))
        .missing(&mock.url("/missing/"))
        .run()
        .await;
}

#[tokio::test]
async fn it_conforms() {
    conforms(&FtpMock::start()).await;
}

#[tokio::test]
async fn it_conforms_on_an_old_server() {
    let mock = FtpMock::start();
    for command in ["EPSV", "FEAT", "MLSD", "MLST", "MDTM", "REST", "PWD"] {
        mock.without(command);
    }
    conforms(&mock).await;
}

#[tokio::test]
async fn a_broken_data_connection_is_never_an_end() {
    for fault in [Fault::cut_after(1000), Fault::reset_after(1000)] {
        let mock = FtpMock::start();
        mock.file("/f", large())
            .without("SIZE")
            .fault(fault.on_data());
        let error = get(
            &FtpHandler::new(),
            mock.url("/f").parse().unwrap(),
            &Context::new(),
        )
        .await
        .unwrap_err();
        assert_eq!(
            (error.kind(), error.server_code()),
            (ErrorKind::CutShort, Some(426)),
            "{error}"
        );
    }
}

#[tokio::test]
async fn fetches_at_the_same_time_get_their_own_files() {
    let (mock, handler, context) = (FtpMock::start(), FtpHandler::new(), Context::new());
    let mut workers = tokio::task::JoinSet::new();
    for worker in 0..8 {
        let paths: Vec<_> = (0..20)
            .map(|turn| format!("/{}/{worker}-{turn}", turn % 3))
            .collect();
        for path in &paths {
            mock.file(path, path);
        }
        let (base, handler, context) = (mock.url(""), handler.clone(), context.clone());
        workers.spawn(async move {
            for path in paths {
                let request = format!("{base}{path}").parse().unwrap();
                assert_eq!(
                    get(&handler, request, &context).await.unwrap(),
                    path.as_bytes()
                );
            }
        });
    }
    workers.join_all().await;
    assert!(mock.connections() <= 8);
    drop(handler);
    mock.assert_closed();
}

#[cfg(feature = "tls")]
mod tls {
    use anyget_core::Trust;
    use anyget_testkit::{Setup, Tls};

    use super::*;

    fn trusting(mock: &FtpMock) -> Context {
        Context::new().with_trust(Trust::from_pem(mock.ca_pem()).unwrap())
    }

    fn encrypted(mock: &FtpMock) -> Request {
        mock.url("/f")
            .parse::<Request>()
            .unwrap()
            .with_required_tls(true)
    }

    #[tokio::test]
    async fn it_conforms() {
        conforms(&FtpMock::start_tls()).await;
    }

    #[tokio::test]
    async fn a_plain_connection_never_serves_a_request_for_tls() {
        let mock = FtpMock::start_with(Setup::new().tls(Tls::Offered)).unwrap();
        mock.file("/f", "hello")
            .expect_in_order(["RETR", "AUTH TLS", "USER", "PBSZ 0", "PROT P", "RETR"]);
        let (handler, context) = (FtpHandler::new(), trusting(&mock));
        for request in [
            encrypted(&mock).with_required_tls(false),
            encrypted(&mock),
            encrypted(&mock),
        ] {
            assert_eq!(get(&handler, request, &context).await.unwrap(), b"hello");
        }
        assert_eq!((mock.connections(), mock.count("PROT")), (2, 1));
    }

    #[tokio::test]
    async fn nothing_is_fetched_if_the_data_would_go_in_the_clear() {
        let mock = FtpMock::start_tls();
        mock.file("/f", "hello").without("PROT");
        let error = get(&FtpHandler::new(), encrypted(&mock), &trusting(&mock))
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Tls);
        mock.assert_not_received("RETR");
    }

    #[tokio::test]
    async fn a_bad_certificate_gets_no_login() {
        for tls in [Tls::Implicit, Tls::Required] {
            let mock = FtpMock::start_with(Setup::new().tls(tls).expired_certificate()).unwrap();
            let error = get(&FtpHandler::new(), encrypted(&mock), &trusting(&mock))
                .await
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Certificate);
            mock.assert_not_received("USER");
        }
    }
}
