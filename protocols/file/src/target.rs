//! From a URL to the path or host that it names (RFC 8089).

use std::net::{IpAddr, UdpSocket};
use std::path::PathBuf;

use anyget_core::{Error, ErrorKind, Host, Result, Url};
use anyget_url::percent;

/// Whether the URL means this machine's own files. A port or user always means a server.
pub(crate) fn is_local(url: &Url) -> bool {
    let names_server = url.port().is_some() || url.user().is_some();
    url.host()
        .is_none_or(|host| !names_server && is_this_machine(host))
}

fn is_this_machine(host: &Host) -> bool {
    match host {
        Host::Name(name) => {
            let name = name.trim_end_matches('.');
            name == "localhost" || gethostname::gethostname().eq_ignore_ascii_case(name)
        }
        Host::Ipv4(address) => !address.is_broadcast() && is_own_address((*address).into()),
        Host::Ipv6(address) => is_own_address(address.to_canonical()),
        _ => false,
    }
}

/// A socket can be bound only to an address of this machine. Nothing is sent.
fn is_own_address(address: IpAddr) -> bool {
    address.is_loopback() || (!address.is_multicast() && UdpSocket::bind((address, 0)).is_ok())
}

/// The path of a local URL. Its query and fragment are no part of it.
pub(crate) fn path(url: &Url) -> Result<PathBuf> {
    let bytes = percent::decode(url.path()).into_owned();
    if bytes.contains(&0) {
        return Err(
            Error::new(ErrorKind::BadUrl, "a file's name can't hold a NUL")
                .with_hint("remove the %00 from the URL"),
        );
    }
    match bytes.is_empty() {
        true => Ok("/".into()),
        false => Ok(native_path(bytes)),
    }
}

#[cfg(unix)]
fn native_path(bytes: Vec<u8>) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    std::ffi::OsString::from_vec(bytes).into()
}

/// A drive letter stands behind the path's first slash, as in `/C:/autoexec.bat`.
#[cfg(not(unix))]
fn native_path(bytes: Vec<u8>) -> PathBuf {
    match bytes.as_slice() {
        [b'/', drive, b':' | b'|', rest @ ..] if drive.is_ascii_alphabetic() => {
            format!("{}:{}", char::from(*drive), String::from_utf8_lossy(rest)).into()
        }
        path => String::from_utf8_lossy(path).into_owned().into(),
    }
}
