//! The head of a reply as the server wrote it, for a transfer log.

use anyget_core::TransferLog;
use hyper::{Response, Version};

use super::settings::MAX_HEAD_SIZE;

/// A log keeps the head of each redirect, and the caller may allow any number of those.
const MAX_LOGGED: usize = 64 * MAX_HEAD_SIZE as usize;

/// The bytes of a head that came over HTTP/1, among a response's extensions.
#[derive(Clone)]
pub(super) struct ExactHead(pub(super) Vec<u8>);

pub(super) fn record<T>(response: &Response<T>, log: &TransferLog) {
    let head = match response.extensions().get() {
        Some(ExactHead(bytes)) => bytes.clone(),
        None if response.version() == Version::HTTP_2 => as_text(response),
        None => return,
    };
    log.record(|report, _| {
        if report.heads.len() < MAX_LOGGED {
            report.heads.extend(head);
        }
    });
}

/// HTTP/2 has no text of its own, so this is the form that curl prints.
fn as_text<T>(response: &Response<T>) -> Vec<u8> {
    let mut head = format!("HTTP/2 {} \r\n", response.status().as_u16()).into_bytes();
    for (name, value) in response.headers() {
        head.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(b"\r\n");
    head
}
