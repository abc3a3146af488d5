//! Anchors, charsets and readable text.

use std::io::Read;
use std::process::Stdio;

use anyget::Charset;
use anyget_testkit::{Article, Fault, FtpMock, GopherMock, HttpMock, NntpMock, Reply};

#[cfg(unix)]
use crate::harness::in_terminal;
use crate::harness::{anyget, command};

const PAGE: &str = "<TITLE>Web</TITLE>\r\n<H1>Web</H1>Intro.\r\n\
    <H3><A NAME=\"HDR 2 8\">Scouts</A></H3>BSA stands for <B>Boy</B> Scouts.\r\n";
const FROM_ANCHOR: &str =
    "<A NAME=\"HDR 2 8\">Scouts</A></H3>BSA stands for <B>Boy</B> Scouts.\r\n";
const GIF: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0\n\xff";

fn site() -> HttpMock {
    let http = HttpMock::start();
    http.file("/page.html", PAGE).file("/dot.gif", GIF);
    http
}

#[test]
fn a_pipe_gets_exact_bytes_from_the_anchor_in_every_scheme() {
    let (http, ftp, gopher) = (site(), FtpMock::start(), GopherMock::start());
    http.redirect("/old", "/page.html");
    ftp.file("/page.html", PAGE)
        .file("/README", "a\r\nb\r\nc\r\n");
    gopher.file("/page.html", PAGE);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    std::fs::write(&path, PAGE).unwrap();
    for url in [
        http.url("/page.html"),
        http.url("/old"),
        ftp.url("/page.html"),
        format!("gopher://{}/h/page.html", gopher.address()),
        anyget::Url::from_file_path(&path).unwrap().as_str().into(),
    ] {
        let ran = anyget([format!("{url}#HDR 2 8")]);
        assert_eq!(
            (ran.text(), ran.stderr.as_str()),
            (FROM_ANCHOR, ""),
            "{url}"
        );
    }
    assert_eq!(anyget([ftp.url("/README") + "#line=1,2"]).text(), "b\r\n");
    let range = anyget([http.url("/page.html") + "#:~:text=stands%20for,scouts"]);
    assert_eq!(range.text(), "stands for <B>Boy</B> Scouts");
}

#[test]
fn whole_and_raw_ignore_the_fragment() {
    let http = site();
    for flag in ["--whole", "--raw"] {
        for fragment in ["#HDR 2 8", "#missing"] {
            let ran = anyget([flag, &(http.url("/page.html") + fragment)]);
            assert_eq!((ran.text(), ran.stderr.as_str()), (PAGE, ""));
        }
    }
}

#[test]
fn a_missing_anchor_warns_or_fails() {
    let (http, ftp) = (site(), FtpMock::start());
    ftp.file("/pub/a", "a");
    let url = http.url("/page.html") + "#missing";
    let ran = anyget([&url]);
    assert_eq!(ran.text(), PAGE);
    let warning = "the anchor was not found; this is the whole document";
    assert_eq!(ran.stderr, format!("anyget: warning: {url}: {warning}\n"));
    assert_eq!(anyget(["-s", &url]).stderr, "");

    let (image, listing) = (http.url("/dot.gif") + "#line=1", ftp.url("/pub/") + "#a");
    let ignored = anyget([&image]);
    assert_eq!((ignored.bytes(), ignored.stderr.as_str()), (GIF, ""));
    for url in [&url, &image, &listing] {
        let ran = anyget(["--require-anchor", url]);
        assert_eq!(ran.assert_failed(78, "anchor was not found").stdout, b"");
    }
    let found = anyget(["--require-anchor", &(http.url("/page.html") + "#HDR 2 8")]);
    assert_eq!(found.text(), FROM_ANCHOR);
    assert!(
        anyget(["--require-anchor", &ftp.url("/pub/")])
            .text()
            .starts_with("file\ta")
    );
}

#[test]
fn bytes_are_converted_only_when_asked() {
    let http = HttpMock::start();
    let html = Charset::EUC_KR.encode("<p>역사<p id=문화>문화\r\n");
    let reply = Reply::new(200).header("Content-Type", "text/html; charset=euc-kr");
    http.reply("/k", reply.body(html))
        .file("/dos.txt", b"caf\x82\r\n");
    let url = http.url("/k") + "#문화";
    assert_eq!(
        *anyget([&url]).bytes(),
        *Charset::EUC_KR.encode("<p id=문화>문화\r\n")
    );
    assert_eq!(anyget(["--text", &url]).text(), "문화\n");
    assert_eq!(
        anyget(["--charset", "cp437", &http.url("/dos.txt")]).text(),
        "café\r\n"
    );
}

#[test]
fn text_on_a_pipe_has_no_highlight_and_no_binary() {
    let http = site();
    let ran = anyget(["--text", &(http.url("/page.html") + "#:~:text=boy")]);
    assert_eq!(ran.text(), "Boy Scouts.\n");
    let ran = anyget(["--text", &http.url("/dot.gif")]);
    assert_eq!(ran.assert_failed(23, "binary data (image/gif)").stdout, b"");
}

#[test]
fn output_begins_before_the_document_ends() {
    let http = HttpMock::start();
    http.file("/long.html", PAGE.repeat(1000))
        .fault(Fault::stall_after(2000));
    let mut command = command([http.url("/long.html") + "#HDR 2 8"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut start = [0; FROM_ANCHOR.len()];
    let read = child.stdout.as_mut().unwrap().read_exact(&mut start);
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(read.is_ok() && is_running);
    assert_eq!(start, FROM_ANCHOR.as_bytes());
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_text_with_the_match_highlighted() {
    let http = site();
    let url = http.url("/page.html");
    assert_eq!(
        in_terminal([url.clone() + "#HDR 2 8"]),
        "Scouts\n\nBSA stands for Boy Scouts.\n"
    );
    assert_eq!(
        in_terminal([url.clone() + "#:~:text=for%20boy"]),
        "\x1b[7mfor Boy\x1b[0m Scouts.\n"
    );
    assert_eq!(in_terminal(["--raw", &url]), PAGE.replace('\r', ""));
    assert!(in_terminal([url + "#missing"]).ends_with("this is the whole document\n"));
}

#[cfg(unix)]
#[test]
fn a_terminal_that_o_names_gets_no_control_sequence() {
    let http = site();
    http.file("/a.txt", b"\x1b]0;title\x07\n");
    for device in ["/dev/stdout", "/dev/stderr", "/dev/tty"] {
        let shown = in_terminal(["-o", device, &http.url("/a.txt")]);
        assert_eq!(shown, "␛]0;title␇\n", "{device}");
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_no_control_sequence_or_binary_data() {
    let http = site();
    http.file("/a.txt", b"\x1b]0;title\x07 un caf\xe9 tr\xe8s noir");
    for flag in ["--whole", "--raw"] {
        assert_eq!(
            in_terminal([flag, &http.url("/a.txt")]),
            "␛]0;title␇ un café très noir\n"
        );
        let shown = in_terminal([flag, &http.url("/dot.gif")]);
        assert!(
            shown.contains("save it with -O") && !shown.contains("GIF89a"),
            "{shown}"
        );
    }
}

#[test]
fn an_article_is_searched_as_it_is_shown() {
    let news = NntpMock::start();
    let article = Article::new("Menu", "Un caf=E9 noir.\r\n")
        .header("Content-Type", "text/plain; charset=iso-8859-1")
        .header("Content-Transfer-Encoding", "quoted-printable");
    news.article("rec.food", article);
    let url = format!("nntp://{}/rec.food/1#:~:text=", news.address());
    assert_eq!(anyget([url.clone() + "noir"]).text().trim_end(), "noir.");
    assert_eq!(anyget(["--text", &(url + "cafe")]).text(), "café noir.\n");
}

#[test]
fn saved_text_is_whole() {
    let (http, folder) = (site(), tempfile::tempdir().unwrap());
    let (url, path) = (http.url("/page.html") + "#HDR 2 8", folder.path().join("a"));
    anyget(["--text", "-o", path.to_str().unwrap(), &url]).bytes();
    let text = "Web\n===\n\nIntro.\n\nScouts\n\nBSA stands for Boy Scouts.\n";
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_path_has_a_fragment_unless_a_file_has_the_whole_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("page #1.html"), PAGE).unwrap();
    std::fs::write(path("page #1.html#old"), "older").unwrap();
    assert_eq!(anyget([path("page #1.html#HDR 2 8")]).text(), FROM_ANCHOR);
    assert_eq!(anyget([path("page #1.html#old")]).text(), "older");
    anyget([path("page #2.html")]).assert_failed(37, "page%20%232.html");
}

#[test]
fn a_range_is_exact_whatever_the_fragment() {
    let http = site();
    let url = http.url("/page.html#HDR 2 8");
    assert_eq!(anyget(["-r", "1-", &url]).text(), &PAGE[1..]);
    anyget(["-r", "1-", "--require-anchor", &url]).assert_failed(2, "--range");
}

#[test]
fn a_document_is_never_given_as_a_list_of_urls() {
    let (http, folder) = (site(), tempfile::tempdir().unwrap());
    let (url, list) = (http.url("/page.html"), folder.path().join("list"));
    let piped = anyget(["--urls", &url]);
    assert_eq!(piped.assert_failed(2, "not a listing").stdout, b"");
    anyget(["--urls", &url, "-o", list.to_str().unwrap()]).assert_failed(2, "not a listing");
    assert!(!list.exists());
}

#[test]
fn a_flag_that_finds_no_file_to_go_by_says_so() {
    let http = site();
    for (flag, value, warning) in [
        ("-C", "-", "starting from the first byte"),
        ("-z", "1 Foo 2030", "-z 1 Foo 2030 is no file, and no date"),
    ] {
        let ran = anyget([flag, value, &http.url("/page.html")]);
        assert_eq!(ran.text(), PAGE);
        assert!(ran.stderr.contains(warning), "{}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn a_menu_is_laid_out_alike_for_a_terminal_a_pipe_and_a_file() {
    let (gopher, folder) = (GopherMock::start(), tempfile::tempdir().unwrap());
    let menu = anyget_testkit::Menu::new()
        .info("\x1b[2J")
        .item('0', "Notes", "/a");
    gopher.menu("", menu);
    let (url, link, path) = (
        gopher.url("/"),
        gopher.url("/0/a"),
        folder.path().join("menu"),
    );
    let plain = format!("         ␛[2J\n   file  Notes\n         {link}\n");
    assert_eq!(anyget(["--text", &url]).text(), plain);
    anyget(["--text", "-o", path.to_str().unwrap(), &url]).bytes();
    assert_eq!(std::fs::read_to_string(path).unwrap(), plain);
    assert_eq!(
        in_terminal([url]),
        format!(
            "         ␛[2J\n\x1b[2m   file\x1b[0m  \x1b[1mNotes\x1b[0m\n         \x1b[2m{link}\x1b[0m\n"
        )
    );
}

#[test]
fn marc_that_is_cut_short_is_shown_as_far_as_it_goes_and_fails() {
    let record = "00046nam  2200037   4500245000800000\x1e10\x1faEbb\x1e\x1d";
    let http = HttpMock::start();
    http.file("/a.mrc", format!("{record}{}", &record[..42]));
    let ran = anyget(["--text", &http.url("/a.mrc")]);
    ran.assert_failed(8, "field 245 of MARC record 2");
    let leader = "LDR 00046nam  2200037   4500";
    assert_eq!(
        String::from_utf8_lossy(&ran.stdout),
        format!("{leader}\n245 10 $a Ebb\n\n{leader}\n245 10 $a E\n(missing or cut short: 245)\n")
    );
}
