//! Attachments and read marks.

use std::fs;

use anyget::attachments::{Attachment, AttachmentOptions};
use anyget::newsrc::{Delivery, Newsrc};
use anyget::nntp::NntpOptions;
use anyget::save::Retry;
use anyget::{Client, ErrorKind, Metadata, Request, Result, Url, attribute, blocking};
use anyget_testkit::{Article, NntpMock};
use tempfile::tempdir;

use super::fetch;
use crate::spawnable;

/// The one article of `alt.test` holds `a.txt`, which reads `abc`.
fn server_with_a_file() -> NntpMock {
    let news = NntpMock::start();
    let article = Article::new("Letters", "begin 644 a.txt\n#86)C\n`\nend\n");
    news.article("alt.test", article);
    news
}

#[tokio::test]
async fn an_attachment_is_saved_and_its_article_marked() -> Result<()> {
    let (news, folder, client) = (server_with_a_file(), tempdir()?, Client::new());
    let marks = folder.path().join("newsrc");
    let options = AttachmentOptions::new()
        .with_retry(Retry::new(1), |_, _| {})
        .with_newsrc(Newsrc::open(&marks)?);
    let opening = client.attachments(news.url("/alt.test"), folder.path(), &options);
    let mut files = spawnable(opening).await?;
    assert_eq!(files.metadata().url().path(), "/alt.test");

    let file: Attachment = spawnable(files.next_file()).await.unwrap()?;
    assert_eq!(file.path(), folder.path().join("a.txt"));
    assert_eq!(
        (file.size(), file.subject(), file.is_new()),
        (3, "Letters", true)
    );
    assert_eq!(fs::read(file.path())?, b"abc");
    assert!(files.next_file().await.is_none());
    assert_eq!(fs::read_to_string(marks)?, "alt.test: 1\n");
    Ok(())
}

#[test]
fn an_attachment_that_is_too_large_is_an_error_of_its_own() -> Result<()> {
    let (news, folder, client) = (server_with_a_file(), tempdir()?, blocking::Client::new()?);
    let options = AttachmentOptions::new().with_max_size(2);
    let mut files: blocking::Attachments =
        client.attachments(news.url("/alt.test"), &folder, &options)?;
    assert_eq!(files.metadata().url().path(), "/alt.test");
    assert_eq!(
        files.next().unwrap().unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    assert!(files.next().is_none());
    Ok(())
}

#[test]
fn a_mailbox_has_only_unread_articles() -> Result<()> {
    let (news, folder) = (NntpMock::start(), tempdir()?);
    news.article("alt.test", Article::new("Roses", "Prune them.\n"))
        .article("alt.test", Article::new("Beans", "Water them.\n"));
    let marks = folder.path().join("newsrc");
    fs::write(&marks, "alt.test: 1\n")?;

    let request = news
        .url("/alt.test")
        .parse::<Request>()?
        .with_options(NntpOptions::new().with_mbox(true));
    let (request, delivery): (Request, Delivery) = Newsrc::open(&marks)?.select_unread(request);
    let mailbox = fetch(Client::new(), request)?;
    assert!(
        mailbox.contains("Beans") && !mailbox.contains("Roses"),
        "{mailbox}"
    );
    delivery.mark_read()?;
    assert_eq!(fs::read_to_string(marks)?, "alt.test: 1-2\n");
    Ok(())
}

#[test]
fn marks_past_the_end_of_a_group_are_noticed() -> Result<()> {
    let folder = tempdir()?;
    let newsrc = Newsrc::open(folder.path().join("newsrc"))?;
    let url = Url::parse("nntp://news.example/alt.test")?;
    newsrc.mark_article(&Metadata::new(&url.with_path("/alt.test/7")))?;

    let ending_at = |high: u64| Metadata::new(&url).with_value(attribute::HIGH, high);
    newsrc.check_numbering(&ending_at(7))?;
    assert_eq!(
        newsrc.check_numbering(&ending_at(6)).unwrap_err().kind(),
        ErrorKind::Usage
    );
    Ok(())
}
