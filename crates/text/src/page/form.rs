//! What the controls of a form show before anyone touches them.

use crate::html::{Attribute, Tag};

/// The text of an `<input>`, if it shows any.
pub(super) fn input_text(tag: &Tag) -> Option<String> {
    let kind = tag.get(Attribute::Type).unwrap_or_default();
    let shown = match (&*kind.to_ascii_lowercase(), tag.has(Attribute::Checked)) {
        ("checkbox", true) => return Some("[x]".to_owned()),
        ("checkbox", false) => return Some("[\u{a0}]".to_owned()),
        ("radio", true) => return Some("(*)".to_owned()),
        ("radio", false) => return Some("(\u{a0})".to_owned()),
        ("file" | "hidden" | "password", _) => return None,
        ("image", _) => tag.get(Attribute::Alt)?,
        _ => tag.get(Attribute::Value)?,
    };
    bracketed(&shown)
}

/// The text of a `<meter>` or `<progress>`, if it has a value.
pub(super) fn gauge_text(tag: &Tag) -> Option<String> {
    let (value, max) = (tag.get(Attribute::Value)?, tag.get(Attribute::Max));
    bracketed(&format!("{value} of {}", max.as_deref().unwrap_or("1")))
}

fn bracketed(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty()).then(|| format!("[{text}]"))
}

/// An open `<select>`. It shows the options that are selected, or else the first.
#[derive(Debug, Default)]
pub(super) struct Select {
    shown: String,
    has_option: bool,
    has_selected: bool,
    is_in_shown_option: bool,
}

impl Select {
    pub(super) fn open_option(&mut self, tag: &Tag) {
        let is_selected = tag.has(Attribute::Selected);
        if is_selected && self.has_selected {
            self.shown.truncate(self.shown.trim_end().len());
            self.shown.push_str(", ");
        } else if is_selected {
            self.shown.clear();
        }
        self.is_in_shown_option = is_selected || !self.has_option;
        self.has_option = true;
        self.has_selected |= is_selected;
    }

    pub(super) fn add_text(&mut self, text: &str) {
        if self.is_in_shown_option {
            self.shown.push_str(text);
        }
    }

    pub(super) fn text(&self) -> Option<String> {
        bracketed(&self.shown)
    }
}
