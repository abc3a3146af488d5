//! A line that the person types.

use crate::keys::Key;

pub(crate) struct Prompt {
    pub(crate) label: String,
    text: String,
    /// A byte offset in the text.
    cursor: usize,
    is_secret: bool,
}

impl Prompt {
    pub(crate) fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            label: label.into(),
            cursor: text.len(),
            text,
            is_secret: false,
        }
    }

    pub(crate) fn secret(label: impl Into<String>) -> Self {
        Self {
            is_secret: true,
            ..Self::new(label, "")
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// What is shown before the cursor, and from it on.
    pub(crate) fn shown(&self) -> [String; 2] {
        <[&str; 2]>::from(self.text.split_at(self.cursor)).map(|part| match self.is_secret {
            true => "*".repeat(part.chars().count()),
            false => part.to_owned(),
        })
    }

    pub(crate) fn edit(&mut self, key: Key) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        let word = before
            .trim_end_matches([' ', '/'])
            .rfind([' ', '/'])
            .map_or(0, |at| at + 1);
        let removed = match key {
            Key::Char(c) => {
                self.text.insert(self.cursor, c);
                self.cursor += c.len_utf8();
                return;
            }
            Key::Left => previous..previous,
            Key::Right => next..next,
            Key::Home | Key::Control('a') => 0..0,
            Key::End | Key::Control('e') => self.text.len()..self.text.len(),
            Key::Backspace => previous..self.cursor,
            Key::Delete => self.cursor..next,
            Key::Control('u') => 0..self.cursor,
            Key::Control('w') => word..self.cursor,
            _ => return,
        };
        self.cursor = removed.start;
        self.text.drain(removed);
    }
}
