//! From the flags and the environment to a client.

use std::path::Path;
use std::time::Duration;

use anyget::{Client, Context, Error, IpVersion, Netrc, Proxies, Result, SchemeFilter, Trust};

use crate::args::ConnectionArgs;
use crate::{console, user_file};

pub(crate) fn build(args: &ConnectionArgs) -> Result<Client> {
    let mut client = Client::new()
        .with_context(context(args)?)
        .with_netrc(netrc(args)?)
        .with_total_timeout(args.max_time.and_then(limit));
    if let Some(redirects) = args.max_redirs {
        client = client.with_max_redirects(redirects);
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
    } else if let Some(path) = &args.cacert {
        context = context.with_trust(trust(path)?);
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
    let proxies = match args.proxy.as_deref() {
        None => Proxies::from_env(),
        Some("") => Proxies::new(),
        Some(proxy) => Proxies::from_env().with_all(proxy.parse::<anyget::Proxy>()?),
    };
    Ok(match &args.noproxy {
        Some(list) => proxies.with_exceptions(list),
        None => proxies,
    })
}

fn netrc(args: &ConnectionArgs) -> Result<Netrc> {
    match &args.netrc_file {
        Some(path) => Netrc::from_file(path),
        None if args.netrc => Netrc::from_home(),
        None => Ok(Netrc::new()),
    }
}

fn trust(path: &Path) -> Result<Trust> {
    let pem = user_file::read(path)?;
    let doing = format!("can't read the certificates in {}", path.display());
    Trust::from_pem(pem).map_err(|error| Error::new(error.kind(), format!("{doing}: {error}")))
}
