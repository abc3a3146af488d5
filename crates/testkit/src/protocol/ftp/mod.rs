//! The FTP mock (RFC 959, 2428, 3659 and 4217).

mod changes;
pub(crate) mod data_channel;
pub(crate) mod dialect;
pub(crate) mod host_port;
pub(crate) mod listing;
mod refusal;
mod session;
mod site;
mod transfer;

use std::io;
use std::net::Ipv4Addr;
use std::sync::Mutex;
use std::time::SystemTime;

use self::session::Session;
pub use self::site::Ftp;
use crate::content::{Content, Node, join};
use crate::rule::answer::Kind;
use crate::server::{Client, Serve};
use crate::text::lossy;
use crate::{Dialect, Mock};

/// An FTP server, passive and active. It takes any login unless one is required.
pub type FtpMock = Mock<Ftp>;

impl Mock<Ftp> {
    /// Serves a file, and the directories that lead to it.
    pub fn file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> &Self {
        let file = Node::File(Content::new(content.as_ref()));
        self.edit(|site| site.tree.lock().insert(path.as_ref(), file))
    }

    /// Dates a [`file`](Self::file), which is from 2001-09-09 01:46:40 UTC until then.
    ///
    /// # Panics
    /// If there is no such file.
    #[track_caller]
    pub fn modified(&self, path: impl AsRef<[u8]>, time: SystemTime) -> &Self {
        let tree = self.site().tree.clone();
        tree.date_file(path.as_ref(), time);
        self
    }

    /// Adds a directory, which may stay empty.
    pub fn directory(&self, path: impl AsRef<[u8]>) -> &Self {
        self.edit(|site| site.tree.lock().insert(path.as_ref(), Node::Directory))
    }

    /// Adds a directory, and starts each client there.
    pub fn home(&self, path: impl AsRef<[u8]>) -> &Self {
        self.directory(&path)
            .edit(|site| site.home = path.as_ref().to_vec())
    }

    /// Adds a directory whose `LIST` is these exact bytes. The mock then knows no `MLSD` or
    /// `MLST`, so that clients have to read them.
    pub fn listing(&self, path: impl AsRef<[u8]>, listing: impl AsRef<[u8]>) -> &Self {
        let (path, listing) = (join(b"/", path.as_ref()), Content::new(listing.as_ref()));
        self.directory(&path).without("MLSD").without("MLST");
        self.edit(|site| drop(site.listings.insert(path, listing)))
    }

    /// Answers `LIST` and `SYST` as that system does. The mock then knows no `MLSD` or `MLST`.
    pub fn dialect(&self, dialect: Dialect) -> &Self {
        self.edit(|site| site.imitate(dialect))
    }

    /// Takes `STOR`, `APPE`, `STOU`, `DELE`, `MKD`, `RMD`, `RNFR`, `RNTO` and `MFMT`.
    ///
    /// An upload that breaks off is kept as far as it came. One in ASCII mode gets LF line ends.
    pub fn writable(&self) -> &Self {
        self.allow_writing()
    }

    /// What a file holds now, or `None` if there is no such file.
    pub fn read_file(&self, path: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        self.site().tree.read_file(path.as_ref())
    }

    /// The names that a directory holds now, in order, or `None` if there is no such directory.
    pub fn read_directory(&self, path: impl AsRef<[u8]>) -> Option<Vec<String>> {
        let (site, path) = (self.site(), path.as_ref());
        let names = || {
            site.tree
                .list(path)
                .keys()
                .map(|name| lossy(name))
                .collect()
        };
        matches!(site.tree.find(path)?, Node::Directory).then(names)
    }

    /// Answers a command with 500 and leaves it out of `FEAT`, as an older server would.
    pub fn without(&self, command: &str) -> &Self {
        self.edit(|site| site.unknown_commands.push(command.to_ascii_uppercase()))
    }

    /// Names this address in replies to `PASV`, as a server behind NAT does. It listens as before.
    pub fn passive_address(&self, address: Ipv4Addr) -> &Self {
        self.edit(|site| site.passive_address = Some(address))
    }

    /// Sends these exact bytes, which may be none, in place of the 226 or 426 after each transfer.
    pub fn closing_reply(&self, reply: impl AsRef<[u8]>) -> &Self {
        self.edit(|site| site.closing_reply = Some(reply.as_ref().to_vec()))
    }
}

impl Serve for Ftp {
    const SCHEME: &str = "ftp";
    const TLS_SCHEME: &str = "ftps";
    const MARKS_REPLY_ENDS: bool = true;

    fn can_send(answer: &Kind) -> bool {
        matches!(answer, Kind::Data(_))
    }

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        Session::new(site, client).run().await
    }

    async fn send_busy(client: &mut Client) -> io::Result<()> {
        client.send_line("421 Too many connections").await
    }
}
