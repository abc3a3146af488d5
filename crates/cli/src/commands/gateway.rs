//! `anyget gateway`: serving every scheme to old browsers.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyget::{AddressRule, ConnectTo, Host, Network, Result};
use anyget_gateway::{BrowserCharset, Gateway};

use crate::args::ConnectionArgs;
use crate::args::values::seconds;
use crate::console::Console;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Where to listen; port 0 is any free one. Any address but loopback needs --allow
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:8070")]
    #[arg(value_parser = listen_address)]
    listen: SocketAddr,

    /// Serve only browsers in these networks, as in 192.168.1.0/24 [default: loopback]
    #[arg(long, value_name = "CIDR", value_delimiter = ',')]
    allow: Vec<Network>,

    /// Let browsers reach these loopback, private or link-local networks
    #[arg(long, value_name = "CIDR", value_delimiter = ',')]
    allow_target: Vec<Network>,

    /// Let browsers reach these ports, which are blocked as belonging to other services
    #[arg(long, value_name = "PORT", value_delimiter = ',')]
    allow_port: Vec<u16>,

    /// Another name or address by which browsers know the gateway
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    host_name: Vec<Host>,

    /// Send text in this charset, such as latin1, macroman or ascii
    ///
    /// Characters that it lacks become entities or similar letters. By default pages are in UTF-8, and plain
    /// text is sent as it is.
    #[arg(long, value_name = "NAME")]
    charset: Option<BrowserCharset>,

    /// Serve URLs from this WARC file, and never from the network; may be repeated
    #[cfg(feature = "warc")]
    #[arg(long, value_name = "FILE")]
    archive: Vec<PathBuf>,

    /// Trust the certificates in this PEM file, and no others
    #[arg(long, value_name = "FILE")]
    cacert: Option<PathBuf>,

    /// Connect to HOST2:PORT2 instead of HOST:PORT; --allow-target applies to HOST2
    #[arg(long, value_name = "HOST:PORT:HOST2:PORT2")]
    connect_to: Vec<ConnectTo>,

    /// Give up connecting after this long; 0 is no limit [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    connect_timeout: Option<Duration>,

    /// Give up on a silent server; 0 is no limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    idle_timeout: Option<Duration>,

    /// Trace the commands and replies of servers on standard error, with secrets hidden
    #[arg(short, long)]
    verbose: bool,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let client = crate::client::build(&ConnectionArgs {
        cacert: args.cacert,
        connect_to: args.connect_to,
        connect_timeout: args.connect_timeout,
        idle_timeout: args.idle_timeout,
        verbose: args.verbose,
        ..ConnectionArgs::default()
    })?;
    #[cfg(feature = "warc")]
    let client = crate::archives::replaying(&args.archive, client, Console::default())?;
    let rule = AddressRule::public_only();
    let rule = args
        .allow_target
        .into_iter()
        .fold(rule, AddressRule::with_allowed);
    let rule = args
        .allow_port
        .into_iter()
        .fold(rule, AddressRule::with_allowed_port);
    let gateway = Gateway::new()
        .with_client(client)
        .with_address_rule(rule)
        .with_charset(args.charset)
        .with_setting_names(crate::remedy::flags);
    let gateway = args.allow.into_iter().fold(gateway, Gateway::with_visitors);
    let gateway = args
        .host_name
        .into_iter()
        .fold(gateway, Gateway::with_host_name);

    let server = gateway.bind(args.listen).await?;
    Output::stdout().write(format!("{}\n", server.url()))?;
    Console::default().note("open that URL in a browser, or make it the proxy; Ctrl-C stops");
    match server.run().await {}
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    text.parse()
        .or_else(|_| port.parse::<u16>().map(on_loopback))
        .map_err(|_| "write an address and a port, such as 127.0.0.1:8070 or [::1]:8070")
}
