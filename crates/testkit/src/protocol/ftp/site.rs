//! What the FTP mock serves, and how.

use std::collections::HashMap;
use std::net::Ipv4Addr;

use super::dialect::Dialect;
use crate::content::{Content, Tree};

/// The protocol of an [`FtpMock`](crate::FtpMock).
#[derive(Default)]
pub struct Ftp {
    pub(crate) tree: Tree,
    pub(super) dialect: Dialect,
    pub(super) home: Vec<u8>,
    pub(super) listings: HashMap<Vec<u8>, Content>,
    pub(super) unknown_commands: Vec<String>,
    pub(super) passive_address: Option<Ipv4Addr>,
    pub(super) closing_reply: Option<Vec<u8>>,
}

impl Ftp {
    /// Without `MLSD` and `MLST`, clients have to read the dialect.
    pub(crate) fn imitate(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        (self.unknown_commands).extend(["MLSD", "MLST"].map(String::from));
    }

    pub(super) fn knows(&self, command: &str) -> bool {
        !self
            .unknown_commands
            .iter()
            .any(|unknown| unknown == command)
    }
}
