//! What a `z39.50r:` or `z39.50s:` URL asks for: the forms of RFC 2056, and our own for a search.

use anyget_core::{Charset, Error, ErrorKind, Result};
use anyget_url::{Url, percent};

use crate::query::Query;
use crate::syntax::Syntax;

const DEFAULT_DATABASE: &str = "Default";

/// RFC 2056 separates parameters by `;`, and forms on the web by `&`. Either will do anywhere.
const SEPARATORS: [char; 2] = [';', '&'];

#[derive(Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) databases: Vec<Vec<u8>>,
    pub(crate) wanted: Wanted,
    pub(crate) form: Form,
    /// The position at which a list of hits starts, counted from 1.
    pub(crate) first_hit: u32,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Wanted {
    Database,
    /// The hits for a query, as it was typed.
    Hits(Vec<u8>),
    /// One of those hits, counted from 1.
    Hit(Vec<u8>, u32),
    /// The record that has this id.
    Known(Vec<u8>),
}

/// The form in which records are wanted.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Form {
    /// In order of preference. Empty if the URL names none.
    pub(crate) syntaxes: Vec<Syntax>,
    pub(crate) element_set: Option<Vec<u8>>,
}

impl Target {
    pub(crate) fn parse(url: &Url) -> Result<Self> {
        let (path, path_parameters) = url.path().split_once(';').unwrap_or((url.path(), ""));
        let query = url.query().unwrap_or_default();
        let (mut form, mut first_hit) = (Form::default(), 1);
        form.read_all(path_parameters)?;
        let (databases, wanted) = match path.trim_end_matches('/').strip_suffix("/search") {
            // A database may itself be called `search`.
            Some(databases) if !databases.is_empty() || query.contains("query=") => {
                (databases, read_search(query, &mut form, &mut first_hit)?)
            }
            _ => (path, read_known(query, &mut form)?),
        };
        if wanted == Wanted::Database && url.scheme() == "z39.50r" {
            return Err(
                bad("the URL names no record").with_hint("write z39.50r://HOST/DATABASE?ID")
            );
        }
        let names = databases
            .trim_matches('/')
            .split('+')
            .filter(|name| !name.is_empty());
        let mut databases: Vec<_> = names
            .map(|name| percent::decode(name).into_owned())
            .collect();
        if databases.is_empty() {
            databases.push(DEFAULT_DATABASE.into());
        }
        Ok(Self {
            databases,
            wanted,
            form,
            first_hit,
        })
    }

    /// The URL of the same databases and form on the server of `url`, with no search.
    pub(crate) fn database_url(&self, url: &Url) -> Url {
        let path = self.path() + &self.form.parameters(';');
        url.with_path(&path).with_query(None).without_fragment()
    }

    /// The URL that searches the same databases for `words`, and asks for the same form.
    pub(crate) fn search_url(&self, url: &Url, words: &[u8]) -> Url {
        let query = format!(
            "query={}{}",
            percent::encode_component(words),
            self.form.parameters('&')
        );
        url.with_path(&(self.path() + "/search"))
            .with_query(Some(&query))
    }

    fn path(&self) -> String {
        let names: Vec<_> = self
            .databases
            .iter()
            .map(|name| percent::encode_component(name))
            .collect();
        format!("/{}", names.join("+"))
    }
}

/// The URL of one of the hits that the URL `search` lists.
pub(crate) fn hit_url(search: &Url, position: u32) -> Url {
    let query = format!("{}&record={position}", search.query().unwrap_or_default());
    search.with_query(Some(&query)).without_fragment()
}

/// Reads a query that was typed in UTF-8, for a server that wants `charset`.
pub(crate) fn parse_query(words: &[u8], charset: Option<Charset>) -> Result<Query> {
    let query = Query::parse(words).map_err(bad)?;
    Ok(match charset {
        Some(charset) => query.encoded_in(charset)?,
        None => query,
    })
}

/// `query=WORDS[&record=N][&start=N][&rs=…][&esn=…]`
fn read_search(parameters: &str, form: &mut Form, first_hit: &mut u32) -> Result<Wanted> {
    let (mut words, mut position) = (Vec::new(), None);
    for parameter in parameters.split('&') {
        let (parameter, rest) = split_at_form(parameter);
        form.read_all(rest)?;
        match parameter.split_once('=') {
            Some(("query", text)) => {
                words = percent::decode(&text.replace('+', " "))
                    .trim_ascii()
                    .to_vec()
            }
            Some((key @ "record", digits)) => position = Some(read_position(key, digits)?),
            Some((key @ "start", digits)) => *first_hit = read_position(key, digits)?,
            _ => form.read_all(parameter)?,
        }
    }
    match (words.is_empty(), position) {
        (true, None) => Ok(Wanted::Database),
        (true, Some(_)) => Err(bad("record= needs a query=")),
        (false, None) => Ok(Wanted::Hits(words)),
        (false, Some(position)) => Ok(Wanted::Hit(words, position)),
    }
}

fn read_position(key: &str, digits: &str) -> Result<u32> {
    let number = digits.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| bad(format!("{key}= needs a number, counted from 1")))
}

/// `ID[;esn=…][;rs=…]`
fn read_known(query: &str, form: &mut Form) -> Result<Wanted> {
    let (id, parameters) = split_at_form(query);
    let (id, others) = id.split_once(';').unwrap_or((id, ""));
    form.read_all(others)?;
    form.read_all(parameters)?;
    match id {
        "" => Ok(Wanted::Database),
        _ if id.starts_with("query=") => Err(bad("a search needs /search in its path")
            .with_hint("write z39.50s://HOST/DATABASE/search?query=WORDS")),
        _ => Ok(Wanted::Known(percent::decode(id).into())),
    }
}

/// Splits before the first `rs=` or `esn=` that starts the text or follows a separator. An id or
/// the words of a query may hold separators of their own.
fn split_at_form(text: &str) -> (&str, &str) {
    let starts_form = |rest: &str| {
        let has_key = |key: &str| {
            let start = rest.get(..key.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(key))
        };
        has_key("rs=") || has_key("esn=")
    };
    if starts_form(text) {
        return ("", text);
    }
    let mut separators = text.match_indices(SEPARATORS).map(|(at, _)| at);
    let found = separators.find(|at| starts_form(&text[at + 1..]));
    text.split_at(found.unwrap_or(text.len()))
}

impl Form {
    fn read_all(&mut self, parameters: &str) -> Result<()> {
        for parameter in parameters
            .split(SEPARATORS)
            .filter(|parameter| !parameter.is_empty())
        {
            let (key, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            match key.to_ascii_lowercase().as_str() {
                "esn" => {
                    self.element_set = (!value.is_empty()).then(|| percent::decode(value).into())
                }
                "rs" => {
                    let names = String::from_utf8_lossy(&percent::decode(value)).into_owned();
                    let names = names.split(['+', ' ', ',']).filter(|name| !name.is_empty());
                    self.syntaxes = names.map(syntax).collect::<Result<_>>()?;
                }
                _ => {
                    return Err(bad(format!("\"{key}\" is not a parameter here")).with_hint(
                        "a record takes rs= and esn=, and a search also query=, record= and start=",
                    ));
                }
            }
        }
        Ok(())
    }

    fn parameters(&self, separator: char) -> String {
        let mut parameters = String::new();
        if let Some(name) = &self.element_set {
            parameters += &format!("{separator}esn={}", percent::encode_component(name));
        }
        if !self.syntaxes.is_empty() {
            let names: Vec<_> = self.syntaxes.iter().map(Syntax::to_string).collect();
            parameters += &format!("{separator}rs={}", names.join("+"));
        }
        parameters
    }
}

fn syntax(name: &str) -> Result<Syntax> {
    Syntax::parse(name).ok_or_else(|| {
        let names = Syntax::names().join(", ");
        bad(format!("\"{name}\" is not a record syntax"))
            .with_hint(format!("write a dotted identifier, or one of {names}"))
    })
}

fn bad(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::BadUrl, message)
}
