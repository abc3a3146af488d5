//! What the gateway's pages are made of. Each part escapes all text.

use anyget::view::{Line, Style};
use anyget::{Error, Url};

use crate::links::{Links, Mode, own_link};
use crate::markup::{escape, push_escaped};
use crate::route::{QUERY_FIELD, WORDS_FIELD};

pub(super) const FOOT: &str = "<HR>\n<ADDRESS>anyget gateway</ADDRESS>\n</BODY></HTML>\n";

/// The start of a page. As a site, the gateway puts its address form at the top of each.
pub(super) fn head(title: &str, url: Option<&Url>, mode: Mode) -> String {
    let title = escape(title);
    let form = match mode {
        Mode::Site => address_form(url) + "<HR>\n",
        Mode::Proxy => String::new(),
    };
    format!(
        "<!DOCTYPE HTML PUBLIC \"-//IETF//DTD HTML 2.0//EN\">\n\
         <HTML><HEAD><TITLE>{title}</TITLE></HEAD><BODY>\n{form}"
    )
}

fn address_form(url: Option<&Url>) -> String {
    let url = url.map(|url| escape(url.without_password().as_str()));
    format!(
        "<FORM ACTION=\"/fetch\"><P>Address: <INPUT NAME=\"url\" SIZE=\"50\" VALUE=\"{}\">\n\
         <INPUT TYPE=\"submit\" VALUE=\"Open\"></P></FORM>\n",
        url.unwrap_or_default()
    )
}

/// A box for the words to search `url` for.
pub(super) fn search_form(label: &str, url: &Url, links: &Links) -> Option<String> {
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
    Some(format!(
        "<FORM ACTION=\"{}\"><P>{}{}\n<INPUT NAME=\"{WORDS_FIELD}\" SIZE=\"30\">\n\
         <INPUT TYPE=\"submit\" VALUE=\"Search\"></P></FORM>\n",
        escape(action),
        hidden.unwrap_or_default(),
        escape(label),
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
    let text = line.text();
    let (mut place, mut done) = (line.fragment_start(), 0);
    // Writes the text up to `end`, and the mark on the way if it comes before `horizon`.
    let mut write = |html: &mut String, end: usize, horizon: usize| {
        if let Some(at) = place.take_if(|at| *at < horizon) {
            let at = at.clamp(done, end);
            push_escaped(html, &text[done..at]);
            html.extend(["<A NAME=\"", mark, "\"></A>"]);
            done = at;
        }
        push_escaped(html, &text[done..end]);
        done = end;
    };
    for link in line.links() {
        if let Some(target) = links.to(link.url()) {
            let label = link.range();
            write(html, label.start, label.end);
            html.extend(["<A HREF=\"", &escape(&target), "\">"]);
            write(html, label.end, label.end);
            *html += "</A>";
        }
    }
    write(html, text.len(), usize::MAX);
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
