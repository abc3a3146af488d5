//! The four requests.

use anyget_core::Login;

use super::tag::{CLOSE, CLOSE_REASON, PROTOCOL_VERSION};
use crate::ber::{MAX_MESSAGE, Tag, Writer};
use crate::query::Query;
use crate::syntax::Syntax;

/// The one name that a server without named result sets must accept.
const RESULT_SET: &str = "default";

/// Servers count only the records against the sizes that we offer, so they leave room to spare.
const PREFERRED_SIZE: u32 = 1 << 20;
const LARGEST_RECORD: u32 = MAX_MESSAGE as u32 - PREFERRED_SIZE;

pub(crate) fn init(login: Option<&Login>) -> Vec<u8> {
    const INIT: Tag = Tag::context(20);
    const OPTIONS: Tag = Tag::context(4);
    const PREFERRED_MESSAGE_SIZE: Tag = Tag::context(5);
    const EXCEPTIONAL_RECORD_SIZE: Tag = Tag::context(6);
    const AUTHENTICATION: Tag = Tag::context(7);
    const IMPLEMENTATION_NAME: Tag = Tag::context(111);
    Writer::message(INIT, |out| {
        // Versions 1 to 3; search and present.
        out.ones(PROTOCOL_VERSION, 3);
        out.ones(OPTIONS, 2);
        out.integer(PREFERRED_MESSAGE_SIZE, PREFERRED_SIZE);
        out.integer(EXCEPTIONAL_RECORD_SIZE, LARGEST_RECORD);
        if let Some(login) = login {
            out.nest(AUTHENTICATION, |out| authentication(out, login));
        }
        // This takes the message past 25 bytes, below which a WAIS server would wait for more.
        out.octets(IMPLEMENTATION_NAME, "anyget");
    })
}

fn authentication(out: &mut Writer, login: &Login) {
    const USER: Tag = Tag::context(1);
    const PASSWORD: Tag = Tag::context(2);
    match login.password() {
        Some(password) => out.nest(Tag::SEQUENCE, |out| {
            out.octets(USER, login.user());
            out.octets(PASSWORD, password);
        }),
        None => out.octets(Tag::VISIBLE_STRING, login.user()),
    }
}

pub(crate) fn search(databases: &[Vec<u8>], query: &Query) -> Vec<u8> {
    const SEARCH: Tag = Tag::context(22);
    const SMALL_SET_BOUND: Tag = Tag::context(13);
    const LARGE_SET_BOUND: Tag = Tag::context(14);
    const MEDIUM_SET_NUMBER: Tag = Tag::context(15);
    const REPLACE: Tag = Tag::context(16);
    const RESULT_SET_NAME: Tag = Tag::context(17);
    const DATABASE_NAMES: Tag = Tag::context(18);
    const DATABASE_NAME: Tag = Tag::context(105);
    const QUERY: Tag = Tag::context(21);
    Writer::message(SEARCH, |out| {
        // Every set counts as large, so that no records come with the reply: some servers can't.
        out.integer(SMALL_SET_BOUND, 0);
        out.integer(LARGE_SET_BOUND, 1);
        out.integer(MEDIUM_SET_NUMBER, 0);
        out.boolean(REPLACE, true);
        out.octets(RESULT_SET_NAME, RESULT_SET);
        out.nest(DATABASE_NAMES, |out| {
            databases
                .iter()
                .for_each(|name| out.octets(DATABASE_NAME, name))
        });
        out.nest(QUERY, |out| query.write(out));
    })
}

/// Asks for `count` records from position `first`, which counts from 1.
pub(crate) fn present(
    first: u32,
    count: u32,
    syntax: &Syntax,
    element_set: Option<&[u8]>,
) -> Vec<u8> {
    const PRESENT: Tag = Tag::context(24);
    const RESULT_SET_ID: Tag = Tag::context(31);
    const START: Tag = Tag::context(30);
    const COUNT: Tag = Tag::context(29);
    const SIMPLE_COMPOSITION: Tag = Tag::context(19);
    const GENERIC_NAME: Tag = Tag::context(0);
    const PREFERRED_SYNTAX: Tag = Tag::context(104);
    Writer::message(PRESENT, |out| {
        out.octets(RESULT_SET_ID, RESULT_SET);
        out.integer(START, first);
        out.integer(COUNT, count);
        if let Some(name) = element_set {
            out.nest(SIMPLE_COMPOSITION, |out| out.octets(GENERIC_NAME, name));
        }
        out.oid(PREFERRED_SYNTAX, &syntax.oid);
    })
}

pub(crate) fn close() -> Vec<u8> {
    const FINISHED: u32 = 0;
    Writer::message(CLOSE, |out| out.integer(CLOSE_REASON, FINISHED))
}
