//! The header fields of a reply.

use anyget_text::Charset;

/// The header fields of an HTTP reply, in order. Values are the server's bytes.
///
/// ```
/// let headers: anyget_core::Headers = [("Vary", "Accept"), ("vary", "Cookie")].into_iter().collect();
/// assert_eq!(headers.get("VARY"), Some(&b"Accept"[..]));
/// assert_eq!(headers.get_all("vary").count(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headers(Vec<(String, Vec<u8>)>);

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
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

impl<N: AsRef<str>, V: Into<Vec<u8>>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(fields: I) -> Self {
        let owned = |(name, value): (N, V)| (name.as_ref().to_ascii_lowercase(), value.into());
        Self(fields.into_iter().map(owned).collect())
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
