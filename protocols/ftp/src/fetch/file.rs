//! Opening a name that may be a file's.

use anyget_core::{ErrorKind, MediaType, Metadata, Request, Result, Timestamp};

use super::{Form, Opened, folder};
use crate::session::{Answer, DataStream, Session, Transfer, TransferType, command};
use crate::target::{Name, Target, TypeCode};

/// What the server says of a file. Either command may fail, and the fetch goes on.
#[derive(Clone, Copy)]
struct Facts {
    size: Option<u64>,
    modified: Option<Timestamp>,
}

/// The commands that ask for [`Facts`].
struct Questions {
    /// Not asked of text, whose size on the wire is another.
    size: Option<Vec<u8>>,
    modified: Vec<u8>,
}

impl Questions {
    fn all(&self) -> Vec<Vec<u8>> {
        self.size.iter().chain([&self.modified]).cloned().collect()
    }

    async fn ask(&self, session: &mut Session) -> Result<Facts> {
        let size = match &self.size {
            Some(question) => session.ask(question).await?.size(),
            None => None,
        };
        let modified = session.ask(&self.modified).await?.modified();
        Ok(Facts { size, modified })
    }
}

pub(super) async fn open(
    session: &mut Session,
    target: &Target,
    name: &Name,
    request: &Request,
) -> Result<Opened> {
    let is_text = target.type_code == TypeCode::Ascii;
    let transfer_type = if is_text {
        TransferType::Ascii
    } else {
        TransferType::Image
    };
    let questions = Questions {
        size: (!is_text).then(|| command("SIZE", name)),
        modified: command("MDTM", name),
    };
    let expects_data = !request.is_metadata_only() && request.if_modified_since().is_none();
    session.send_ahead(
        transfer_type,
        &target.folders,
        &questions.all(),
        expects_data,
    );
    let represented = session.set_type(transfer_type).await?;
    session
        .enter(&target.folders)
        .await?
        .map_err(|reply| reply.refused("folder", false))?;
    represented.map_err(|reply| {
        reply.error(
            ErrorKind::Server,
            "the server refuses this type of transfer",
        )
    })?;

    let opened = |facts: Facts, offset: u64, data| Opened {
        metadata: Metadata::new(request.url())
            .with_media_type(MediaType::from_file_name(name).or(is_text.then_some(MediaType::TEXT)))
            .with_size(facts.size)
            .with_modified(facts.modified)
            .with_offset(offset)
            .with_converted(is_text),
        data,
        form: match is_text && !request.is_raw() && !cfg!(windows) {
            true => Form::Text,
            false => Form::Bytes(facts.size.map(|size| size.saturating_sub(offset))),
        },
    };
    let is_plain = expects_data && request.range().is_none();
    let (facts, started) = if is_plain && session.has_sent_ahead(&questions.modified) {
        // Nothing hangs on the facts, so the transfer need not wait for them.
        let started = retrieve(session, name, 0).await?;
        (questions.ask(session).await?, started)
    } else {
        let facts = questions.ask(session).await?;
        // Only a size shows that the name is a file's: folders have dates too.
        if facts.size.is_some() && is_unchanged(facts, request) {
            let mut opened = opened(facts, 0, None);
            opened.metadata = opened.metadata.with_unchanged(true);
            return Ok(opened);
        }
        let offset = if is_text {
            0
        } else {
            first_byte(facts, request)?
        };
        if facts
            .size
            .is_some_and(|size| request.is_metadata_only() || (offset > 0 && offset == size))
        {
            return Ok(opened(facts, offset, None));
        }
        (facts, retrieve(session, name, offset).await?)
    };
    match started {
        Ok((data, offset)) => Ok(opened(facts, offset, Some(data))),
        Err(refusal) => match session.try_folder(name).await? {
            Ok(()) => folder::list(session, target, &target.whole_path(), request).await,
            Err(_) => Err(refusal.refused("file", facts.size.is_some())),
        },
    }
}

fn is_unchanged(facts: Facts, request: &Request) -> bool {
    let times = facts.modified.zip(request.if_modified_since());
    times.is_some_and(|(modified, since)| modified.to_unix() <= since.to_unix())
}

fn first_byte(facts: Facts, request: &Request) -> Result<u64> {
    let offset = match (request.range(), facts.size) {
        (None, _) => 0,
        (Some(range), None) => range.first().unwrap_or(0),
        (Some(range), Some(size)) => match range.within(size) {
            Err(_) if request.is_resuming() => 0,
            bytes => bytes?.start,
        },
    };
    // suppaftp counts in `usize`. Starting earlier than asked is always allowed.
    Ok(offset.min(usize::MAX as u64))
}

/// Starts the file at `offset`, or at 0 if the server can't, and says which.
async fn retrieve(
    session: &mut Session,
    name: &[u8],
    offset: u64,
) -> Result<Answer<(DataStream, u64)>> {
    let refusal = match session.open(Transfer::File { name, offset }).await? {
        Err(refusal) if offset > 0 => refusal,
        answer => return Ok(answer.map(|data| (data, offset))),
    };
    if !session.refused_restart() {
        // The server may still hold the offset, and would apply it to the next file.
        session.ask(b"REST 0").await?;
        if !matches!(refusal.code, 451 | 554 | 555) {
            return Ok(Err(refusal));
        }
    }
    let whole = session.open(Transfer::File { name, offset: 0 }).await?;
    Ok(whole.map(|data| (data, 0)))
}
