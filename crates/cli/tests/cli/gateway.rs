//! `anyget gateway`: its flags. The gateway's own crate tests what it serves.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use anyget_testkit::{HttpMock, Setup};

use crate::harness::{anyget, command};

struct Running {
    process: Child,
    address: String,
}

impl Running {
    fn start(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = command(["gateway", "--listen", "127.0.0.1:0"]);
        let command = configure(&mut command).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next();
        let address = url
            .unwrap()
            .unwrap()
            .replace("http://", "")
            .replace('/', "");
        Self { process, address }
    }

    fn get(&self, target: &str, headers: &str) -> String {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        write!(socket, "GET {target} HTTP/1.0\r\n{headers}\r\n").unwrap();
        let mut reply = String::new();
        socket.read_to_string(&mut reply).unwrap();
        reply
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn the_flags_reach_the_gateway_and_proxy_variables_do_not() {
    let (web, proxy) = (HttpMock::start_tls(), HttpMock::start());
    web.file("/a.txt", "“café”");
    let gateway = Running::start(|command| {
        command
            .args(["--allow-target", "127.0.0.1/32", "--charset", "ascii"])
            .args(["--host-name", "retro.test", "--cacert"])
            .arg(web.ca_file())
            .env("all_proxy", proxy.url(""))
    });
    let reply = gateway.get(
        &format!("/fetch?url={}", web.url("/a.txt")),
        "Host: retro.test\r\n",
    );
    assert!(reply.ends_with("\r\n\r\n\"cafe\""), "{reply}");
    assert_eq!(proxy.connections(), 0);
}

#[test]
fn by_default_loopback_is_no_target() {
    let web = HttpMock::start();
    let reply = Running::start(|command| command).get(&web.url("/"), "");
    assert!(reply.starts_with("HTTP/1.0 403 "), "{reply}");
    assert_eq!(web.connections(), 0);
}

#[test]
fn allow_port_opens_that_port_and_no_address() {
    let on_port = |port| HttpMock::start_with(Setup::new().port(port)).ok();
    let web = [6669, 6668, 6667, 6566, 4045].into_iter().find_map(on_port);
    let web = web.expect("one of these ports is free");
    web.file("/a.txt", "Reached");
    let ports = format!("--allow-port=1719,{}", web.port());
    let target = "--allow-target=127.0.0.1";
    for (flags, words, connections) in [
        (&[target, "--allow-port=1719"][..], "another service", 0),
        (&[&ports], "not on the public Internet", 0),
        (&[target, &ports], "\r\n\r\nReached", 1),
    ] {
        let reply = Running::start(|command| command.args(flags)).get(&web.url("/a.txt"), "");
        assert!(reply.contains(words), "{reply}");
        assert_eq!(web.connections(), connections);
    }
}

#[test]
fn allow_names_who_is_served() {
    let gateway = Running::start(|command| command.args(["--allow", "192.0.2.0/24,::1"]));
    assert!(gateway.get("/", "").starts_with("HTTP/1.0 403 "));
}

#[test]
fn bad_settings_say_what_to_do() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (flag, value, code, words) in [
        ("--listen", "0.0.0.0:0", 2, "--allow 192.168.1.0/24"),
        ("--listen", "nowhere", 2, "such as 127.0.0.1:8070"),
        ("--listen", &taken, 7, "another address or port"),
        ("--allow-target", "10.0.0.0/33", 2, "is not a network"),
        ("--allow-port", "70000", 2, "65535"),
        ("--charset", "utf-16", 2, "latin1, macroman, ascii"),
    ] {
        anyget(["gateway", flag, value]).assert_failed(code, words);
    }
}

#[cfg(feature = "warc")]
#[test]
fn an_archive_is_served_without_its_server() {
    let (web, folder) = (HttpMock::start(), crate::harness::Folder::new());
    web.file("/a.txt", "kept for good");
    let (route, url) = (format!("::{}", web.address()), "http://web.example/a.txt");
    folder.save(&["--warc", "a.warc", "--connect-to", &route, "-O", url]);
    drop(web);
    let gateway = Running::start(|it| it.arg("--archive").arg(folder.path("a.warc")));
    assert!(gateway.get(url, "").ends_with("kept for good"));
    let missing = gateway.get("http://web.example/b.txt", "");
    assert!(missing.contains(" 404 ") && missing.contains("Not found in the archive"));
}
