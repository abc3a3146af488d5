//! Flags for reaching servers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyget::{ConnectTo, Resolve};

use super::values::{byte_count, redirect_count, seconds};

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

    /// Give up on a transfer that is slower than this many bytes a second [default with -y: 1]
    #[arg(short = 'Y', long, value_name = "BYTES", value_parser = byte_count)]
    pub(crate) speed_limit: Option<u64>,

    /// Let a transfer be slower than -Y for this long [default with -Y: 30]
    #[arg(short = 'y', long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) speed_time: Option<Duration>,

    /// Take logins from .netrc in the home folder
    #[arg(short, long)]
    pub(crate) netrc: bool,

    /// Take logins from this netrc file
    #[arg(long, value_name = "FILE")]
    pub(crate) netrc_file: Option<PathBuf>,

    /// Like -n, but the file need not be there
    #[arg(long)]
    pub(crate) netrc_optional: bool,

    /// Trust the certificates in this PEM file, and no others
    #[arg(long, value_name = "FILE")]
    pub(crate) cacert: Option<PathBuf>,

    /// Trust the certificates in this folder's PEM files, and no others but those of --cacert
    #[arg(long, value_name = "DIR")]
    pub(crate) capath: Option<PathBuf>,

    /// Show a server that asks the certificate in this PEM file, which may hold its key too
    #[arg(short = 'E', long, value_name = "FILE")]
    pub(crate) cert: Option<PathBuf>,

    /// Take the key of --cert from this PEM file; it must not be encrypted
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub(crate) key: Option<PathBuf>,

    /// Use TLS 1.2 or later (the default)
    #[arg(long = "tlsv1.2", short_alias = '1', aliases = ["tlsv1", "tlsv1.0", "tlsv1.1"], overrides_with = "tls_1_3")]
    pub(crate) tls_1_2: bool,

    /// Use TLS 1.3 or later
    #[arg(long = "tlsv1.3")]
    pub(crate) tls_1_3: bool,

    /// Try AUTH TLS on ftp: and STARTTLS on news:, and go on without if the server has none
    #[arg(long, alias = "ftp-ssl")]
    pub(crate) ssl: bool,

    /// Check no certificate
    #[arg(short = 'k', long)]
    pub(crate) insecure: bool,

    /// Use this http://, socks5:// or socks5h:// proxy for every scheme
    ///
    /// The default is what the variables SCHEME_proxy and all_proxy name. '' is no proxy.
    // Kept as text, since clap would repeat a bad value, password and all.
    #[arg(short = 'x', long, value_name = "PROXY")]
    pub(crate) proxy: Option<String>,

    /// Like -x socks5://HOST:PORT, for which we look names up
    #[arg(long, value_name = "HOST:PORT", overrides_with_all = ["proxy", "socks5_hostname"])]
    pub(crate) socks5: Option<String>,

    /// Like -x socks5h://HOST:PORT, for which the proxy looks names up
    #[arg(long, value_name = "HOST:PORT", overrides_with = "proxy")]
    pub(crate) socks5_hostname: Option<String>,

    /// Log in to a proxy whose URL has no login
    #[arg(short = 'U', long, value_name = "USER:PASSWORD")]
    pub(crate) proxy_user: Option<OsString>,

    /// Send even http: URLs through an HTTP proxy's CONNECT
    #[arg(short, long)]
    pub(crate) proxytunnel: bool,

    /// Use no proxy for these domains and networks, or for * [default: the variable no_proxy]
    #[arg(long, value_name = "LIST")]
    pub(crate) noproxy: Option<String>,

    /// Dial HOST2:PORT2 in place of HOST:PORT; an empty part fits any, or keeps the URL's
    #[arg(long, value_name = "HOST:PORT:HOST2:PORT2")]
    pub(crate) connect_to: Vec<ConnectTo>,

    /// Give HOST, or any name if it is *, these addresses for PORT, with no lookup
    #[arg(long, value_name = "HOST:PORT:ADDRESS")]
    pub(crate) resolve: Vec<Resolve>,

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

    /// Follow this many redirects at most; -1 is no limit [default: 20]
    #[arg(long, value_name = "N", value_parser = redirect_count)]
    pub(crate) max_redirs: Option<u32>,

    /// Trace the commands and replies on standard error, with secrets hidden
    #[arg(short, long)]
    pub(crate) verbose: bool,
}
