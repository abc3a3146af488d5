//! Good exchanges, cut, split and stalled at every byte of both connections.

use anyget_core::{Handler, Request, Response, Result};
use anyget_testkit::{FtpMock, Torture, Trial};

use crate::FtpHandler;

fn mock() -> FtpMock {
    let mock = FtpMock::start();
    mock.file("/a/f", "one\ntwo\n");
    mock.listing("/b", "+r,\tone\r\nTWO.DAT;1\r\n  4  3-MAY-2010\r\n");
    mock
}

async fn open(trial: Trial, path: &str, adjust: fn(Request) -> Request) -> Result<Response> {
    let request = adjust(trial.url(path).parse()?);
    FtpHandler::new().open(request, &trial.context()).await
}

async fn torture_file(path: &str, adjust: fn(Request) -> Request, expected: &str) {
    let read = async |trial| {
        let response = open(trial, path, adjust).await?;
        response.into_stream()?.into_bytes(100).await
    };
    let torture = Torture::expecting(expected.as_bytes().to_vec());
    torture.mock(&mock(), read).await;
}

#[tokio::test]
async fn a_file() {
    torture_file("/a/f", |request| request, "one\ntwo\n").await;
}

#[tokio::test]
async fn a_range() {
    torture_file("/a/f", |request| request.with_resume_from(4), "two\n").await;
}

#[cfg(not(windows))]
#[tokio::test]
async fn a_text() {
    torture_file("/a/f;type=a", |request| request, "one\ntwo\n").await;
}

#[tokio::test]
async fn a_listing() {
    let names = async |trial| {
        let listing = open(trial, "/b/", |request| request)
            .await?
            .into_listing()?;
        let entries = listing.into_entries().await?;
        Result::<_>::Ok(Vec::from_iter(entries.iter().map(|it| it.name().to_owned())).join(" "))
    };
    let torture = Torture::expecting("one TWO.DAT".to_owned());
    torture.mock(&mock(), names).await;
}
