//! What a rule replies.

use std::fmt;

use crate::content::Content;
use crate::{Document, Menu, Reply};

/// What a [`Rule`](crate::Rule) replies. One that the mock's protocol can't send fails the test.
///
/// | Made from | Sends |
/// | --- | --- |
/// | Text or bytes | Exactly these, in any protocol. HTTP and gopher then close the connection. |
/// | A [`Reply`] | That HTTP reply |
/// | A [`Menu`] | That gopher menu |
/// | [`Answer::data`] | A file or a listing, on FTP's data connection |
/// | [`Answer::hits`] | The result of a WAIS or Z39.50 search |
#[derive(Clone)]
pub struct Answer(pub(crate) Kind);

#[derive(Clone)]
pub(crate) enum Kind {
    Bytes(Vec<u8>),
    Http(Reply),
    Menu(Menu),
    Data(Content),
    Hits(Vec<Document>),
}

impl Answer {
    /// The content for FTP's `RETR`, `LIST`, `NLST` or `MLSD`, and its length for `SIZE`.
    pub fn data(content: impl AsRef<[u8]>) -> Self {
        Self(Kind::Data(Content::new(content.as_ref())))
    }

    /// The hits of a WAIS or Z39.50 search, in this order. The client can then fetch them.
    pub fn hits(documents: impl IntoIterator<Item = Document>) -> Self {
        Self(Kind::Hits(documents.into_iter().collect()))
    }
}

impl From<&[u8]> for Answer {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl<const N: usize> From<&[u8; N]> for Answer {
    fn from(bytes: &[u8; N]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<Vec<u8>> for Answer {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Kind::Bytes(bytes))
    }
}

impl From<&str> for Answer {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Self(Kind::Http(reply))
    }
}

impl From<Menu> for Answer {
    fn from(menu: Menu) -> Self {
        Self(Kind::Menu(menu))
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Kind::Bytes(_) => "bytes",
            Kind::Http(_) => "an HTTP reply",
            Kind::Menu(_) => "a gopher menu",
            Kind::Data(_) => "FTP data",
            Kind::Hits(_) => "hits",
        })
    }
}
