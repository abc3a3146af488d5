//! What a URL asks for (RFC 1738 section 3.2).

use anyget_core::{Error, ErrorKind, Result, Url, check_command};
use anyget_url::percent;

/// The argument of one command: a name, or a path if the URL has `%2F` in it.
pub(crate) type Name = Vec<u8>;

/// The URL's `;type=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeCode {
    Image,
    Ascii,
    Names,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    /// The folders to enter one by one, from where the login starts.
    pub(crate) folders: Vec<Name>,
    /// What follows the last slash. Only the server knows whether it is a file.
    pub(crate) name: Option<Name>,
    pub(crate) type_code: TypeCode,
}

impl Target {
    pub(crate) fn from_url(url: &Url) -> Result<Self> {
        // FTP has no queries: a question mark is part of a name.
        let text = match url.query() {
            Some(query) => format!("{}?{query}", url.path()),
            None => url.path().to_owned(),
        };
        let (path, type_code) = split_type_code(&text)?;
        let path = path.strip_prefix('/').unwrap_or(path);
        let mut folders: Vec<Name> = path
            .split('/')
            .map(|part| percent::decode(part).into())
            .collect();
        folders.iter().try_for_each(|name| check_command(name))?;
        let name = folders.pop_if(|last| !matches!(&last[..], b"" | b"." | b".."));
        if path.starts_with('/') {
            folders[0] = b"/".to_vec();
        }
        folders.retain(|folder| !matches!(&folder[..], b"" | b"."));
        Ok(Self {
            folders,
            name,
            type_code,
        })
    }

    /// The folders to enter if the name turns out to be one too.
    pub(crate) fn whole_path(&self) -> Vec<Name> {
        self.folders.iter().chain(&self.name).cloned().collect()
    }
}

/// A name as an argument that means nothing else.
///
/// Servers take a leading `~` for a home folder, and some skip leading blanks.
pub(crate) fn literal(name: &Name) -> Name {
    match name.first() {
        Some(b'~' | b' ') if !name.contains(&b'/') => [b"./", &name[..]].concat(),
        _ => name.clone(),
    }
}

/// The names as one path.
pub(crate) fn joined<'a>(names: impl IntoIterator<Item = &'a Name>) -> Name {
    let mut names = names.into_iter();
    let mut path = names.next().map(literal).unwrap_or_default();
    for name in names {
        if !path.ends_with(b"/") {
            path.push(b'/');
        }
        path.extend_from_slice(name);
    }
    path
}

/// The URL of `folders` on the server of `url`, with a closing slash.
pub(crate) fn folder_url(url: &Url, folders: &[Name]) -> Url {
    let mut path = String::from("/");
    for (depth, folder) in folders.iter().enumerate() {
        if depth > 0 || folder != b"/" {
            path += &percent::encode_segment(folder);
        }
        path.push('/');
    }
    url.without_password()
        .without_fragment()
        .with_query(None)
        .with_path(&path)
}

fn split_type_code(text: &str) -> Result<(&str, TypeCode)> {
    let (path, parameter) = text.rsplit_once(';').unwrap_or((text, ""));
    match parameter.to_ascii_lowercase().strip_prefix("type=") {
        Some("i") => Ok((path, TypeCode::Image)),
        Some("a") => Ok((path, TypeCode::Ascii)),
        Some("d") => Ok((path, TypeCode::Names)),
        Some(code) if !code.contains('/') => Err(Error::new(
            ErrorKind::BadUrl,
            format!("\";{parameter}\" is no type of FTP"),
        )
        .with_hint("write ;type=a, ;type=i or ;type=d, or %3B for a semicolon in a name")),
        _ => Ok((text, TypeCode::Image)),
    }
}
