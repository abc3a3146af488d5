//! The answer to a request for environment variables (RFC 1572).
//!
//! The only variable that ever has a value is `USER`, and that comes from the URL.

use crate::codes::IS;

const VAR: u8 = 0;
const VALUE: u8 = 1;
const ESC: u8 = 2;
const USERVAR: u8 = 3;

const USER: &[u8] = b"USER";

/// A variable that the server asks for. An empty name means all of that kind.
struct Wanted {
    kind: u8,
    name: Vec<u8>,
}

/// The body of the `IS` that answers `request`, which is what followed `SEND`.
pub(crate) fn answer(request: &[u8], mut user: Option<&[u8]>) -> Vec<u8> {
    let mut out = vec![IS];
    let request = if request.is_empty() { &[VAR] } else { request };
    let has_user = user.is_some();
    for Wanted { kind, name } in parse(request) {
        if has_user && kind == VAR && (name.is_empty() || name == USER) {
            // Once only, or a short request could draw a huge answer.
            if let Some(user) = user.take() {
                push_field(VAR, USER, &mut out);
                push_field(VALUE, user, &mut out);
            }
        } else if !name.is_empty() {
            push_field(kind, &name, &mut out);
        }
    }
    out
}

fn parse(request: &[u8]) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    let mut bytes = request.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte == VAR || byte == USERVAR {
            wanted.push(Wanted {
                kind: byte,
                name: Vec::new(),
            });
        } else if let Some(Wanted { name, .. }) = wanted.last_mut() {
            name.extend(if byte == ESC {
                bytes.next()
            } else {
                Some(byte)
            });
        }
    }
    wanted
}

fn push_field(kind: u8, text: &[u8], out: &mut Vec<u8>) {
    out.push(kind);
    for &byte in text {
        if byte <= USERVAR {
            out.push(ESC);
        }
        out.push(byte);
    }
}

#[cfg(test)]
mod tests {
    use super::answer;

    #[test]
    fn a_request_for_everything_gets_the_user_alone() {
        for request in [&b""[..], b"\x00", b"\x00\x03"] {
            assert_eq!(answer(request, Some(b"ann")), b"\x00\x00USER\x01ann");
            assert_eq!(answer(request, None), b"\x00");
        }
        assert_eq!(answer(b"\x03", Some(b"ann")), b"\x00");
    }

    #[test]
    fn names_are_answered_in_order_and_undefined_but_for_the_user() {
        assert_eq!(
            answer(b"\x03HOME\x00USER\x00DISPLAY\x03USER", Some(b"ann")),
            b"\x00\x03HOME\x00USER\x01ann\x00DISPLAY\x03USER"
        );
        assert_eq!(answer(b"\x00USER", None), b"\x00\x00USER");
    }

    #[test]
    fn the_user_is_sent_once_however_often_it_is_asked_for() {
        assert_eq!(
            answer(b"\x00USER\x00\x00USER", Some(b"ann")),
            b"\x00\x00USER\x01ann"
        );
    }

    #[test]
    fn marker_bytes_are_escaped_in_names_and_values() {
        assert_eq!(
            answer(b"", Some(b"a\x01\x03")),
            b"\x00\x00USER\x01a\x02\x01\x02\x03"
        );
        assert_eq!(answer(b"\x03A\x02\x00B\x02", None), b"\x00\x03A\x02\x00B");
    }
}
