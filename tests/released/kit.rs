use anyget::blocking::Client;
use anyget::{Context, ErrorKind, Result, Trust};
use anyget_testkit::*;

#[test]
fn mocks_take_content_faults_and_expectations() -> Result<()> {
    let web = HttpMock::start_with(Setup::new().port(0).tls(Tls::Implicit))?;
    let (gopher, wais) = (GopherMock::start(), WaisMock::start());
    web.reply(
        "/a",
        Reply::new(200)
            .header("Content-Type", "text/plain")
            .body("Hello")
            .chunked(),
    );
    web.expect_times("GET /a", 2);
    gopher
        .menu("", Menu::new().info("Welcome").item('0', "Text", "/t"))
        .text("/t", ".dot\n");
    wais.document("db", Document::new("Tides", "High water.").id("t"));

    let context = Context::new().with_trust(Trust::from_pem(std::fs::read(web.ca_file())?)?);
    let client = Client::from_async(anyget::Client::new().with_context(context))?;
    let get = |url: String| client.open(url)?.into_stream()?.into_bytes(100);
    assert_eq!(get(web.url("/a"))?, b"Hello");
    assert_eq!(get(wais.url("/db/TEXT/t"))?, b"High water.");
    assert!(get(gopher.url("/0/t"))?.starts_with(b".dot"));
    assert_eq!(gopher.requests(), ["/t"]);

    web.fault(Fault::replace("GET", "HTTP/1.0 410 Gone\r\n\r\n").times(1));
    assert_eq!(get(web.url("/a")).unwrap_err().kind(), ErrorKind::Status);
    assert_eq!(
        web.transcript()[1].header("host"),
        Some(web.address().to_string().as_str())
    );
    web.clear_faults().assert_not_received("POST").verify();
    Ok(())
}

#[test]
fn a_folder_is_served_over_every_protocol() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("a.txt"), "Hello")?;
    let mocks = FolderSetup::new(folder.path())
        .require_login("ann", "pw")
        .start()?;
    for scheme in ["http", "ftp", "gopher", "nntp", "telnet", "wais", "z39.50s"] {
        assert!(
            mocks
                .url(scheme)
                .unwrap()
                .starts_with(&format!("{scheme}://127.0.0.1:"))
        );
    }
    let url = mocks.url("ftp").unwrap().replace("://", "://ann:pw@") + "/a.txt";
    assert_eq!(
        Client::new()?.open(url)?.into_stream()?.into_bytes(5)?,
        b"Hello"
    );
    Ok(())
}
