use anyget::{
    Capability, Client, Connection, Context, Endpoint, Entry, EntryKind, Error, ErrorKind, Format,
    Handler, Listing, MediaType, Metadata, Pool, PoolKey, Request, Response, Result, Source, Url,
    async_trait,
};
use anyget_testkit::{Conformance, Script, ScriptedMock};

/// Sends `LIST`, and reads names up to an empty line.
#[derive(Default)]
struct NamesHandler(Pool<Connection>);

struct Names {
    connection: Option<Connection>,
    home: (Pool<Connection>, PoolKey),
}

#[async_trait]
impl Handler for NamesHandler {
    fn schemes(&self) -> &[&str] {
        &["names"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        if request.url().path() == "/none" {
            return Err(Error::new(ErrorKind::NotFound, "no such list")
                .with_reply(44, "None")
                .with_hint("try /"));
        }
        let endpoint = Endpoint::with_default_port(request.url(), 7777)?;
        let metadata =
            Metadata::new(request.url()).with_attribute("port", u64::from(endpoint.port()));
        if request.is_metadata_only() {
            return Ok(Response::new(metadata, Listing::empty()));
        }
        let key = PoolKey::new(&endpoint, &request, context);
        let mut connection = match self.0.take(&key) {
            Some(connection) => connection,
            None => context.connect(&endpoint).await?,
        };
        connection.send_line("LIST").await?;
        let names = Names {
            connection: Some(connection),
            home: (self.0.clone(), key),
        };
        Ok(Response::new(metadata, Listing::new(names)))
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::Login
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        Some(url.with_query(Some(words)))
    }

    fn formats(&self) -> Vec<Format> {
        let count = |content: &[u8], _: &Metadata| Ok(format!("{} bytes", content.len()));
        vec![Format::new(
            MediaType::from_static("application/x-names"),
            count,
        )]
    }
}

#[async_trait]
impl Source for Names {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        let line = self.connection.as_mut().unwrap().read_reply().await?;
        if line.is_empty() {
            self.home
                .0
                .put(self.home.1.clone(), self.connection.take().unwrap());
            return Ok(None);
        }
        Ok(Some(
            Entry::new(EntryKind::Info, String::from_utf8_lossy(&line)).with_name_bytes(&line),
        ))
    }
}

#[tokio::test]
async fn a_strangers_handler_registers_and_conforms() -> Result<()> {
    let answer = |script: Script, _| script.read_line().send("ann\r\nbob\r\n\r\n");
    let server = ScriptedMock::play("names", (0..100).fold(Script::new(), answer));
    let client = Client::new().with_handler(NamesHandler::default());
    for _ in 0..2 {
        let names = client
            .open(server.url("/"))
            .await?
            .into_listing()?
            .into_entries()
            .await?;
        assert_eq!(
            names.iter().map(Entry::name).collect::<Vec<_>>(),
            ["ann", "bob"]
        );
    }
    assert_eq!(server.connections(), 1);
    assert_eq!(
        client.search_url(&server.url("/").parse()?, "ann")?.query(),
        Some("ann")
    );
    assert!(
        client
            .registry()
            .format(&MediaType::parse("application/x-names").unwrap())
            .is_some()
    );

    let suite = Conformance::new(NamesHandler::default()).listing(&server.url("/"), ["ann", "bob"]);
    suite.missing(&server.url("/none")).run().await;
    Ok(())
}
