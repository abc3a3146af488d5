//! The reader's own pages, as HTML.

use anyget::text::printable;
use anyget::{Charset, MediaType, Metadata, Url};

use crate::bookmarks::Bookmark;
use crate::opening::Html;
use crate::page::{Page, address};

const KEYS: [(&str, &str); 21] = [
    ("Down Up", "Next and previous link"),
    ("Tab", "Next link, however far"),
    ("Enter Right", "Follow the link"),
    ("12 Enter", "Follow link 12"),
    ("Left Backspace", "Go back"),
    ("Space b", "Screen down and up"),
    ("j k", "Line down and up"),
    ("Home End", "Start and end"),
    ("/ n", "Find; find again"),
    ("g", "Go to a URL"),
    ("] [", "Next, previous article"),
    ("", "or page of hits"),
    ("u p", "Up; the parent article"),
    ("s", "Save the link or page"),
    ("a v", "Add, view bookmarks"),
    ("h", "History"),
    ("r c", "Reload; choose a charset"),
    ("=", "URL and metadata"),
    ("Esc", "Stop loading"),
    ("?", "This help"),
    ("q", "Quit"),
];

pub(crate) fn start(bookmarks: &[Bookmark]) -> Html {
    let mut body = "<p>Press <b>g</b> and type an address, <b>?</b> for all keys, or <b>q</b> to quit.\
        <pre>gopher://host/     a menu\nftp://host/pub/    a folder\nhttps://host/      a web page\n\
        news://host/group  a newsgroup\nwais://host/db     a text index\nz39.50s://host/db  a catalogue\n\
        telnet://host      a session</pre>"
        .to_owned();
    if let Some(here) = std::env::current_dir()
        .ok()
        .and_then(|path| Url::from_file_path(path).ok())
    {
        body += &format!("<p>{}", link(&here, "The files in this folder"));
    }
    if !bookmarks.is_empty() {
        body += &format!("<h2>Bookmarks</h2>{}", bookmark_list(bookmarks));
    }
    page("start", "anyget", &body)
}

pub(crate) fn help() -> Html {
    let lines = KEYS.map(|(keys, action)| format!("<b>{keys:14}</b>  {action}\n"));
    page("help", "Keys", &format!("<pre>{}</pre>", lines.concat()))
}

pub(crate) fn bookmarks(bookmarks: &[Bookmark], file: &str) -> Html {
    let list = match bookmarks {
        [] => "<p>There are none yet. Press <b>a</b> on a page to add it.".to_owned(),
        _ => bookmark_list(bookmarks),
    };
    page(
        "bookmarks",
        "Bookmarks",
        &format!("{list}<p>To change them, edit {}", escape(file)),
    )
}

pub(crate) fn history<'a>(pages: impl Iterator<Item = &'a Page>) -> Html {
    let visited = pages.filter(|page| page.request.is_some());
    let items: String = visited
        .map(|page| item(page.metadata.url(), &page.title))
        .collect();
    page(
        "history",
        "History",
        &format!("<p>The way here, from the last page back:<ul>{items}</ul>"),
    )
}

/// All that is known of a page, and where its selected link leads.
pub(crate) fn facts(of: &Page) -> Html {
    let metadata = &of.metadata;
    let common = [
        (
            "url",
            Some(metadata.url().without_password().as_str().to_owned()),
        ),
        (
            "link",
            of.viewport
                .selected()
                .map(|(_, link)| link.url().without_password().as_str().to_owned()),
        ),
        ("media type", metadata.media_type().map(ToString::to_string)),
        (
            "charset",
            metadata.charset().map(|charset| charset.name().to_owned()),
        ),
        ("size", metadata.size().map(|size| format!("{size} bytes"))),
        ("modified", metadata.modified().map(|time| time.to_string())),
    ];
    let own = metadata
        .attributes()
        .iter()
        .map(|(name, value)| (name, Some(value.to_string())));
    let line = |(name, value): (&str, Option<String>)| {
        Some(format!("<b>{}:</b> {}\n", escape(name), escape(&value?)))
    };
    let lines: String = common.into_iter().chain(own).filter_map(line).collect();
    page(
        "facts",
        &format!("About {}", of.title),
        &format!("<pre>{lines}</pre>"),
    )
}

fn page(name: &str, title: &str, body: &str) -> Html {
    let url = Url::parse(&format!("about:{name}")).expect("the names are plain words");
    Html {
        metadata: Metadata::new(&url)
            .with_media_type(MediaType::HTML)
            .with_charset(Charset::UTF_8),
        bytes: format!("<title>{}</title>{body}", escape(title)).into(),
    }
}

fn bookmark_list(bookmarks: &[Bookmark]) -> String {
    let line = |Bookmark { url, title }: &Bookmark| match url {
        Ok(url) => item(url, &title.clone().unwrap_or_else(|| address(url))),
        Err(fault) => format!("<li>{}", escape(&fault.to_string())),
    };
    format!(
        "<ul>{}</ul>",
        bookmarks.iter().map(line).collect::<String>()
    )
}

fn item(url: &Url, label: &str) -> String {
    format!("<li>{}", link(url, label))
}

fn link(url: &Url, label: &str) -> String {
    format!("<a href=\"{}\">{}</a>", escape(url.as_str()), escape(label))
}

/// Links on these pages may open local files, so a server's words must never become one.
fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}
