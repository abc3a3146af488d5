//! Requests and replies in the trace, without their secrets.

use anyget_core::{Context, TraceKind, header_text};
use hyper::{HeaderMap, Response, Version};

use crate::header::{self, is_secret, title_case, without_password};
use crate::message::Message;

/// `target` and `headers` are those that the connection sends for the message.
pub(super) fn sent(message: &Message, target: &str, headers: &HeaderMap, context: &Context) {
    if context.is_tracing() {
        context.trace(TraceKind::Sent, format!("{} {target}", message.method));
        fields(headers, &message.spellings, TraceKind::Sent, context);
    }
}

pub(super) fn received<T>(response: &Response<T>, context: &Context) {
    if response.version() == Version::HTTP_09 {
        context.trace(TraceKind::Note, "the reply has no status line");
    } else if context.is_tracing() {
        let (version, status) = (response.version(), response.status());
        let reason = header::reason(status, response.extensions());
        let line = format!("{version:?} {} {reason}", status.as_u16());
        context.trace(TraceKind::Received, line);
        fields(response.headers(), &[], TraceKind::Received, context);
    }
}

fn fields(headers: &HeaderMap, spellings: &[String], kind: TraceKind, context: &Context) {
    for (name, value) in headers {
        let value = match is_secret(name) {
            true => "***".to_owned(),
            false => header_text(&without_password(name, value)),
        };
        let spelling = spellings.iter().find(|spelling| name == spelling.as_str());
        let name = spelling.cloned().unwrap_or_else(|| title_case(name));
        context.trace(kind, format!("{name}: {value}"));
    }
}
