//! The gateway between real clients (lynx, curl) and real servers.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyget_testkit::{Document, GopherMock, HttpMock, Menu, WaisMock};

use crate::lab;

pub(crate) struct Gateway {
    process: Child,
    pub(crate) url: String,
    home: tempfile::TempDir,
}

impl Gateway {
    pub(crate) fn start(flags: &[&str]) -> Self {
        let mut process = lab::command()
            .args(["gateway", "--listen", "127.0.0.1:0"])
            .args(["--allow-target", "127.0.0.1", "--cacert", &lab::ca()])
            .args(flags)
            .env("NNTPSERVER", lab::address("INN"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next();
        Self {
            process,
            url: first_line.unwrap().unwrap(),
            home: tempfile::tempdir().unwrap(),
        }
    }

    /// A client that has the gateway as its proxy for every scheme.
    fn client(&self, program: &str) -> Command {
        let mut command = Command::new("timeout");
        command
            .args(["60", program])
            .stdin(Stdio::null())
            .env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.home.path()).env("TERM", "vt100");
        command.env("NNTPSERVER", lab::address("INN"));
        for scheme in ["http", "ftp", "gopher", "news", "wais"] {
            command.env(format!("{scheme}_proxy"), &self.url);
        }
        command
    }

    pub(crate) fn lynx(&self, args: &[&str]) -> Dump {
        let mut lynx = self.client("lynx");
        lynx.args([
            "-dump",
            "-width=200",
            "-display_charset=utf-8",
            "-dont_wrap_pre",
        ]);
        // Switches the decoding of links off: a WAIS id is binary.
        lynx.arg("-list_decoded");
        Dump(String::from_utf8_lossy(&lab::run(lynx.args(args)).bytes()).into_owned())
    }

    /// What lynx draws when the word is typed into the page's first field, and sent.
    pub(crate) fn lynx_typing(&self, url: &str, word: &str) -> String {
        let script = self.home.path().join("keys");
        let keys: String = word.chars().map(|c| format!("key {c}\n")).collect();
        std::fs::write(&script, keys + "key ^J\nkey ^J\nexit\n").unwrap();
        let mut lynx = self.client("lynx");
        let run = lab::run(
            lynx.arg(format!("-cmd_script={}", script.display()))
                .arg(url),
        );
        String::from_utf8_lossy(&run.bytes()).into_owned()
    }

    fn curl(&self, args: &[&str]) -> lab::Run {
        lab::run(self.client("curl").args(["-q", "-sSf"]).args(args))
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A page as lynx prints it.
pub(crate) struct Dump(pub(crate) String);

impl Dump {
    #[track_caller]
    pub(crate) fn has(&self, piece: &str) -> &Self {
        assert!(self.0.contains(piece), "no {piece:?} in\n{}", self.0);
        self
    }

    /// Where lynx takes the link with this label to lead.
    #[track_caller]
    pub(crate) fn link(&self, label: &str) -> &str {
        let ending = format!("]{label}");
        let before = self.has(&ending).0.split(&ending).next().unwrap();
        let number = format!("{}. ", before.rsplit('[').next().unwrap());
        let mut references = self.0.lines().rev().map(str::trim);
        references
            .find_map(|line| line.strip_prefix(&number))
            .unwrap()
    }
}

#[test]
fn lynx_walks_a_gopher_menu() {
    let gateway = Gateway::start(&[]);
    let menu = gateway.lynx(&[&lab::url("GOPHERNICUS", "/1/menu")]);
    menu.has("      Welcome to the lab.\n   text  [2]A greeting")
        .has("anyget gateway");
    gateway
        .lynx(&[menu.link("A greeting")])
        .has("Hello from the lab.");
    gateway.lynx(&[menu.link("Public files")]).has("geret");
}

#[test]
fn lynx_sends_a_search_box() {
    let (gateway, gopher) = (Gateway::start(&[]), GopherMock::start());
    let server = lab::address("GOPHERNICUS").replace(':', "\t");
    gopher.menu(
        "",
        Menu::new().raw(format!("7Find\t/cgi-bin/search\t{server}")),
    );
    let screen = gateway.lynx_typing(&gopher.url("/1"), "roses");
    assert!(screen.contains("You searched for: roses"), "{screen}");

    let catalogue = format!("http://{}/.anyget/z39.50s/Default", lab::address("YAZ"));
    let screen = gateway.lynx_typing(&catalogue, "2");
    assert!(screen.contains("How to program a computer"), "{screen}");
}

#[test]
fn lynx_walks_an_ftp_folder() {
    let gateway = Gateway::start(&[]);
    let folder = gateway.lynx(&[&lab::url("VSFTPD", "/pub/geret")]);
    folder.has("2011-11-30               60 B");
    gateway
        .lynx(&[folder.link("presentation.txt")])
        .has("It has two lines.");
    gateway.lynx(&[folder.link("../")]).has("files/");
}

#[test]
fn lynx_reads_threaded_news() {
    let gateway = Gateway::start(&[]);
    let group = gateway.lynx(&["news:rec.gardening"]);
    group
        .has("* [2]Pruning roses")
        .has("+ [3]Re: Pruning")
        .has("o [4]Re: Pruning");
    gateway
        .lynx(&[group.link("Légumes")])
        .has("Subject: Légumes d'été");
    gateway
        .lynx(&["news:3.rec.gardening@lab.test"])
        .has("And cut above a bud.");
}

#[test]
fn lynx_searches_wais() {
    let (gateway, wais) = (Gateway::start(&[]), WaisMock::start());
    wais.document("garden", Document::new("Roses", "Prune roses in March.\n"));
    let screen = gateway.lynx_typing(&wais.url("/garden"), "prune");
    assert!(screen.contains("score"), "{screen}");
    let hits = gateway.lynx(&[&wais.url("/garden?prune")]);
    gateway.lynx(&[hits.link("Roses")]).has("in March.");
}

#[test]
fn lynx_reaches_https_without_speaking_it() {
    let (gateway, web) = (Gateway::start(&[]), HttpMock::start());
    web.redirect("/", lab::url("NGINX_TLS", "/pub/files/"));
    let index = gateway.lynx(&[&web.url("/")]);
    let link = index.link("foobar.html");
    assert!(link.starts_with("http://"), "{link}");
    gateway.lynx(&[link]).has("Foo, and bar.");
}

#[test]
fn lynx_uses_the_address_form_and_logs_in() {
    let gateway = Gateway::start(&[]);
    let manual = lab::url("NGINX_TLS", "/docs/web.1.html");
    let screen = gateway.lynx_typing(&gateway.url, &manual.replace("https", "HTTPS"));
    assert!(screen.contains("These come after the anchor."), "{screen}");

    let login = format!("-auth={}", lab::login());
    let minutes = gateway.lynx(&[&login, &lab::url("NGINX", "/members/minutes.txt")]);
    minutes.has("For members only.");
}

#[test]
fn curl_gets_exact_bytes() {
    let (gateway, expected) = (Gateway::start(&[]), lab::fixture("binary.bin"));
    for server in ["NGINX", "VSFTPD"] {
        let got = gateway.curl(&[&lab::url(server, "/binary.bin")]);
        assert!(got.bytes() == expected, "{server}");
    }
    // curl would ask a proxy for a tunnel to a gopher server.
    let gopher = lab::url("GOPHERNICUS", "/9/binary.bin");
    assert!(
        gateway
            .curl(&["--request-target", &gopher, &gateway.url])
            .bytes()
            == expected
    );
}

#[test]
fn curl_gets_statuses_and_no_tunnel() {
    let gateway = Gateway::start(&[]);
    for (url, status) in [
        (lab::url("VSFTPD", "/missing"), "404"),
        (lab::url("NGINX_IPV6", "/hello.txt"), "403"),
        (lab::url("NGINX_TLS", "/hello.txt"), "405"),
    ] {
        let message = gateway.curl(&["-x", &gateway.url, &url]).exited(22);
        assert!(message.contains(status), "{url}: {message}");
    }
}

#[test]
fn both_read_the_chosen_charset() {
    let gateway = Gateway::start(&["--charset", "macroman"]);
    let url = lab::url("VSFTPD", "/names/na%C3%AFve.txt");
    assert_eq!(
        gateway.curl(&[&url]).bytes(),
        b"A name in UTF-8: caf\x8e.\n"
    );
    gateway.lynx(&[&url]).has("café");
    gateway
        .lynx(&[&lab::url("VSFTPD", "/names/")])
        .has("naïve.txt")
        .has("한글.txt");
}
