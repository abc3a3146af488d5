//! Fitting a foreign page to an old browser that uses the gateway as its proxy.

use std::cell::RefCell;

use anyget::text::decode_entities;
use anyget::{Charset, Error, ErrorKind, Result, Url};
use lol_html::html_content::{ContentType, Element, TextChunk, TextType};
use lol_html::{HandlerResult, RewriteStrSettings, doc_comments, doc_text, element, rewrite_str};

use crate::charset::push_entity;
use crate::links::Links;
use crate::markup::push_escaped;

/// The most bytes that links may add to one page as they are made absolute.
const MAX_GROWTH: usize = 16 << 20;

/// Elements whose content an old browser would print, and those that only serve them.
const DROPPED: [&str; 6] = ["script", "style", "template", "svg", "link", "source"];
/// Elements whose content only old browsers show, and which today's parsers skip as raw text.
const FALLBACKS: [&str; 4] = ["noscript", "noframes", "noembed", "iframe"];
const OPENED: &str = "anyget-";
const DROPPED_ATTRIBUTES: [&str; 4] = ["style", "srcset", "srcdoc", "ping"];
const LINK_ATTRIBUTES: [&str; 9] = [
    "href",
    "src",
    "action",
    "formaction",
    "background",
    "lowsrc",
    "poster",
    "data",
    "longdesc",
];
/// Attributes that are compared or sent back, and so must never turn into near letters.
const EXACT_ATTRIBUTES: [&str; 3] = ["name", "id", "value"];

/// A page that was found at `url`, in `charset`.
pub(crate) struct Source<'a> {
    pub(crate) html: &'a str,
    pub(crate) url: &'a Url,
    pub(crate) charset: Charset,
}

/// The page without scripts and styles, with absolute links that the browser can follow.
pub(crate) fn rewrite(source: &Source<'_>, links: &Links) -> Result<String> {
    let rewriter = RefCell::new(Rewriter {
        source,
        links,
        base: None,
        growth: 0,
    });
    let mut pending = String::new();
    let settings = RewriteStrSettings::new()
        .with_strict(false)
        .append_element_content_handler(element!("*", |e| rewriter.borrow_mut().element(e)))
        .append_document_content_handler(doc_text!(|text| {
            spell_out_entities(text, &mut pending);
            Ok(())
        }))
        // Old browsers end a comment at its first `>`, and print the rest.
        .append_document_content_handler(doc_comments!(|comment| {
            comment.remove();
            Ok(())
        }));
    rewrite_str(&open_fallbacks(source.html), settings).map_err(|error| {
        Error::new(ErrorKind::Limit, format!("can't adapt the page: {error}")).with_url(source.url)
    })
}

struct Rewriter<'a> {
    source: &'a Source<'a>,
    links: &'a Links,
    base: Option<Url>,
    growth: usize,
}

impl Rewriter<'_> {
    fn element(&mut self, element: &mut Element<'_, '_>) -> HandlerResult {
        match element.tag_name().as_str() {
            name if DROPPED.contains(&name) => element.remove(),
            "base" => self.base(element),
            "meta" => self.meta(element)?,
            "form" => {
                // A form with no action goes to the page, which the browser may know by another URL.
                set_default(element, "action", "")?;
                set_default(element, "accept-charset", self.source.charset.name())?;
                self.attributes(element)?;
            }
            name => match name.strip_prefix(OPENED) {
                Some("noscript") => element.remove_and_keep_content(),
                Some(own_name) if FALLBACKS.contains(&own_name) => {
                    element.set_tag_name(own_name)?;
                    self.attributes(element)?;
                }
                _ => self.attributes(element)?,
            },
        }
        Ok(())
    }

    fn base(&mut self, element: &mut Element<'_, '_>) {
        if let Some(href) = attribute(element, "href") {
            self.base = self.base.take().or(self.source.url.join(&href).ok());
            element.remove_attribute("href");
        }
    }

    /// Keeps only a refresh. The rest is of no use, or names a charset that no longer holds.
    fn meta(&mut self, element: &mut Element<'_, '_>) -> HandlerResult {
        let refreshes = attribute(element, "http-equiv")
            .is_some_and(|name| name.trim().eq_ignore_ascii_case("refresh"));
        let content = attribute(element, "content").filter(|_| refreshes);
        match content.as_deref().map(split_refresh) {
            Some((_, "")) => {}
            Some((delay, target)) => match self.link(target)? {
                Some(link) => set(element, "content", &format!("{delay}; URL={link}"))?,
                None => element.remove(),
            },
            None => element.remove(),
        }
        Ok(())
    }

    fn attributes(&mut self, element: &mut Element<'_, '_>) -> HandlerResult {
        /// Each change looks through all of an element's attributes, so their number is bounded.
        const MAX_ATTRIBUTES: usize = 256;
        if element.attributes().len() > MAX_ATTRIBUTES {
            element.remove_and_keep_content();
            return Ok(());
        }
        let names: Vec<_> = element.attributes().iter().map(|a| a.name()).collect();
        for (index, name) in names.iter().map(String::as_str).enumerate() {
            let is_link = LINK_ATTRIBUTES.contains(&name);
            if name.starts_with("on") || DROPPED_ATTRIBUTES.contains(&name) {
                element.remove_attribute(name);
            } else if (is_link || EXACT_ATTRIBUTES.contains(&name))
                && !names[..index].iter().any(|earlier| earlier == name)
                && let Some(value) = attribute(element, name)
            {
                // Of two with one name, some browsers take the last.
                if names[index + 1..].iter().any(|later| later == name) {
                    element.remove_attribute(name);
                }
                match is_link {
                    true => self.set_link(element, name, &value)?,
                    false if value.is_ascii() && element.has_attribute(name) => {}
                    false => set(element, name, &value)?,
                }
            }
        }
        Ok(())
    }

    fn set_link(&mut self, element: &mut Element<'_, '_>, name: &str, to: &str) -> HandlerResult {
        match self.link(to)? {
            Some(link) => set(element, name, &link)?,
            None => element.remove_attribute(name),
        }
        Ok(())
    }

    fn link(&mut self, reference: &str) -> Result<Option<String>, String> {
        if reference.starts_with('#') && self.base.is_none() {
            return Ok(Some(reference.to_owned()));
        }
        let url = self
            .base
            .as_ref()
            .unwrap_or(self.source.url)
            .join(reference);
        let link = url.ok().and_then(|url| self.links.to(&url));
        self.growth += link.as_ref().map_or(0, String::len);
        if self.growth > MAX_GROWTH {
            return Err(format!("its links pass {} MiB", MAX_GROWTH >> 20));
        }
        Ok(link)
    }
}

fn attribute(element: &Element<'_, '_>, name: &str) -> Option<String> {
    Some(decode_entities(&element.get_attribute(name)?).into_owned())
}

/// Sets an attribute in ASCII, so that it means the same in any charset.
fn set(element: &mut Element<'_, '_>, name: &str, value: &str) -> HandlerResult {
    let mut escaped = String::with_capacity(value.len());
    for c in value.chars() {
        match c {
            _ if c.is_ascii() => push_escaped(&mut escaped, c.encode_utf8(&mut [0; 4])),
            _ => push_entity(&mut escaped, c),
        }
    }
    Ok(element.set_attribute(name, &escaped)?)
}

fn set_default(element: &mut Element<'_, '_>, name: &str, value: &str) -> HandlerResult {
    match element.has_attribute(name) {
        true => Ok(()),
        false => set(element, name, value),
    }
}

/// Splits `5; URL='next.html'` into the delay and the reference.
fn split_refresh(content: &str) -> (&str, &str) {
    let (delay, rest) = content.split_once([';', ',']).unwrap_or((content, ""));
    let target = match rest.split_once('=') {
        Some((key, target)) if key.trim().eq_ignore_ascii_case("url") => target,
        _ => rest,
    };
    (delay.trim(), target.trim().trim_matches(['"', '\'']))
}

/// Turns entities such as `&mdash;`, which old browsers print as they stand, into characters.
fn spell_out_entities(text: &mut TextChunk<'_>, pending: &mut String) {
    if !matches!(text.text_type(), TextType::Data | TextType::RCData) {
        return;
    }
    pending.push_str(text.as_str());
    if text.last_in_text_node() {
        text.replace(&decode_entities(pending), ContentType::Text);
        pending.clear();
    } else {
        text.remove();
    }
}

/// Renames the [`FALLBACKS`], so that the parser looks inside them as an old browser does.
fn open_fallbacks(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut opened = String::with_capacity(html.len());
    opened.extend(pieces.next());
    for piece in pieces {
        let (slash, tag) = piece.split_at(usize::from(piece.starts_with('/')));
        let name = tag.split(|c: char| c.is_whitespace() || c == '>').next();
        let is_fallback = |name: &str| FALLBACKS.iter().any(|f| f.eq_ignore_ascii_case(name));
        let mark = if name.is_some_and(is_fallback) {
            OPENED
        } else {
            ""
        };
        opened.extend(["<", slash, mark, tag]);
    }
    opened
}
