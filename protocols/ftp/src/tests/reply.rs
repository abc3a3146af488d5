//! Where a reply ends, and the values in it.

use crate::control::Framer;
use crate::fuzz;
use crate::reply::Reply;

fn reply(text: &str) -> Reply {
    fuzz::reply(text.as_bytes(), b"NOOP").expect("a whole reply")
}

#[test]
fn a_reply_ends_only_at_its_own_code_and_a_blank() {
    let banner = reply("230-hi user-230 x\r\n550 in a banner\r\n100 users max\n2300\n230 ok\r\n");
    assert_eq!(banner.code, 230);
    assert_eq!(
        banner.words(),
        "hi user-230 x 550 in a banner 100 users max 2300 ok"
    );
    assert!(fuzz::reply(b"230-hi\r\n 230 indented\r\n", b"NOOP").is_none());
}

#[test]
fn a_bare_code_and_blank_lines_are_accepted() {
    let bare = reply("\r\n220\r\n");
    assert_eq!((bare.code, &*bare.words()), (220, ""));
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
        assert!(Framer::default().push(line.as_bytes()).is_err());
    }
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
