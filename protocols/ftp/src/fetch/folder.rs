//! Opening a listing: by MLSD where the server has it, or else by LIST or NLST.

use anyget_core::{EntryKind, Error, ErrorKind, MediaType, Metadata, Request, Result};

use super::features::{FEAT, has_mlsd};
use super::opened::{Form, Opened};
use crate::body::{Content, Download};
use crate::listing::{Entries, Style};
use crate::session::{Answer, Session, Transfer, TransferType, command};
use crate::target::{Name, Target, TypeCode, folder_url, joined};

/// The most that is read of a listing that we fetch only to check a folder. The caller never sees
/// it, so the caller's limits do not apply.
const MAX_CHECKING_LISTING: u64 = 16 << 20;

/// Lists the target's whole path.
pub(super) async fn list(
    session: &mut Session,
    target: &Target,
    request: &Request,
) -> Result<Opened> {
    let folders = &target.whole_path();
    let style = match target.type_code {
        TypeCode::Names => Style::Names,
        _ => Style::Long,
    };
    let wants_data = !request.is_metadata_only();
    let wants_facts = wants_data && style == Style::Long && !request.is_raw();
    let queries =
        Vec::from_iter((wants_facts && session.has_mlsd.is_none()).then(|| FEAT.to_vec()));
    enter(session, folders, &queries, wants_data).await?;
    // Without CWD, only a listing shows that the folder is there.
    if !wants_data && session.has_cwd {
        return Ok(opened(None, style, folders, request));
    }
    if wants_facts && has_mlsd(session).await? {
        match start(session, Style::Facts, folders).await? {
            Ok(download) => return Ok(opened(download, Style::Facts, folders, request)),
            Err(reply) => session.has_mlsd = Some(!matches!(reply.code, 500..=504)),
        }
    }
    if wants_facts
        && request.wants_hidden_entries()
        && let Some(download) = start_with_dot_files(session, folders).await?
    {
        return Ok(opened(Some(download), style, folders, request));
    }
    let outcome = start_without_facts(session, style, folders).await;
    // Without CWD, a missing folder may look empty or locked.
    let is_in_doubt = match &outcome {
        Ok(download) => download.is_none(),
        Err(error) => error.kind() == ErrorKind::AccessDenied && session.is_reusable(),
    };
    if let Some((name, parent)) = folders.split_last()
        && is_in_doubt
        && !session.has_cwd
        && !has_subfolder(session, parent, name, request).await?
    {
        return Err(Error::new(ErrorKind::NotFound, "no such folder"));
    }
    Ok(opened(outcome?, style, folders, request))
}

/// Lists the target if its name is a folder's. The session is in the folder above.
pub(super) async fn list_if_folder(
    session: &mut Session,
    target: &Target,
    name: &Name,
    request: &Request,
) -> Result<Option<Opened>> {
    let is_refused = session.has_cwd && session.try_folder(name).await?.is_err();
    // The refusal may have shown that the server has no CWD.
    if is_refused && session.has_cwd {
        return Ok(None);
    }
    match list(session, target, request).await {
        Err(error) if !session.has_cwd && error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// With `;type=d`, a name that is no folder's may be a file's, or a pattern.
pub(super) async fn list_names(
    session: &mut Session,
    target: &Target,
    name: &Name,
    request: &Request,
) -> Result<Opened> {
    enter(session, &target.folders, &[], false).await?;
    if let Some(opened) = list_if_folder(session, target, name, request).await? {
        return Ok(opened);
    }
    let argument = session.argument(&target.folders, name);
    match transfer(session, &list_command("NLST", &argument), name.clone()).await? {
        Ok(None) => Err(Error::new(ErrorKind::NotFound, "no such file or folder")),
        Ok(download) => Ok(opened(download, Style::Names, &target.folders, request)),
        Err(reply) => Err(reply.refused("file or folder", name, false)),
    }
}

async fn enter(
    session: &mut Session,
    folders: &[Name],
    queries: &[Vec<u8>],
    wants_data: bool,
) -> Result<()> {
    session.send_ahead(TransferType::Ascii, folders, queries, wants_data);
    // Only mainframes need this for a listing, so a refusal does no harm.
    let _ = session.set_type(TransferType::Ascii).await?;
    let answer = session.enter(folders).await?;
    answer.map_err(|reply| reply.refused("folder", &joined(folders), false))
}

/// Starts to list `folders`, which have been entered. `None` is an empty listing.
async fn start(
    session: &mut Session,
    style: Style,
    folders: &[Name],
) -> Result<Answer<Option<Download>>> {
    let verb = match style {
        Style::Facts => "MLSD",
        Style::Long => "LIST",
        Style::Names => "NLST",
    };
    let path = joined(folders);
    let command = match session.has_cwd || folders.is_empty() {
        true => verb.into(),
        // The slash keeps the server from listing a file or a link of that name.
        false => list_command(verb, &joined([&path, &Name::new()])),
    };
    transfer(session, &command, path).await
}

/// Servers take an argument that starts with a dash for options of `ls`.
fn list_command(verb: &str, path: &[u8]) -> Vec<u8> {
    match path.starts_with(b"-") {
        true => command(verb, &[b"./", path].concat()),
        false => command(verb, path),
    }
}

/// Waits for the first bytes, since no data and a closing reply is how many servers refuse.
async fn transfer(
    session: &mut Session,
    command: &[u8],
    path: Name,
) -> Result<Answer<Option<Download>>> {
    Ok(match session.open(Transfer::Listing(command)).await? {
        Ok(data) => {
            let mut download = Download::new(data, Content::Listing, path);
            Ok(download.has_more(session).await?.then_some(download))
        }
        Err(reply) if reply.means_empty(&path, session.is_vms()) => Ok(None),
        Err(reply) => Err(reply),
    })
}

/// `LIST -a`. Some servers take that for a name, so only what starts as `ls -l` does is believed.
async fn start_with_dot_files(session: &mut Session, folders: &[Name]) -> Result<Option<Download>> {
    if !session.has_cwd || session.has_list_all == Some(false) {
        return Ok(None);
    }
    if let Ok(Some(mut download)) = transfer(session, b"LIST -a", joined(folders)).await? {
        let start = download.buffered();
        let is_mode = |mode: &[u8]| mode.iter().all(|byte| b"rwxsStT-".contains(byte));
        if start.starts_with(b"total ") || start.get(1..10).is_some_and(is_mode) {
            session.has_list_all = Some(true);
            return Ok(Some(download));
        }
        while download.next(session).await?.is_some() {
            check_length(&download, session)?;
        }
    }
    session.has_list_all.get_or_insert(false);
    Ok(None)
}

/// LIST or NLST. For a locked folder ProFTPD gives nothing and reports success, so MLSD is asked too.
async fn start_without_facts(
    session: &mut Session,
    style: Style,
    folders: &[Name],
) -> Result<Option<Download>> {
    let path = joined(folders);
    let answer = start(session, style, folders).await?;
    let download = answer.map_err(|reply| reply.refused("folder", &path, session.has_cwd))?;
    if download.is_some() || !has_mlsd(session).await? {
        return Ok(download);
    }
    match start(session, Style::Facts, folders).await? {
        Ok(Some(mut facts)) => {
            while facts.next(session).await?.is_some() {
                check_length(&facts, session)?;
            }
        }
        Ok(None) => {}
        Err(reply) => {
            let error = reply.refused("folder", &path, false);
            if error.kind() == ErrorKind::AccessDenied {
                return Err(error);
            }
        }
    }
    Ok(None)
}

async fn has_subfolder(
    session: &mut Session,
    parent: &[Name],
    name: &[u8],
    request: &Request,
) -> Result<bool> {
    let mut download = match start(session, Style::Long, parent).await {
        Ok(Ok(Some(download))) => download,
        Err(error) if error.kind() != ErrorKind::AccessDenied => return Err(error),
        _ => return Ok(false),
    };
    let mut entries = Entries::new(Style::Long, folder_url(request.url(), parent), None);
    let mut is_found = false;
    loop {
        let chunk = download.next(session).await?;
        check_length(&download, session)?;
        match &chunk {
            Some(chunk) => entries
                .push(chunk)
                .inspect_err(|_| session.forbid_reuse())?,
            None => entries.finish(),
        }
        while let Some(entry) = entries.pop() {
            let may_be_folder = matches!(entry.kind(), EntryKind::Directory | EntryKind::Link);
            is_found |= may_be_folder && entry.name_bytes() == name;
        }
        if chunk.is_none() {
            return Ok(is_found);
        }
    }
}

fn check_length(download: &Download, session: &mut Session) -> Result<()> {
    if download.received() <= MAX_CHECKING_LISTING {
        return Ok(());
    }
    session.forbid_reuse();
    let message = "the listing that would show whether the folder is empty is longer than 16 MiB";
    Err(Error::new(ErrorKind::Limit, message))
}

fn opened(download: Option<Download>, style: Style, folders: &[Name], request: &Request) -> Opened {
    let metadata = Metadata::new(request.url());
    if request.is_raw() {
        return Opened {
            metadata: metadata.with_media_type(MediaType::TEXT),
            download,
            form: Form::Bytes,
        };
    }
    let entries = Entries::new(style, folder_url(request.url(), folders), request.charset());
    Opened {
        metadata,
        download,
        form: Form::Listing(Box::new(entries)),
    }
}
