//! What a URL asks for (RFC 4266).

use anyget_core::{Charset, MediaType, Result, Url, check_command, encode_words};
use anyget_url::percent;

use crate::item::{Class, ItemType};

/// The parts of a URL's path, decoded.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) item: ItemType,
    pub(crate) selector: Vec<u8>,
    /// What to search for. Empty if nothing.
    pub(crate) words: Vec<u8>,
    /// The Gopher+ request: `+`, `+VIEW`, or `!` or `$` for attributes. Empty if none.
    pub(crate) plus: Vec<u8>,
}

impl Target {
    pub(crate) fn parse(url: &Url) -> Self {
        let path = percent::decode(url.path().strip_prefix('/').unwrap_or_default());
        let (item, mut line) = match path.split_first() {
            Some((&item, rest)) => (ItemType(item), rest.to_vec()),
            None => (ItemType::MENU, Vec::new()),
        };
        if let Some(query) = url.query() {
            let plain = percent::decode(query);
            // Browsers write a search as a query. Everywhere else `?` is part of the selector.
            if item == ItemType::SEARCH && !line.contains(&b'\t') && !plain.contains(&b'\t') {
                line.push(b'\t');
                line.extend_from_slice(&percent::decode(&query.replace('+', " ")));
            } else {
                line.push(b'?');
                line.extend_from_slice(&plain);
            }
        }
        let mut fields = line.splitn(3, |&byte| byte == b'\t').map(<[u8]>::to_vec);
        let mut next = || fields.next().unwrap_or_default();
        let (selector, mut words, mut plus) = (next(), next(), next());
        // People leave out the empty search that the RFC wants before a Gopher+ request.
        let is_plus = matches!(words[..], [b'+' | b'!' | b'$', ..]);
        if item != ItemType::SEARCH && plus.is_empty() && is_plus {
            std::mem::swap(&mut words, &mut plus);
        }
        // An item marked `?` has a form, which is among its attributes.
        if plus == b"?" {
            plus = b"!+ASK".to_vec();
        }
        Self {
            item,
            selector,
            words,
            plus,
        }
    }

    /// The line to send. Words that are UTF-8 go in the server's charset, if that is known.
    pub(crate) fn request_line(&self, charset: Option<Charset>) -> Result<Vec<u8>> {
        let words = encode_words(&self.words, charset)?;
        let mut line = self.selector.clone();
        for field in [&*words, &self.plus] {
            if !field.is_empty() {
                line.push(b'\t');
                line.extend_from_slice(field);
            }
        }
        check_command(&line)?;
        Ok(line)
    }

    /// Whether it is a search with nothing to search for.
    pub(crate) fn lacks_words(&self) -> bool {
        self.item == ItemType::SEARCH && self.words.is_empty() && !self.wants_attributes()
    }

    /// Whether the reply will be a menu.
    pub(crate) fn is_menu(&self) -> bool {
        matches!(self.item.class(), Class::Menu | Class::Search)
            && !self.wants_attributes()
            && self
                .view()
                .is_none_or(|view| view.as_str().ends_with("-menu"))
    }

    /// The media type of the reply's own bytes.
    pub(crate) fn media_type(&self) -> MediaType {
        if self.is_menu() || self.wants_attributes() {
            return MediaType::TEXT;
        }
        let known = self.view().or_else(|| self.item.media_type(&self.selector));
        known.unwrap_or(MediaType::BINARY)
    }

    /// The last part of the selector, whether its server runs Unix or DOS.
    pub(crate) fn file_name(&self, charset: Option<Charset>) -> Option<String> {
        let mut parts = self.selector.rsplit(|byte| b"/\\".contains(byte));
        let name = parts.find(|part| !part.is_empty())?;
        Some(match str::from_utf8(name) {
            Ok(name) => unescaped(name).unwrap_or_else(|| name.to_owned()),
            Err(_) => charset
                .unwrap_or_else(|| Charset::detect(name))
                .decode(name)
                .into_owned(),
        })
    }

    fn wants_attributes(&self) -> bool {
        matches!(self.plus[..], [b'!' | b'$', ..])
    }

    /// The media type in a request such as `+text/plain En_US`.
    fn view(&self) -> Option<MediaType> {
        let view = str::from_utf8(self.plus.strip_prefix(b"+")?).ok()?;
        MediaType::parse(view.split_whitespace().next()?)
    }
}

/// The path of an item's URL.
pub(crate) fn path(item: ItemType, selector: &[u8]) -> String {
    let item = percent::encode_segment(&[item.0]);
    format!("/{item}{}", percent::encode_path(selector))
}

/// The URL that puts `words` to the search item at `url`, in place of any that it had.
pub(crate) fn search_url(url: &Url, words: &str) -> Option<Url> {
    let target = Target::parse(url);
    if target.item != ItemType::SEARCH {
        return None;
    }
    let mut path = path(target.item, &target.selector);
    let words = words.replace(['\t', '\r', '\n'], " ");
    for field in [words.trim().as_bytes(), &target.plus] {
        path = path + "%09" + &percent::encode_path(field);
    }
    Some(url.with_query(None).with_path(path.trim_end_matches("%09")))
}

/// Reads `field#040notes`, if each `#` starts one of the octal escapes that Gophernicus writes.
fn unescaped(name: &str) -> Option<String> {
    let mut pieces = name.split('#');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(3)?;
        let byte = u8::from_str_radix(digits, 8).ok();
        bytes.push(byte.filter(|byte| matches!(byte, b' '..=b'*' | 0x80..))?);
        bytes.extend_from_slice(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}
