//! From the flags that are one protocol's own to that protocol's options.

use std::io::IsTerminal;

use anyget::ftp::FtpOptions;
use anyget::http::HttpOptions;
use anyget::nntp::NntpOptions;
use anyget::telnet::TelnetOptions;
use anyget::{Error, Request, Result};

use crate::args::FetchArgs;
use crate::user_file;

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
                .with_pasv_address(args.protocol.no_ftp_skip_pasv_ip)
                .with_active_mode(args.ftp.ftp_port.is_some())
                .with_active_address(args.ftp.ftp_port.and_then(|address| address.0))
                .with_eprt(!args.ftp.disable_eprt)
                .with_folder_method(args.ftp.ftp_method.unwrap_or_default())
                .with_ascii(args.ftp.use_ascii),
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
        .with_http09(flags.http09)
        .with_cookie_jar(args.cookies.jar.clone())
        .with_auth_scheme(args.http.auth_scheme())
        .with_max_version(args.http.max_version())
        .with_transfer_compression(args.http.tr_encoding)
        .with_error_pages(args.script.wants_error_pages())
        .with_redirect_pages(args.script.no_location);
    if let Some(name) = &flags.user_agent {
        options = options.with_user_agent(name)?;
    }
    if let Some(referer) = &args.http.referer {
        let first = referer.strip_suffix(";auto");
        options = options.with_auto_referer(first.is_some());
        if let Some(url) = Some(first.unwrap_or(referer)).filter(|url| !url.is_empty()) {
            options = options.with_header("Referer", url)?;
        }
    }
    if let Some(token) = &args.http.oauth2_bearer {
        options = options.with_bearer_token(token)?;
    }
    if let pairs @ [_, ..] = &Vec::from_iter(args.cookies.pairs())[..] {
        options = options.with_header("Cookie", &pairs.join(";"))?;
    }
    for line in &flags.header {
        options = match line.strip_prefix('@') {
            Some(path) => with_header_file(options, path)?,
            None => options.with_header_line(line)?,
        };
    }
    Ok(options)
}

fn with_header_file(options: HttpOptions, path: &str) -> Result<HttpOptions> {
    let text = user_file::text(path)?;
    let mut lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    lines.try_fold(options, |options, (number, line)| {
        let named =
            |error: Error| Error::new(error.kind(), format!("{path}, line {number}: {error}"));
        options.with_header_line(line).map_err(named)
    })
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
