//! The parts of the library that came after the first release.

mod handlers;
mod http;
mod lists;
mod network;
mod saving;
mod sessions;
mod text;
mod usenet;
mod views;

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use anyget::blocking::Client;
use anyget::{IntoRequest, Result};

use crate::shareable;

/// A limit that no test comes near.
const HOUR: Duration = Duration::from_secs(60 * 60);

fn fetch(client: anyget::Client, request: impl IntoRequest) -> Result<String> {
    let response = Client::from_async(client)?.open(request)?;
    Ok(std::io::read_to_string(response.into_stream()?)?)
}

fn plain_value<T: Clone + std::fmt::Debug + Send + Sync + UnwindSafe + RefUnwindSafe>() {}

const _: fn() = || {
    shareable::<anyget::Checksum>();
    shareable::<anyget::ClientCertificate>();
    shareable::<anyget::Tap>();
    shareable::<anyget::TransferLog>();
    shareable::<anyget::UrlLines<std::fs::File>>();
    shareable::<anyget::View>();
    shareable::<anyget::attachments::AttachmentOptions>();
    shareable::<anyget::attachments::Attachments>();
    shareable::<anyget::newsrc::Delivery>();
    shareable::<anyget::save::Finished>();

    plain_value::<anyget::Download>();
    plain_value::<anyget::Headers>();
    plain_value::<anyget::Negotiated>();
    plain_value::<anyget::Origin>();
    plain_value::<anyget::OwnedUrlLine>();
    plain_value::<anyget::Resolve>();
    plain_value::<anyget::SessionEvent>();
    plain_value::<anyget::TransferReport>();
    plain_value::<anyget::UrlGlob>();
    plain_value::<anyget::attachments::Attachment>();
    plain_value::<anyget::newsrc::Newsrc>();
    plain_value::<anyget::save::Saved>();
    plain_value::<anyget::view::Line>();
    plain_value::<anyget::view::ViewOptions>();
    plain_value::<anyget::zmodem::Receiver>();
};
