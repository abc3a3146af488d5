//! Real clients that upload to the mocks, and that read their dialects.

use std::fs;
use std::path::Path;

use anyget_testkit::{Dialect, Fault, FtpMock, HttpMock, Reply, Rule, Setup, Tls};

use crate::lab;
use crate::mirror::{assert_same, tree};
use crate::mock_clients::{chart, client, curl, lftp, lynx};

#[test]
fn curl_uploads_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chart");
    let content = chart().repeat(3);
    fs::write(&path, &content).unwrap();
    let path = path.to_str().unwrap();

    let ftp = FtpMock::start_with(Setup::new().tls(Tls::Offered)).unwrap();
    let ca = ftp.writable().ca_file().to_str().unwrap();
    for (name, flags) in [
        ("a", &[][..]),
        ("b", &["-P", "127.0.0.1"]),
        ("c", &["--ssl-reqd"]),
    ] {
        let url = ftp.url(&format!("/new/{name}"));
        curl(
            &[
                &["--cacert", ca, "--ftp-create-dirs", "-T", path, &url],
                flags,
            ]
            .concat(),
        )
        .exited(0);
        assert!(
            ftp.read_file(format!("new/{name}")).unwrap() == content,
            "{flags:?}"
        );
    }
    ftp.fault(Fault::cut_after(1000).on_data().times(1));
    curl(&["-T", path, &ftp.url("/broken")]).exited(18);
    assert_eq!(ftp.read_file("broken").unwrap().len(), 1000);
    curl(&["-C", "-", "-T", path, &ftp.url("/broken")]).exited(0);
    assert!(ftp.read_file("broken").unwrap() == content);
    ftp.fault(Fault::stall_after(1000).on("STOR"));
    curl(&["-m", "1", "-T", path, &ftp.url("/stalled")]).exited(28);

    let web = HttpMock::start();
    web.writable();
    for header in [
        "Expect: 100-continue",
        "Expect:",
        "Transfer-Encoding: chunked",
    ] {
        curl(&["-H", header, "-T", path, &web.url("/a")]).exited(0);
        assert!(web.read_file("a").unwrap() == content, "{header}");
        curl(&["-X", "DELETE", &web.url("/a")]).exited(0);
    }
    let login = Rule::http("POST", "/login")
        .body("user=ann&pw=hush")
        .expect(1);
    web.rule(login.reply(Reply::new(200).body("Welcome")));
    assert_eq!(
        curl(&["-d", "user=ann", "-d", "pw=hush", &web.url("/login")]).text(),
        "Welcome"
    );
}

#[test]
fn lftp_mirrors_a_tree_up_and_the_same_comes_down() {
    let (ftp, copy) = (FtpMock::start(), tempfile::tempdir().unwrap());
    ftp.writable().file("/up/stale/old.txt", "old");
    let (source, url) = (lab::root().join("pub"), ftp.url(""));
    let (from, to) = (source.display(), copy.path().display());
    lftp(&format!("set cmd:fail-exit yes; open {url}; mirror -R --delete --parallel=3 {from} up; mirror up {to}")).exited(0);
    assert_same(&tree(copy.path()), &tree(&source), "lftp");
}

#[test]
fn lftp_wget_and_lynx_read_the_dialects_that_they_know() {
    for (dialect, readers) in [
        (Dialect::Unix, "lftp wget lynx"),
        (Dialect::Dos, "lftp wget lynx"),
        (Dialect::Eplf, "lftp lynx"),
        (Dialect::Netware, "lftp"),
        (Dialect::Vms, "wget"),
    ] {
        let (ftp, copy) = (FtpMock::start(), tempfile::tempdir().unwrap());
        ftp.dialect(dialect)
            .file("/tides.txt", "noon")
            .directory("/maps");
        let (url, place) = (ftp.url("/"), copy.path().display());
        for reader in readers.split(' ') {
            match reader {
                "lftp" => {
                    drop(lftp(&format!("open {url}; mirror --no-perms . {place}/lftp")).exited(0))
                }
                "wget" => drop(
                    lab::run(client("wget").args([
                        "--no-config",
                        "-r",
                        "-nH",
                        "-P",
                        &format!("{place}/wget"),
                        &url,
                    ]))
                    .exited(0),
                ),
                _ => {
                    assert!(
                        lynx(&url).contains(&format!("{url}tides.txt")),
                        "{dialect:?}"
                    );
                    continue;
                }
            }
            let copied = fs::read_to_string(copy.path().join(reader).join("tides.txt"));
            assert_eq!(
                copied.ok().as_deref(),
                Some("noon"),
                "{reader}, {dialect:?}"
            );
        }
    }
}

#[test]
fn pythons_clients_and_the_pytest_example_pass() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut mock = lab::command();
    mock.args(["mock", "--writable", "--control"])
        .arg(tests.join("../examples/pytest"));
    mock.args([
        "--",
        "/usr/bin/python3",
        "-B",
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
    ]);
    mock.args(["../examples/pytest", "interop/test_python_clients.py"]);
    let output = mock.current_dir(tests).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && report.contains("7 passed"),
        "{report}"
    );
}
