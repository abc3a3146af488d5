//! Standard input, for a server.

use std::io::{self, Read};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use anyget::text::Decoder;
use anyget::{Charset, Error, ErrorKind, Result};
use tokio::sync::{Mutex, mpsc};

/// Ctrl-], which leaves a session when it is typed at a terminal.
pub(super) const ESCAPE: u8 = 0x1d;

/// Ctrl-C and Ctrl-X, which cancel a download when they are typed at a terminal.
pub(super) const CANCEL_KEYS: [u8; 2] = [0x03, 0x18];

const PIECE_SIZE: usize = 16 * 1024;

type Pieces = mpsc::Receiver<io::Result<Vec<u8>>>;

/// A read can't be called off, so one thread reads for all the sessions of a run, and the reader.
static PIECES: LazyLock<Mutex<Pieces>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel(1);
    thread::spawn(move || while sender.blocking_send(read_piece()).is_ok() {});
    Mutex::new(receiver)
});

/// What has been typed or piped in, or `None` at its end. Nothing is lost if this is cancelled.
pub(crate) async fn read() -> Result<Option<Vec<u8>>> {
    let piece = PIECES.lock().await.recv().await.transpose();
    let piece = piece
        .map_err(|error| Error::from_io(ErrorKind::ReadFile, "can't read standard input", error))?;
    Ok(piece.filter(|piece| !piece.is_empty()))
}

fn read_piece() -> io::Result<Vec<u8>> {
    let mut piece = [0; PIECE_SIZE];
    loop {
        match io::stdin().read(&mut piece) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // Another program may have left a shared pipe or terminal non-blocking.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                thread::sleep(Duration::from_millis(10))
            }
            outcome => return outcome.map(|count| piece[..count].to_vec()),
        }
    }
}

/// Puts input, which is UTF-8, into the server's charset if one is named.
pub(super) struct Input {
    charset: Option<Charset>,
    decoder: Decoder,
}

impl Input {
    pub(super) fn new(charset: Option<Charset>) -> Self {
        Self {
            charset,
            decoder: Charset::UTF_8.decoder(),
        }
    }

    pub(super) fn encode(&mut self, piece: &[u8]) -> Vec<u8> {
        match self.charset {
            Some(charset) => charset
                .encode(&self.decoder.decode(piece, false))
                .into_owned(),
            None => piece.to_vec(),
        }
    }
}
