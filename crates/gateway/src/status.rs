//! The HTTP status of each failure.

use anyget::{Error, ErrorKind};
use hyper::StatusCode;

pub(crate) fn of(error: &Error) -> StatusCode {
    match error.kind() {
        ErrorKind::BadUrl | ErrorKind::Usage => StatusCode::BAD_REQUEST,
        ErrorKind::Login => StatusCode::UNAUTHORIZED,
        ErrorKind::SchemeNotAllowed | ErrorKind::AddressRefused | ErrorKind::AccessDenied => {
            StatusCode::FORBIDDEN
        }
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::UnknownScheme => StatusCode::NOT_IMPLEMENTED,
        ErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        ErrorKind::Timeout => StatusCode::GATEWAY_TIMEOUT,
        ErrorKind::Status => passed_on(error).unwrap_or(StatusCode::BAD_GATEWAY),
        _ => StatusCode::BAD_GATEWAY,
    }
}

/// A web server's own status. With 407 it could ask for a login in the gateway's name.
fn passed_on(error: &Error) -> Option<StatusCode> {
    let code = u16::try_from(error.server_code()?).ok()?;
    StatusCode::from_u16(code)
        .ok()
        .filter(|_| (400..600).contains(&code) && code != 407)
}
