//! What the FTP mock serves, and how.

use std::collections::HashMap;
use std::net::Ipv4Addr;

use crate::content::{Content, Tree};

/// The protocol of an [`FtpMock`](crate::FtpMock).
#[derive(Default)]
pub struct Ftp {
    pub(crate) tree: Tree,
    pub(super) home: Vec<u8>,
    pub(super) listings: HashMap<Vec<u8>, Content>,
    pub(super) unknown_commands: Vec<String>,
    pub(super) passive_address: Option<Ipv4Addr>,
    pub(super) closing_reply: Option<Vec<u8>>,
}

impl Ftp {
    pub(super) fn knows(&self, command: &str) -> bool {
        !self
            .unknown_commands
            .iter()
            .any(|unknown| unknown == command)
    }
}
