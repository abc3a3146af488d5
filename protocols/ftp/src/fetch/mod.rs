//! The commands that open a target on a session.

mod features;
mod file;
mod folder;
mod opened;

use anyget_core::{Request, Result};

pub(crate) use opened::Opened;

use crate::session::Session;
use crate::target::{Target, TypeCode};

pub(crate) async fn fetch(
    session: &mut Session,
    target: &Target,
    request: &Request,
) -> Result<Opened> {
    let outcome = match (&target.name, target.type_code) {
        (Some(name), TypeCode::Image | TypeCode::Ascii) => {
            file::open(session, target, name, request).await
        }
        (Some(name), TypeCode::Names) => folder::list_names(session, target, name, request).await,
        (None, _) => folder::list(session, target, request).await,
    };
    if !outcome.as_ref().is_ok_and(|it| it.download.is_some()) {
        // A failure here costs only the connection.
        let _ = session.release_port().await;
    }
    let mut opened = outcome?;
    if request.is_metadata_only() && opened.download.take().is_some() {
        session.forbid_reuse();
    }
    Ok(opened)
}
