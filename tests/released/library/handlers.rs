//! What the author of a handler, or of a recorder, uses.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyget::attribute::{self, Key};
use anyget::{
    ByteStream, Bytes, Capability, Client, Connection, Context, Endpoint, Entry, EntryKind, Error,
    ErrorKind, Exchange, Handler, Listing, MediaType, Metadata, Pool, PoolKey, Pooled, Request,
    Response, Result, Tap, Tapped, Url, async_trait,
};
use anyget_testkit::{HttpMock, Script, ScriptedMock};

use super::fetch;

const LENGTH: Key<u64> = Key::new("length");

/// Sends `QUOTE`, and reads one line.
#[derive(Default)]
struct QuoteHandler(Pool<Connection>);

struct AskForQuote<'a>(&'a Endpoint, &'a Context);

impl Exchange for AskForQuote<'_> {
    type Connection = Connection;
    type Output = Bytes;

    async fn dial(&self) -> Result<Connection> {
        self.1.connect(self.0).await
    }

    async fn run(&self, mut connection: Pooled<Connection>) -> Result<Bytes> {
        connection.send_line("QUOTE").await?;
        let line = connection.read_reply().await?;
        connection.release();
        Ok(line)
    }

    fn can_reuse(&self, idle: &Connection) -> bool {
        idle.buffered().is_empty()
    }

    fn may_be_stale(&self, error: &Error) -> bool {
        error.kind() == ErrorKind::Broken
    }
}

#[async_trait]
impl Handler for QuoteHandler {
    fn schemes(&self) -> &[&str] {
        &["quote"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let server = Endpoint::with_default_port(request.url(), 17)?;
        let key = PoolKey::new(&server, &request, context);
        let line = self
            .0
            .run(&key, context, &AskForQuote(&server, context))
            .await?;
        Tap::start(&request, MediaType::TEXT).copy(&line);
        let metadata = Metadata::new(request.url()).with_value(LENGTH, line.len() as u64);
        Ok(Response::new(metadata, ByteStream::from_bytes(line)))
    }

    fn default_port(&self, _: &str) -> Option<u16> {
        Some(17)
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::CpuBound
    }

    async fn replay(&self, request: Request, stored: Response) -> Result<Response> {
        Ok(stored.with_request(request))
    }

    fn variant(&self, request: &Request) -> Option<String> {
        request.wants_hidden_entries().then(|| "all".to_owned())
    }
}

/// The request with a tap, and what that has heard.
fn tapped(url: String) -> Result<(Request, Arc<Mutex<String>>)> {
    let heard = Arc::new(Mutex::new(String::new()));
    let notes = Arc::clone(&heard);
    let tap = Tap::new(move |event| {
        *notes.lock().unwrap() += &match event {
            Tapped::Start(media_type) => format!("{media_type}: "),
            Tapped::HttpStart {
                request,
                reply,
                protocol,
            } => {
                assert!(request.starts_with(b"GET ") && reply.starts_with(b"HTTP/"));
                assert!(!protocol.is_empty());
                "http: ".to_owned()
            }
            Tapped::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            Tapped::HttpEnd => ".".to_owned(),
            _ => String::new(),
        };
    });
    Ok((url.parse::<Request>()?.with_options(tap), heard))
}

#[tokio::test]
async fn a_handler_keeps_its_connection_and_feeds_a_tap() -> Result<()> {
    let script = Script::new()
        .expect("QUOTE\r\n")
        .send("One\r\n")
        .expect("QUOTE\r\n")
        .send("Three\r\n");
    let server = ScriptedMock::play("quote", script.stall());
    let client = Client::new().with_handler(QuoteHandler::default());

    let (request, heard) = tapped(server.url("/"))?;
    client.open(request).await?;
    assert_eq!(*heard.lock().unwrap(), "text/plain: One");
    let second = client.open(server.url("/")).await?;
    assert_eq!(second.metadata().attributes().value(LENGTH), Some(&5));
    assert_eq!(server.connections(), 1);
    Ok(())
}

#[test]
fn a_tap_hears_an_http_exchange() -> Result<()> {
    let web = HttpMock::start();
    web.file("/a", "abc");
    let (request, heard) = tapped(web.url("/a"))?;
    assert_eq!(fetch(Client::new(), request)?, "abc");
    assert!(heard.lock().unwrap().starts_with("http: abc."));
    Ok(())
}

#[tokio::test]
async fn a_handler_has_a_port_variants_and_a_replay() -> Result<()> {
    let client = Client::new().with_handler(QuoteHandler::default());
    let request: Request = "quote://quotes.example/".parse()?;
    assert_eq!(client.registry().origin(request.url()).port(), Some(17));

    let (handler, request) = (
        client.registry().handler("quote")?,
        request.with_hidden_entries(true),
    );
    assert_eq!(handler.variant(&request).as_deref(), Some("all"));
    let stored = Response::new(Metadata::new(request.url()), ByteStream::empty());
    assert!(handler.replay(request, stored).await?.request().is_some());
    Ok(())
}

#[test]
fn a_listing_can_learn_late_that_it_is_cut() {
    let flag = Arc::new(AtomicBool::new(false));
    let listing = Listing::empty().with_cut_flag(Arc::clone(&flag));
    assert!(!listing.is_cut());
    flag.store(true, Ordering::Relaxed);
    assert!(listing.is_cut());
}

fn assert_names<T>(keys: &[(Key<T>, &str)]) {
    for (key, name) in keys {
        assert_eq!(key.name(), *name);
    }
}

#[test]
fn typed_keys_keep_their_names() {
    use attribute::*;
    assert_names::<String>(&[
        (TARGET, "target"),
        (PERMISSIONS, "permissions"),
        (SPECIAL_FILE, "special_file"),
        (GOPHER_TYPE, "gopher_type"),
        (HTTP_VERSION, "version"),
        (AUTHOR, "author"),
        (SUBJECT, "subject"),
        (MESSAGE_ID, "message_id"),
        (NEWSGROUP, "newsgroup"),
        (DESCRIPTION, "description"),
        (GROUP_STATUS, "status"),
        (USER, "user"),
        (WAIS_TYPE, "wais_type"),
        (TITLE, "title"),
        (ISBN, "isbn"),
        (RECORD_ID, "record_id"),
        (SYNTAX, "syntax"),
        (SERVER, "server"),
        (ART_GROUP, "group"),
        (CREATED, "created"),
        (FONT, "font"),
    ]);
    assert_names::<u64>(&[
        (FILE_VERSION, "version"),
        (BLOCKS, "blocks"),
        (UNPARSED_LINE, "unparsed_line"),
        (HTTP_STATUS, "status"),
        (NUMBER, "number"),
        (LOW, "low"),
        (HIGH, "high"),
        (COUNT, "count"),
        (SCORE, "score"),
        (LINES, "lines"),
        (YEAR, "year"),
        (COLUMNS, "columns"),
    ]);
    assert_names::<Vec<String>>(&[(REFERENCES, "references"), (COMMENTS, "comments")]);

    let article = Entry::new(EntryKind::Article, "Beans").with_value(NUMBER, 7);
    assert_eq!(article.attributes().number("number"), Some(7));
}
