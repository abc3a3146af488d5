//! What the gateway's pages are made of. Each part escapes all text.

use anyget::view::{Line, Span, Style};
use anyget::{Error, Url};

use crate::links::{Links, Mode, own_link};
use crate::markup::{escape, push_escaped};
use crate::route::{QUERY_FIELD, STYLE_PATH, WORDS_FIELD};

pub(super) const FOOT: &str = "<HR>\n<ADDRESS>anyget gateway</ADDRESS>\n</BODY></HTML>\n";

/// The start of a page. As a site, the gateway puts its address form at the top of each.
pub(super) fn head(title: &str, address: Option<&str>, mode: Mode) -> String {
    let title = escape(title);
    // Through a proxy, the style's path would lead to the page's own server.
    let (style, form) = match mode {
        Mode::Site => (
            format!("<LINK REL=\"stylesheet\" HREF=\"{STYLE_PATH}\">"),
            address_form(address.unwrap_or_default()) + "<HR>\n",
        ),
        Mode::Proxy => Default::default(),
    };
    format!(
        "<!DOCTYPE HTML PUBLIC \"-//IETF//DTD HTML 2.0//EN\">\n\
         <HTML><HEAD><TITLE>{title}</TITLE>\n\
         <META NAME=\"viewport\" CONTENT=\"width=device-width, initial-scale=1\">{style}</HEAD><BODY>\n{form}"
    )
}

fn address_form(address: &str) -> String {
    format!(
        "<FORM ACTION=\"/fetch\"><P>Address: <INPUT NAME=\"url\" SIZE=\"50\" VALUE=\"{}\">\n\
         <INPUT TYPE=\"submit\" VALUE=\"Open\"></P></FORM>\n",
        escape(address)
    )
}

/// A box for the words to search `url` for, which starts with `words` in it.
pub(super) fn search_form(label: &str, url: &Url, words: &str, links: &Links) -> Option<String> {
    let link = links.to(&url.with_query(None))?;
    let (action, kept) = match links.mode {
        Mode::Site => ("/fetch", Some(("url", url.as_str()))),
        Mode::Proxy => (link.as_str(), url.query().map(|query| (QUERY_FIELD, query))),
    };
    let hidden = kept.map(|(name, value)| {
        format!(
            "<INPUT TYPE=\"hidden\" NAME=\"{name}\" VALUE=\"{}\">",
            escape(value)
        )
    });
    let value = (!words.is_empty()).then(|| format!(" VALUE=\"{}\"", escape(words)));
    Some(format!(
        "<FORM ACTION=\"{}\"><P>{}{}\n<INPUT NAME=\"{WORDS_FIELD}\" SIZE=\"30\"{}>\n\
         <INPUT TYPE=\"submit\" VALUE=\"Search\"></P></FORM>\n",
        escape(action),
        hidden.unwrap_or_default(),
        escape(label),
        value.unwrap_or_default(),
    ))
}

/// The label, as a link if the URL is one that a browser should get.
pub(super) fn anchor(label: &str, url: Option<&Url>, links: &Links) -> String {
    match url.and_then(|url| links.to(url)) {
        Some(link) => format!("<A HREF=\"{}\">{}</A>", escape(&link), escape(label)),
        None => escape(label),
    }
}

/// Adds a line of a view. `mark` is the name of the place that the URL's fragment points at.
pub(super) fn push_line(html: &mut String, line: &Line, mark: &str, links: &Links) {
    let (mut place, mut offset) = (line.fragment_start(), 0);
    let mut spans = line.spans().peekable();
    while let Some(first) = spans.next() {
        // Styles that pages don't show must not cut a link's label into several.
        let is_match = |span: &Span<'_>| span.style().contains(Style::MATCHED);
        let mut end = offset + first.text().len();
        while let Some(next) =
            spans.next_if(|next| next.link() == first.link() && is_match(next) == is_match(&first))
        {
            end += next.text().len();
        }
        let target = first
            .link()
            .filter(|link| !link.is_search())
            .and_then(|link| links.to(link.url()));
        // One anchor can't stand in another.
        if let Some(at) = place.take_if(|at| *at < end) {
            let at = if target.is_some() {
                offset
            } else {
                at.max(offset)
            };
            push_escaped(html, &line.text()[offset..at]);
            html.extend(["<A NAME=\"", mark, "\"></A>"]);
            offset = at;
        }
        let (before, after) = if is_match(&first) {
            ("<STRONG>", "</STRONG>")
        } else {
            ("", "")
        };
        *html += before;
        html.extend(
            target
                .iter()
                .map(|target| format!("<A HREF=\"{}\">", escape(target))),
        );
        push_escaped(html, &line.text()[offset..end]);
        html.extend([if target.is_some() { "</A>" } else { "" }, after]);
        offset = end;
    }
    if place.is_some() {
        html.extend(["<A NAME=\"", mark, "\"></A>"]);
    }
    html.push('\n');
}

/// An article or a hit as an item of a list, which the browser indents and wraps.
pub(super) fn list_item(line: &Line, links: &Links) -> String {
    let (facts, name): (Vec<_>, _) = line
        .spans()
        .partition(|span| span.style().contains(Style::DIM));
    let [facts, name] =
        [facts, name].map(|spans| spans.iter().map(|span| span.text()).collect::<String>());
    let link = anchor(
        name.trim(),
        line.links().first().map(|link| link.url()),
        links,
    );
    format!("<LI>{link} <I>{}</I>\n", escape(&facts))
}

/// The foot of a page that shows something other than the resource's own bytes.
pub(super) fn foot_with_original(url: &Url, mode: Mode) -> String {
    match mode {
        Mode::Site => {
            let link = escape(&own_link("/save", url));
            format!("<P><A HREF=\"{link}\">Save the original</A></P>\n{FOOT}")
        }
        Mode::Proxy => FOOT.to_owned(),
    }
}

/// The library's hints are left out: they speak of settings that a visitor does not have.
pub(super) fn explanation(error: &Error) -> String {
    let mut html = format!("<P>{}</P>\n", sentence(error.message()));
    let code = error.server_code().map(|code| code.to_string());
    let said: Vec<_> = code
        .as_deref()
        .into_iter()
        .chain(error.server_words())
        .collect();
    if !said.is_empty() {
        html += &format!(
            "<P>The server said: <SAMP>{}</SAMP></P>\n",
            escape(&said.join(" "))
        );
    }
    html
}

fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let mut sentence = format!("{}.", message.trim_end_matches('.'));
    // A host's name keeps its case.
    if first_word
        .bytes()
        .all(|b| b.is_ascii_lowercase() || b == b'\'')
    {
        sentence[..1].make_ascii_uppercase();
    }
    escape(&sentence)
}
