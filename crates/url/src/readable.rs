//! URLs as people should see them.

use std::fmt::Write;

use crate::invisible::is_invisible;
use crate::{PASSWORD_MASK, Url, percent};

impl Url {
    /// The URL with `***` for its password, for logs and messages.
    pub fn redacted(&self) -> String {
        match self.password() {
            Some(_) => self.with_login(self.user(), Some(PASSWORD_MASK)).into(),
            None => self.as_str().to_owned(),
        }
    }

    /// The display form: the host and other parts in their own script, and `***` for a password.
    ///
    /// What could deceive or change the meaning stays encoded: a host that mixes scripts, invisible
    /// and direction characters, bytes that are not UTF-8, and all of ASCII, such as `%2F` and `%20`.
    /// But for the password, parsing the result gives a URL with the same normal form.
    ///
    /// ```
    /// let url = anyget_url::Url::parse("http://xn--bcher-kva.example/caf%C3%A9%2F%E2%80%AE")?;
    /// assert_eq!(url.readable(), "http://bücher.example/café%2F%E2%80%AE");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn readable(&self) -> String {
        let parts = self.parts();
        let mut shown = format!("{}:", parts.scheme);
        if let Some(authority) = parts.authority {
            shown.push_str("//");
            // The user stays encoded, so that it can't dress up as a host and path.
            if let Some(user) = authority.user {
                shown.push_str(user);
                shown.extend(authority.password.map(|_| format!(":{PASSWORD_MASK}")));
                shown.push('@');
            }
            shown.extend(authority.host.map(crate::Host::readable));
            if let Some(port) = authority.port {
                let _ = write!(shown, ":{port}");
            }
        }
        for (delimiter, part) in [
            ("", Some(parts.path)),
            ("?", parts.query),
            ("#", parts.fragment),
        ] {
            if let Some(part) = part {
                shown.push_str(delimiter);
                push_readable(&mut shown, part);
            }
        }
        shown
    }
}

fn push_readable(shown: &mut String, mut rest: &str) {
    while let Some(unit) = percent::units(rest).next() {
        let length = match leading_character(rest) {
            Some(c) if !is_invisible(c) && !imitates_syntax(c) => {
                shown.push(c);
                c.len_utf8() * unit.text.len()
            }
            _ => {
                shown.push_str(unit.text);
                unit.text.len()
            }
        };
        rest = &rest[length..];
    }
}

/// The character outside ASCII whose escapes start the text.
fn leading_character(text: &str) -> Option<char> {
    let mut bytes = [0; 4];
    let escapes = percent::units(text).map_while(|unit| unit.escaped);
    for (slot, byte) in bytes.iter_mut().zip(escapes) {
        *slot = byte;
    }
    let first = bytes.utf8_chunks().next()?.valid().chars().next();
    first.filter(|c| !c.is_ascii())
}

/// Whether a character looks like `/`, `\`, `?`, `#`, `%`, `@` or a browser's padlock.
fn imitates_syntax(c: char) -> bool {
    "\u{2044}\u{2215}\u{2216}\u{2571}\u{29F8}／＼？＃％＠🔏🔐🔒🔓".contains(c)
}
