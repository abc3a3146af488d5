//! Articles, records and foreign pages, as text with links.

use anyget::text::Page;
use anyget::{Error, ErrorKind, Result, Url};

use super::{anchor, foot_with_original, head};
use crate::links::Links;
use crate::markup::{escape, push_escaped};

/// The most bytes of one page, which a long base URL and many links could otherwise blow up.
const MAX_LENGTH: usize = 32 << 20;

/// Plain text, with a link for each URL in it.
pub(crate) fn plain_text(text: &str, url: &Url, links: &Links) -> Result<String> {
    let subject = text
        .lines()
        .take(10)
        .find_map(|line| line.strip_prefix("Subject:"));
    let title = subject.map_or_else(|| url.readable(), |subject| subject.trim().to_owned());
    let mut html = head(&title, Some(url), links.mode) + "<PRE>\n";
    for line in text.lines() {
        html += &with_links(line, links);
        html.push('\n');
        check_length(&html)?;
    }
    Ok(html + "</PRE>\n" + &foot_with_original(url, links.mode))
}

/// A foreign page's text and links. None of its markup comes along.
pub(crate) fn foreign_page(page: &Page, url: &Url, links: &Links) -> Result<String> {
    let title = page.title().map_or_else(|| url.readable(), str::to_owned);
    let mut html = head(&title, Some(url), links.mode);
    let name = escape(url.fragment().unwrap_or_default());
    let mut place = page.anchor().map(|place| place.start() as usize);
    if place.is_some() {
        html += &format!("<P><A HREF=\"#{name}\">Go to the place that the address names</A></P>\n");
    }
    html += "<PRE>\n";
    let (text, mut done) = (page.text(), 0);
    // Writes the text up to `end`, and the anchor on the way if it comes before `horizon`.
    let mut write = |html: &mut String, end: usize, horizon: usize| {
        if let Some(at) = place.take_if(|at| *at < horizon) {
            let at = text.floor_char_boundary(at.clamp(done, end));
            push_escaped(html, &text[done..at]);
            *html += &format!("<A NAME=\"{name}\"></A>");
            done = at;
        }
        push_escaped(html, &text[done..end]);
        done = end;
    };
    for link in page.links() {
        let Some(target) = link.url().and_then(|url| links.to(&url)) else {
            continue;
        };
        let label = link.range();
        write(&mut html, label.start, label.end);
        html += &format!("<A HREF=\"{}\">", escape(&target));
        write(&mut html, label.end, label.end);
        html += "</A>";
        check_length(&html)?;
    }
    write(&mut html, text.len(), usize::MAX);
    Ok(html + "</PRE>\n" + &foot_with_original(url, links.mode))
}

fn with_links(line: &str, links: &Links) -> String {
    let is_edge = |c: char| c.is_whitespace() || "<>\"()[]".contains(c);
    if !line.contains("://") && !line.contains("news:") {
        return escape(line);
    }
    let word = |piece: &str| {
        let word = piece.trim_end_matches(|c| is_edge(c) || ".,;:!?'".contains(c));
        let written = word.strip_prefix("URL:").unwrap_or(word);
        let url = Url::parse(written).ok().filter(|url| {
            url.scheme() == "news" || (url.host().is_some() && written.contains("://"))
        });
        anchor(word, url.as_ref(), links) + &escape(&piece[word.len()..])
    };
    line.split_inclusive(is_edge).map(word).collect()
}

fn check_length(html: &str) -> Result<()> {
    if html.len() > MAX_LENGTH {
        let message = format!(
            "with its links, the page would pass {} MiB",
            MAX_LENGTH >> 20
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
