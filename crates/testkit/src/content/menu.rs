//! Gopher menus.

use std::net::SocketAddr;

use crate::text::one_field;

/// A gopher menu, for [`GopherMock`](crate::GopherMock).
///
/// ```
/// # use anyget_testkit::Menu;
/// let menu = Menu::new().info("Welcome").item('0', "About us", "/about.txt");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Menu {
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    text: Vec<u8>,
    /// Whether the mock's own host and port are still to be added.
    is_local: bool,
}

impl Menu {
    /// An empty menu.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line of text that leads nowhere.
    #[must_use]
    pub fn info(self, text: impl AsRef<[u8]>) -> Self {
        self.link('i', text, "", "null.invalid", 1)
    }

    /// Adds an item of the mock itself. Its type is `'0'` for text, `'1'` for a menu, and so on.
    #[must_use]
    pub fn item(mut self, kind: char, name: impl AsRef<[u8]>, selector: impl AsRef<[u8]>) -> Self {
        let text = fields(kind, name.as_ref(), selector.as_ref());
        self.lines.push(Line {
            text,
            is_local: true,
        });
        self
    }

    /// Adds an item of another server.
    #[must_use]
    pub fn link(
        self,
        kind: char,
        name: impl AsRef<[u8]>,
        selector: impl AsRef<[u8]>,
        host: &str,
        port: u16,
    ) -> Self {
        let place = format!("\t{host}\t{port}").into_bytes();
        self.raw([fields(kind, name.as_ref(), selector.as_ref()), place].concat())
    }

    /// Adds a line as it is, however odd. CR LF follows it.
    #[must_use]
    pub fn raw(mut self, line: impl AsRef<[u8]>) -> Self {
        let text = line.as_ref().to_vec();
        self.lines.push(Line {
            text,
            is_local: false,
        });
        self
    }

    pub(crate) fn render(&self, address: SocketAddr) -> Vec<u8> {
        let place = format!("\t{}\t{}", address.ip(), address.port());
        let mut bytes = Vec::new();
        for line in &self.lines {
            bytes.extend_from_slice(&line.text);
            if line.is_local {
                bytes.extend_from_slice(place.as_bytes());
            }
            bytes.extend_from_slice(b"\r\n");
        }
        bytes.extend_from_slice(b".\r\n");
        bytes
    }
}

fn fields(kind: char, name: &[u8], selector: &[u8]) -> Vec<u8> {
    [
        kind.to_string().as_bytes(),
        &one_field(name),
        b"\t",
        selector,
    ]
    .concat()
}
