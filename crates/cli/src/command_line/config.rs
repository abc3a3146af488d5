//! The lines of curl's config files.

/// A flag with its dashes and any value, or `None` for a blank line or a comment.
pub(super) fn entry(line: &str) -> Result<Option<(String, Option<String>)>, &'static str> {
    let line = line.trim();
    if line.is_empty() || line.starts_with(['#', '/', '*']) {
        return Ok(None);
    }
    let has_dashes = line.starts_with('-');
    let is_separator = |c: char| c.is_whitespace() || c == '=' || c == ':' && !has_dashes;
    let (name, rest) = line.split_once(is_separator).unwrap_or((line, ""));
    let flag = match has_dashes {
        true => name.to_owned(),
        false => format!("--{name}"),
    };
    let rest = rest.trim_start_matches(is_separator);
    let (value, rest) = match rest.strip_prefix('"') {
        Some(inside) => quoted(inside).map(|(value, rest)| (Some(value), rest))?,
        None if rest.is_empty() || rest.starts_with("# ") => (None, ""),
        None => {
            let (value, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            (Some(value.to_owned()), rest)
        }
    };
    match rest.trim().is_empty() || rest.trim().starts_with('#') {
        true => Ok(Some((flag, value))),
        false => Err("a value that holds a blank must stand between double quotes"),
    }
}

/// The text up to the closing quote, and what follows that.
fn quoted(text: &str) -> Result<(String, &str), &'static str> {
    const OPEN: &str = "a double quote is not closed";
    let (mut chars, mut value) = (text.chars(), String::new());
    loop {
        value.push(match chars.next().ok_or(OPEN)? {
            '"' => return Ok((value, chars.as_str())),
            '\\' => match chars.next().ok_or(OPEN)? {
                't' => '\t',
                'n' => '\n',
                'r' => '\r',
                'v' => '\x0b',
                other => other,
            },
            other => other,
        });
    }
}
