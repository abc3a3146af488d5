//! What a server asks robots to leave alone (RFC 9309).

use anyget::save::Retry;
use anyget::url::percent;
use anyget::{Client, Error, ErrorKind, Request, Result, Url};

use crate::family::{Family, gopher_path};

const OUR_NAME: &[u8] = b"anyget";
/// The least that the RFC says must be read.
const MAX_SIZE: usize = 500 * 1024;

#[derive(Debug, Default)]
pub(crate) struct Robots(Vec<Rule>);

#[derive(Clone, Debug)]
struct Rule {
    pattern: String,
    allows: bool,
}

impl Robots {
    /// The rules of the URL's server. A server that has none allows everything.
    pub(crate) async fn fetch(client: &Client, page: &Request, retry: Retry) -> Result<Self> {
        let url = page.url();
        let paths: &[_] = match Family::of(url) {
            // By custom the selector has no slash, but some servers know only paths that have one.
            Family::Gopher => &["/0robots.txt", "/0/robots.txt"],
            _ => &["/robots.txt"],
        };
        for path in paths {
            let request = client.follow_link(page, &url.join(path)?)?;
            match read(client, request, retry).await {
                Ok(text) => return Ok(Self::parse(&text)),
                Err(error) if is_absence(&error) => {}
                Err(error) if error.server_code().is_none() => return Err(error),
                Err(error) => {
                    let message = "the server's robots.txt can't be read, which forbids everything";
                    let words = error.server_words().unwrap_or_default();
                    return Err(Error::new(error.kind(), message)
                        .with_reply(error.server_code(), words)
                        .with_remedy(anyget::Remedy::IgnoreRobots));
                }
            }
        }
        Ok(Self::default())
    }

    /// Takes the groups that name us, or else those for every robot.
    pub(crate) fn parse(text: &[u8]) -> Self {
        let (mut ours, mut everyones) = (None::<Vec<_>>, Vec::new());
        let (mut is_ours, mut is_everyones, mut has_rules) = (false, false, false);
        let text = anyget::Charset::strip_bom(text);
        for line in text.split(|byte| matches!(byte, b'\r' | b'\n')) {
            let line = line.split(|&byte| byte == b'#').next().unwrap_or_default();
            let mut parts = line.splitn(2, |&byte| byte == b':').map(<[u8]>::trim_ascii);
            let (Some(key), Some(value)) = (parts.next(), parts.next()) else {
                continue;
            };
            let allows = match &key.to_ascii_lowercase()[..] {
                b"allow" => true,
                b"disallow" => false,
                b"user-agent" => {
                    if std::mem::take(&mut has_rules) {
                        (is_ours, is_everyones) = (false, false);
                    }
                    let name = value.split(|byte| b"/ ".contains(byte)).next();
                    is_everyones |= value == b"*";
                    if name.is_some_and(|name| name.eq_ignore_ascii_case(OUR_NAME)) {
                        is_ours = true;
                        ours.get_or_insert_default();
                    }
                    continue;
                }
                _ => continue,
            };
            has_rules = true;
            let rule = (!value.is_empty()).then(|| Rule::new(value, allows));
            if is_ours {
                ours.get_or_insert_default().extend(rule);
            } else if is_everyones {
                everyones.extend(rule);
            }
        }
        Self(ours.unwrap_or(everyones))
    }

    /// The longest rule that matches decides, and of two as long, the one that allows.
    pub(crate) fn allows(&self, url: &Url) -> bool {
        let mut path = match Family::of(url) {
            Family::Gopher => gopher_path(url),
            _ => {
                let query = url.query().map(|query| format!("?{query}"));
                percent::decode(&(url.path().to_owned() + &query.unwrap_or_default())).into_owned()
            }
        };
        if !path.starts_with(b"/") {
            path.insert(0, b'/');
        }
        let matching = self.0.iter().filter(|rule| rule.matches(&path));
        let strongest = matching.max_by_key(|rule| (rule.pattern.len(), rule.allows));
        strongest.is_none_or(|rule| rule.allows)
    }
}

impl Rule {
    /// A pattern for gopher may lack the first slash, as a selector may.
    fn new(pattern: &[u8], allows: bool) -> Self {
        let mut pattern = percent::encode_invalid_utf8(pattern);
        if !pattern.starts_with(['/', '*']) {
            pattern.insert(0, '/');
        }
        Self { pattern, allows }
    }

    /// `*` is any text, and a closing `$` the end.
    fn matches(&self, path: &[u8]) -> bool {
        let (pattern, must_end) = match self.pattern.strip_suffix('$') {
            Some(pattern) => (pattern, true),
            None => (&*self.pattern, false),
        };
        let decoded = |piece| percent::decode(piece).into_owned();
        let mut pieces: Vec<_> = pattern.split('*').map(decoded).collect();
        let Some(mut rest) = path.strip_prefix(&*pieces.remove(0)) else {
            return false;
        };
        let last = pieces.pop_if(|_| must_end);
        for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
            match rest.windows(piece.len()).position(|window| window == piece) {
                Some(at) => rest = &rest[at + piece.len()..],
                None => return false,
            }
        }
        last.map_or(!must_end || rest.is_empty(), |last| rest.ends_with(&last))
    }
}

async fn read(client: &Client, request: Request, retry: Retry) -> Result<Vec<u8>> {
    let response = client.open_with_retry(request, retry, |_, _| {}).await?;
    let (mut stream, mut text) = (response.into_stream()?, Vec::new());
    while text.len() < MAX_SIZE
        && let Some(chunk) = stream.next_chunk().await?
    {
        text.extend_from_slice(&chunk);
    }
    Ok(text)
}

/// Whether the server has answered, and has no such file for us.
fn is_absence(error: &Error) -> bool {
    use ErrorKind::*;
    match error.server_code() {
        Some(400..500) => true,
        Some(500..600) => false,
        _ => matches!(
            error.kind(),
            NotFound
                | AccessDenied
                | EmptyReply
                | TooManyRedirects
                | SchemeNotAllowed
                | TooLarge
                | Usage
        ),
    }
}
