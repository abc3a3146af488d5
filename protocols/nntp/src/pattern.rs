//! Patterns for group names, as RFC 5538 allows them in a URL.

/// A group name in which `*` stands for any text and `?` for one character.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Pattern(Vec<u8>);

impl Pattern {
    pub(crate) fn new(pattern: impl Into<Vec<u8>>) -> Self {
        Self(pattern.into())
    }

    /// What to add to a `LIST` command: nothing, if every group matches.
    pub(crate) fn argument(&self) -> Option<&[u8]> {
        self.0.iter().any(|&b| b != b'*').then_some(&self.0)
    }

    /// Old servers ignore a pattern or refuse it, so every name is checked here as well.
    pub(crate) fn matches(&self, mut name: &[u8]) -> bool {
        let mut pattern = self.0.as_slice();
        // The pattern after the latest star, and the name after what that star has taken.
        let mut star = None;
        while let Some(byte) = name.first() {
            match pattern {
                [b'*', rest @ ..] => (pattern, star) = (rest, Some((rest, name))),
                [b'?', rest @ ..] => (pattern, name) = (rest, after_first_character(name)),
                [wanted, rest @ ..] if wanted == byte => (pattern, name) = (rest, &name[1..]),
                _ => {
                    let Some((after_star, untaken)) = star else {
                        return false;
                    };
                    (pattern, name) = (after_star, after_first_character(untaken));
                    star = Some((pattern, name));
                }
            }
        }
        pattern.iter().all(|&byte| byte == b'*')
    }
}

/// A character is UTF-8 where it can be, and otherwise one byte.
fn after_first_character(name: &[u8]) -> &[u8] {
    let start = &name[..name.len().min(4)];
    let first = start
        .utf8_chunks()
        .next()
        .and_then(|c| c.valid().chars().next());
    name.get(first.map_or(1, char::len_utf8)..)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn patterns_are_anchored() {
        for (pattern, name, expected) in [
            ("*", "comp.lang.c", true),
            ("comp.*", "comp.lang.c", true),
            ("comp.*", "alt.comp.x", false),
            ("comp.lang.?", "comp.lang.c", true),
            ("comp.lang.?", "comp.lang.c++", false),
            ("comp.lang.?", "comp.lang.", false),
            ("*.c*.misc", "a.b.cd.c.misc", true),
            ("fr.caf?", "fr.café", true),
            ("fr.caf??", "fr.café", false),
        ] {
            let matches = Pattern::new(pattern).matches(name.as_bytes());
            assert_eq!(matches, expected, "{pattern} on {name}");
        }
        assert!(Pattern::new("fr.caf?").matches(b"fr.caf\xe9"));
    }

    fn by_definition(pattern: &[u8], name: &[u8]) -> bool {
        match (pattern, name) {
            ([b'*', rest @ ..], _) => (0..=name.len()).any(|n| by_definition(rest, &name[n..])),
            ([p, pattern @ ..], [n, name @ ..]) => {
                (p == n || *p == b'?') && by_definition(pattern, name)
            }
            _ => pattern.is_empty() && name.is_empty(),
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn matching_agrees_with_the_definition(pattern in "[ab*?]{0,6}", name in "[ab]{0,7}") {
            let expected = by_definition(pattern.as_bytes(), name.as_bytes());
            prop_assert_eq!(Pattern::new(pattern).matches(name.as_bytes()), expected);
        }
    }
}
