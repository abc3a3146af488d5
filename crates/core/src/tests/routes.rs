//! Choosing a route. Nothing here is dialled or looked up.

use super::endpoint;
use crate::*;

fn proxy_for(variables: &[(&str, &str)], url: &str) -> Result<Option<String>> {
    let variables = variables
        .iter()
        .map(|&(name, value)| (name.into(), value.into()));
    let proxy = Proxies::from_variables(variables).choose(&endpoint(url))?;
    Ok(proxy.map(|proxy| proxy.endpoint().to_string()))
}

#[test]
fn variables_choose_the_proxy_as_they_do_for_curl() {
    let variables = [
        ("ftp_proxy", "lower.example:1"),
        ("FTP_PROXY", "upper.example:2"),
        ("HTTPS_PROXY", "upper.example:2"),
        ("HTTP_PROXY", "visitor.example:3"),
        ("z39_50s_proxy", "z.example:4"),
        ("gopher_proxy", ""),
        ("ALL_PROXY", "socks5h://all.example"),
    ];
    for (url, proxy) in [
        ("ftp://a.example/", "lower.example:1"),
        ("https://a.example/", "upper.example:2"),
        ("http://a.example/", "all.example:1080"),
        ("gopher://a.example/", "all.example:1080"),
        ("z39.50s://a.example/db", "z.example:4"),
    ] {
        assert_eq!(
            proxy_for(&variables, url).unwrap().as_deref(),
            Some(proxy),
            "{url}"
        );
    }
}

#[test]
fn exceptions_fit_whole_labels_and_networks() {
    let variables = [
        ("all_proxy", "proxy.example"),
        ("no_proxy", ".Lab.example, 192.0.2.0/24,[::1]"),
    ];
    let is_direct = |host: &str| {
        proxy_for(&variables, &format!("ftp://{host}/"))
            .unwrap()
            .is_none()
    };
    assert!(
        ["lab.example", "a.lab.example.", "192.0.2.7", "[::1]"]
            .into_iter()
            .all(is_direct)
    );
    assert!(
        !["slab.example", "lab.example.test", "198.51.100.1"]
            .into_iter()
            .any(is_direct)
    );
}

#[test]
fn a_bad_variable_fails_only_its_own_scheme() {
    let variables = [("ftp_proxy", "socks4://proxy.example")];
    assert_eq!(proxy_for(&variables, "http://a.example/").unwrap(), None);
    let error = proxy_for(&variables, "ftp://a.example/").unwrap_err();
    assert_eq!(error.hint(), Some("correct or unset ftp_proxy"));
}

#[test]
fn empty_parts_of_connect_to_fit_any_and_keep_the_urls() {
    let apply = |rule: &str| {
        let target = rule
            .parse::<ConnectTo>()
            .unwrap()
            .apply(&endpoint("http://www.example/"));
        target.map(|target| target.to_string())
    };
    assert_eq!(
        apply("WWW.example:80:[::1]:81").as_deref(),
        Some("[::1]:81")
    );
    assert_eq!(
        apply("::other.example:").as_deref(),
        Some("other.example:80")
    );
    assert_eq!(apply(":::81").as_deref(), Some("www.example:81"));
    assert_eq!(apply(":443:other.example:"), None);
}

#[test]
fn the_address_rule_sees_through_each_spelling_of_a_private_address() {
    let permits =
        |address: &str| AddressRule::public_only().permits_address(address.parse().unwrap());
    for refused in [
        "0.0.0.0",
        "127.9.9.9",
        "10.0.0.1",
        "172.31.255.255",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "ff02::1",
        "::ffff:127.0.0.1",
        "::127.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:7f00:1::",
        "2001::1",
    ] {
        assert!(!permits(refused), "{refused}");
    }
    for public in [
        "172.32.0.1",
        "100.128.0.1",
        "::ffff:172.32.0.1",
        "2002:ac20:1::",
        "2a00::1",
    ] {
        assert!(permits(public), "{public}");
    }
}

#[tokio::test]
async fn the_address_rule_judges_where_a_name_or_a_rule_leads() {
    let guarded = |rule| {
        let context = Context::new().with_address_rule(rule);
        context.with_connect_to("www.example::127.0.0.1:".parse().unwrap())
    };
    let strict = guarded(AddressRule::public_only());
    let lenient = guarded(AddressRule::public_only().with_allowed("127.0.0.0/8".parse().unwrap()));
    for url in [
        "http://localhost/",
        "http://127.0.0.1/",
        "http://www.example/",
    ] {
        let refusal = strict.route(&endpoint(url)).await.unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::AddressRefused);
        let route = lenient.route(&endpoint(url)).await.unwrap();
        assert_eq!(route.addresses(), [([127, 0, 0, 1], 80).into()]);
    }
    let mail = lenient.route(&endpoint("gopher://127.0.0.1:25/")).await;
    assert_eq!(mail.unwrap_err().kind(), ErrorKind::AddressRefused);
}

#[tokio::test]
async fn one_ip_version_excludes_the_other() {
    let context = Context::new().with_ip_version(IpVersion::V6);
    let route = context.route(&endpoint("http://localhost/")).await.unwrap();
    assert_eq!(route.addresses(), ["[::1]:80".parse().unwrap()]);
    let error = context
        .route(&endpoint("http://127.0.0.1/"))
        .await
        .unwrap_err();
    assert_eq!(error.to_string(), "127.0.0.1 has no IPv6 address");
}
