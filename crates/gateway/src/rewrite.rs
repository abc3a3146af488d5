//! Fitting a foreign page to an old browser that uses the gateway as its proxy.

use anyget::text::markup::{Attribute, Tag, Token, split_refresh, tokenize};
use anyget::{Charset, Error, ErrorKind, Result, Url};

use crate::charset::push_entity;
use crate::links::Links;
use crate::markup::push_escaped;

/// The most bytes that links may add to one page as they are made absolute.
const MAX_GROWTH: usize = 16 << 20;

/// Elements whose content an old browser would print.
const DROPPED_ELEMENTS: [&str; 4] = ["script", "style", "template", "svg"];
/// Tags that only serve those, or that would hide what an old browser should show.
const DROPPED_TAGS: [&str; 3] = ["link", "source", "noscript"];
/// Tags that end an `<svg>` whose own end tag is missing, as in the HTML standard.
const ENDS_SVG: [&str; 8] = ["p", "div", "table", "ul", "ol", "h1", "h2", "h3"];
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
/// Attributes that are compared or sent back, and so must never be transliterated.
const EXACT_ATTRIBUTES: [&str; 3] = ["name", "id", "value"];

/// A page that was found at `url`, in `charset`.
pub(crate) struct Source<'a> {
    pub(crate) html: &'a str,
    pub(crate) url: &'a Url,
    pub(crate) charset: Charset,
}

/// The page without scripts and styles, with absolute links that the browser can follow.
///
/// It is written anew from its tokens, so that no browser finds a tag that was not seen here.
pub(crate) fn rewrite(source: &Source<'_>, links: &Links) -> Result<String> {
    let mut rewriter = Rewriter {
        source,
        links,
        out: String::with_capacity(source.html.len()),
        base: None,
        dropped: None,
        growth: 0,
    };
    tokenize(source.html, |token| rewriter.token(token));
    if rewriter.growth > MAX_GROWTH {
        let message = format!(
            "can't adapt the page: its links pass {} MiB",
            MAX_GROWTH >> 20
        );
        return Err(Error::new(ErrorKind::Limit, message).with_url(source.url));
    }
    Ok(rewriter.out)
}

struct Rewriter<'a> {
    source: &'a Source<'a>,
    links: &'a Links,
    out: String,
    base: Option<Url>,
    /// The element that is being left out, and how many of its name are open.
    dropped: Option<(String, usize)>,
    growth: usize,
}

impl Rewriter<'_> {
    fn token(&mut self, token: Token<'_>) {
        match token {
            _ if self.growth > MAX_GROWTH => {}
            Token::Tag(tag) => {
                let name = tag.name().to_ascii_lowercase();
                if !self.is_dropped(tag, &name) {
                    self.tag(tag, &name);
                }
            }
            _ if self.dropped.is_some() => {}
            Token::Text(text) => self.text(text),
            // Old browsers end a comment at its first `>` and print the rest, so only this stays.
            Token::Declaration(source) if is_doctype(source) => self.out += source,
            _ => {}
        }
    }

    /// Entities such as `&mdash;`, which old browsers print as they stand, are characters by now.
    fn text(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                '&' => self.out += "&amp;",
                '<' => self.out += "&lt;",
                '>' => self.out += "&gt;",
                _ => self.out.push(c),
            }
        }
    }

    fn is_dropped(&mut self, tag: Tag<'_>, name: &str) -> bool {
        let opens = !tag.is_end() && !tag.is_self_closing();
        match &mut self.dropped {
            Some((outer, _)) if outer == "svg" && ENDS_SVG.contains(&name) => self.dropped = None,
            Some((outer, open)) if outer == name => {
                *open = *open + usize::from(opens) - usize::from(tag.is_end());
                self.dropped.take_if(|(_, open)| *open == 0);
            }
            None if opens && DROPPED_ELEMENTS.contains(&name) => {
                self.dropped = Some((name.to_owned(), 1));
            }
            _ => {}
        }
        self.dropped.is_some()
            || DROPPED_ELEMENTS.contains(&name)
            || DROPPED_TAGS.contains(&name)
            || !is_plain_name(name)
    }

    fn tag(&mut self, tag: Tag<'_>, name: &str) {
        // In these two nothing can be escaped.
        let written = if matches!(name, "xmp" | "plaintext") {
            "pre"
        } else {
            tag.name()
        };
        if tag.is_end() {
            return self.out.extend(["</", written, ">"]);
        }
        if name == "meta" {
            return self.meta(tag);
        }
        self.out.extend(["<", written]);
        let mut seen = Vec::new();
        for attribute in tag.attributes() {
            // Of two with one name, some browsers take the last.
            let own_name = attribute.name().to_ascii_lowercase();
            if !seen.contains(&own_name) {
                self.attribute(name, attribute, &own_name);
                seen.push(own_name);
            }
        }
        if name == "form" {
            // A form with no action goes to the page, which the browser may know by another URL.
            if let Some(page) = tag
                .value("action")
                .is_none()
                .then(|| self.link(""))
                .flatten()
            {
                self.push_in_ascii("action", &page);
            }
            if tag.value("accept-charset").is_none() {
                self.push_in_ascii("accept-charset", self.source.charset.name());
            }
        }
        match (tag.is_self_closing(), name) {
            (false, _) => self.out.push('>'),
            // XHTML's `<title/>` would make a browser take the rest of the page for its content.
            (true, "title" | "textarea" | "iframe") => self.out.extend(["></", written, ">"]),
            (true, _) => self.out += " />",
        }
    }

    /// Keeps only a refresh. The rest is of no use, or names a charset that no longer holds.
    fn meta(&mut self, tag: Tag<'_>) {
        let refreshes = (tag.value("http-equiv"))
            .is_some_and(|name| name.trim().eq_ignore_ascii_case("refresh"));
        let content = match tag
            .value("content")
            .filter(|_| refreshes)
            .as_deref()
            .map(split_refresh)
        {
            Some((delay, "")) => Some(delay.to_owned()),
            Some((delay, target)) => self.link(target).map(|link| format!("{delay}; URL={link}")),
            None => None,
        };
        if let Some(content) = content {
            self.out += "<meta http-equiv=Refresh";
            self.push_in_ascii("content", &content);
            self.out.push('>');
        }
    }

    fn attribute(&mut self, element: &str, attribute: Attribute<'_>, name: &str) {
        let (value, written) = (attribute.value(), attribute.written_value());
        if name.starts_with("on") || DROPPED_ATTRIBUTES.contains(&name) || !is_plain_name(name) {
            return;
        }
        if (element, name) == ("base", "href") {
            self.base = self
                .base
                .take()
                .or_else(|| self.source.url.join(&value).ok());
        } else if LINK_ATTRIBUTES.contains(&name) {
            if let Some(link) = self.link(&value) {
                self.push_in_ascii(attribute.name(), &link);
            }
        } else if EXACT_ATTRIBUTES.contains(&name) && !value.is_ascii() {
            self.push_in_ascii(attribute.name(), &value);
        } else if written.is_empty() {
            self.out.extend([" ", attribute.name()]);
        } else if is_read_alike(written) {
            self.out.extend([" ", attribute.name(), "=", written]);
        } else {
            self.out.extend([" ", attribute.name(), "=\""]);
            push_escaped(&mut self.out, &value);
            self.out.push('"');
        }
    }

    /// Writes an attribute so that it means the same in any charset.
    fn push_in_ascii(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        for c in value.chars() {
            match c.is_ascii() {
                true => push_escaped(&mut self.out, c.encode_utf8(&mut [0; 4])),
                false => push_entity(&mut self.out, c),
            }
        }
        self.out.push('"');
    }

    fn link(&mut self, reference: &str) -> Option<String> {
        if reference.starts_with('#') && self.base.is_none() {
            return Some(reference.to_owned());
        }
        let url = self
            .base
            .as_ref()
            .unwrap_or(self.source.url)
            .join(reference)
            .ok()?;
        self.links
            .to(&url)
            .inspect(|link| self.growth += link.len())
    }
}

fn is_doctype(declaration: &str) -> bool {
    declaration
        .get(..9)
        .is_some_and(|start| start.eq_ignore_ascii_case("<!doctype"))
        && declaration.is_ascii()
        && !declaration[1..].contains('<')
}

fn is_plain_name(name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
}

/// Whether every browser finds the same end of a value as it is written, even once transliterated.
fn is_read_alike(written: &str) -> bool {
    match written.starts_with(['"', '\'']) {
        true => !written.contains(['<', '>']),
        false => written.is_ascii() && !written.contains(['<', '"', '\'', '`']),
    }
}
