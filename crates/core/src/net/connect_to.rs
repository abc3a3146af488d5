//! Dialling one host in place of another.

use std::str::FromStr;

use anyget_url::Host;

use crate::{Endpoint, Error, ErrorKind, Result};

/// A rule to dial another host or port than a URL names, read from `HOST:PORT:HOST2:PORT2`.
///
/// An empty `HOST` or `PORT` fits any, and an empty `HOST2` or `PORT2` keeps the URL's. The server
/// still hears the URL's name, and its certificate must be for that name.
///
/// ```
/// let rule: anyget_core::ConnectTo = "www.example:80:[::1]:8080".parse()?;
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConnectTo {
    from: Place,
    to: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    host: Option<Host>,
    port: Option<u16>,
}

impl ConnectTo {
    /// Where to go in place of `endpoint`, if the rule fits it.
    pub(crate) fn apply(&self, endpoint: &Endpoint) -> Option<Endpoint> {
        let Self { from, to } = self;
        let fits = from
            .host
            .as_ref()
            .is_none_or(|host| host == endpoint.host())
            && from.port.is_none_or(|port| port == endpoint.port());
        fits.then(|| {
            let host = to.host.as_ref().unwrap_or(endpoint.host());
            let port = to.port.unwrap_or(endpoint.port());
            Endpoint::new(endpoint.scheme(), host.clone(), port)
        })
    }
}

impl FromStr for ConnectTo {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut in_brackets = false;
        let fields: Vec<_> = text
            .split(|c| {
                in_brackets = c == '[' || (in_brackets && c != ']');
                c == ':' && !in_brackets
            })
            .collect();
        let rule = match fields[..] {
            [host, port, new_host, new_port] => place(host, port).zip(place(new_host, new_port)),
            _ => None,
        };
        rule.map(|(from, to)| Self { from, to }).ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("\"{text}\" is not a rule"))
                .with_hint("write HOST:PORT:HOST2:PORT2, with an IPv6 address in brackets")
        })
    }
}

fn place(host: &str, port: &str) -> Option<Place> {
    fn optional<T: FromStr>(field: &str) -> Option<Option<T>> {
        match field {
            "" => Some(None),
            _ => field.parse().ok().map(Some),
        }
    }
    Some(Place {
        host: optional(host)?,
        port: optional(port)?,
    })
}
