//! The files that go with the library. `tests/interop/c_library.rs` calls it from C.

use std::ffi::CStr;
use std::fs;
use std::path::Path;

use anyget::ErrorKind;

use crate::codes::*;
use crate::guard::LastFailure;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_the_generated_one() {
    let folder = Path::new(FOLDER);
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder.with_src(folder.join("src/lib.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);
    let header = folder.join("include/anyget.h");
    if std::env::var_os("ANYGET_WRITE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(
        fs::read(header).unwrap() == generated,
        "run: ANYGET_WRITE_HEADER=1 cargo test --workspace --lib the_header"
    );
}

#[test]
fn pkg_config_has_the_version() {
    let line = concat!("\nVersion: ", env!("CARGO_PKG_VERSION"), "\n");
    assert!(include_str!("../anyget.pc").contains(line));
}

#[test]
fn the_codes_are_the_commands() {
    for (kind, code) in [
        (ErrorKind::UnknownScheme, ANYGET_SCHEME),
        (ErrorKind::Usage, ANYGET_USAGE),
        (ErrorKind::BadUrl, ANYGET_BAD_URL),
        (ErrorKind::ProxyNotFound, ANYGET_PROXY_NOT_FOUND),
        (ErrorKind::HostNotFound, ANYGET_HOST_NOT_FOUND),
        (ErrorKind::Connect, ANYGET_CONNECT),
        (ErrorKind::Protocol, ANYGET_PROTOCOL),
        (ErrorKind::AccessDenied, ANYGET_ACCESS_DENIED),
        (ErrorKind::CutShort, ANYGET_CUT_SHORT),
        (ErrorKind::Status, ANYGET_HTTP_STATUS),
        (ErrorKind::Write, ANYGET_WRITE),
        (ErrorKind::Timeout, ANYGET_TIMEOUT),
        (ErrorKind::Range, ANYGET_RANGE),
        (ErrorKind::Tls, ANYGET_TLS),
        (ErrorKind::ReadFile, ANYGET_READ_FILE),
        (ErrorKind::Cancelled, ANYGET_CANCELLED),
        (ErrorKind::TooManyRedirects, ANYGET_TOO_MANY_REDIRECTS),
        (ErrorKind::EmptyReply, ANYGET_EMPTY_REPLY),
        (ErrorKind::Broken, ANYGET_BROKEN),
        (ErrorKind::Certificate, ANYGET_CERTIFICATE),
        (ErrorKind::TooLarge, ANYGET_TOO_LARGE),
        (ErrorKind::Login, ANYGET_LOGIN),
        (ErrorKind::NotFound, ANYGET_NOT_FOUND),
    ] {
        assert_eq!(i32::from(kind.exit_code()), code, "{kind:?}");
    }
}

#[test]
#[allow(unsafe_code, reason = "it reads the message as C does")]
fn a_panic_becomes_a_code() {
    let failure = LastFailure::default();
    assert_eq!(failure.catch(|| panic!("a fault")), ANYGET_INTERNAL);
    let message = unsafe { CStr::from_ptr(failure.message()) };
    assert_eq!(message, c"libanyget has a fault");
}
