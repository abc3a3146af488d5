//! `anyget url expand`.

use anyget::{Body, Capability, Client, Error, ErrorKind, Redirect, Request, Result};

use super::input::Urls;
use super::report::Report;
use crate::args::ConnectionArgs;
use crate::console::Console;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    urls: Urls,

    #[command(flatten)]
    connection: ConnectionArgs,
}

pub(super) async fn run(args: &Args, report: &mut Report) -> Result<()> {
    let client = crate::client::build(&args.connection)?;
    for url in args.urls.iter()? {
        if let Some(url) = report.ok(url) {
            expand(&client, url.into(), report).await?;
        }
    }
    Ok(())
}

/// Prints each URL before it is asked for, so that a dead link still shows where it led.
async fn expand(client: &Client, mut request: Request, report: &mut Report) -> Result<()> {
    let most = client.max_redirects();
    let mut redirects = 0;
    loop {
        report.line(request.url().redacted())?;
        let Some(Some(redirect)) = report.ok(next_hop(client, &request).await) else {
            return Ok(());
        };
        redirects += u32::from(!redirect.is_hand_over());
        if redirects > most {
            let message = format!("there were more than {most} redirects");
            report.fail(&Error::new(ErrorKind::TooManyRedirects, message).with_url(request.url()));
            return Ok(());
        }
        let Ok(next) = client.follow(request, &redirect) else {
            let scheme = redirect.url().scheme();
            Console::default().note(format_args!("the link ends at a {scheme}: URL, not opened"));
            return report.line(redirect.url().redacted());
        };
        request = next;
    }
}

async fn next_hop(client: &Client, request: &Request) -> Result<Option<Redirect>> {
    if client.supports(request.url(), Capability::Session) {
        return Ok(None);
    }
    let response = match client
        .open_once(request.clone().with_metadata_only(true))
        .await
    {
        // Some shorteners know only GET. Dropping the response leaves its body unread.
        Err(error) if may_refuse_head(&error) => client.open_once(request.clone()).await,
        response => response,
    };
    Ok(match response?.into_body() {
        Body::Redirect(redirect) => Some(redirect),
        _ => None,
    })
}

fn may_refuse_head(error: &Error) -> bool {
    use ErrorKind::{Broken, EmptyReply, Protocol, Status};
    matches!(error.kind(), Status | EmptyReply | Broken | Protocol)
}
