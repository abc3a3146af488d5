//! Opening a name that may be a file's.

use anyget_core::{ErrorKind, MediaType, Metadata, Request, Result, Timestamp};

use super::folder::list_if_folder;
use super::opened::{Form, Opened};
use crate::body::{Content, Download};
use crate::session::{Answer, DataStream, Session, Transfer, TransferType, command};
use crate::target::{Name, Target, TypeCode, joined};

/// What the server says of a file. Either command may fail, and the fetch goes on.
#[derive(Clone, Copy)]
struct FileInfo {
    size: Option<u64>,
    modified: Option<Timestamp>,
}

/// The commands that ask for [`FileInfo`].
struct Queries {
    /// Not asked of text, whose size on the wire is another.
    size: Option<Vec<u8>>,
    modified: Vec<u8>,
}

impl Queries {
    fn new(argument: &[u8], is_text: bool) -> Self {
        Self {
            size: (!is_text).then(|| command("SIZE", argument)),
            modified: command("MDTM", argument),
        }
    }

    fn all(&self) -> Vec<Vec<u8>> {
        self.size.iter().chain([&self.modified]).cloned().collect()
    }

    async fn ask(&self, session: &mut Session) -> Result<FileInfo> {
        let size = match &self.size {
            Some(query) => session.ask(query).await?.size(),
            None => None,
        };
        let modified = session.ask(&self.modified).await?.modified();
        Ok(FileInfo { size, modified })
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
    let expects_data = !request.is_metadata_only() && request.if_modified_since().is_none();
    let is_plain = expects_data && request.range().is_none();
    if is_plain
        && !is_text
        && let Some(opened) = open_from_here(session, target, name, request).await?
    {
        return Ok(opened);
    }
    let queries = Queries::new(&session.argument(&target.folders, name), is_text);
    session.send_ahead(transfer_type, &target.folders, &queries.all(), expects_data);
    let type_set = session.set_type(transfer_type).await?;
    session
        .enter(&target.folders)
        .await?
        .map_err(|reply| reply.refused("folder", &joined(&target.folders), false))?;
    type_set.map_err(|reply| {
        reply.error(
            ErrorKind::Server,
            "the server refuses this type of transfer",
        )
    })?;

    // Entering may have shown that the server has no CWD, which changes the argument.
    let argument = &session.argument(&target.folders, name);
    let queries = Queries::new(argument, is_text);
    let opened = |info, offset, data| describe(target, argument, request, info, offset, data);
    let (info, started) = if is_plain && session.has_sent_ahead(&queries.modified) {
        // The transfer does not depend on the size or date, so it need not wait for them.
        let started = retrieve(session, argument, 0).await?;
        (queries.ask(session).await?, started)
    } else {
        let info = queries.ask(session).await?;
        // Only a size shows that the name is a file's: folders have dates too.
        if info.size.is_some() && is_unchanged(info, request) {
            let mut opened = opened(info, 0, None);
            opened.metadata = opened.metadata.with_unchanged(true);
            return Ok(opened);
        }
        let offset = if is_text {
            0
        } else {
            first_byte(info, request)?
        };
        if info
            .size
            .is_some_and(|size| request.is_metadata_only() || (offset > 0 && offset == size))
        {
            return Ok(opened(info, offset, None));
        }
        (info, retrieve(session, argument, offset).await?)
    };
    let refusal = match started {
        Ok((data, offset)) => return Ok(opened(info, offset, Some(data))),
        Err(refusal) => refusal.refused("file", argument, info.size.is_some()),
    };
    // A locked file named `~` must not be taken for the home folder.
    if info.size.is_some() && name.starts_with(b"~") {
        return Err(refusal);
    }
    let folder = list_if_folder(session, target, name, request).await?;
    folder.ok_or(refusal)
}

/// Fetches a file of another folder by its whole path, where that saves the round trip of `CWD`.
///
/// `None` if it does not, or if the server refuses. The usual way then finds out why.
async fn open_from_here(
    session: &mut Session,
    target: &Target,
    name: &Name,
    request: &Request,
) -> Result<Option<Opened>> {
    let Some((here, path)) = session.path_from_here(&target.folders, name) else {
        return Ok(None);
    };
    let queries = Queries::new(&path, false);
    session.send_ahead(TransferType::Image, &here, &queries.all(), true);
    if session.set_type(TransferType::Image).await?.is_err() {
        return Ok(None);
    }
    let Ok((data, _)) = retrieve(session, &path, 0).await? else {
        return Ok(None);
    };
    let info = queries.ask(session).await?;
    Ok(Some(describe(target, &path, request, info, 0, Some(data))))
}

/// `argument` is how the commands have named the file.
fn describe(
    target: &Target,
    argument: &Name,
    request: &Request,
    info: FileInfo,
    offset: u64,
    data: Option<DataStream>,
) -> Opened {
    let is_text = target.type_code == TypeCode::Ascii;
    let by_name = (target.name.as_deref()).and_then(MediaType::from_file_name);
    Opened {
        metadata: Metadata::new(request.url())
            .with_media_type(by_name.or(is_text.then_some(MediaType::TEXT)))
            .with_size(info.size)
            .with_modified(info.modified)
            .with_offset(offset)
            .with_converted(is_text),
        download: data.map(|data| {
            let length = info.size.map(|size| size.saturating_sub(offset));
            Download::new(data, Content::File { offset, length }, argument.clone())
        }),
        form: match is_text && !request.is_raw() && !cfg!(windows) {
            true => Form::Text,
            false => Form::Bytes,
        },
    }
}

fn is_unchanged(info: FileInfo, request: &Request) -> bool {
    let times = info.modified.zip(request.if_modified_since());
    times.is_some_and(|(modified, since)| modified.to_unix() <= since.to_unix())
}

fn first_byte(info: FileInfo, request: &Request) -> Result<u64> {
    let offset = match (request.range(), info.size) {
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
    if !session.refused_restart() || refusal.code < 400 {
        // The server may still hold the offset, and would apply it to the next file.
        session.ask(b"REST 0").await?;
        if !matches!(refusal.code, ..400 | 451 | 554 | 555) {
            return Ok(Err(refusal));
        }
    }
    let whole = session.open(Transfer::File { name, offset: 0 }).await?;
    Ok(whole.map(|data| (data, 0)))
}
