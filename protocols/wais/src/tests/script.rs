//! Replies that are written without the handler's encoder, and the handler run against them.

use std::ops::Range;

use anyget_core::{
    Body, ByteStream, Context, Entry, Handler, Listing, Metadata, Request, Response, Result,
};
use anyget_testkit::{Script, ScriptedMock};

use crate::WaisHandler;
use crate::wire::request;

/// The document that [`retrieve`] asks for.
pub(super) const DOCUMENT: &str = "wais://wais.example/db/TEXT/id";

/// A request and its reply.
pub(super) type Step = (Vec<u8>, Vec<u8>);

pub(super) fn packet(body: &[u8]) -> Vec<u8> {
    [
        format!("{:010}z2wais        0", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

/// The init of a server that has room for `chunk` bytes of [`DOCUMENT`] in a reply.
pub(super) fn init(chunk: u32) -> Step {
    let size = (chunk + 1002).to_be_bytes();
    (
        request::init(),
        packet(&[b"\x00\x08\x15\x01\x06\x04", &size[..]].concat()),
    )
}

/// An element. Its tag is given as it is on the wire, and its length always takes three bytes.
pub(super) fn element(tag: &[u8], value: impl AsRef<[u8]>) -> Vec<u8> {
    let (value, length) = (value.as_ref(), value.as_ref().len());
    let length = [length >> 14 | 0x80, length >> 7 | 0x80, length & 0x7f].map(|it| it as u8);
    [tag, &length, value].concat()
}

pub(super) fn records(records: &[Vec<u8>]) -> Vec<u8> {
    records_announcing(records.len() as u8, records)
}

pub(super) fn records_announcing(count: u8, records: &[Vec<u8>]) -> Vec<u8> {
    let (start, end) = (b"\x00\x0e\x17\x01\0\0\0\0\0", b"\0\0\0\x1b\x01\x00");
    packet(
        &[
            &start[..],
            &[count],
            end,
            &element(b"\x63", records.concat()),
        ]
        .concat(),
    )
}

/// A hit with an id, a headline and any more elements.
pub(super) fn hit_with(headline: &[u8], more: &[u8]) -> Vec<u8> {
    let fields = [b"\x74\x02id", &element(b"\x7b", headline)[..], more];
    element(b"\x81\x16", fields.concat())
}

pub(super) fn hit(headline: &str, score: u8) -> Vec<u8> {
    hit_with(headline.as_bytes(), &[0x76, 1, score])
}

pub(super) fn text(content: &[u8]) -> Vec<u8> {
    element(b"\x81\x19", element(b"\x7f", content))
}

pub(super) fn diagnostic(code: &str, message: &str) -> Vec<u8> {
    let length = (message.len() as u16 + 3).to_be_bytes();
    [
        b"\x1c",
        &length[..],
        code.as_bytes(),
        message.as_bytes(),
        b"\x00\x1d",
    ]
    .concat()
}

pub(super) fn end() -> Vec<u8> {
    diagnostic("SF", "Request out of range")
}

pub(super) fn retrieve(range: Range<u64>, reply: &[Vec<u8>]) -> Step {
    (
        request::retrieve(b"db", b"id", b"TEXT", range),
        records(reply),
    )
}

pub(super) fn search(words: &[u8], max_hits: u32, reply: &[Vec<u8>]) -> Step {
    (request::search(b"db", words, max_hits), records(reply))
}

pub(super) fn sample(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

pub(super) fn get(url: &str) -> Request {
    url.parse().unwrap()
}

pub(super) fn script(steps: &[Step]) -> Script {
    let add = |script: Script, (request, reply): &Step| script.expect(request).send(reply);
    steps.iter().fold(Script::new(), add)
}

/// A context in which every host is this server.
pub(super) fn context_for(server: &ScriptedMock) -> Context {
    Context::new().with_connect_to(format!("::{}", server.address()).parse().unwrap())
}

/// Opens the request on a server that plays the steps, and checks that all of them were played.
/// The body has been read by then, so a failure in it comes from here too.
pub(super) async fn open(steps: Vec<Step>, request: Request) -> Result<Response> {
    let server = ScriptedMock::play("wais", script(&steps));
    let response = async {
        let (handler, context) = (WaisHandler::new(), context_for(&server));
        let (metadata, body) = handler.open(request, &context).await?.into_parts();
        let body = match body {
            Body::Listing(mut listing) => {
                let mut entries = Vec::new();
                while let Some(entry) = listing.next_entry().await? {
                    entries.push(entry);
                }
                (Listing::from_entries(entries).with_cut(listing.is_cut())).into()
            }
            Body::Stream(stream) => {
                ByteStream::from_bytes(stream.into_bytes(usize::MAX).await?).into()
            }
            other => other,
        };
        Ok(Response::new(metadata, body))
    };
    let response = response.await;
    assert_eq!(server.transcript().len(), steps.len());
    response
}

pub(super) async fn content(response: Result<Response>) -> Result<(Metadata, Vec<u8>)> {
    let response = response?;
    let metadata = response.metadata().clone();
    Ok((
        metadata,
        response.into_stream()?.into_bytes(usize::MAX).await?,
    ))
}

pub(super) async fn entries(response: Result<Response>) -> Result<Vec<Entry>> {
    response?.into_listing()?.into_entries().await
}
