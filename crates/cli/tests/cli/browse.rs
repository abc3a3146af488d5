//! The reader, in an emulated terminal.

use std::os::unix::process::ExitStatusExt;

use anyget_testkit::{
    Article, Document, Fault, FtpMock, GopherMock, HttpMock, Menu, NntpMock, Script, ScriptedMock,
    TelnetMock, WaisMock, Z3950Mock,
};
use rustix::process::Signal;
use vt100::Color;

use crate::harness::{Folder, anyget, command};
use crate::pty::Emulator;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const LEFT: &str = "\x1b[D";
const END: &str = "\x1b[F";
const ESC: &str = "\x1b";

fn browse(url: &str) -> Emulator {
    Emulator::start(&mut command(["--browse", url]), 80, 24)
}

fn browse_small(url: &str) -> Emulator {
    Emulator::start(&mut command(["--browse", url]), 40, 12)
}

fn browse_in(folder: &Folder, args: &[&str]) -> Emulator {
    let mut command = folder.command(&["--browse"]);
    Emulator::start(command.args(args).env("HOME", folder.0.path()), 80, 24)
}

fn harbour() -> GopherMock {
    let gopher = GopherMock::start();
    let menu = Menu::new()
        .info("Welcome to the harbour")
        .info("")
        .item('0', "Tide table", "/tides")
        .item('1', "Charts and maps", "/charts")
        .item('7', "Search the log books", "/find")
        .item('9', "Lighthouse plans", "/plans.bin");
    gopher
        .menu("", menu)
        .text("/tides", "High water at 06:12\n")
        .file("/plans.bin", [0, 1, 2, 3]);
    gopher.menu("/charts", Menu::new().info("No charts today"));
    gopher
}

fn long_page() -> HttpMock {
    let web = HttpMock::start();
    let part = |n| {
        format!(
            "<p id=p{n}>Part {n} tells of the tides, and of the ferry that waits for them. <a href=#p{}>On</a>",
            n + 10
        )
    };
    web.file(
        "/a.html",
        format!(
            "<title>Guide</title>{}",
            (1..=60).map(part).collect::<String>()
        ),
    );
    web
}

#[test]
fn a_menu_is_drawn_as_the_readme_shows() {
    let gopher = harbour();
    let rule = format!("gopher.example:70:{}", gopher.address());
    let mut command = command([
        "--browse",
        "gopher://gopher.example/",
        "--connect-to",
        &rule,
    ]);
    let terminal = Emulator::start(&mut command, 60, 9);
    let screen = [
        " gopher://gopher.example/                               all",
        "         Welcome to the harbour",
        "",
        "   text  [1] Tide table",
        "   menu  [2] Charts and maps",
        " search  [3] Search the log books",
        "   file  [4] Lighthouse plans",
        "",
    ];
    terminal
        .has_rows(0, &screen)
        .has_rows(8, &[&gopher.url("/0/tides")]);
    assert!(terminal.screen().cell(3, 13).unwrap().inverse());
    assert!(include_str!("../../../../README.md").contains(&screen.join("\n")));
}

#[test]
fn links_are_followed_by_key_and_number_and_back_keeps_the_place() {
    let gopher = harbour();
    gopher.search("/find", |words| Menu::new().info(format!("Found: {words}")));
    let mut terminal = browse(&gopher.url("/"));
    terminal
        .shows("Tide table")
        .press(DOWN)
        .press("\r")
        .shows("No charts today");
    terminal
        .press(LEFT)
        .has_rows(23, &[&gopher.url("/1/charts")]);
    terminal
        .press(UP)
        .press("\r")
        .shows("High water")
        .press("u")
        .shows("Welcome");
    terminal
        .press("3\r")
        .shows("Search for:")
        .press("spring tide\r")
        .shows("Found: spring tide");
    terminal
        .press("\x7f9\r")
        .shows("there is no link 9")
        .shows("Welcome");
    terminal
        .press("=")
        .shows("link: gopher://")
        .press("?")
        .shows("Next and previous link");
    terminal.press("q");
    assert_eq!(terminal.ends_restored().code(), Some(0));
}

#[test]
fn a_page_opens_at_its_anchor_and_keeps_its_place_through_a_resize() {
    let web = long_page();
    let terminal = browse(&web.url("/a.html#p20"));
    terminal.has_rows(
        1,
        &["Part 20 tells of the tides, and of the ferry that waits for them. On[20]"],
    );
    terminal.resize(40, 12).has_rows(
        0,
        &[
            " Guide                              31%",
            "Part 20 tells of the tides, and of the",
            "ferry that waits for them. On[20]",
            "",
            "Part 21 tells of the tides, and of the",
        ],
    );
    terminal
        .press("\r")
        .has_rows(1, &["Part 30 tells of the tides, and of the"]);
    terminal
        .press(LEFT)
        .press("kkk")
        .has_rows(1, &["Part 19 tells of the tides, and of the"]);
    terminal
        .press("/part 5\r")
        .shows("Part 50")
        .press("nnnnnnnnnn")
        .shows("Part 5 tells");
    terminal.press("/moon\r").shows("Not found: moon");
    assert_eq!(web.count("GET /a.html"), 1);
    browse(&web.url("/a.html#none"))
        .shows("The anchor was not found")
        .shows("Part 1 tells");
}

#[test]
fn the_command_points_to_the_reader_when_the_anchor_scrolls_off() {
    let web = long_page();
    for (anchor, is_long) in [("p20", true), ("p59", false)] {
        let mut terminal = Emulator::start(
            &mut command([web.url(&format!("/a.html#{anchor}"))]),
            80,
            24,
        );
        terminal.ends_restored();
        terminal.press("over").shows("over");
        assert_eq!(terminal.output().contains("--browse"), is_long);
    }
}

#[test]
fn a_folder_fits_a_narrow_screen() {
    let ftp = FtpMock::start();
    ftp.file("/lighthouse.txt", "Twice").directory("/charts");
    browse_small(&ftp.url("/")).has_rows(1, &["[1] charts/", "[2] lighthouse.txt  5 B", ""]);
}

#[test]
fn a_form_asks_for_words() {
    let web = HttpMock::start();
    web.file(
        "/a.html",
        "<form action=b.txt><input type=hidden name=in value=log><input name=q></form>",
    );
    web.file("/b.txt", "Two hits")
        .expect("GET /b.txt?in=log&q=spring+tide ");
    browse(&web.url("/a.html"))
        .shows("[search][1]")
        .press("\rspring tide\r")
        .shows("Two hits");
}

#[test]
fn what_has_arrived_is_shown_and_escape_stops_the_rest() {
    let script = Script::new()
        .read_line()
        .repeat("iA line\t\th\t0\r\n", 100)
        .send("iThe last\t\th\t0\r\n")
        .stall();
    let (slow, silent) = (ScriptedMock::play("gopher", script), HttpMock::start());
    silent.fault(Fault::stall_after(0));
    let terminal = browse(&slow.url("/1/"));
    terminal
        .shows("loading, top")
        .press(ESC)
        .shows("incomplete, top");
    slow.assert_closed();
    terminal
        .press(&format!("g{}\r", silent.url("/")))
        .shows("Esc stops opening");
    terminal.press(ESC).shows("Stopped").shows("A line");
}

#[test]
fn a_listing_of_100_000_entries_is_searched_and_scrolled() {
    let gopher = GopherMock::start();
    let items = (1..=100_000).fold(Menu::new(), |menu, n| {
        menu.item('0', format!("Item {n}."), "/last")
    });
    gopher.menu("", items).text("/last", "The end of it\n");
    let terminal = browse_small(&gopher.url("/"));
    terminal.until("all of it", |rows| {
        rows[0].ends_with(" top") && rows[1].contains("Item") && !rows[0].contains("loading")
    });
    terminal
        .press(END)
        .has_rows(10, &["   text  [100000] Item 100000."]);
    terminal
        .press("/item 77777.\r")
        .shows("[77777] Item")
        .press("\r")
        .shows("The end of it");
}

#[test]
fn a_newsgroup_is_threaded_and_its_articles_lead_to_one_another() {
    let news = NntpMock::start();
    let first = Article::new("Roses?", "Which bear salt?\n").header("Message-ID", "<1@h.example>");
    let reply = Article::new("Re: Roses?", "Try rugosa.\n").header("References", "<1@h.example>");
    news.article("rec.gardening", first)
        .article("rec.gardening", Article::new("Beans", "They want sun.\n"))
        .article("rec.gardening", reply.number(9));
    let terminal = browse(&news.url("/rec.gardening"));
    terminal.until("the thread", |rows| {
        rows[1].starts_with("[1] Roses?")
            && rows[2].starts_with("  [2] Re: Roses?")
            && rows[3].starts_with("[3] Beans")
    });
    terminal
        .press("\r")
        .shows("Which bear salt?")
        .press("]")
        .shows("They want sun.");
    terminal
        .press("]")
        .shows("Try rugosa.")
        .press("]")
        .shows("nothing more");
    terminal
        .press("p")
        .shows("Which bear salt?")
        .press(LEFT)
        .press("[")
        .shows("They want sun.");
    terminal.press(LEFT).shows("[3] Beans");
}

#[test]
fn hits_come_in_pages() {
    let (wais, library) = (WaisMock::start(), Z3950Mock::start());
    for n in 1..=5 {
        let document = Document::new(format!("Volume {n}"), "tide ".repeat(10 - n));
        wais.document("books", document.clone());
        library.document("books", document.author("Ann Lee"));
    }
    for url in [wais.url("/books"), library.url("/books")] {
        let mut command = command(["--browse", "--limit", "2", "--search", "tide", &url]);
        let terminal = Emulator::start(&mut command, 80, 24);
        terminal
            .shows("[2] Volume 2")
            .shows("turn its pages")
            .press("]")
            .shows("[1] Volume 3")
            .shows("turn its pages");
        terminal
            .press("]")
            .shows("[1] Volume 5")
            .shows(" all")
            .press("[")
            .shows("[2] Volume 4");
    }
    let record = browse(&library.url("/books/search?query=tide&record=3"));
    record.has_rows(1, &["Title:  Volume 3", "Author: Ann Lee"]);
}

#[test]
fn a_login_is_asked_for_hidden_and_kept_for_its_server() {
    let (ftp, web) = (FtpMock::start(), HttpMock::start());
    ftp.file("/a.txt", "For members")
        .require_login("ann", "sesame");
    web.file("/a.txt", "For members")
        .require_login("ann", "sesame");
    for url in [ftp.url("/"), web.url("/")] {
        let terminal = browse(&url);
        terminal
            .shows("User at")
            .press("ann\rwrong")
            .shows("Password: *****")
            .press("\r");
        terminal
            .shows("Refused.")
            .press("\rsesame\r")
            .shows("a.txt")
            .press("/a.txt\r\r")
            .shows("For members");
        terminal
            .press("=")
            .shows("url:")
            .press(&format!("g{url}a.txt\r"))
            .shows("For members");
        assert!(!terminal.output().contains("sesame"));
    }
}

#[test]
fn files_are_saved_and_none_is_replaced() {
    let (gopher, folder) = (harbour(), Folder::new());
    let terminal = browse_in(&folder, &[&gopher.url("/")]);
    terminal
        .shows("Tide table")
        .press("4\r")
        .shows("Save the binary file as: plans.bin");
    terminal.press("\r").shows("Saved plans.bin (4 bytes)");
    terminal.press("s\r").shows("Saved plans.bin.1");
    terminal
        .press("s\t")
        .shows("Save the page")
        .press("\x15menu\r")
        .shows("Saved menu");
    assert_eq!(folder.read("plans.bin"), "\0\x01\x02\x03");
    assert!(folder.read("menu").contains("Tide table"));
}

#[test]
fn a_download_shows_its_progress_and_holds_up_a_quit() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/a.html", "<a href=big>Big</a>")
        .file("/big", vec![0; 100_000]);
    web.fault(Fault::stall_after(50_900).on("GET /big"));
    let mut terminal = browse_in(&folder, &[&web.url("/a.html")]);
    terminal
        .shows("Big[1]")
        .press("s\r")
        .shows("Saving: 50% of big");
    terminal.press("q").shows("q again quits").press("q");
    assert_eq!(terminal.ends_restored().code(), Some(0));
    assert!(!folder.path("big").exists());
}

#[test]
fn bookmarks_are_a_list_of_urls_and_are_on_the_start_page() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file(
        "/a.html",
        "<title>Tides &lt;a href=file:///>x</title>High water",
    )
    .require_login("ann", "sesame");
    let url = web.url("/a.html");
    let terminal = browse_in(&folder, &[&url.replace("//", "//ann:sesame@")]);
    terminal
        .shows("High water")
        .press("a")
        .shows("Added")
        .press("a")
        .shows("already");
    terminal.press("v").shows("Tides <a href=file:///>x[1]");
    let file = ".local/share/anyget/bookmarks";
    assert_eq!(
        folder.read(file),
        format!(
            "{} # Tides <a href=file:///>x\n",
            url.replace("//", "//ann@")
        )
    );
    assert!(
        folder
            .anyget(&["-u", "ann:sesame", "--input-file", file])
            .text()
            .ends_with("High water")
    );
    browse_in(&folder, &[])
        .shows("x[2]")
        .press("2\r")
        .shows("User at")
        .press("\rsesame\r")
        .shows("High water");
}

#[test]
fn art_has_its_colours_unless_no_color_is_set_and_other_sequences_stay_text() {
    let gopher = GopherMock::start();
    gopher.file(
        "/a.ans",
        b"\x1b[1;31;44m\xdb\xdb\r\n\xb0\x1b[0m\x1b[2C\xc9\xcd\xbb\x1b[2J\r\n\x1b]0;title\x07\r\n",
    );
    for has_colors in [true, false] {
        let mut command = command(["--browse", &gopher.url("/0/a.ans")]);
        command.env("NO_COLOR", if has_colors { "" } else { "1" });
        let terminal = Emulator::start(&mut command, 80, 24);
        terminal.has_rows(1, &["██", "░  ╔═╗"]).shows("␛]0;title");
        let colors = |row, column| {
            terminal
                .screen()
                .cell(row, column)
                .map(|cell| (cell.fgcolor(), cell.bgcolor()))
        };
        let plain = Some((Color::Default, Color::Default));
        assert_eq!(
            colors(2, 0),
            if has_colors {
                Some((Color::Idx(9), Color::Idx(4)))
            } else {
                plain
            }
        );
        assert_eq!(colors(2, 3), plain);
        assert!(!terminal.output().contains("\x1b]"));
    }
}

#[test]
fn wide_and_right_to_left_letters_stay_in_the_frame_and_the_charset_can_be_chosen() {
    let web = HttpMock::start();
    let text = format!("a{}\nשלום \u{202e}עולם\n", "한".repeat(25));
    web.file("/a.txt", text).file("/b.txt", b"caf\xe9 au lait");
    let terminal = browse_small(&web.url("/a.txt"));
    terminal.has_rows(1, &[&format!("a{}", "한".repeat(19)), &"한".repeat(6)]);
    terminal.shows("שלום").shows("עולם");
    assert!(!terminal.output().contains('\u{202e}'));
    terminal
        .press(&format!("g{}\r", web.url("/b.txt")))
        .shows("café au lait");
    terminal
        .press("ckoi8-r\r")
        .has_rows(1, &["cafИ au lait", "", ""]);
}

#[test]
fn an_error_leaves_the_page_and_a_server_opens_no_local_file() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    std::fs::write(folder.path("own"), "Private").unwrap();
    let page = format!(
        "<a href=gone>Gone</a> <a href='file://{}'>Local</a>",
        folder.path("own").display()
    );
    web.file("/a.html", page);
    let terminal = browse_in(&folder, &[&web.url("/a.html")]);
    terminal
        .shows("Gone[1]")
        .press("\r")
        .shows("404")
        .shows("Gone[1]");
    terminal
        .press("2\r")
        .shows("can't open a local file")
        .press("s")
        .shows("Save the page as");
    assert!(!terminal.output().contains("Private"));
    terminal.press("\x15\rg./own\r").shows("Private");
}

#[test]
fn a_session_starts_on_a_key_and_the_reader_returns() {
    let (board, web) = (TelnetMock::start(), HttpMock::start());
    board.greeting("Harbour office\r\n");
    let page = format!(
        "<meta http-equiv=refresh content='0;url={}'>Calling",
        board.url("/")
    );
    web.file("/a.html", page);
    let mut terminal = browse(&web.url("/a.html"));
    terminal.shows("Calling");
    assert_eq!(board.connections(), 0);
    terminal
        .press("\r")
        .shows("Harbour office")
        .press("weather\r");
    assert!(!terminal.screen().alternate_screen());
    board.assert_received("weather");
    terminal
        .press("\x1d")
        .shows("The session has ended")
        .shows("Calling")
        .press("q");
    assert_eq!(terminal.ends_restored().code(), Some(0));
}

#[test]
fn signals_give_the_terminal_back() {
    let gopher = harbour();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut terminal = browse(&gopher.url("/"));
        terminal.shows("Welcome").signal(signal);
        assert_eq!(terminal.ends_restored().signal(), Some(signal.as_raw()));
    }
}

#[test]
fn it_needs_a_terminal_and_takes_no_flag_for_output() {
    anyget(["--browse"]).assert_failed(2, "needs a terminal");
    anyget(["--browse", "-O", "x.test"]).assert_failed(2, "cannot be used with");
    #[cfg(feature = "mirror")]
    anyget(["--browse", "--mirror", "x.test"]).assert_failed(2, "cannot be used with");
}
