//! Patterns for the names of groups (RFC 3977, section 4).

/// Whether the last pattern of the list that fits the name is one without `!`.
pub(super) fn matches(patterns: &str, name: &str) -> bool {
    let verdict = |pattern: &str| match pattern.strip_prefix('!') {
        Some(pattern) => fits(pattern, name).then_some(false),
        None => fits(pattern, name).then_some(true),
    };
    patterns.rsplit(',').find_map(verdict).unwrap_or(false)
}

fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // `reached[n]`: the pattern so far can match the first n letters.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for symbol in pattern.chars() {
        if symbol == '*' {
            let first = reached.iter().position(|&yes| yes).unwrap_or(reached.len());
            reached[first..].fill(true);
        } else {
            for (at, letter) in name.iter().enumerate().rev() {
                reached[at + 1] = reached[at] && (symbol == '?' || symbol == *letter);
            }
            reached[0] = false;
        }
    }
    reached[name.len()]
}
