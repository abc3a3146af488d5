//! Replies as literal bytes, and the handler run against a script of them.

use anyget_core::{
    Body, ByteStream, Context, Entry, Handler, Listing, Metadata, Request, Response, Result,
};
use anyget_testkit::{Script, ScriptedMock};

use crate::Z3950Handler;
use crate::pdu::request;
use crate::query::Query;
use crate::syntax::Syntax;

/// The search that [`search`] stands for.
pub(super) const SEARCH: &str = "z39.50s://library.example/db/search?query=tide";

/// A request, and its reply if it has one.
pub(super) type Step = (Vec<u8>, Vec<u8>);

pub(super) fn hex(text: &str) -> Vec<u8> {
    let digits: String = text.split_whitespace().collect();
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}

/// An element whose length takes two bytes, whether it needs them or not.
pub(super) fn sized(tag: &str, content: &[u8]) -> Vec<u8> {
    [
        &hex(tag)[..],
        b"\x82",
        &(content.len() as u16).to_be_bytes(),
        content,
    ]
    .concat()
}

/// Elements of indefinite length, each inside the one before.
pub(super) fn nested(tags: &str, content: &[u8]) -> Vec<u8> {
    tags.rsplit(' ').fold(content.to_vec(), |inner, tag| {
        [&hex(tag)[..], b"\x80", &inner, b"\0\0"].concat()
    })
}

/// A MARC record whose subfields are written `$a`.
pub(super) fn marc(coding: char, fields: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut directory, mut data) = (String::new(), Vec::new());
    for (tag, content) in fields {
        directory += &format!("{tag}{:04}{:05}", content.len() + 1, data.len());
        data.extend(
            content
                .iter()
                .map(|&byte| if byte == b'$' { 0x1f } else { byte }),
        );
        data.push(0x1e);
    }
    let base = 25 + directory.len();
    let leader = format!("{:05}nam {coding}22{base:05}   4500", base + data.len() + 1);
    [
        leader.as_bytes(),
        directory.as_bytes(),
        b"\x1e",
        &data,
        b"\x1d",
    ]
    .concat()
}

pub(super) fn book(title: &str) -> Vec<u8> {
    marc(' ', &[("245", format!("10$a{title}").as_bytes())])
}

pub(super) fn usmarc(record: &[u8]) -> Vec<u8> {
    octets("06 07 2a8648ce13050a", record)
}

pub(super) fn xml(record: impl AsRef<[u8]>) -> Vec<u8> {
    octets("06 08 2a8648ce13056d0a", record)
}

pub(super) fn json(record: &str) -> Vec<u8> {
    octets("06 0a 2a8648ce130587685103", record)
}

fn octets(syntax: &str, record: impl AsRef<[u8]>) -> Vec<u8> {
    nested(
        "30 a1 a1 28",
        &[hex(syntax), sized("81", record.as_ref())].concat(),
    )
}

pub(super) fn sutrs(text: &str) -> Vec<u8> {
    nested(
        "30 a1 a1 28",
        &[
            hex("06 07 2a8648ce130565"),
            sized("a0", &sized("1b", text.as_bytes())),
        ]
        .concat(),
    )
}

/// The content of a Bib-1 diagnostic.
pub(super) fn diagnostic(condition: u16, addition: &str) -> Vec<u8> {
    [
        hex("06 07 2a8648ce130401"),
        sized("02", &condition.to_be_bytes()),
        sized("1a", addition.as_bytes()),
    ]
    .concat()
}

pub(super) fn surrogate(condition: u16) -> Vec<u8> {
    nested("30 a1 a2 30", &diagnostic(condition, ""))
}

pub(super) fn records(records: &[Vec<u8>]) -> Vec<u8> {
    nested("b9 bc", &records.concat())
}

pub(super) fn refusal(condition: u16) -> Vec<u8> {
    nested("b9 bf8102", &diagnostic(condition, ""))
}

pub(super) fn init() -> Step {
    (
        request::init(None),
        hex("b5 0d  83 02 05e0  8c 01 01  9f6f 03 4c6962"),
    )
}

pub(super) fn search(total: u8) -> Step {
    let request = request::search(&[b"db".into()], &Query::parse(b"tide").unwrap());
    (
        request,
        hex(&format!(
            "b7 0c  97 01 {total:02x}  98 01 00  99 01 01  96 01 01"
        )),
    )
}

pub(super) fn present(first: u32, count: u32, syntax: &str, reply: Vec<u8>) -> Step {
    (
        request::present(first, count, &Syntax::parse(syntax).unwrap(), None),
        reply,
    )
}

pub(super) fn close() -> Step {
    (hex("bf30 05 9f8153 01 00"), Vec::new())
}

pub(super) fn get(url: &str) -> Request {
    url.parse().unwrap()
}

pub(super) fn script(steps: &[Step]) -> Script {
    let add = |script: Script, (request, reply): &Step| script.expect(request).send(reply);
    steps.iter().fold(Script::new(), add)
}

/// Opens the request on a server that plays the steps, and checks that all of them were played.
/// The body has been read by then, so a failure in it comes from here too.
pub(super) async fn open(steps: &[Step], request: Request) -> Result<Response> {
    let server = ScriptedMock::play("z39.50s", script(steps).stall());
    let response = async {
        let (metadata, body) = open_at(&server, request).await?.into_parts();
        Ok(match body {
            Body::Listing(listing) => {
                let is_cut = listing.is_cut();
                let entries = listing.into_entries().await?;
                Response::new(metadata, Listing::from_entries(entries).with_cut(is_cut))
            }
            Body::Stream(stream) => {
                let bytes = stream.into_bytes(usize::MAX).await?;
                Response::new(metadata, ByteStream::from_bytes(bytes))
            }
            other => panic!("{other:?}"),
        })
    };
    let response = response.await;
    assert_eq!(server.assert_closed().transcript().len(), steps.len());
    response
}

pub(super) async fn open_at(server: &ScriptedMock, request: Request) -> Result<Response> {
    let context = Context::new().with_connect_to(format!("::{}", server.address()).parse()?);
    Z3950Handler::new().open(request, &context).await
}

pub(super) async fn content(response: Result<Response>) -> Result<(Metadata, Vec<u8>)> {
    let response = response?;
    let metadata = response.metadata().clone();
    Ok((
        metadata,
        response.into_stream()?.into_bytes(usize::MAX).await?,
    ))
}

pub(super) async fn names(response: Result<Response>) -> Result<Vec<String>> {
    let entries = response?.into_listing()?.into_entries().await?;
    Ok(entries.iter().map(Entry::name).map(String::from).collect())
}
