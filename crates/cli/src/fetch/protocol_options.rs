//! From the flags that are one protocol's own to that protocol's options.

use std::io::IsTerminal;

use anyget::ftp::FtpOptions;
use anyget::http::HttpOptions;
use anyget::nntp::NntpOptions;
use anyget::telnet::TelnetOptions;
use anyget::{Request, Result};

use crate::args::FetchArgs;

pub(super) struct ProtocolOptions {
    ftp: FtpOptions,
    ftp_account: Option<String>,
    http: HttpOptions,
    nntp: NntpOptions,
    telnet: TelnetOptions,
}

impl ProtocolOptions {
    pub(super) fn new(args: &FetchArgs) -> Result<Self> {
        Ok(Self {
            ftp: FtpOptions::new()
                .with_epsv(!args.protocol.disable_epsv)
                .with_pasv_address(args.protocol.no_ftp_skip_pasv_ip),
            ftp_account: args.protocol.ftp_account.clone(),
            http: http(args)?,
            nntp: NntpOptions::new().with_mbox(args.protocol.mbox),
            telnet: telnet(args)?,
        })
    }

    /// Only a request that `gets_secrets` may carry a login header.
    pub(super) fn apply(&self, request: Request, gets_secrets: bool) -> Request {
        let ftp = match &self.ftp_account {
            Some(account) if gets_secrets => self.ftp.clone().with_account(account.as_str()),
            _ => self.ftp.clone(),
        };
        let http = match gets_secrets {
            true => self.http.clone(),
            false => self.http.clone().without_login_headers(),
        };
        request
            .with_options(ftp)
            .with_options(http)
            .with_options(self.nntp.clone())
            .with_options(self.telnet.clone())
    }
}

fn http(args: &FetchArgs) -> Result<HttpOptions> {
    let flags = &args.protocol;
    let mut options = HttpOptions::new()
        .with_compression(flags.compressed)
        .with_http09(flags.http09);
    if let Some(name) = &flags.user_agent {
        options = options.with_user_agent(name)?;
    }
    for line in &flags.header {
        options = options.with_header_line(line)?;
    }
    Ok(options)
}

/// `TERM` is offered only if the server's output will reach that terminal.
fn telnet(args: &FetchArgs) -> Result<TelnetOptions> {
    let named = |name: &str| TelnetOptions::new().with_terminal_type(name);
    if let Some(name) = &args.protocol.term {
        return named(name);
    }
    let own = std::env::var("TERM")
        .ok()
        .filter(|_| std::io::stdout().is_terminal());
    Ok(own.and_then(|name| named(&name).ok()).unwrap_or_default())
}
