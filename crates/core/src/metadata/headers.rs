//! The header fields of a reply.

use std::fmt;
use std::ops::Range;

use anyget_text::Charset;

/// Room for most names and values.
const TYPICAL_LENGTH: usize = 24;

/// The header fields of an HTTP reply, in order. Values are the server's bytes.
///
/// ```
/// let headers: anyget_core::Headers = [("Vary", "Accept"), ("vary", "Cookie")].into_iter().collect();
/// assert_eq!(headers.get("VARY"), Some(&b"Accept"[..]));
/// assert_eq!(headers.get_all("vary").count(), 2);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Headers {
    /// All names in a row, and all values, so that a reply costs three allocations.
    names: String,
    values: Vec<u8>,
    /// Where each field lies in the names and in the values.
    fields: Vec<(Range<usize>, Range<usize>)>,
}

impl Headers {
    /// The value of the first field with this name, in any case.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        let field = self.iter().find(|field| field.0.eq_ignore_ascii_case(name));
        field.map(|(_, value)| value)
    }

    /// The values of all fields with this name, in any case.
    pub fn get_all(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        self.iter()
            .filter(move |field| field.0.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// The names, in lower case, and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let fields = self.fields.iter().cloned();
        fields.map(|(name, value)| (&self.names[name], &self.values[value]))
    }
}

impl<N: AsRef<str>, V: AsRef<[u8]>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(fields: I) -> Self {
        let fields = fields.into_iter();
        let count = fields.size_hint().0;
        let mut names = String::with_capacity(count * TYPICAL_LENGTH);
        let mut values = Vec::with_capacity(count * TYPICAL_LENGTH);
        let append = |(name, value): (N, V)| {
            let starts = (names.len(), values.len());
            names.push_str(name.as_ref());
            values.extend_from_slice(value.as_ref());
            (starts.0..names.len(), starts.1..values.len())
        };
        let fields = fields.map(append).collect();
        names.make_ascii_lowercase();
        Self {
            names,
            values,
            fields,
        }
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.iter().map(|(name, value)| (name, header_text(value)));
        f.debug_map().entries(fields).finish()
    }
}

/// A header's value as text: UTF-8 if it is valid, and else Latin-1, which HTTP began with.
#[doc(hidden)]
pub fn header_text(value: &[u8]) -> String {
    match str::from_utf8(value) {
        Ok(text) => text.to_owned(),
        Err(_) => Charset::WINDOWS_1252.decode(value).into_owned(),
    }
}
