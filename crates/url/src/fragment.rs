//! Fragments that name a place by its text (`#:~:text=…`).

use crate::{Url, percent};

/// Parts a fragment's id from its directives.
pub(crate) const DIRECTIVES_MARK: &str = ":~:";

/// One `text=[prefix-,]start[,end][,-suffix]` of a fragment, decoded. No term is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextDirective {
    prefix: Option<String>,
    start: String,
    end: Option<String>,
    suffix: Option<String>,
}

impl TextDirective {
    /// The text that must come just before the match.
    pub fn prefix(&self) -> Option<&str> {
        self.prefix.as_deref()
    }

    /// The text to find, or the start of the range to find.
    pub fn start(&self) -> &str {
        &self.start
    }

    /// The text that ends the range.
    pub fn end(&self) -> Option<&str> {
        self.end.as_deref()
    }

    /// The text that must come just after the match.
    pub fn suffix(&self) -> Option<&str> {
        self.suffix.as_deref()
    }

    /// A bare hyphen inside a term is accepted, as in Firefox: people write these by hand.
    fn parse(directive: &str) -> Option<Self> {
        let mut terms: Vec<&str> = directive.strip_prefix("text=")?.split(',').collect();
        let prefix = terms.first()?.strip_suffix('-');
        if prefix.is_some() {
            terms.remove(0);
        }
        let suffix = terms.last()?.strip_prefix('-');
        if suffix.is_some() {
            terms.pop();
        }
        let (start, end) = match terms[..] {
            [start] => (start, None),
            [start, end] => (start, Some(end)),
            _ => return None,
        };
        if [prefix, Some(start), end, suffix].contains(&Some("")) {
            return None;
        }
        let decode = |term| percent::decode_lossy(term).into_owned();
        Some(Self {
            prefix: prefix.map(decode),
            start: decode(start),
            end: end.map(decode),
            suffix: suffix.map(decode),
        })
    }
}

impl Url {
    /// The fragment up to any `:~:`, still encoded; `None` if that leaves nothing.
    pub fn fragment_id(&self) -> Option<&str> {
        let id = self.fragment()?.split(DIRECTIVES_MARK).next();
        id.filter(|id| !id.is_empty())
    }

    /// The fragment's text directives, in order. Ill-formed and unknown ones are left out.
    ///
    /// ```
    /// let url = anyget_url::Url::parse("http://h.example/#top:~:text=stands%20for,scouts")?;
    /// let directive = &url.text_directives()[0];
    /// assert_eq!((directive.start(), directive.end()), ("stands for", Some("scouts")));
    /// assert_eq!(url.fragment_id(), Some("top"));
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn text_directives(&self) -> Vec<TextDirective> {
        let fragment = self.fragment().unwrap_or_default();
        let (_, directives) = fragment.split_once(DIRECTIVES_MARK).unwrap_or_default();
        directives
            .split('&')
            .filter_map(TextDirective::parse)
            .collect()
    }
}
