//! Flags for reaching servers.

use std::path::PathBuf;
use std::time::Duration;

use anyget::ConnectTo;

use super::values::seconds;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Connecting")]
pub(crate) struct ConnectionArgs {
    /// Give up on a URL after this long [default: no limit]
    #[arg(short = 'm', long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) max_time: Option<Duration>,

    /// Give up connecting after this long; 0 is no limit [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) connect_timeout: Option<Duration>,

    /// Give up on a silent server; 0 is no limit [default: 60, and no limit in a session]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) idle_timeout: Option<Duration>,

    /// Take logins from .netrc in the home folder
    #[arg(short, long)]
    pub(crate) netrc: bool,

    /// Take logins from this netrc file
    #[arg(long, value_name = "FILE")]
    pub(crate) netrc_file: Option<PathBuf>,

    /// Trust the certificates in this PEM file, and no others
    #[arg(long, value_name = "FILE")]
    pub(crate) cacert: Option<PathBuf>,

    /// Check no certificate
    #[arg(short = 'k', long)]
    pub(crate) insecure: bool,

    /// Use this http://, socks5:// or socks5h:// proxy for every scheme
    ///
    /// The default is what the variables SCHEME_proxy and all_proxy name. '' is no proxy.
    // Kept as text, since clap would repeat a bad value, password and all.
    #[arg(short = 'x', long, value_name = "PROXY")]
    pub(crate) proxy: Option<String>,

    /// Use no proxy for these domains and networks, or for * [default: the variable no_proxy]
    #[arg(long, value_name = "LIST")]
    pub(crate) noproxy: Option<String>,

    /// Dial HOST2:PORT2 in place of HOST:PORT; an empty part fits any, or keeps the URL's
    #[arg(long, value_name = "HOST:PORT:HOST2:PORT2")]
    pub(crate) connect_to: Vec<ConnectTo>,

    /// Use IPv4 alone
    #[arg(short = '4', long, overrides_with = "ipv6")]
    pub(crate) ipv4: bool,

    /// Use IPv6 alone
    #[arg(short = '6', long)]
    pub(crate) ipv6: bool,

    /// Change which schemes may be opened, as in =https,ftps or -telnet
    #[arg(long, value_name = "SCHEMES", allow_hyphen_values = true)]
    pub(crate) proto: Vec<String>,

    /// Change where a server may redirect to, as in +gopher [default: http,https,ftp,ftps]
    #[arg(long, value_name = "SCHEMES", allow_hyphen_values = true)]
    pub(crate) proto_redir: Vec<String>,

    /// Follow this many redirects at most [default: 20]
    #[arg(long, value_name = "N")]
    pub(crate) max_redirs: Option<u32>,

    /// Trace the commands and replies on standard error, with secrets hidden
    #[arg(short, long)]
    pub(crate) verbose: bool,
}
