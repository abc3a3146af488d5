//! The forms that are searches: sent by GET, with one field for words.

use anyget_url::percent;

use crate::html::{Attribute, Tag};

/// An open `<form>` that may turn out to be a search.
#[derive(Debug)]
pub(super) struct SearchForm {
    /// How many blocks are open inside it, itself included.
    pub(super) depth: usize,
    action: String,
    /// What the form sends untouched, with `&` behind each pair.
    preset: String,
    words_field: Option<String>,
    /// The name of the last `<select>`, and where in `preset` its option starts.
    select: Option<(String, usize)>,
    wants_more: bool,
}

impl SearchForm {
    pub(super) fn open(tag: &Tag, depth: usize) -> Option<Self> {
        let method = tag.get(Attribute::Method).unwrap_or_default();
        let action = tag.get(Attribute::Action).unwrap_or_default();
        (method.is_empty() || method.eq_ignore_ascii_case("get")).then(|| Self {
            depth,
            action: action
                .split(['?', '#'])
                .next()
                .unwrap_or_default()
                .trim()
                .to_owned(),
            preset: String::new(),
            words_field: None,
            select: None,
            wants_more: false,
        })
    }

    /// Takes note of a tag within the form.
    pub(super) fn add(&mut self, tag: &Tag) {
        let name = || tag.get(Attribute::Name).map(|name| encoded(&name));
        let value = || tag.get(Attribute::Value).map(|value| encoded(&value));
        match tag.name.as_bytes() {
            b"input" => {
                self.select = None;
                let kind = tag.get(Attribute::Type).unwrap_or_default();
                let Some(name) = name() else { return };
                match &*kind.to_ascii_lowercase() {
                    "hidden" => self.preset += &format!("{name}={}&", value().unwrap_or_default()),
                    "checkbox" | "radio" if tag.has(Attribute::Checked) => {
                        self.preset += &format!("{name}={}&", value().as_deref().unwrap_or("on"));
                    }
                    "button" | "checkbox" | "image" | "radio" | "reset" | "submit" => {}
                    "" | "search" | "text" if self.words_field.is_none() => {
                        self.words_field = Some(name)
                    }
                    _ => self.wants_more = true,
                }
            }
            b"select" => self.select = name().map(|name| (name, self.preset.len())),
            b"option" => {
                if let (Some((name, start)), Some(value)) = (&self.select, value())
                    && (*start == self.preset.len() || tag.has(Attribute::Selected))
                {
                    self.preset.truncate(*start);
                    self.preset.extend([name, "=", &value, "&"]);
                }
            }
            b"textarea" => self.wants_more = true,
            _ => {}
        }
    }

    /// The reference that the form sends, up to where the words go.
    pub(super) fn into_href(self) -> Option<String> {
        let field = self.words_field.filter(|_| !self.wants_more)?;
        Some(format!("{}?{}{field}=", self.action, self.preset))
    }
}

fn encoded(text: &str) -> String {
    percent::encode_component(text.as_bytes())
}
