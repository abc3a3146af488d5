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

    /// How long a transfer may stay slower than -Y [default with -Y: 30]
    #[arg(short = 'y', long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) speed_time: Option<Duration>,

    /// Take logins from .netrc in the home folder
    #[arg(short, long)]
    pub(crate) netrc: bool,

    /// Take logins from this netrc file
    #[arg(long, value_name = "FILE")]
    pub(crate) netrc_file: Option<PathBuf>,

    /// Like -n, but a missing file is not an error
    #[arg(long)]
    pub(crate) netrc_optional: bool,

    /// Trust the certificates in this PEM file, and no others
    #[arg(long, value_name = "FILE")]
    pub(crate) cacert: Option<PathBuf>,

    /// Trust only the certificates in this folder's PEM files, and those of --cacert
    #[arg(long, value_name = "DIR")]
    pub(crate) capath: Option<PathBuf>,

    /// Use the client certificate in this PEM file, which may also hold its private key
    #[arg(short = 'E', long, value_name = "FILE")]
    pub(crate) cert: Option<PathBuf>,

    /// Read the private key of --cert from this PEM file; it must not be encrypted
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub(crate) key: Option<PathBuf>,

    /// Use TLS 1.2 or later (the default)
    #[arg(long = "tlsv1.2", short_alias = '1', aliases = ["tlsv1", "tlsv1.0", "tlsv1.1"], overrides_with = "tls_1_3")]
    pub(crate) tls_1_2: bool,

    /// Use TLS 1.3 or later
    #[arg(long = "tlsv1.3")]
    pub(crate) tls_1_3: bool,

    /// Try AUTH TLS on ftp: and STARTTLS on news:, and continue unencrypted if the server lacks it
    #[arg(long, alias = "ftp-ssl")]
    pub(crate) ssl: bool,

    /// Do not verify the server's certificate
    #[arg(short = 'k', long)]
    pub(crate) insecure: bool,

    /// Use this http://, socks5:// or socks5h:// proxy for every scheme
    ///
    /// The default comes from the variables SCHEME_proxy and all_proxy. An empty value means no proxy.
    // Kept as text, since clap would repeat a bad value, password and all.
    #[arg(short = 'x', long, value_name = "PROXY")]
    pub(crate) proxy: Option<String>,

    /// Like -x socks5://HOST:PORT: host names are resolved locally
    #[arg(long, value_name = "HOST:PORT", overrides_with_all = ["proxy", "socks5_hostname"])]
    pub(crate) socks5: Option<String>,

    /// Like -x socks5h://HOST:PORT: the proxy resolves host names
    #[arg(long, value_name = "HOST:PORT", overrides_with = "proxy")]
    pub(crate) socks5_hostname: Option<String>,

    /// Log in to the proxy, unless its URL includes a login
    #[arg(short = 'U', long, value_name = "USER:PASSWORD")]
    pub(crate) proxy_user: Option<OsString>,

    /// Send even http: URLs through an HTTP proxy's CONNECT
    #[arg(short, long)]
    pub(crate) proxytunnel: bool,

    /// Bypass the proxy for these domains and networks; * means all [default: the variable no_proxy]
    #[arg(long, value_name = "LIST")]
    pub(crate) noproxy: Option<String>,

    /// Connect to HOST2:PORT2 instead of HOST:PORT
    ///
    /// An empty HOST or PORT matches any. An empty HOST2 or PORT2 keeps that of the URL.
    #[arg(long, value_name = "HOST:PORT:HOST2:PORT2")]
    pub(crate) connect_to: Vec<ConnectTo>,

    /// Use these addresses for HOST:PORT instead of asking DNS; a HOST of * matches any name
    #[arg(long, value_name = "HOST:PORT:ADDRESS")]
    pub(crate) resolve: Vec<Resolve>,

    /// Use only IPv4
    #[arg(short = '4', long, overrides_with = "ipv6")]
    pub(crate) ipv4: bool,

    /// Use only IPv6
    #[arg(short = '6', long)]
    pub(crate) ipv6: bool,

    /// Change which schemes may be opened, as in =https,ftps or -telnet
    #[arg(long, value_name = "SCHEMES", allow_hyphen_values = true)]
    pub(crate) proto: Vec<String>,

    /// Change which schemes a redirect may lead to, as in +gopher [default: http,https,ftp,ftps]
    #[arg(long, value_name = "SCHEMES", allow_hyphen_values = true)]
    pub(crate) proto_redir: Vec<String>,

    /// Follow this many redirects at most; -1 is no limit [default: 20]
    #[arg(long, value_name = "N", value_parser = redirect_count)]
    pub(crate) max_redirs: Option<u32>,

    /// Trace the commands and replies on standard error, with secrets hidden
    #[arg(short, long)]
    pub(crate) verbose: bool,
}
