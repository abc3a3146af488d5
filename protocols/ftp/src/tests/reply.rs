//! Where a reply ends, and the values in it.

use crate::reply::{Assembler, NoCode, Reply};

fn reply(text: &str) -> Reply {
    Reply::parse(text.as_bytes()).expect("a whole reply")
}

#[test]
fn a_reply_ends_only_at_its_own_code_and_a_blank() {
    let banner = reply("230-hi user-230 x\r\n550 in a banner\r\n100 users max\n2300\n230 ok\r\n");
    assert_eq!(banner.code, 230);
    assert_eq!(
        banner.words(),
        "hi user-230 x 550 in a banner 100 users max 2300 ok"
    );
    assert_eq!(Reply::parse(b"230-hi\r\n 230 indented\r\n"), None);
}

#[test]
fn a_bare_code_and_blank_lines_are_accepted() {
    assert_eq!(reply("\r\n220\r\n"), Reply::new(220, b""));
    assert_eq!(reply("220-hello\n\n220\n").words(), "hello");
}

#[test]
fn another_protocol_is_no_reply() {
    for line in [
        "SSH-2.0-OpenSSH\r\n",
        "HTTP/1.0 400 Bad\r\n",
        "22\r\n",
        "000 x\r\n",
    ] {
        assert_eq!(Assembler::default().push(line.as_bytes()), Err(NoCode));
    }
}

#[test]
fn passive_ports() {
    for (text, port) in [
        ("227 Entering Passive Mode (10,0,0,5,4,1).", Some(1025)),
        ("227 =0,0,0,0,4,1", Some(1025)),
        ("227 Ok, listening (127, 0, 0, 1, 4, 1)", Some(1025)),
        ("227-(127,0,0,1,4,1)\n227 done", Some(1025)),
        ("227 (127,0,0,1,256,1)", None),
        ("227 (127,0,0,1,0,0)", None),
        ("227 (127,0,0,1,4)", None),
        ("229 Entering Extended Passive Mode (|||6446|)", Some(6446)),
        ("229 Wait... (!!!6446!)", Some(6446)),
        ("229 (|||65536|)", None),
        ("200 (|||6446|)", None),
    ] {
        assert_eq!(reply(text).passive_port(), port, "{text}");
    }
    let latin1 = Reply::parse(b"227 Entr\xe9e en mode passif (1,2,3,4,0,21)\r\n").unwrap();
    assert_eq!(latin1.passive_port(), Some(21));
}

#[test]
fn sizes() {
    assert_eq!(reply("213 5000000000").size(), Some(5_000_000_000));
    assert_eq!(reply("213-7 things to know\n213 12 bytes").size(), Some(12));
    for text in ["213 -1", "213 99999999999999999999", "213", "550 12"] {
        assert_eq!(reply(text).size(), None, "{text}");
    }
}

#[test]
fn directories() {
    assert_eq!(
        reply(r#"257 "/a ""b""" is "it""#).directory().unwrap(),
        br#"/a "b""#
    );
    for text in [r#"257 "/open"#, "257 /bare", r#"257 """#, r#"550 "/no""#] {
        assert_eq!(reply(text).directory(), None, "{text}");
    }
}
