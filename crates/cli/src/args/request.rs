//! Flags for what is asked of a server.

use std::ffi::OsString;
use std::path::PathBuf;

use anyget::ByteRange;

use super::values::byte_count;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Requests")]
pub(crate) struct RequestArgs {
    /// Search for these words, in the way that the URL's scheme wants
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub(crate) search: Option<String>,

    /// List N entries at most; 0 is all
    ///
    /// By default a search lists its best 50 hits, and a newsgroup on a terminal its newest 500
    /// articles. Other listings are complete.
    #[arg(long, value_name = "N")]
    pub(crate) limit: Option<u64>,

    /// Print only the metadata
    #[arg(short = 'I', long)]
    pub(crate) head: bool,

    /// Fetch only these bytes, counted from 0: A-B, A- or the last -N
    #[arg(short, long, value_name = "A-B", allow_hyphen_values = true)]
    pub(crate) range: Option<ByteRange>,

    /// Fetch only if newer than FILE or DATE; with a leading -, only if not newer
    ///
    /// If the value is neither a date nor an existing file, the URL is always fetched.
    #[arg(short = 'z', long, value_name = "FILE|DATE")]
    pub(crate) time_cond: Option<PathBuf>,

    /// Log in to the first URL's host; without a password, a terminal asks for it
    #[arg(short, long, value_name = "USER:PASSWORD")]
    pub(crate) user: Option<OsString>,

    /// Require TLS: AUTH TLS on ftp:, STARTTLS on news:
    #[arg(long, alias = "ftp-ssl-reqd")]
    pub(crate) ssl_reqd: bool,

    /// Exit with code 63 on content larger than this, such as 500K or 2G; 0 is no limit
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    max_filesize: Option<u64>,

    /// Keep each transfer under this many bytes a second, such as 200K
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    pub(crate) limit_rate: Option<u64>,

    /// Fail on an HTTP error status (the default)
    #[arg(short, long)]
    fail: bool,

    /// Follow redirects (the default)
    #[arg(short = 'L', long)]
    location: bool,

    /// Follow redirects, and send the login to wherever they lead
    #[arg(long)]
    pub(crate) location_trusted: bool,
}

impl RequestArgs {
    pub(crate) fn max_size(&self) -> Option<u64> {
        self.max_filesize.filter(|&bytes| bytes > 0)
    }
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Protocol options")]
pub(crate) struct ProtocolArgs {
    /// HTTP: send this header, or those in @FILE; 'NAME:' leaves one out, and 'NAME;' sends it empty
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    pub(crate) header: Vec<String>,

    /// HTTP: send this User-Agent
    #[arg(short = 'A', long, value_name = "NAME")]
    pub(crate) user_agent: Option<String>,

    /// HTTP: ask for compressed content, and decompress it
    #[arg(long)]
    pub(crate) compressed: bool,

    /// HTTP: accept a reply that has no status line or headers
    #[arg(long = "http0.9")]
    pub(crate) http09: bool,

    /// FTP: give this account if the first URL's host asks for one
    #[arg(long, value_name = "ACCOUNT")]
    pub(crate) ftp_account: Option<String>,

    /// FTP: use PASV without trying EPSV, unless on IPv6
    #[arg(long)]
    pub(crate) disable_epsv: bool,

    /// FTP: connect to the address that PASV names, even if it is another machine
    #[arg(long)]
    pub(crate) no_ftp_skip_pasv_ip: bool,

    /// News: output a group's articles as one mboxrd stream
    #[arg(long)]
    pub(crate) mbox: bool,

    /// Telnet: offer this terminal type
    #[arg(long, value_name = "NAME")]
    pub(crate) term: Option<String>,
}
