//! Opening a listing: by MLSD where the server has it, or else by LIST or NLST.

use anyget_core::{MediaType, Metadata, Request, Result};

use super::{Form, Opened};
use crate::listing::{Entries, Style};
use crate::reply::Reply;
use crate::session::{Answer, DataStream, Session, Transfer, TransferType, command};
use crate::target::{Name, Target, TypeCode, folder_url};

const FEAT: &[u8] = b"FEAT";

pub(super) async fn open(
    session: &mut Session,
    target: &Target,
    request: &Request,
) -> Result<Opened> {
    let Some(name) = &target.name else {
        return list(session, target, &target.folders, request).await;
    };
    prepare(session, &target.folders, &[], false).await?;
    let Err(refusal) = session.try_folder(name).await? else {
        return list(session, target, &target.whole_path(), request).await;
    };
    // With `;type=d`, a name that is no folder's may be a file's, or a pattern.
    let missing = refusal.refused("file or folder", false);
    let data = session
        .open(Transfer::Listing(&command("NLST", name)))
        .await?;
    let data = data.map_err(|_| missing.clone())?;
    let mut opened = opened(Some(data), Style::Names, &target.folders, request);
    if let Form::Listing(_, if_empty) = &mut opened.form {
        *if_empty = Some(missing);
    }
    Ok(opened)
}

pub(super) async fn list(
    session: &mut Session,
    target: &Target,
    folders: &[Name],
    request: &Request,
) -> Result<Opened> {
    let wants_data = !request.is_metadata_only();
    let wants_names = target.type_code == TypeCode::Names;
    let wants_facts = wants_data && !wants_names && !request.is_raw();
    let asks_features = wants_facts && session.has_mlsd.is_none();
    let questions = Vec::from_iter(asks_features.then(|| FEAT.to_vec()));
    prepare(session, folders, &questions, wants_data).await?;
    if asks_features {
        // RFC 3659 has MLST stand for both.
        let features = session.ask(FEAT).await?;
        session.has_mlsd = Some(features.is_success() && features.mentions(&["mlst", "mlsd"]));
    }
    if !wants_data {
        return Ok(opened(None, Style::Long, folders, request));
    }
    if wants_facts && session.has_mlsd == Some(true) {
        match start(session, b"MLSD").await? {
            Ok(data) => return Ok(opened(data, Style::Facts, folders, request)),
            Err(reply) => session.has_mlsd = Some(!matches!(reply.code, 500..=504)),
        }
    }
    let (verb, style) = if wants_names {
        (b"NLST", Style::Names)
    } else {
        (b"LIST", Style::Long)
    };
    let data = start(session, verb)
        .await?
        .map_err(|reply| reply.refused("folder", true))?;
    Ok(opened(data, style, folders, request))
}

async fn prepare(
    session: &mut Session,
    folders: &[Name],
    questions: &[Vec<u8>],
    wants_data: bool,
) -> Result<()> {
    session.send_ahead(TransferType::Ascii, folders, questions, wants_data);
    // Only mainframes need this for a listing, so a refusal does no harm.
    let _ = session.set_type(TransferType::Ascii).await?;
    session
        .enter(folders)
        .await?
        .map_err(|reply| reply.refused("folder", false))
}

/// Lists the present folder. Some servers refuse to list one that is empty.
async fn start(session: &mut Session, verb: &[u8]) -> Result<Answer<Option<DataStream>>> {
    let is_empty = |reply: &Reply| {
        let phrases = [
            "no files",
            "no data sets",
            "no members",
            "file not found",
            "is empty",
        ];
        matches!(reply.code, 450 | 550) && reply.mentions(&phrases)
    };
    Ok(match session.open(Transfer::Listing(verb)).await? {
        Err(reply) if is_empty(&reply) => Ok(None),
        answer => answer.map(Some),
    })
}

fn opened(data: Option<DataStream>, style: Style, folders: &[Name], request: &Request) -> Opened {
    let metadata = Metadata::new(request.url());
    if request.is_raw() {
        return Opened {
            metadata: metadata.with_media_type(MediaType::TEXT),
            data,
            form: Form::Bytes(None),
        };
    }
    let entries = Entries::new(style, folder_url(request.url(), folders), request.charset());
    Opened {
        metadata,
        data,
        form: Form::Listing(Box::new(entries), None),
    }
}
