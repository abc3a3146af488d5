//! `POST` and `IHAVE`.

use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;

use super::article::mail_date;
use super::site::Nntp;
use crate::content::Upload;
use crate::server::{Client, MAX_REQUEST};
use crate::text::{lossy, without_line_end};
use crate::{Article, Received, lock};

/// What keeping an article in one group costs, besides its head.
const ARTICLE_OVERHEAD: usize = 512;

/// The first line of a posted article's request in the transcript.
pub(crate) const MESSAGE: &str = "message";

/// Invites the article and stores it. `offered` is `IHAVE`'s message-id.
pub(super) async fn take_article(
    site: &Mutex<Nntp>,
    client: &mut Client,
    offered: Option<&[u8]>,
) -> io::Result<()> {
    let (invitation, taken, refused) = match offered {
        None => ("340 Send the article", "240", "441"),
        Some(id) if !is_message_id(id) => return client.send_line("501 Syntax error").await,
        Some(id) if lock(site).places.contains_key(id) => {
            return client.send_line("435 The article is here already").await;
        }
        Some(_) => ("335 Send the article", "235", "437"),
    };
    client.send_line(invitation).await?;
    let (message, is_whole) = read_message(client).await?;
    if !client.dispatch(message.clone()).await? {
        return Ok(());
    }
    let stored = match is_whole {
        true => store(&mut lock(site), &message, offered, client),
        false => Err("The mock has no room for it"),
    };
    let reply = match stored {
        Ok(id) => format!("{taken} Article received {}", lossy(&id)),
        Err(reason) => format!("{refused} {reason}"),
    };
    client.send_line(reply).await
}

/// Reads an article up to its lone dot, and tells whether there was room for all of it.
/// One that breaks off is recorded as far as it came.
pub(crate) async fn read_message(client: &mut Client) -> io::Result<(Received, bool)> {
    let quota = client.shared.quota.clone();
    let (mut head, mut body) = (Upload::new(&quota), Upload::new(&quota));
    client.is_in_body = true;
    let outcome = read_lines(client, &mut head, &mut body).await;
    client.is_in_body = outcome.is_err();
    let head = head.finish().read(0, MAX_REQUEST as u64)?;
    let text = format!("{MESSAGE}\n{}", Received::text_of(&head));
    let mut message = Received::new(client.number, text, &head);
    message.body = Some(body.finish());
    match outcome {
        Ok(is_whole) => {
            client.begin_reply(message.text());
            Ok((message, is_whole))
        }
        Err(error) => {
            client.shared.record(message);
            Err(error)
        }
    }
}

async fn read_lines(client: &mut Client, head: &mut Upload, body: &mut Upload) -> io::Result<bool> {
    let (mut head_size, mut is_in_head, mut is_whole) = (0, true, true);
    loop {
        let line = client.read_line().await?.ok_or(ErrorKind::UnexpectedEof)?;
        if without_line_end(&line) == b"." {
            return Ok(is_whole);
        }
        let line = line.strip_prefix(b".").unwrap_or(&line);
        if is_in_head {
            head_size += line.len();
            is_whole &= head_size <= MAX_REQUEST;
        }
        let part = if is_in_head { &mut *head } else { &mut *body };
        is_in_head &= !without_line_end(line).is_empty();
        if is_whole {
            match client.admit(line, part).await {
                Err(error) if error.kind() == ErrorKind::QuotaExceeded => is_whole = false,
                outcome => outcome?,
            }
        }
    }
}

/// Gives the article's message-id, or why it is refused.
fn store(
    site: &mut Nntp,
    message: &Received,
    offered: Option<&[u8]>,
    client: &Client,
) -> Result<Vec<u8>, &'static str> {
    let mut article = Article::raw(message.bytes());
    let lacks = |article: &Article, name| article.field(name).is_empty();
    if ["From", "Newsgroups", "Subject"]
        .iter()
        .any(|name| lacks(&article, name))
    {
        return Err("It needs From, Newsgroups and Subject");
    }
    let named = lossy(&article.field("Newsgroups"));
    let is_named = |group: &&String| named.split(',').any(|name| name.trim() == *group);
    let groups: Vec<_> = site.groups.keys().filter(is_named).cloned().collect();
    let first = groups.first().ok_or("None of its newsgroups is here")?;
    if offered.is_none() && lacks(&article, "Message-ID") {
        let number = site.groups[first].next_number();
        article = article.header("Message-ID", format!("<{number}.{first}@mock.test>"));
    }
    if lacks(&article, "Date") {
        article = article.header("Date", mail_date(Timestamp::now()));
    }
    let id = article.field("Message-ID");
    if !is_message_id(&id) || offered.is_some_and(|offered| offered != id) {
        return Err("Its Message-ID is wrong");
    } else if site.places.contains_key(&id) {
        return Err("Its Message-ID is taken");
    }
    let mut reservation = client.shared.quota.memory.reservation();
    let cost = (ARTICLE_OVERHEAD + 2 * message.bytes().len()) * groups.len();
    reservation
        .grow(cost)
        .map_err(|_| "The mock has no room for it")?;
    article.body = message.body.clone().unwrap_or(article.body);
    article.posting = Some(Arc::new(reservation));
    for group in &groups {
        site.add(group, article.clone(), Timestamp::now());
    }
    Ok(id)
}

fn is_message_id(text: &[u8]) -> bool {
    matches!(text, [b'<', inner @ .., b'>'] if !inner.is_empty() && inner.iter().all(u8::is_ascii_graphic))
}
