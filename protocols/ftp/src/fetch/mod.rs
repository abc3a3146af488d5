//! The commands that open a target on a session.

mod file;
mod folder;

use anyget_core::{Body, ByteStream, Error, Listing, Metadata, Pooled, Request, Response, Result};

use crate::body::{Download, Folder, Text};
use crate::listing::Entries;
use crate::session::{DataStream, Session, release};
use crate::target::{Target, TypeCode};

/// A target whose content is ready to be read.
pub(crate) struct Opened {
    metadata: Metadata,
    /// `None` if there is nothing to read.
    data: Option<DataStream>,
    form: Form,
}

/// What is to be made of the data.
enum Form {
    /// The bytes as they are, with their count if it is known.
    Bytes(Option<u64>),
    /// Text with this system's line ends.
    Text,
    /// Entries, with the error to give if there are none.
    Listing(Box<Entries>, Option<Error>),
}

pub(crate) async fn fetch(
    session: &mut Session,
    target: &Target,
    request: &Request,
) -> Result<Opened> {
    let outcome = match (&target.name, target.type_code) {
        (Some(name), TypeCode::Image | TypeCode::Ascii) => {
            file::open(session, target, name, request).await
        }
        _ => folder::open(session, target, request).await,
    };
    if !outcome.as_ref().is_ok_and(|opened| opened.data.is_some()) {
        // A failure here costs only the connection.
        let _ = session.release_port().await;
    }
    let mut opened = outcome?;
    if request.is_metadata_only() && opened.data.take().is_some() {
        session.forbid_reuse();
    }
    Ok(opened)
}

impl Opened {
    pub(crate) fn into_response(self, session: Pooled<Session>) -> Response {
        let Some(data) = self.data else {
            release(session);
            return match self.form {
                Form::Listing(..) => Response::new(self.metadata, Listing::empty()),
                _ => Response::new(self.metadata, ByteStream::empty()),
            };
        };
        let offset = self.metadata.offset();
        let download = |length| Download::new(data, offset, length, session);
        let body: Body = match self.form {
            Form::Bytes(length) => ByteStream::new(download(length)).into(),
            Form::Text => ByteStream::new(Text::new(download(None))).into(),
            Form::Listing(entries, if_empty) => {
                Listing::new(Folder::new(download(None), *entries, if_empty)).into()
            }
        };
        Response::new(self.metadata, body)
    }
}
