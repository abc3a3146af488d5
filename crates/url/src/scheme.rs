//! What is known of each scheme.

/// The well-known port of a scheme, whose name may be in any case.
///
/// ```
/// assert_eq!(anyget_url::default_port("gopher"), Some(70));
/// assert_eq!(anyget_url::default_port("mailto"), None);
/// ```
pub fn default_port(scheme: &str) -> Option<u16> {
    const PORTS: [(&str, u16); 18] = [
        ("http", 80),
        ("https", 443),
        ("ftp", 21),
        ("ftps", 990),
        ("gopher", 70),
        ("gophers", 70),
        ("news", 119),
        ("nntp", 119),
        ("snews", 563),
        ("nntps", 563),
        ("telnet", 23),
        ("tn3270", 23),
        ("wais", 210),
        ("z39.50r", 210),
        ("z39.50s", 210),
        ("ws", 80),
        ("wss", 443),
        ("ssh", 22),
    ];
    PORTS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(scheme))
        .map(|&(_, port)| port)
}

/// Splits `scheme:rest`, if the text starts with a well-formed scheme.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = text.split_once(':')?;
    is_valid(scheme).then_some((scheme, rest))
}

pub(crate) fn is_valid(scheme: &str) -> bool {
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b))
}

/// Whether browsers set the rules, so that we must find the same host and path as they do.
pub(crate) fn is_web(scheme: &str) -> bool {
    matches!(scheme, "http" | "https" | "ws" | "wss")
}

pub(crate) fn is_news(scheme: &str) -> bool {
    matches!(scheme, "news" | "snews" | "nntp" | "nntps")
}

pub(crate) fn needs_host(scheme: &str) -> bool {
    default_port(scheme).is_some() && !matches!(scheme, "news" | "snews")
}

/// Whether the path is a token of the server's, in which `.` and `..` mean nothing to us.
pub(crate) fn has_opaque_path(scheme: &str) -> bool {
    matches!(scheme, "gopher" | "gophers" | "wais") || is_news(scheme)
}
