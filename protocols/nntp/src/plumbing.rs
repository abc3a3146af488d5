//! What the `anyget` crate's attachments and read marks are built on. It is no part of the API.

pub use crate::article::header::{Header, charset_of, without_line_end};
pub use crate::article::mime::{Boundary, MAX_NESTING, Part, unquote};
pub use crate::mbox::{is_from_line, unquoted_line};
pub use crate::numbers::{Numbers, Span};
pub use crate::reply::number;
pub use crate::target::{group_of, names_article, place_of};
pub use crate::unread::{Given, ReadMarks, Unread};
