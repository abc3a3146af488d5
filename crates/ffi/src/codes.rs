//! The numbers that the functions return. The results are the command's exit codes.

use std::ffi::c_int;

/// Success.
pub const ANYGET_OK: c_int = 0;
/// The scheme is unknown, or not allowed here.
pub const ANYGET_SCHEME: c_int = 1;
/// An argument or an option is wrong, or the call does not suit the response.
pub const ANYGET_USAGE: c_int = 2;
/// The URL can't be read.
pub const ANYGET_BAD_URL: c_int = 3;
/// The proxy's name is not known.
pub const ANYGET_PROXY_NOT_FOUND: c_int = 5;
/// The host's name is not known.
pub const ANYGET_HOST_NOT_FOUND: c_int = 6;
/// No connection could be made, or the server can't serve now.
pub const ANYGET_CONNECT: c_int = 7;
/// The reply was not understood, passed a bound, or reports the server's own failure.
pub const ANYGET_PROTOCOL: c_int = 8;
/// The server does not let us have it.
pub const ANYGET_ACCESS_DENIED: c_int = 9;
/// The content ended before it was whole.
pub const ANYGET_CUT_SHORT: c_int = 18;
/// The server sent an HTTP error status.
pub const ANYGET_HTTP_STATUS: c_int = 22;
/// A file could not be written, or binary data was asked for as text.
pub const ANYGET_WRITE: c_int = 23;
/// A time limit passed.
pub const ANYGET_TIMEOUT: c_int = 28;
/// A download can't be continued.
pub const ANYGET_RANGE: c_int = 33;
/// TLS could not be set up.
pub const ANYGET_TLS: c_int = 35;
/// A local file could not be read.
pub const ANYGET_READ_FILE: c_int = 37;
/// anyget_cancel was called.
pub const ANYGET_CANCELLED: c_int = 42;
/// There were too many redirects.
pub const ANYGET_TOO_MANY_REDIRECTS: c_int = 47;
/// The server closed the connection without a word.
pub const ANYGET_EMPTY_REPLY: c_int = 52;
/// The connection broke.
pub const ANYGET_BROKEN: c_int = 56;
/// The server's certificate is not trusted.
pub const ANYGET_CERTIFICATE: c_int = 60;
/// The content is larger than the option max-filesize allows.
pub const ANYGET_TOO_LARGE: c_int = 63;
/// A login is needed, or was refused.
pub const ANYGET_LOGIN: c_int = 67;
/// It does not exist.
pub const ANYGET_NOT_FOUND: c_int = 78;
/// The library has a fault of its own. Close the response.
pub const ANYGET_INTERNAL: c_int = 101;

/// A kind of response: the bytes of a file, page or article.
pub const ANYGET_STREAM: c_int = 1;
/// A kind of response: the entries of a folder, menu, newsgroup or search.
pub const ANYGET_LISTING: c_int = 2;
/// A kind of response: a conversation, as with a BBS.
pub const ANYGET_SESSION: c_int = 3;
