//! Queues, the options of saving, and checksums.

use std::fs;
use std::time::Duration;

use anyget::http::HttpOptions;
use anyget::save::{Destination, Finished, Outcome, Queue, Retry, SaveOptions, Saved, file_name};
use anyget::{
    ByteStream, Checksum, Client, Error, ErrorKind, IntoRequest, Request, Result, TransferLog, Url,
    blocking,
};
use anyget_testkit::{Fault, GopherMock, HttpMock, Menu, Reply};
use tempfile::{TempDir, tempdir};

use super::HOUR;
use crate::spawnable;

const MD5_OF_ABC: &str = "md5:900150983cd24fb0d6963f7d28e17f72";

fn save(request: impl IntoRequest, folder: &TempDir, options: &SaveOptions) -> Result<Saved> {
    blocking::Client::new()?.save(request, Destination::folder(folder.path()), options)
}

#[tokio::test]
async fn a_queue_takes_downloads_while_it_runs() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/a.txt", "abc");
    let here = || Destination::folder(folder.path());
    let options = SaveOptions::new().with_wait(Duration::from_millis(1));
    let mut queue = Queue::new(&Client::new(), &options);

    assert_eq!(queue.push(Url::parse(&web.url("/a.txt"))?, here()), 0);
    assert_eq!((queue.len(), queue.is_empty()), (1, false));
    let Finished {
        index, url, result, ..
    } = spawnable(queue.next_finished()).await.unwrap();
    assert_eq!((index, url.path()), (0, "/a.txt"));
    assert_eq!(fs::read(result?.path())?, b"abc");

    assert_eq!(queue.push(web.url("/none").parse::<Request>()?, here()), 1);
    let failed = futures_util::StreamExt::next(&mut queue).await.unwrap();
    assert_eq!(failed.result.unwrap_err().server_code(), Some(404));
    assert!(queue.next_finished().await.is_none());
    Ok(())
}

#[test]
fn a_blocking_queue_is_an_iterator() -> Result<()> {
    let (gopher, folder) = (GopherMock::start(), tempdir()?);
    gopher.menu("/docs", Menu::new().info("Welcome"));
    let mut queue = blocking::Client::new()?.queue(&SaveOptions::new());
    let url = Url::parse(&gopher.url("/1/docs"))?;
    assert_eq!(queue.push(url, Destination::folder(folder.path())), 0);
    assert_eq!(queue.len(), 1);
    assert!(queue.next().unwrap().result?.is_listing());
    assert!(queue.is_empty() && queue.next().is_none());
    Ok(())
}

#[tokio::test]
async fn an_open_response_is_saved() -> Result<()> {
    let (web, folder, client) = (HttpMock::start(), tempdir()?, Client::new());
    web.file("/read me.txt", "abc");
    let response = client.open(web.url("/read%20me.txt")).await?;
    let name = file_name(response.request().unwrap());
    assert_eq!(name.as_deref(), Some("read me.txt"));

    let (here, options) = (Destination::folder(folder.path()), SaveOptions::new());
    let saved = spawnable(client.save_response(response, here, &options)).await?;
    assert_eq!(saved.path(), folder.path().join("read me.txt"));
    Ok(())
}

#[test]
fn only_a_file_with_the_checksum_gets_its_name() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/good", "abc").file("/bad", "abd");
    let options = SaveOptions::new().with_checksum(MD5_OF_ABC.parse::<Checksum>()?);

    let error = save(web.url("/bad"), &folder, &options).unwrap_err();
    assert_eq!(
        (error.kind(), error.kind().exit_code()),
        (ErrorKind::Checksum, 121)
    );
    assert_eq!(fs::read_dir(&folder)?.count(), 0);
    assert_eq!(save(web.url("/good"), &folder, &options)?.size(), 3);
    Ok(())
}

#[test]
fn a_file_that_is_skipped_is_still_checked() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    let options = SaveOptions::new()
        .with_skip_existing(true)
        .with_checksum(MD5_OF_ABC.parse::<Checksum>()?);

    fs::write(folder.path().join("a"), "abc")?;
    assert_eq!(
        save(web.url("/a"), &folder, &options)?.outcome(),
        Outcome::Skipped
    );
    fs::write(folder.path().join("a"), "abd")?;
    let error = save(web.url("/a"), &folder, &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Checksum);
    assert_eq!(web.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn a_stream_is_checked_at_its_end() -> Result<()> {
    let checksum: Checksum = MD5_OF_ABC.parse()?;
    let read = |text: &'static str| checksum.checked(ByteStream::from_bytes(text)).into_bytes(9);
    assert_eq!(read("abc").await?, b"abc");
    assert_eq!(read("abd").await.unwrap_err().kind(), ErrorKind::Checksum);
    Ok(())
}

#[test]
fn a_download_starts_at_the_byte_given() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/a", "abcdef");
    let saved = save(
        web.url("/a"),
        &folder,
        &SaveOptions::new().with_resume_at(2),
    )?;
    assert_eq!(fs::read(saved.path())?, b"cdef");
    Ok(())
}

#[test]
fn a_failure_can_leave_no_part() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/a", [b'x'; 9000]).fault(Fault::cut_after(4000));
    let options = SaveOptions::new().with_remove_on_error(true);
    assert!(
        save(web.url("/a"), &folder, &options)
            .unwrap_err()
            .is_retryable()
    );
    assert_eq!(fs::read_dir(&folder)?.count(), 0);
    Ok(())
}

#[test]
fn a_redirect_can_end_a_download() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.redirect("/old", "/new");
    let options = SaveOptions::new().with_follow_redirects(false);
    let saved = save(web.url("/old"), &folder, &options)?;
    assert_eq!(saved.outcome(), Outcome::Redirected);
    assert_eq!(saved.redirect().unwrap().url().path(), "/new");
    Ok(())
}

#[test]
fn an_error_page_can_be_saved() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.reply("/a", Reply::new(410).body("Gone"));
    let request = web
        .url("/a")
        .parse::<Request>()?
        .with_options(HttpOptions::new().with_error_pages(true));
    let saved = save(request, &folder, &SaveOptions::new().with_error_pages(true))?;
    assert_eq!(saved.error().and_then(Error::server_code), Some(410));
    assert_eq!(fs::read(saved.path())?, b"Gone");
    Ok(())
}

#[test]
fn a_file_can_start_with_the_head_of_its_reply() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/a", "abc");
    let log = TransferLog::new().with_heads(true);
    let request = web.url("/a").parse::<Request>()?.with_log(log);
    let saved = save(request, &folder, &SaveOptions::new().with_heads(true))?;
    let text = fs::read_to_string(saved.path())?;
    assert!(
        text.starts_with("HTTP/1.") && text.ends_with("\r\n\r\nabc"),
        "{text}"
    );
    Ok(())
}

#[test]
fn any_error_can_get_a_retry() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempdir()?);
    web.file("/a", "abc")
        .fault(Fault::replace("GET", "HTTP/1.0 410 Gone\r\n\r\n").times(1));
    let retry = Retry::new(1)
        .with_fixed_wait(Duration::ZERO)
        .with_max_time(HOUR)
        .with_all_errors(true);
    let saved = save(
        web.url("/a"),
        &folder,
        &SaveOptions::new().with_retry(retry),
    )?;
    assert_eq!((saved.size(), web.count("GET /a")), (3, 2));
    Ok(())
}
