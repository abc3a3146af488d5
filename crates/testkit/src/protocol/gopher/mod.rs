//! The gopher mock (RFC 1436).

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use crate::content::{Content, Node, Tree, join};
use crate::rule::answer::Kind;
use crate::server::{Client, Serve};
use crate::text::{dotted_block, lossy, split_at_byte, without_line_end};
use crate::{Menu, Mock, Received, lock};

/// A gopher server. A selector that it does not know gets a menu with one line of type 3.
pub type GopherMock = Mock<Gopher>;

/// The protocol of a [`GopherMock`].
#[derive(Default)]
pub struct Gopher {
    pub(crate) tree: Tree,
    items: HashMap<Vec<u8>, Item>,
}

#[derive(Clone)]
enum Item {
    Bytes(Content),
    Menu(Menu),
    Search(Arc<dyn Fn(&str) -> Menu + Send + Sync>),
}

impl Mock<Gopher> {
    /// Serves these exact bytes. The selector is a path, and each directory of it gets a menu.
    pub fn file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> &Self {
        let file = Node::File(Content::new(content.as_ref()));
        self.edit(|site| site.tree.lock().insert(path.as_ref(), file))
    }

    /// Serves text as RFC 1436 asks: CR LF ends each line, leading dots are doubled, and a lone
    /// dot follows.
    pub fn text(&self, selector: impl AsRef<[u8]>, text: impl AsRef<[u8]>) -> &Self {
        let framed = Content::new(&dotted_block(text.as_ref()));
        self.item(selector.as_ref(), Item::Bytes(framed))
    }

    /// Serves a menu. The home menu has the selector `""`.
    pub fn menu(&self, selector: impl AsRef<[u8]>, menu: Menu) -> &Self {
        self.item(selector.as_ref(), Item::Menu(menu))
    }

    /// Serves a search, whose menu `answer` makes from the words.
    pub fn search(
        &self,
        selector: impl AsRef<[u8]>,
        answer: impl Fn(&str) -> Menu + Send + Sync + 'static,
    ) -> &Self {
        self.item(selector.as_ref(), Item::Search(Arc::new(answer)))
    }

    fn item(&self, selector: &[u8], item: Item) -> &Self {
        self.edit(|site| drop(site.items.insert(selector.to_vec(), item)))
    }
}

impl Gopher {
    fn find(&self, selector: &[u8]) -> Option<Item> {
        let home = || self.items.get(&b""[..]).filter(|_| selector == b"/");
        if let Some(item) = self.items.get(selector).or_else(home) {
            return Some(item.clone());
        }
        Some(match self.tree.find(selector)? {
            Node::File(content) => Item::Bytes(content),
            Node::Directory => Item::Menu(self.menu_of(selector)),
        })
    }

    fn menu_of(&self, directory: &[u8]) -> Menu {
        let mut menu = Menu::new();
        for (name, node) in self.tree.list(directory) {
            // No selector can name such a file.
            if !name.iter().any(|byte| b"\t\r\n".contains(byte)) {
                menu = menu.item(item_type(&name, &node), &name, join(directory, &name));
            }
        }
        menu
    }
}

fn item_type(name: &[u8], node: &Node) -> char {
    let Node::File(content) = node else {
        return '1';
    };
    match content.media_type(name) {
        "text/html" => 'h',
        "image/gif" => 'g',
        other if other.starts_with("image/") => 'I',
        _ if content.is_text() => '0',
        _ => '9',
    }
}

impl Serve for Gopher {
    const SCHEME: &str = "gopher";
    const TLS_SCHEME: &str = "gophers";

    fn can_send(answer: &Kind) -> bool {
        matches!(answer, Kind::Menu(_))
    }

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let Some(line) = client.read_line().await? else {
            return Ok(());
        };
        if !client
            .begin_request(Received::text_of(&line), &line)
            .await?
        {
            return Ok(());
        }
        let (selector, rest) = split_at_byte(without_line_end(&line), b'\t');
        let (words, _gopher_plus) = split_at_byte(rest, b'\t');
        let item = match client.take_answer() {
            Some(Kind::Menu(menu)) => Some(Item::Menu(menu)),
            _ => lock(site).find(selector),
        };
        let error = |words: &str| {
            let text = [words.as_bytes(), selector].concat();
            Menu::new().link('3', text, "", "error.host", 1)
        };
        let menu = match item {
            Some(Item::Bytes(content)) => match content.open(0, u64::MAX) {
                Ok(mut chunks) => {
                    while let Some(chunk) = chunks.next()? {
                        client.send(chunk).await?;
                    }
                    return Ok(());
                }
                Err(_) => error("Access denied: "),
            },
            Some(Item::Menu(menu)) => menu,
            Some(Item::Search(answer)) => answer(&lossy(words)),
            None => {
                client.note_unexpected();
                error("Not found: ")
            }
        };
        client.send(menu.render(client.shared.address)).await
    }
}
