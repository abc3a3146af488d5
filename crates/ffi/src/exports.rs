//! The functions of `anyget.h`. Their comments go into the header.
#![allow(
    clippy::missing_safety_doc,
    reason = "the top of the header says once what every pointer must be"
)]

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::{null, null_mut};
use std::time::Duration;

use anyget::{Result, WindowSize};

use crate::client::Client;
use crate::codes::{ANYGET_OK, ANYGET_USAGE};
use crate::guard::{LastFailure, lock, lock_if_free, misuse};
use crate::pointers::{bytes, fill_buffer, output, path, string, text};
use crate::progress::{Progress, ProgressFunction};
use crate::response::{Response, State};
use crate::session::Session;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn anyget_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes a client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_new(client: *mut *mut Client) -> c_int {
    LastFailure::default().catch(|| {
        let client = unsafe { output(client, null_mut(), "client") }?;
        *client = Box::into_raw(Box::default());
        Ok(())
    })
}

/// Ends a client. As with free, a null pointer does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_free(client: *mut Client) {
    unsafe { end(client) }
}

/// What went wrong in the latest failure of the client or one of its responses, on one line.
/// It is never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_message(client: *const Client) -> *const c_char {
    match unsafe { client.as_ref() } {
        Some(client) => client.0.last_failure.message(),
        None => c"the argument client is null".as_ptr(),
    }
}

/// Sets an option for later calls. An empty value gives it its default back.
///
///   user, password    The login for the URLs of anyget_open
///   netrc-file        A file with the logins of hosts
///   charset           What the server's text is in, such as cp437 or petscii
///   limit             The most entries of a listing
///   links             1: anyget_text puts a number in brackets after each link of a page
///   resume            1: anyget_save continues a download that stopped
///   no-clobber        1: anyget_save numbers a name rather than replace a file
///   retry             How many more tries a failure that may pass gets
///   max-filesize      The most bytes of a response
///   connect-timeout   Seconds for a connection to be made; 0 is no limit
///   idle-timeout      Seconds for which a server may be silent
///   max-time          Seconds from opening a URL to the end of its content
///   proxy             The URL of an HTTP or SOCKS5 proxy
///   ssl-reqd          1: fail rather than go on without TLS
///   cacert            A PEM file of the authorities to trust, in place of the system's
///   insecure          1: trust any certificate
///   user-agent        HTTP's User-Agent
///   news-server       The server for a news: URL that has no host
///   term              The terminal type that telnet offers, such as ANSI
///   binary            1: telnet asks for BINARY, so that line ends are not converted
///   zmodem            The folder into which sessions receive ZMODEM downloads
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_set(
    client: *mut Client,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    unsafe {
        on_client(client, |client| {
            (client.0).set(text(string(name, "name")?)?, string(value, "value")?)
        })
    }
}

/// Names the function that learns how downloads go. It gets `context`, which may be anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_on_progress(
    client: *mut Client,
    function: ProgressFunction,
    context: *mut c_void,
) -> c_int {
    unsafe {
        on_client(client, |client| {
            function.ok_or_else(|| misuse("the argument function is null"))?;
            *lock(&client.0.progress) = Progress::new(function, context);
            Ok(())
        })
    }
}

/// Makes the call that is waiting, and every later one that would use the network, return
/// ANYGET_CANCELLED. Call it from any thread, but not from a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_cancel(client: *mut Client) -> c_int {
    unsafe { client.as_ref() }.map_or(ANYGET_USAGE, |client| {
        client.0.cancel();
        ANYGET_OK
    })
}

/// Lets a cancelled client open URLs again. The responses that were open stay cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_reset(client: *mut Client) -> c_int {
    unsafe { client.as_ref() }.map_or(ANYGET_USAGE, |client| {
        client.0.reset();
        ANYGET_OK
    })
}

/// Opens a URL that the person or the program chose, and follows redirects. The scheme may be
/// left out, and a path that starts with /, ./ or ../ is a local file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_open(
    client: *mut Client,
    url: *const c_char,
    response: *mut *mut Response,
) -> c_int {
    unsafe {
        let response = output(response, null_mut(), "response");
        on_client(client, |client| {
            let (response, request) = (response?, client.0.request(string(url, "url")?)?);
            *response = Box::into_raw(Box::new(Response::open(&client.0, request)?));
            Ok(())
        })
    }
}

/// Opens a link of a listing or a page. A server chose it, so it can't open a local file, and the
/// login goes only to the page's own server. `words` are what to search for, or else "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_follow(
    page: *mut Response,
    url: *const c_char,
    words: *const c_char,
    response: *mut *mut Response,
) -> c_int {
    unsafe {
        let response = output(response, null_mut(), "response");
        on_response(page, |page, state| {
            let (url, words) = (text(string(url, "url")?)?, text(string(words, "words")?)?);
            let (response, shared) = (response?, &page.shared);
            let request = shared.linked_request(&state.request, url, words)?;
            *response = Box::into_raw(Box::new(Response::open(shared, request)?));
            Ok(())
        })
    }
}

/// Ends a response, and with it the transfer or the session. A null pointer does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_close(response: *mut Response) {
    unsafe { end(response) }
}

/// Gives ANYGET_STREAM, ANYGET_LISTING or ANYGET_SESSION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_kind(response: *mut Response, kind: *mut c_int) -> c_int {
    unsafe { give(response, output(kind, 0, "kind"), |state| Ok(state.kind)) }
}

/// Gives a fact about the response, or null if it is not known.
///
///   url, name, media_type, charset, size, modified
///                     What the server tells. The date is in ISO 8601.
///   attributes.NAME   A protocol's own fact, such as attributes.subject, or an HTTP header
///   title, anchor     After anyget_text. The anchor is "found", "missing" or "none".
///   path              After anyget_save, where the file is
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_metadata(
    response: *mut Response,
    key: *const c_char,
    value: *mut *const c_char,
) -> c_int {
    unsafe {
        give(response, output(value, null(), "value"), |state| {
            Ok(state.metadata.get(string(key, "key")?))
        })
    }
}

/// Waits for the next bytes of a stream or a session. `count` is 0 only at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_read(
    response: *mut Response,
    buffer: *mut c_void,
    size: usize,
    count: *mut usize,
) -> c_int {
    unsafe {
        give(response, output(count, 0, "count"), |state| {
            fill_buffer(buffer, size, || state.read(size))
        })
    }
}

/// Makes anyget_read give UTF-8 text. Call it before the first read.
///
/// A stream becomes something to read, from the URL's anchor on. HTML is laid out in `columns`,
/// and its links become the response's entries. Binary data is ANYGET_WRITE.
///
/// A session is converted from the option charset, and what is sent is converted to it. The screen
/// codes of PETSCII and ATASCII become ANSI sequences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_text(response: *mut Response, columns: c_uint) -> c_int {
    unsafe {
        on_response(response, |response, state| {
            state.make_text(&response.shared, screen_length(columns)?)
        })
    }
}

/// Moves to the next entry of a listing, or the next link of a page. `found` is 0 at the end.
///
/// A session's entries are the downloads that have ended so far. Each is a file with a path, or an
/// error whose name is the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_next_entry(response: *mut Response, found: *mut c_int) -> c_int {
    unsafe {
        give(response, output(found, 0, "found"), |state| {
            state.next_entry().map(c_int::from)
        })
    }
}

/// Gives a fact about that entry, or null if it is not known.
///
///   kind              file, directory, link, info, error, search, session, group, article or hit
///   name              Every entry has one
///   url, media_type, size, modified, path
///   attributes.NAME   A protocol's own fact, such as attributes.author. A page's link has
///                     attributes.number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_entry(
    response: *mut Response,
    key: *const c_char,
    value: *mut *const c_char,
) -> c_int {
    unsafe {
        give(response, output(value, null(), "value"), |state| {
            let key = string(key, "key")?;
            Ok(state.entry()?.get(key))
        })
    }
}

/// Saves a stream or a listing that has not been read. If `destination` is a folder, the file gets
/// a safe name from the URL. The file takes its name only when it is whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_save(response: *mut Response, destination: *const c_char) -> c_int {
    unsafe {
        on_response(response, |response, state| {
            state.save(&response.shared, path(string(destination, "destination")?)?)
        })
    }
}

/// Waits up to `milliseconds`, which may be 0, for a session's output or its end. `ready` says
/// whether anyget_read would return at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_poll(
    session: *mut Response,
    milliseconds: c_uint,
    ready: *mut c_int,
) -> c_int {
    let limit = Duration::from_millis(milliseconds.into());
    unsafe {
        give(session, output(ready, 0, "ready"), |state| {
            state.poll(limit).map(c_int::from)
        })
    }
}

/// Sends input to a session, as if it were typed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_send(
    session: *mut Response,
    data: *const c_void,
    size: usize,
) -> c_int {
    unsafe {
        on_response(session, |_, state| {
            state.session()?.send(bytes(data, size)?)
        })
    }
}

/// Tells a session's server the size of the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_resize(
    session: *mut Response,
    columns: c_uint,
    rows: c_uint,
) -> c_int {
    let resize = |_: &Response, state: &mut State| {
        let size = WindowSize::new(screen_length(columns)?, screen_length(rows)?);
        state.session()?.resize(size)
    };
    unsafe { on_response(session, resize) }
}

/// Says whether a session's server echoes what is sent. While it does, show no key yourself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_remote_echo(session: *mut Response, is_on: *mut c_int) -> c_int {
    unsafe {
        give(session, output(is_on, 0, "is_on"), |state| {
            Ok(state.session()?.is_remote_echo().into())
        })
    }
}

/// Calls off the ZMODEM download that is under way, if one is. The session goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anyget_cancel_download(session: *mut Response) -> c_int {
    unsafe {
        on_response(session, |_, state| {
            state.session().map(Session::cancel_download)
        })
    }
}

fn screen_length(characters: c_uint) -> Result<u16> {
    let length = u16::try_from(characters).ok().filter(|&length| length > 0);
    length.ok_or_else(|| misuse("a screen has from 1 to 65535 columns and rows"))
}

unsafe fn end<T>(handle: *mut T) {
    if !handle.is_null() {
        LastFailure::default().catch(|| {
            // SAFETY: the handle came from `Box::into_raw`, and the caller gives it up.
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

unsafe fn on_client(client: *const Client, call: impl FnOnce(&Client) -> Result<()>) -> c_int {
    // SAFETY: a handle is valid until it is ended, and is only ever shared.
    unsafe { client.as_ref() }.map_or(ANYGET_USAGE, |it| it.0.last_failure.catch(|| call(it)))
}

unsafe fn on_response(
    response: *const Response,
    call: impl FnOnce(&Response, &mut State) -> Result<()>,
) -> c_int {
    // SAFETY: as for a client.
    unsafe { response.as_ref() }.map_or(ANYGET_USAGE, |it| {
        (it.shared.last_failure).catch(|| call(it, &mut *lock_if_free(&it.state)?))
    })
}

/// Puts the call's result in the caller's place for it.
unsafe fn give<T>(
    response: *const Response,
    place: Result<&mut T>,
    call: impl FnOnce(&mut State) -> Result<T>,
) -> c_int {
    let give = |_: &Response, state: &mut State| {
        let place = place?;
        *place = call(state)?;
        Ok(())
    };
    unsafe { on_response(response, give) }
}
