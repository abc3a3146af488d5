//! Netscape's cookie file, as curl and wget write it.

use super::cookie::{Cookie, plain_domain};

const HTTP_ONLY: &[u8] = b"#HttpOnly_";

/// The cookies in their order, or the number of a line and its fault.
///
/// Saved HTTP headers are read too, for their `Set-Cookie` lines.
pub(super) fn parse(text: &[u8], now: i64) -> Result<Vec<Cookie>, (usize, &'static str)> {
    let is_headers = text.starts_with(b"HTTP/");
    let mut cookies = Vec::new();
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        let line = line.trim_ascii_start();
        let cookie = match (
            line.split_at_checked(b"set-cookie:".len()),
            line.strip_prefix(HTTP_ONLY),
        ) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case(b"set-cookie:") => {
                header(value, now)
            }
            (_, Some(rest)) => fields(rest, true),
            _ if is_headers || line.is_empty() || line.starts_with(b"#") => continue,
            _ => fields(line, false),
        };
        cookies.push(cookie.map_err(|fault| (number, fault))?);
    }
    Ok(cookies)
}

fn header(value: &[u8], now: i64) -> Result<Cookie, &'static str> {
    let mut cookie = Cookie::parse(value, now).ok_or("the cookie is not NAME=VALUE")?;
    if cookie.domain.is_empty() {
        return Err("the cookie names no domain, so nothing says where it belongs");
    }
    if cookie.path.is_empty() {
        cookie.path.push('/');
    }
    Ok(cookie)
}

fn fields(line: &[u8], is_http_only: bool) -> Result<Cookie, &'static str> {
    let mut fields: Vec<_> = line.split(|&byte| byte == b'\t').collect();
    // An editor may have removed the tab before an empty value.
    if fields.len() == 6 {
        fields.push(b"");
    }
    // A spreadsheet may have added empty columns.
    while fields.len() > 7 && fields.pop_if(|last| last.is_empty()).is_some() {}
    let [domain, subdomains, path, secure, expires, name, value] = fields[..] else {
        return Err("a cookie needs seven fields between tabs");
    };
    let text = String::from_utf8_lossy;
    let flag = |field: &[u8]| match &field.to_ascii_uppercase()[..] {
        b"TRUE" => Ok(true),
        b"FALSE" => Ok(false),
        _ => Err("the second and fourth fields must be TRUE or FALSE"),
    };
    let time = text(expires);
    // Python leaves a session cookie's time empty, and some browsers' exports add a fraction.
    let expires = match time.rsplit_once('.').map_or(&*time, |(seconds, _)| seconds) {
        "" | "0" => None,
        digits => Some(
            digits
                .parse()
                .map_err(|_| "the fifth field is not a time in seconds")?,
        ),
    };
    let cookie = Cookie {
        name: name.trim_ascii().to_vec(),
        value: value.to_vec(),
        domain: plain_domain(&text(domain)),
        includes_subdomains: flag(subdomains)?,
        path: text(path).into(),
        is_secure: flag(secure)?,
        is_http_only,
        expires,
    };
    match cookie.is_well_formed() && !cookie.domain.is_empty() {
        true => Ok(cookie),
        false => {
            Err("the cookie lacks a name or domain, is too long, or holds a control character")
        }
    }
}

pub(super) fn format<'a>(cookies: impl Iterator<Item = &'a Cookie>) -> Vec<u8> {
    let mut text = b"# Netscape HTTP Cookie File\n# Written by anyget.\n\n".to_vec();
    let flag = |is_set| if is_set { "TRUE" } else { "FALSE" };
    for cookie in cookies {
        let start = format!(
            "{}{}\t{}\t{}\t{}\t{}\t",
            if cookie.includes_subdomains { "." } else { "" },
            cookie.domain,
            flag(cookie.includes_subdomains),
            cookie.path,
            flag(cookie.is_secure),
            cookie.expires.unwrap_or(0),
        );
        let mark = if cookie.is_http_only { HTTP_ONLY } else { b"" };
        text.extend(
            [
                mark,
                start.as_bytes(),
                &cookie.name,
                b"\t",
                &cookie.value,
                b"\n",
            ]
            .concat(),
        );
    }
    text
}
