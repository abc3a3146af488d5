//! Help, completions, the manual page, and arguments that can't be read.

use crate::harness::{anyget, command, run_with_input};

#[test]
fn help_fits_one_screen_and_names_only_real_flags() {
    let (short, long) = (anyget(["--help"]), anyget(["--help", "all"]));
    assert_eq!(anyget(["-h"]).text(), short.text());
    assert!(short.text().lines().count() <= 23);
    assert!(short.text().lines().all(|line| line.len() < 80));
    let words = short.text().split([' ', ',', '\n']);
    for flag in words.filter(|word| word.starts_with('-')) {
        assert!(long.text().contains(flag), "{flag}");
    }
    assert!(long.text().contains("78 not found"));
    assert!(anyget(["completions", "--help"]).text().contains("zsh"));
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_the_same_help() {
    assert_eq!(crate::harness::in_terminal(["-h"]), anyget(["-h"]).text());
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            anyget(["completions", shell])
                .text()
                .contains("require-anchor"),
            "{shell}"
        );
    }
    let page = anyget(["man"]);
    for part in [
        ".TH anyget 1",
        r"require\-anchor",
        ".SS anyget completions",
        "78 not found",
    ] {
        assert!(page.text().contains(part), "{part}");
    }
}

#[test]
fn bad_arguments_exit_2_and_say_what_to_write() {
    let url = "http://www.example/";
    anyget([""; 0]).assert_failed(2, "anyget --help");
    anyget(["--bogus", url]).assert_failed(2, "try '--help'");
    anyget(["-m", "soon", url]).assert_failed(2, "number of seconds");
    anyget(["-r", "9-2", url]).assert_failed(2, "FIRST-LAST");
    anyget(["-C", "half", url]).assert_failed(2, "-C N");
    anyget(["--charset", "klingon", url]).assert_failed(2, "cp437");
    anyget(["--connect-to", "a:b", url]).assert_failed(2, "HOST:PORT:HOST2:PORT2");
    anyget(["--proto", "-htp", url]).assert_failed(2, "the known ones");
    let bad_proxy = anyget(["-x", "socks4://ann:hunter2@proxy.example", url]);
    assert!(
        !bad_proxy
            .assert_failed(2, "socks5://")
            .stderr
            .contains("hunter2")
    );
}

#[test]
fn bad_urls_are_named_and_the_first_sets_the_code() {
    anyget(["nope://x.example/", "http://[::1"]).assert_failed(1, "unknown scheme \"nope\"");
    anyget(["http://[::1", "nope://x.example/"]).assert_failed(3, "unknown scheme \"nope\"");
    let list = "# none of these\n\nhttp://[::1\nnope://x.example/\n";
    run_with_input(&mut command(["--input-file", "-"]), list)
        .assert_failed(3, "standard input, line 3: ")
        .assert_failed(3, "standard input, line 4: unknown scheme");
}

#[test]
fn silence_hides_errors_unless_they_are_asked_for() {
    assert_eq!(anyget(["-s", "nope:x"]).assert_failed(1, "").stderr, "");
    anyget(["-sS", "nope:x"]).assert_failed(1, "unknown scheme");
}

#[test]
fn a_command_after_a_flag_is_not_taken_for_a_host() {
    // With no scheme allowed, nothing is looked up even if this breaks.
    anyget(["--proto", "-all", "url", "parse", "a.example"])
        .assert_failed(2, "url must come before any flag");
}
