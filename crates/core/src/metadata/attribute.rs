//! Typed keys for the [`Attributes`](crate::Attributes) that anyget's own handlers set.
//!
//! ```
//! use anyget_core::{Entry, EntryKind, attribute};
//!
//! let article = Entry::new(EntryKind::Article, "Beans").with_value(attribute::NUMBER, 7);
//! assert_eq!(article.attributes().value(attribute::NUMBER), Some(&7));
//! assert_eq!(article.attributes().number("number"), Some(7));
//! ```

use std::marker::PhantomData;

/// The name of an attribute, with the type of its value: `String`, `u64` or `Vec<String>`.
#[derive(Debug)]
pub struct Key<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Key<T> {
    /// A key for a handler's own attribute.
    pub const fn new(name: &'static str) -> Self {
        let value = PhantomData;
        Self { name, value }
    }

    /// The name, as JSON has it.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

/// Where a symbolic link points, or the URL that a WAIS document stands for.
pub const TARGET: Key<String> = Key::new("target");
/// A file's permissions, as its system spells them.
pub const PERMISSIONS: Key<String> = Key::new("permissions");
/// The version of a VMS file.
pub const FILE_VERSION: Key<u64> = Key::new("version");
/// How many blocks a file takes, where a listing gives no size in bytes.
pub const BLOCKS: Key<u64> = Key::new("blocks");
/// Marks a file that is a `pipe`, `socket` or `device`, and so has no content to copy.
pub const SPECIAL_FILE: Key<String> = Key::new("special_file");
/// Marks an `info` entry as a line that was not understood, and so may stand for a file. It is the
/// line's number in the listing, from 1.
pub const UNPARSED_LINE: Key<u64> = Key::new("unparsed_line");

/// The character that gives a gopher item's type.
pub const GOPHER_TYPE: Key<String> = Key::new("gopher_type");

/// The status of an HTTP reply.
pub const HTTP_STATUS: Key<u64> = Key::new("status");
/// The version of an HTTP reply, such as `HTTP/1.1`.
pub const HTTP_VERSION: Key<String> = Key::new("version");

/// An article's number in its group, or a hit's place in its search.
pub const NUMBER: Key<u64> = Key::new("number");
/// The author of an article, a catalogued work or ANSI art.
pub const AUTHOR: Key<String> = Key::new("author");
/// An article's subject.
pub const SUBJECT: Key<String> = Key::new("subject");
/// An article's message-id, with its angle brackets.
pub const MESSAGE_ID: Key<String> = Key::new("message_id");
/// The message-ids of the articles that an article follows, oldest first.
pub const REFERENCES: Key<Vec<String>> = Key::new("references");
/// The first newsgroup of an article that was opened by its message-id.
pub const NEWSGROUP: Key<String> = Key::new("newsgroup");
/// What a newsgroup is about.
pub const DESCRIPTION: Key<String> = Key::new("description");
/// The lowest article number of a newsgroup.
pub const LOW: Key<u64> = Key::new("low");
/// The highest article number of a newsgroup.
pub const HIGH: Key<u64> = Key::new("high");
/// How many articles or hits the server says that there are.
pub const COUNT: Key<u64> = Key::new("count");
/// Whether a newsgroup takes posts, in the server's letters, such as `y`, `n` or `m`.
pub const GROUP_STATUS: Key<String> = Key::new("status");

/// The user that a telnet URL advises to log in as.
pub const USER: Key<String> = Key::new("user");

/// How well a WAIS hit matches.
pub const SCORE: Key<u64> = Key::new("score");
/// How many lines a WAIS document or a piece of ANSI art has.
pub const LINES: Key<u64> = Key::new("lines");
/// The type of a WAIS document, such as `TEXT`.
pub const WAIS_TYPE: Key<String> = Key::new("wais_type");

/// The title of a catalogued work, or of ANSI art.
pub const TITLE: Key<String> = Key::new("title");
/// The year in which a catalogue's work was published.
pub const YEAR: Key<u64> = Key::new("year");
/// A catalogued work's ISBN, without hyphens.
pub const ISBN: Key<String> = Key::new("isbn");
/// A record's identifier in its catalogue.
pub const RECORD_ID: Key<String> = Key::new("record_id");
/// The syntax of a catalogue's record, such as `usmarc`.
pub const SYNTAX: Key<String> = Key::new("syntax");
/// The name that a Z39.50 server gives its software.
pub const SERVER: Key<String> = Key::new("server");

/// The group that published a piece of ANSI art.
pub const ART_GROUP: Key<String> = Key::new("group");
/// The day that ANSI art was made, as `1996-04-30`.
pub const CREATED: Key<String> = Key::new("created");
/// How many columns wide ANSI art is.
pub const COLUMNS: Key<u64> = Key::new("columns");
/// The font that ANSI art was drawn in, such as `IBM VGA`.
pub const FONT: Key<String> = Key::new("font");
/// The artist's comments on ANSI art, a line each.
pub const COMMENTS: Key<Vec<String>> = Key::new("comments");
