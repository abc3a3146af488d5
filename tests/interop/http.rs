//! HTTP against nginx.

use std::fs;

use crate::lab::{self, Run};

const SERVERS: [&str; 4] = ["NGINX", "NGINX_IPV6", "NGINX_TLS", "NGINX_TLS_HTTP1"];

fn anyget(args: &[&str]) -> Run {
    lab::anyget([&["--cacert", &lab::ca()], args].concat())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

#[test]
fn files_arrive_exactly_on_every_version() {
    for (server, version) in SERVERS.into_iter().zip(["1.1", "1.1", "2.0", "1.1"]) {
        for (path, file) in [
            ("/binary.bin", "binary.bin"),
            ("/names/naïve.txt", "names/naïve.txt"),
            ("/odd/empty.txt", "odd/empty.txt"),
        ] {
            assert_eq!(
                anyget(&[&lab::url(server, path)]).bytes(),
                lab::fixture(file),
                "{server}"
            );
        }
        assert_has(
            &anyget(&[&lab::url(server, "/echo")]).text(),
            &format!("protocol: HTTP/{version}\n"),
        );
    }
}

#[test]
fn the_query_and_headers_arrive_and_the_fragment_does_not() {
    for server in SERVERS {
        let url = lab::url(server, "/echo?q=café noir&a=%2a#top");
        let echo = anyget(&["--whole", "-A", "old/1.0", "-H", "X-Test: yes", &url]).text();
        for line in [
            "uri: /echo?q=caf%C3%A9%20noir&a=%2a\n",
            "user-agent: old/1.0\n",
            "x-test: yes\n",
        ] {
            assert_has(&echo, line);
        }
        assert_has(&echo, &format!("host: {}\n", lab::address(server)));
        let echo = anyget(&["-H", "Host: inner.example", &lab::url(server, "/echo")]).text();
        assert_has(&echo, "host: inner.example\n");
    }
}

#[test]
fn connect_to_keeps_the_name_for_the_server_and_its_certificate() {
    for (scheme, server) in [("http", "NGINX"), ("https", "NGINX_TLS")] {
        let rule = format!("::{}", lab::address(server));
        for authority in ["www.example", "www.example:1234"] {
            let echo = anyget(&[
                "--connect-to",
                &rule,
                &format!("{scheme}://{authority}/echo"),
            ])
            .text();
            assert_has(&echo, &format!("host: {authority}\n"));
        }
    }
    let rule = format!("::{}", lab::address("NGINX_TLS"));
    for url in [
        "https://other.example/echo",
        "https://other.example:1234/echo",
    ] {
        assert_has(
            &anyget(&["--connect-to", &rule, url]).exited(60),
            "other.example",
        );
    }
}

#[test]
fn a_certificate_must_be_trusted_and_current_unless_that_is_waived() {
    lab::anyget([lab::url("NGINX_TLS", "/hello.txt")]).exited(60);
    let expired = lab::url("NGINX_EXPIRED", "/hello.txt");
    assert_has(&anyget(&[&expired]).exited(60), "expired");
    assert_eq!(
        lab::anyget(["-k", &expired]).bytes(),
        lab::fixture("hello.txt")
    );
    anyget(&[&format!("https://{}/", lab::address("NGINX"))]).exited(35);
}

#[test]
fn an_anchor_starts_the_output() {
    let page = anyget(&[&lab::url("NGINX", "/docs/web.1.html#HDR 2 8")]).text();
    assert!(page.starts_with("<A NAME=\"HDR 2 8\">"), "{page}");
}

#[test]
fn ranges_are_exact() {
    let whole = lab::fixture("binary.bin");
    let size = whole.len();
    for server in SERVERS {
        let url = lab::url(server, "/binary.bin");
        for (range, part) in [
            ("10-19", 10..20),
            ("-5", size - 5..size),
            ("200000-", 200_000..size),
        ] {
            assert_eq!(
                anyget(&["-r", range, &url]).bytes(),
                whole[part],
                "{server} {range}"
            );
        }
        anyget(&["-r", "9999999-", &url]).exited(33);
    }
}

#[test]
fn a_short_file_is_continued_and_a_whole_one_left_whole() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), lab::fixture("binary.bin"));
    let path = folder.path().join("binary.bin");
    for length in [100_000, whole.len()] {
        fs::write(&path, &whole[..length]).unwrap();
        let trace = anyget(&[
            "-v",
            "-C",
            "-",
            "-o",
            path.to_str().unwrap(),
            &lab::url("NGINX", "/binary.bin"),
        ])
        .exited(0);
        assert_has(&trace, "< HTTP/1.1 206");
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
}

#[test]
fn metadata_and_conditions_use_the_servers_date() {
    for server in SERVERS {
        let url = lab::url(server, "/hello.txt");
        let [facts] = anyget(&["-I", "--json", &url]).json().try_into().unwrap();
        assert_eq!(facts["size"], lab::fixture("hello.txt").len());
        assert_eq!(facts["media_type"], "text/plain");
        assert_eq!(facts["modified"], "2011-11-30T12:34:56Z");
        let same_age = lab::root().join("hello.txt");
        let run = anyget(&["-v", "-z", same_age.to_str().unwrap(), &url]);
        assert_has(&run.exited(0), " 304 ");
        assert_eq!(run.bytes(), b"");
    }
}

#[test]
fn compression_is_used_only_when_asked_for() {
    for server in SERVERS {
        for (flag, used) in [("--compressed", true), ("-L", false)] {
            let run = anyget(&["-v", flag, &lab::url(server, "/gzip/pub/files/long.txt")]);
            assert_eq!(run.bytes(), lab::fixture("pub/files/long.txt"));
            assert_eq!(run.exited(0).contains("< Content-Encoding: gzip"), used);
        }
    }
}

#[test]
fn a_login_opens_the_members_folder() {
    let url = lab::url("NGINX_TLS", "/members/minutes.txt");
    assert_has(&anyget(&[&url]).exited(22), "wants a login");
    assert_has(
        &anyget(&["-u", "nobody:wrong", &url]).exited(22),
        "refused the login",
    );
    let run = anyget(&["-v", "-u", &lab::login(), &url]);
    assert_eq!(run.bytes(), lab::fixture("members/minutes.txt"));
    assert_has(&run.exited(0), "> Authorization: ***\n");
}

#[test]
fn a_login_follows_a_redirect_only_within_its_origin() {
    let redirect = |target: &str| lab::url("NGINX", &format!("/redirect?to={target}"));
    assert_has(
        &anyget(&["-u", "a:b", &redirect("/echo")]).text(),
        "authorization: Basic YTpi\n",
    );
    for elsewhere in ["NGINX_IPV6", "NGINX_TLS"] {
        let url = redirect(&lab::url(elsewhere, "/echo"));
        for flags in [["-u", "a:b"], ["-H", "Authorization: Bearer t"]] {
            assert_has(
                &anyget(&[flags[0], flags[1], &url]).text(),
                "authorization: \n",
            );
        }
    }
}

#[test]
fn failures_have_their_codes() {
    assert_has(
        &anyget(&[&lab::url("NGINX", "/absent")]).exited(22),
        "404 Not Found",
    );
    anyget(&[&lab::url("NGINX", "/loop")]).exited(47);
    let local = format!("/redirect?to=file://{}/hello.txt", lab::root().display());
    anyget(&[&lab::url("NGINX", &local)]).exited(1);
    anyget(&["-m", "0.5", &lab::url("NGINX", "/slow/binary.bin")]).exited(28);
}

#[test]
fn every_file_is_saved_from_a_server_that_takes_two_requests_a_connection() {
    let folder = tempfile::tempdir().unwrap();
    let urls = (0..200).map(|n| lab::url("NGINX_GOAWAY", &format!("/hello.txt?{n}")));
    let mut command = lab::command();
    command
        .current_dir(&folder)
        .args(["--cacert", &lab::ca(), "-O"]);
    lab::run(command.args(urls)).exited(0);
    let saved = fs::read_dir(&folder).unwrap();
    let saved: Vec<_> = saved
        .map(|it| fs::read(it.unwrap().path()).unwrap())
        .collect();
    assert_eq!(saved, vec![lab::fixture("hello.txt"); 200]);
}

#[test]
fn tls_that_is_too_old_is_named() {
    for (server, cause) in [
        ("NGINX_OLD_TLS", "offers only TLS before 1.2"),
        ("NGINX_RSA", "RSA key exchange"),
    ] {
        for scheme in ["https", "gophers"] {
            let url = format!("{scheme}://{}/", lab::address(server));
            assert_has(&anyget(&["-k", &url]).exited(35), cause);
        }
    }
}
