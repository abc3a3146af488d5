//! What a URL asks for (RFC 5538).

use anyget_core::{Error, ErrorKind, Metadata, Result, Url, attribute, check_command};
use anyget_url::percent;

use crate::numbers::Span;
use crate::pattern::Pattern;

/// The longest argument that RFC 3977 allows. An old server reads the rest as another command.
pub(crate) const MAX_ARGUMENT: usize = 497;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Groups(Pattern),
    Group { name: Vec<u8>, span: Span },
    Article(Article),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Article {
    /// A message-id, without its angle brackets.
    Id(Vec<u8>),
    Numbered {
        group: Vec<u8>,
        number: u64,
    },
}

impl Target {
    pub(crate) fn parse(url: &Url) -> Result<Self> {
        let path = url.path();
        let mut text = path.strip_prefix('/').unwrap_or(path).to_owned();
        // News has no queries: a `?` belongs to a pattern or to a message-id.
        if let Some(query) = url.query() {
            text = format!("{text}?{query}");
        }
        let decoded = percent::decode(&text);
        check_command(&decoded)?;
        if let [b'<', id @ .., b'>'] = &*decoded {
            return message_id(id);
        } else if decoded.contains(&b'@') {
            return message_id(&decoded);
        }
        let text = text.trim_end_matches('/');
        let (name, numbers) = text.split_once('/').unwrap_or((text, ""));
        let name = percent::decode(name).into_owned();
        check_argument(&name, "a group's name")?;
        if name.is_empty() || name.iter().any(is_wildcard) {
            return match numbers {
                "" => pattern(name),
                _ => Err(bad("an article's number needs the name of one group")),
            };
        }
        articles(name, &String::from_utf8_lossy(&percent::decode(numbers)))
    }
}

fn of_news_url(url: &Url) -> Option<Target> {
    let is_news = is_secure(url) || matches!(url.scheme(), "news" | "nntp");
    is_news.then(|| Target::parse(url).ok())?
}

/// The group that a URL names, whole or by a range.
pub fn group_of(url: &Url) -> Option<Vec<u8>> {
    match of_news_url(url)? {
        Target::Group { name, .. } => Some(name),
        _ => None,
    }
}

/// Whether a URL names one article.
pub fn names_article(url: &Url) -> bool {
    matches!(of_news_url(url), Some(Target::Article(_)))
}

/// The group and the number of an article that has been opened, if they are known.
pub fn place_of(article: &Metadata) -> Option<(Vec<u8>, u64)> {
    match of_news_url(article.url())? {
        Target::Article(Article::Numbered { group, number }) => Some((group, number)),
        Target::Article(Article::Id(_)) => {
            let group = article.attributes().value(attribute::NEWSGROUP)?;
            let number = article.attributes().value(attribute::NUMBER)?;
            Some((group.clone().into_bytes(), *number))
        }
        _ => None,
    }
}

fn message_id(id: &[u8]) -> Result<Target> {
    check_argument(&[b"<", id, b">"].concat(), "a message-id")?;
    if id.is_empty() || id.iter().any(|byte| b"<>".contains(byte)) {
        return Err(bad("the message-id is empty or has a stray angle bracket"));
    }
    Ok(Target::Article(Article::Id(id.to_vec())))
}

fn pattern(pattern: Vec<u8>) -> Result<Target> {
    if pattern.iter().any(|byte| b",![]\\".contains(byte)) {
        return Err(
            Error::new(ErrorKind::BadUrl, "a URL takes one plain pattern")
                .with_hint("use * and ?, but no comma, !, bracket or backslash"),
        );
    }
    Ok(Target::Groups(Pattern::new(if pattern.is_empty() {
        b"*".to_vec()
    } else {
        pattern
    })))
}

fn articles(name: Vec<u8>, numbers: &str) -> Result<Target> {
    let unreadable = || {
        bad(&format!(
            "\"{numbers}\" is not an article's number or a rising range"
        ))
    };
    let number = |digits: &str| crate::reply::number(digits.as_bytes()).ok_or_else(unreadable);
    let span = match numbers.split_once('-') {
        None if numbers.is_empty() => Some(Span::ALL),
        None => {
            let number = number(numbers)?;
            return Ok(Target::Article(Article::Numbered {
                group: name,
                number,
            }));
        }
        Some((first, "")) => Span::new(number(first)?, u64::MAX),
        Some((first, last)) => Span::new(number(first)?, number(last)?),
    };
    let span = span.ok_or_else(unreadable)?;
    Ok(Target::Group { name, span })
}

fn check_argument(argument: &[u8], what: &str) -> Result<()> {
    if argument
        .iter()
        .any(|&byte| byte == b' ' || byte.is_ascii_control())
    {
        Err(bad(&format!(
            "{what} can't hold a blank or a control character"
        )))
    } else if argument.len() > MAX_ARGUMENT {
        Err(bad(&format!(
            "{what} can't be longer than {MAX_ARGUMENT} bytes"
        )))
    } else {
        Ok(())
    }
}

fn bad(message: &str) -> Error {
    Error::new(ErrorKind::BadUrl, message)
        .with_hint("write news:GROUP, news:MESSAGE-ID or nntp://HOST/GROUP/NUMBER")
}

fn is_wildcard(byte: &u8) -> bool {
    matches!(byte, b'*' | b'?')
}

pub(crate) fn is_secure(url: &Url) -> bool {
    matches!(url.scheme(), "snews" | "nntps")
}

/// The URL of a group on the server of `url`, unless its name would read as something else.
pub(crate) fn group_url(url: &Url, name: &[u8]) -> Option<Url> {
    let url = url.with_query(None).without_fragment();
    let url = url.with_path(&format!("/{}", percent::encode_segment(name)));
    matches!(Target::parse(&url), Ok(Target::Group { .. })).then_some(url)
}

/// The URL to which an article's number is added. Only `nntp:` has numbers in RFC 5538.
pub(crate) fn numbered_base(url: &Url, group: &[u8]) -> Option<Url> {
    let scheme = if is_secure(url) { "nntps" } else { "nntp" };
    group_url(&url.without_password().with_scheme(scheme).ok()?, group)
}

/// In a list of groups, words are searched for in the names.
pub(crate) fn search_url(url: &Url, words: &str) -> Option<Url> {
    let Ok(Target::Groups(pattern)) = Target::parse(url) else {
        return None;
    };
    let mut path = percent::encode_segment(pattern.argument().unwrap_or(b"*"));
    path.truncate(path.trim_end_matches('*').len());
    for word in words.to_lowercase().split_whitespace() {
        path = path + "*" + &percent::encode_segment(word.as_bytes());
    }
    Some(url.with_query(None).with_path(&(path + "*")))
}
