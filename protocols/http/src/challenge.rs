//! The ways to log in that a server offers (RFC 9110, section 11.6.1).

use anyget_core::header_text;
use hyper::HeaderMap;
use hyper::header::WWW_AUTHENTICATE;

pub(crate) struct Challenge {
    scheme: String,
    parameters: Vec<(String, String)>,
}

impl Challenge {
    /// One header may hold several, and commas stand between both challenges and parameters.
    pub(crate) fn all(headers: &HeaderMap) -> Vec<Self> {
        let mut challenges: Vec<Self> = Vec::new();
        let values = headers.get_all(WWW_AUTHENTICATE).into_iter();
        for item in values.flat_map(|value| items(&header_text(value.as_bytes()))) {
            let (start, value) = item
                .split_once('=')
                .map_or((&*item, None), |(a, b)| (a, Some(b)));
            let mut words: Vec<_> = start
                .split_whitespace()
                .map(str::to_ascii_lowercase)
                .collect();
            let parameter = value.and_then(|value| Some((words.pop()?, unquoted(value.trim()))));
            challenges.extend(words.into_iter().next().map(|scheme| Self {
                scheme,
                parameters: Vec::new(),
            }));
            if let Some(last) = challenges.last_mut() {
                last.parameters.extend(parameter);
            }
        }
        challenges
    }

    /// `scheme` is in lower case, as is the `name` of [`get`](Self::get).
    pub(crate) fn is(&self, scheme: &str) -> bool {
        self.scheme == scheme
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let found = self.parameters.iter().find(|pair| pair.0 == name);
        found.map(|pair| pair.1.as_str())
    }
}

fn items(list: &str) -> Vec<String> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && is_quoted && !is_escaped;
        c == ',' && !is_quoted
    };
    list.split(is_separator).map(str::to_owned).collect()
}

fn unquoted(value: &str) -> String {
    let Some(inner) = value.strip_prefix('"').and_then(|it| it.strip_suffix('"')) else {
        return value.to_owned();
    };
    let mut is_escape = false;
    let is_kept = |&c: &char| {
        is_escape = c == '\\' && !is_escape;
        !is_escape
    };
    inner.chars().filter(is_kept).collect()
}
