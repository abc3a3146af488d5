//! The API as outside programs use it. What is here must pass unchanged in every later release.

mod blocking;
mod cancelling;
mod client;
mod fronts;
mod handler;
mod kit;
mod kit_harness;
mod library;
mod offline;
mod protocols;
mod retro_client;

fn shareable<T: Send + Sync + 'static>() {}

fn spawnable<F: Future + Send>(future: F) -> F {
    future
}

macro_rules! assert_shareable {
    ($($name:ty),* $(,)?) => { const _: fn() = || { $(shareable::<$name>();)* }; };
}

assert_shareable![
    anyget::Client,
    anyget::Context,
    anyget::Registry,
    anyget::Request,
    anyget::Response,
    anyget::ByteStream,
    anyget::Listing,
    anyget::Session,
    anyget::SessionReader,
    anyget::SessionWriter,
    anyget::Entry,
    anyget::Metadata,
    anyget::Document,
    anyget::Error,
    anyget::Url,
    anyget::Netrc,
    anyget::save::SaveOptions,
    anyget::save::Saved,
    anyget::blocking::Client,
    anyget::blocking::Response,
    anyget::blocking::Session,
    anyget_gateway::Gateway,
    anyget_testkit::FtpMock,
    anyget_testkit::FolderMocks,
];
