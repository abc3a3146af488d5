//! From the flags and the environment to a client.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyget::{
    Client, ClientCertificate, Context, IpVersion, Netrc, Proxies, Result, SchemeFilter,
    TlsVersion, Trust, local_file,
};

use crate::args::{ConnectionArgs, values};
use crate::console;

/// curl's, for a `--speed-limit` with no `--speed-time`.
const DEFAULT_SPEED_TIME: Duration = Duration::from_secs(30);

pub(crate) fn build(args: &ConnectionArgs) -> Result<Client> {
    let mut client = Client::new()
        .with_context(context(args)?)
        .with_netrc(netrc(args)?)
        .with_optional_tls(args.ssl)
        .with_total_timeout(args.max_time.and_then(limit));
    if let Some(redirects) = args.max_redirs {
        client = client.with_max_redirects(redirects);
    }
    if args.speed_limit.is_some() || args.speed_time.is_some() {
        let period = args.speed_time.unwrap_or(DEFAULT_SPEED_TIME);
        client = client.with_min_speed(args.speed_limit.unwrap_or(1), period);
    }
    let changed = |schemes: SchemeFilter, changes: &[String]| {
        let mut changes = changes.iter();
        changes.try_fold(schemes, |all, change| {
            all.with_changes(change, client.registry())
        })
    };
    let schemes = changed(SchemeFilter::all(), &args.proto)?;
    let for_redirects = changed(SchemeFilter::for_redirects(), &args.proto_redir)?;
    Ok(client
        .with_schemes(schemes)
        .with_redirect_schemes(for_redirects))
}

fn context(args: &ConnectionArgs) -> Result<Context> {
    let version = (args.ipv4.then_some(IpVersion::V4)).or(args.ipv6.then_some(IpVersion::V6));
    let mut context = Context::new()
        .with_proxies(proxies(args)?)
        .with_ip_version(version);
    for rule in &args.connect_to {
        context = context.with_connect_to(rule.clone());
    }
    for rule in &args.resolve {
        context = context.with_resolve(rule.clone());
    }
    // The default limit on silence must not cut a longer --speed-time short.
    if args.speed_time > context.idle_timeout() {
        context = context.with_idle_timeout(args.speed_time);
    }
    if let Some(time) = args.connect_timeout {
        context = context.with_connect_timeout(limit(time));
    }
    if let Some(time) = args.idle_timeout {
        context = context
            .with_idle_timeout(limit(time))
            .with_session_idle_timeout(limit(time));
    }
    if args.insecure {
        context = context.with_trust(Trust::insecure());
    } else if args.cacert.is_some() || args.capath.is_some() {
        let folders = args.capath.iter().flat_map(std::env::split_paths);
        context = context.with_trust(Trust::from_paths(
            args.cacert.iter().cloned().chain(folders),
        )?);
    }
    if let Some(path) = args.cert.as_deref().map(without_passphrase) {
        let key = args.key.as_ref().unwrap_or(&path);
        context = context.with_client_certificate(ClientCertificate::from_files(&path, key)?);
    }
    if args.tls_1_3 {
        context = context.with_min_tls_version(TlsVersion::V1_3);
    }
    if args.verbose {
        context = context.with_trace(|kind, line| console::say(format_args!("{kind} {line}")));
    }
    Ok(context)
}

/// As in curl, 0 seconds is no limit.
fn limit(time: Duration) -> Option<Duration> {
    (!time.is_zero()).then_some(time)
}

fn proxies(args: &ConnectionArgs) -> Result<Proxies> {
    let socks = |scheme: &str, place: &String| match place.contains("://") {
        true => place.clone(),
        false => format!("{scheme}://{place}"),
    };
    let named = (args.socks5.as_ref().map(|place| socks("socks5", place)))
        .or(args
            .socks5_hostname
            .as_ref()
            .map(|place| socks("socks5h", place)))
        .or(args.proxy.clone());
    let proxies = match named.as_deref() {
        None => Proxies::from_env(),
        Some("") => Proxies::new(),
        Some(proxy) => Proxies::from_env().with_all(proxy.parse::<anyget::Proxy>()?),
    };
    let proxies = proxies
        .with_login(args.proxy_user.as_deref().map(values::login))
        .with_tunnel(args.proxytunnel);
    Ok(match &args.noproxy {
        Some(list) => proxies.with_exceptions(list),
        None => proxies,
    })
}

fn netrc(args: &ConnectionArgs) -> Result<Netrc> {
    let read = match &args.netrc_file {
        Some(path) => Netrc::from_file(path),
        None if args.netrc || args.netrc_optional => Netrc::from_home(),
        None => Ok(Netrc::new()),
    };
    match read {
        Err(error) if args.netrc_optional && local_file::is_missing(&error) => Ok(Netrc::new()),
        read => read,
    }
}

/// curl takes `FILE:PASSPHRASE`. We decrypt no key, and an error must not show the passphrase.
fn without_passphrase(path: &Path) -> PathBuf {
    match path.to_str().and_then(|text| text.split_once(':')) {
        Some((file, _)) if !path.exists() && file.len() > "C".len() => file.into(),
        _ => path.into(),
    }
}
