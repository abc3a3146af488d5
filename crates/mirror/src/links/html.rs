//! The links of HTML, found by the text crate's tokenizer.

use std::ops::Range;

use anyget::Charset;
use anyget::text::markup::{Tag, Token, split_refresh, tokenize};

use super::css;
use super::link::{Link, Purpose};

/// The kinds of `<link>` that a page needs.
const REQUISITE_RELATIONS: [&str; 7] = [
    "stylesheet",
    "icon",
    "apple-touch-icon",
    "mask-icon",
    "manifest",
    "preload",
    "modulepreload",
];

pub(super) fn links_and_title(source: &[u8], charset: Charset) -> (Vec<Link>, String) {
    // Markup is ASCII in every charset but UTF-16, so this has the same tags at the same places.
    let ascii = |&byte: &u8| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '_'
        }
    };
    let html: String = source.iter().map(ascii).collect();
    let mut finder = Finder {
        source,
        html: &html,
        charset,
        links: Vec::new(),
        style_start: None,
    };
    let (mut title, mut is_in_title) = (String::new(), false);
    tokenize(&html, |token| match token {
        Token::Tag(tag) => {
            is_in_title = !tag.is_end() && tag.name().eq_ignore_ascii_case("title");
            finder.tag(tag);
        }
        Token::Text(text) if is_in_title => title += text,
        _ => {}
    });
    (finder.links, title)
}

struct Finder<'a> {
    source: &'a [u8],
    html: &'a str,
    charset: Charset,
    links: Vec<Link>,
    /// Where the code of the open `<style>` starts.
    style_start: Option<usize>,
}

impl Finder<'_> {
    fn tag(&mut self, tag: Tag<'_>) {
        let (element, name_place) = (tag.name().to_ascii_lowercase(), self.place(tag.name()));
        if tag.is_end() {
            if let Some(start) = self.style_start.take() {
                let code = start..(name_place.start - "</".len()).max(start);
                (self.links).extend(css::links(self.source, code, self.charset, false));
            }
            return;
        }
        let mut end = name_place.end;
        for attribute in tag.attributes().filter(|it| !it.written_value().is_empty()) {
            let mut value = self.place(attribute.written_value());
            end = value.end;
            if attribute.written_value().starts_with(['"', '\'']) {
                value = value.start + 1..value.end - 1;
            }
            self.attribute(tag, &element, &attribute.name().to_ascii_lowercase(), value);
        }
        if element == "style" && !tag.is_self_closing() {
            self.style_start = self.html[end..].find('>').map(|length| end + length + 1);
        }
    }

    fn attribute(&mut self, tag: Tag<'_>, element: &str, name: &str, value: Range<usize>) {
        let has_word = |attribute, words: &[&str]| {
            let value = tag
                .value(attribute)
                .unwrap_or_default()
                .to_ascii_lowercase();
            value.split_whitespace().any(|word| words.contains(&word))
        };
        let purpose = match (element, name) {
            ("base", "href") => Purpose::Base,
            ("link", "href") if has_word("rel", &REQUISITE_RELATIONS) => Purpose::Requisite,
            ("a" | "area" | "link", "href" | "xlink:href") => Purpose::Navigation,
            ("image" | "use", "href" | "xlink:href") | ("object", "data") | ("applet", "code") => {
                Purpose::Requisite
            }
            (_, "src" | "lowsrc" | "background" | "poster") => Purpose::Requisite,
            ("form", "action") | (_, "formaction") => Purpose::Form,
            (_, "srcset" | "imagesrcset") => return self.source_set(value),
            (_, "style") => {
                return (self.links).extend(css::links(self.source, value, self.charset, true));
            }
            ("meta", "content") if has_word("http-equiv", &["refresh"]) => {
                return self.refresh(value);
            }
            _ => return,
        };
        self.add(value, purpose);
    }

    /// As in `a.png 1x, b.png 2x`. A URL may hold commas, but not end in one.
    fn source_set(&mut self, value: Range<usize>) {
        let mut rest = &self.html[value];
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
            let Some(word) = rest.split_ascii_whitespace().next() else {
                return;
            };
            let url = word.trim_end_matches(',');
            self.add(self.place(url), Purpose::Requisite);
            rest = rest[url.len()..].split_once(',').unwrap_or_default().1;
        }
    }

    /// As in `5; URL='next.html'`.
    fn refresh(&mut self, value: Range<usize>) {
        let (_, url) = split_refresh(&self.html[value]);
        if !url.is_empty() {
            self.add(self.place(url), Purpose::Navigation);
        }
    }

    fn add(&mut self, range: Range<usize>, purpose: Purpose) {
        let link = Link::new(self.source, range, self.charset, purpose, true);
        self.links.push(link);
    }

    /// Where a slice of the document lies in it.
    fn place(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.html.as_ptr().addr();
        start..start + slice.len()
    }
}
