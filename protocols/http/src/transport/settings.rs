//! Every setting of reqwest and hyper, side by side so that the two read replies alike.

use std::time::Duration;

use hyper::client::conn::http1;
use reqwest::{ClientBuilder, redirect, retry};

/// The most headers that a reply may have over HTTP/1.
pub(super) const MAX_HEADERS: usize = 1000;

/// The most bytes of headers that a reply may have. Over HTTP/1, hyper's buffer has this bound.
pub(super) const MAX_HEAD_SIZE: u32 = 400 * 1024;

/// How much an HTTP/2 server may send ahead of the reader, on one stream and on all.
const STREAM_WINDOW: u32 = 4 * 1024 * 1024;
const CONNECTION_WINDOW: u32 = 32 * STREAM_WINDOW;
const LARGEST_FRAME: u32 = 256 * 1024;

/// HTTP/0.9 is always parsed, so that a reply with no status line can be told by its version.
pub(super) fn hyper() -> http1::Builder {
    let mut builder = http1::Builder::new();
    builder
        .title_case_headers(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .allow_spaces_after_header_name_in_responses(true)
        .ignore_invalid_headers_in_responses(true)
        .max_headers(MAX_HEADERS)
        .http09_responses(true)
        // The head of a request then comes in one buffer.
        .writev(false);
    builder
}

/// A client that decides nothing by itself: routes, redirects, retries and limits are ours.
pub(super) fn reqwest() -> ClientBuilder {
    let builder = reqwest::Client::builder()
        .http1_title_case_headers()
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_max_headers(MAX_HEADERS)
        .http09_responses()
        .http2_initial_stream_window_size(STREAM_WINDOW)
        .http2_initial_connection_window_size(CONNECTION_WINDOW)
        .http2_max_frame_size(LARGEST_FRAME)
        .http2_max_header_list_size(MAX_HEAD_SIZE)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .pool_idle_timeout(None)
        .tcp_keepalive(anyget_core::TCP_KEEPALIVE)
        .tcp_keepalive_interval(None::<Duration>)
        .tcp_keepalive_retries(None)
        // Another crate of the program may have turned reqwest's decoders on.
        .no_gzip()
        .no_deflate()
        .no_brotli()
        .no_zstd();
    #[cfg(any(target_os = "android", target_os = "fuchsia", target_os = "linux"))]
    let builder = builder.tcp_user_timeout(None);
    builder
}
