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
    let headers = Header::read_all(&flags.header)?;
    // As in curl, `-H` takes the place of what another flag would send.
    let is_free = |name| !headers.iter().any(|header| header.is_named(name));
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
        if let Some(url) = Some(first.unwrap_or(referer)).filter(|url| !url.is_empty())
            && is_free("Referer")
        {
            options = options.with_header("Referer", url)?;
        }
    }
    if let Some(token) = &args.http.oauth2_bearer {
        options = options.with_bearer_token(token)?;
    }
    if let pairs @ [_, ..] = &Vec::from_iter(args.cookies.pairs())[..]
        && is_free("Cookie")
    {
        options = options.with_header("Cookie", &pairs.join(";"))?;
    }
    headers.iter().try_fold(options, |options, header| {
        let added = options.with_header_line(&header.line);
        added.map_err(|error| match &header.place {
            Some(place) => Error::new(error.kind(), format!("{place}: {error}")),
            None => error,
        })
    })
}

/// A header of `-H`.
struct Header {
    line: String,
    /// The file and the line's number, if it is from a file.
    place: Option<String>,
}

impl Header {
    fn read_all(arguments: &[String]) -> Result<Vec<Self>> {
        let mut headers = Vec::new();
        for argument in arguments {
            let Some(path) = argument.strip_prefix('@') else {
                let (line, place) = (argument.clone(), None);
                headers.push(Self { line, place });
                continue;
            };
            let text = user_file::text(path)?;
            let lines = (1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty());
            headers.extend(lines.map(|(number, line)| Self {
                line: line.to_owned(),
                place: Some(format!("{path}, line {number}")),
            }));
        }
        Ok(headers)
    }

    fn is_named(&self, name: &str) -> bool {
        let own = self.line.split([':', ';']).next().unwrap_or_default();
        own.trim().eq_ignore_ascii_case(name)
    }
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
