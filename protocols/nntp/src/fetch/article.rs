//! One article.

use anyget_core::{
    ByteStream, Bytes, Metadata, Request, Response, Result, Source, async_trait, attribute,
};
use bytes::BytesMut;

use super::mailbox;
use crate::article::MEDIA_TYPE;
use crate::article::header::{self, Header};
use crate::overview::Overview;
use crate::reply::Reply;
use crate::session::lease::Lease;
use crate::session::pipeline::Part;
use crate::session::{CHUNK_SIZE, Session};
use crate::target::Article;

pub(super) async fn open(
    mut session: Lease,
    request: &Request,
    which: &Article,
    mbox: bool,
) -> Result<Response> {
    let part = if request.is_metadata_only() {
        Part::Header
    } else {
        Part::Whole
    };
    let reply = ask(&mut session, part, which).await?;
    session.begin_block(&reply, part.code())?;
    let header = match part {
        Part::Header => session.header_alone().await?,
        Part::Whole => session.header().await?,
    };
    let mut metadata = describe(request, which, Header(&header));
    let stem = file_stem(which);
    metadata = match mbox {
        true => mailbox::describe(metadata, &stem),
        false => metadata.with_name(stem + ".eml"),
    };
    let stream = match part {
        Part::Header => ByteStream::empty(),
        Part::Whole if mbox => mailbox::of_one(session, request, &metadata, &header)?,
        Part::Whole => {
            let mut stream = ByteStream::new(Lines(session));
            stream.unread(header.into());
            stream
        }
    };
    Ok(Response::new(metadata, stream))
}

async fn ask(session: &mut Session, part: Part, which: &Article) -> Result<Reply> {
    match which {
        Article::Id(id) => {
            session
                .ask(part.verb(), &[&[b"<", &id[..], b">"].concat()])
                .await
        }
        Article::Numbered { group, number } => {
            let number = number.to_string();
            if session.has_selected(group) {
                let reply = session.ask(part.verb(), &[number.as_bytes()]).await?;
                // A server may not see an article that came after the group was selected.
                if !reply.is_missing() {
                    return Ok(reply);
                }
            }
            session.select(group).await?;
            session.ask(part.verb(), &[number.as_bytes()]).await
        }
    }
}

/// The metadata says what the article's entry in a listing does, and adds the subject.
fn describe(request: &Request, which: &Article, header: Header<'_>) -> Metadata {
    let (group, number) = match which {
        Article::Numbered { number, .. } => (None, *number),
        Article::Id(_) => {
            place_in_group(header).map_or((None, 0), |(group, number)| (Some(group), number))
        }
    };
    let entry = Overview::from_header(number, header).entry(request.charset());
    let metadata = Metadata::new(request.url())
        .with_media_type(MEDIA_TYPE)
        .with_charset(request.charset())
        .with_modified(entry.modified())
        .with_value(attribute::NEWSGROUP, group)
        .with_value(attribute::SUBJECT, entry.name().to_owned());
    let attributes = entry.attributes().iter();
    attributes.fold(metadata, |metadata, (name, value)| {
        metadata.with_attribute(name.to_owned(), value.clone())
    })
}

/// The article's first group, and its number there if the server's `Xref` gives one, or else 0.
fn place_in_group(header: Header<'_>) -> Option<(String, u64)> {
    let field = |name| String::from_utf8(header.field(name)?).ok();
    let filed = field("Xref").and_then(|xref| {
        let (group, number) = xref.split_whitespace().nth(1)?.split_once(':')?;
        Some((group.to_owned(), number.parse().ok()?))
    });
    filed.or_else(|| Some((field("Newsgroups")?.split(',').next()?.trim().to_owned(), 0)))
}

fn file_stem(which: &Article) -> String {
    let stem = match which {
        Article::Id(id) => id.clone(),
        Article::Numbered { group, number } => [group, format!("-{number}").as_bytes()].concat(),
    };
    header::charset_of(&stem, None)
        .decode(&stem)
        .replace(['/', '\\'], "_")
}

/// The rest of the block that the session is in.
struct Lines(Lease);

#[async_trait]
impl Source for Lines {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let mut chunk = BytesMut::new();
        while let Some(line) = self.0.line().await? {
            chunk.extend_from_slice(&line);
            if chunk.len() >= CHUNK_SIZE || !self.0.has_line() {
                break;
            }
        }
        Ok((!chunk.is_empty()).then(|| chunk.freeze()))
    }
}
