//! The demo's mock servers, their content, and the URLs that it opens on them.

use anyget::{Error, ErrorKind, Result, Url};
use anyget_testkit::{
    Article, Document, FtpMock, GopherMock, HttpMock, Menu, Mock, NntpMock, Script, Setup,
    TelnetMock, WaisMock, Z3950Mock, protocol::Protocol,
};
use tempfile::TempDir;

const TIDES: &str = "High water at 06:12 and 18:40.\nThe ferry waits for the tide.\n";
const LIGHTHOUSE: &str = "The lighthouse flashes twice, whatever the tide.\n";
const GUIDE: &str = "<title>Harbour guide</title>
<h1>Harbour guide</h1><p>This part comes before the anchor.
<h2><a name=\"HDR 2 8\">Moorings</a></h2><p>Visitors tie up at the <b>east quay</b>.
";

/// One URL to open, and what it is there to show.
pub(super) struct Example {
    pub(super) about: &'static str,
    pub(super) url: Url,
    /// Whether to open the first entry of its listing too.
    pub(super) follows_first: bool,
}

/// The servers run for as long as this lives.
pub(super) struct World {
    folder: TempDir,
    ftp: FtpMock,
    gopher: GopherMock,
    news: NntpMock,
    telnet: TelnetMock,
    wais: WaisMock,
    library: Z3950Mock,
    web: HttpMock,
}

impl World {
    /// The session's prompt, and what the demo types there.
    pub(super) const PROMPT: &str = "harbour> ";
    pub(super) const COMMAND: &str = "weather\r\n";

    pub(super) fn start() -> Result<Self> {
        let world = Self {
            folder: local_folder().map_err(no_temporary_file)?,
            ftp: server()?,
            gopher: server()?,
            news: server()?,
            telnet: server()?,
            wais: server()?,
            library: server()?,
            web: server()?,
        };
        world.fill();
        Ok(world)
    }

    /// A folder with files to mirror.
    #[cfg(feature = "mirror")]
    pub(super) fn tree(&self) -> Result<Url> {
        Ok(Url::parse(&self.ftp.url("/pub/"))?)
    }

    fn fill(&self) {
        self.ftp
            .file("/pub/lighthouse.txt", LIGHTHOUSE)
            .directory("/pub/charts");
        let home = Menu::new()
            .info("Welcome to the harbour")
            .item('0', "Tide table", "/tides");
        self.gopher.menu("", home).text("/tides", TIDES);
        let question = Article::new("Roses by the sea?", "Which kinds bear salt wind?\n");
        let answer = Article::new("Re: Roses by the sea?", "Try Rosa rugosa.\n");
        self.news
            .article("rec.gardening", question)
            .article("rec.gardening", answer);
        let greeting = Script::new().send("Harbour office\r\n").send(Self::PROMPT);
        self.telnet.dialogue(
            greeting
                .read_line()
                .send(Self::COMMAND)
                .send("Wind west, force 4.\r\n"),
        );
        for document in [
            Document::new("Tide table", TIDES),
            Document::new("The lighthouse", LIGHTHOUSE),
        ] {
            self.wais.document("harbour", document.clone());
            self.library
                .document("books", document.author("Harbour office"));
        }
        self.web.file("/guide.html", GUIDE);
    }

    pub(super) fn examples(&self) -> Result<Vec<Example>> {
        let path = self.folder.path().join("tides.txt");
        let (ftp, news) = (self.ftp.address(), self.news.address());
        let examples = [
            ("A local file", path.to_string_lossy().into_owned(), false),
            ("An FTP folder", self.ftp.url("/pub/"), false),
            (
                "A file on another host, which comes by FTP",
                format!("file://{ftp}/pub/lighthouse.txt"),
                false,
            ),
            (
                "A gopher menu, and its first document",
                self.gopher.url("/"),
                true,
            ),
            (
                "A newsgroup, and its first article",
                format!("news://{news}/rec.gardening"),
                true,
            ),
            ("A telnet session", self.telnet.url(""), false),
            (
                "A WAIS search, and its best hit",
                self.wais.url("/harbour?tide"),
                true,
            ),
            (
                "A Z39.50 search of a library catalog",
                self.library.url("/books/search?query=lighthouse"),
                false,
            ),
            (
                "A web page, from its anchor on",
                self.web.url("/guide.html#HDR 2 8"),
                false,
            ),
        ];
        let example = |(about, url, follows_first): (_, String, _)| {
            Ok(Example {
                about,
                url: Url::guess(&url)?,
                follows_first,
            })
        };
        examples.into_iter().map(example).collect()
    }
}

fn server<P: Protocol>() -> Result<Mock<P>> {
    Mock::start_with(Setup::new())
        .map_err(|error| Error::from_io(ErrorKind::Connect, "can't listen on 127.0.0.1", error))
}

fn local_folder() -> std::io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("anyget-demo-").tempdir()?;
    std::fs::write(folder.path().join("tides.txt"), TIDES)?;
    Ok(folder)
}

pub(super) fn no_temporary_file(error: std::io::Error) -> Error {
    Error::from_io(ErrorKind::Write, "can't write a temporary file", error)
}
