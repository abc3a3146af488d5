//! What a Z39.50 request names, and how the transcript shows it.

use super::ber::{SEQUENCE, Tag, VISIBLE_STRING, Value};
use super::query::Query;
use super::record::Syntax;
use super::tag;
use crate::text::{escaped, lossy, split_at_byte};

pub(super) fn database_names(request: &Value) -> impl Iterator<Item = String> {
    request
        .get(tag::DATABASE_NAMES)
        .into_iter()
        .flat_map(Value::children)
        .map(|name| lossy(&name.bytes))
}

/// The user and password of an init, as `user/password` or in fields of their own.
pub(super) fn login(request: &Value) -> Option<(&[u8], &[u8])> {
    const USER: u32 = 1;
    const PASSWORD: u32 = 2;
    let authentication = request.get(tag::AUTHENTICATION)?;
    if let Some(open) = authentication.get(VISIBLE_STRING) {
        return Some(split_at_byte(&open.bytes, b'/'));
    }
    let fields = authentication.get(SEQUENCE)?;
    let field = |tag| fields.get(tag).map_or(&[][..], |value| &value.bytes);
    Some((field(USER), field(PASSWORD)))
}

/// The request as the transcript has it.
pub(super) fn describe(request: &Value) -> String {
    let shown = |bytes| escaped(&lossy(bytes));
    match request.tag {
        Tag::Context(tag::INIT) => match login(request) {
            Some((user, password)) => format!("init {}\npassword {}", shown(user), shown(password)),
            None => "init".to_owned(),
        },
        Tag::Context(tag::SEARCH) => {
            let databases = escaped(&database_names(request).collect::<Vec<_>>().join("+"));
            let query = Query::of(request).map_or("unreadable".to_owned(), |it| it.to_string());
            format!("search {databases} {query}")
        }
        Tag::Context(tag::PRESENT) => {
            let [start, count] = [tag::START_POINT, tag::RECORDS_REQUESTED]
                .map(|tag| request.number(tag).unwrap_or(0));
            let syntax = Syntax::of(request).map_or("other".to_owned(), |it| format!("{it:?}"));
            let element_set = request
                .get(tag::ELEMENT_SET_NAMES)
                .and_then(|names| names.get(0));
            let element_set =
                element_set.map_or(String::new(), |name| format!(" {}", shown(&name.bytes)));
            format!(
                "present {start}+{count} {}{element_set}",
                syntax.to_lowercase()
            )
        }
        Tag::Context(tag::CLOSE) => "close".to_owned(),
        _ => "unreadable".to_owned(),
    }
}
