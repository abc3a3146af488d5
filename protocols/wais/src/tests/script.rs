//! Replies written out by hand, and a handler run against a script of them.

use std::ops::Range;

use anyget_core::{
    Connection, Context, Endpoint, Entry, Metadata, Pool, PoolKey, Request, Response, Result,
};
use tokio_test::io::Builder;

use crate::handler::open_on;
use crate::link::Home;
use crate::target::Target;
use crate::wire::element::Writer;
use crate::wire::request;

/// The document that [`retrieve`] asks for.
pub(super) const DOCUMENT: &str = "wais://wais.example/db/TEXT/id";

/// Requests, each with its reply.
pub(super) type Script = Vec<(Vec<u8>, Vec<u8>)>;

pub(super) fn packet(body: &[u8]) -> Vec<u8> {
    [
        format!("{:010}z2wais        0", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

/// The init of a server that has room for `chunk` bytes of [`DOCUMENT`] in a reply.
pub(super) fn init(chunk: u32) -> (Vec<u8>, Vec<u8>) {
    let size = (chunk + 1002).to_be_bytes();
    (
        request::init(),
        packet(&[b"\x00\x08\x15\x01\x06\x04", &size[..]].concat()),
    )
}

pub(super) fn records(records: &[Vec<u8>]) -> Vec<u8> {
    let header = Writer::default().fixed(b"\x00\x0e\x17\x01\0\0\0\0\0\0\0\0\0\x1b\x01\x00");
    packet(&header.bytes(99, records.concat()).finish())
}

/// A hit with a headline and whatever `more` adds.
pub(super) fn hit_with(headline: &[u8], more: impl FnOnce(Writer) -> Writer) -> Vec<u8> {
    let fields = Writer::default().bytes(116, "id").bytes(123, headline);
    Writer::default().bytes(150, more(fields).finish()).finish()
}

pub(super) fn hit(headline: &str, score: u32) -> Vec<u8> {
    hit_with(headline.as_bytes(), |hit| hit.number(118, score))
}

pub(super) fn text(content: &[u8]) -> Vec<u8> {
    Writer::default()
        .bytes(153, Writer::default().bytes(127, content).finish())
        .finish()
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

pub(super) fn retrieve(range: Range<u64>, reply: &[Vec<u8>]) -> (Vec<u8>, Vec<u8>) {
    (
        request::retrieve(b"db", b"id", b"TEXT", range),
        records(reply),
    )
}

pub(super) fn search(words: &[u8], max_hits: u32, reply: &[Vec<u8>]) -> (Vec<u8>, Vec<u8>) {
    (request::search(b"db", words, max_hits), records(reply))
}

pub(super) fn sample(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

pub(super) fn get(url: &str) -> Request {
    url.parse().unwrap()
}

pub(super) fn builder(script: &[(Vec<u8>, Vec<u8>)]) -> Builder {
    let mut io = Builder::new();
    for (request, reply) in script {
        io.write(request);
        if !reply.is_empty() {
            io.read(reply);
        }
    }
    io
}

/// Opens the request on scripted I/O, and gives the place where its link may be kept.
pub(super) async fn open_io(mut io: Builder, request: Request) -> (Result<Response>, Home) {
    let context = Context::new();
    let endpoint = Endpoint::from_url(request.url()).unwrap();
    let home = Home {
        pool: Pool::new(),
        key: PoolKey::new(&endpoint, &request, &context),
    };
    let target = Target::parse(request.url()).unwrap();
    let connection = Connection::new(io.build(), &context);
    (
        open_on(connection, home.clone(), &target, &request).await,
        home,
    )
}

pub(super) async fn open(script: Script, request: Request) -> Result<Response> {
    open_io(builder(&script), request).await.0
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
