//! A server that plays scripts.

use std::io;
use std::sync::Mutex;

use crate::script::{Step, Wanted};
use crate::server::{Client, Serve};
use crate::{Mock, Received, Script, lock};

/// About how many bytes of a repeated step are sent at a time.
const BATCH_SIZE: usize = 64 * 1024;

/// A server that plays a [`Script`], to replay an odd server's exact words in any protocol.
///
/// Each step that reads is one request of the transcript.
pub type ScriptedMock = Mock<Scripted>;

/// The protocol of a [`ScriptedMock`].
#[derive(Default)]
pub struct Scripted {
    scripts: Vec<Script>,
}

impl Mock<Scripted> {
    /// Starts a server that plays the script to every client. Its URLs have this scheme.
    #[track_caller]
    pub fn play(scheme: &str, script: Script) -> Self {
        let mock = Self::start().named(scheme);
        mock.script(script);
        mock
    }

    /// Sets the scheme of its URLs, which is `tcp` or `tls` at first.
    #[must_use]
    pub fn named(self, scheme: &str) -> Self {
        self.with_scheme(scheme)
    }

    /// Adds a script. The n-th connection gets the n-th, and later ones get the last.
    pub fn script(&self, script: Script) -> &Self {
        self.edit(|site| site.scripts.push(script))
    }
}

impl Serve for Scripted {
    const SCHEME: &str = "tcp";
    const TLS_SCHEME: &str = "tls";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let script = {
            let scripts = &lock(site).scripts;
            scripts
                .iter()
                .take(client.number as usize)
                .next_back()
                .cloned()
        };
        play(&script.unwrap_or_default(), client).await
    }
}

/// Where a script is played: on the bare connection, or inside a protocol's framing.
pub(super) trait ScriptIo {
    fn client(&mut self) -> &mut Client;

    async fn write_step(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// The wanted input, or `None` if the client closes first.
    async fn read_step(&mut self, wanted: &Wanted) -> io::Result<Option<Vec<u8>>>;
}

impl ScriptIo for Client {
    fn client(&mut self) -> &mut Client {
        self
    }

    async fn write_step(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.send(bytes).await
    }

    async fn read_step(&mut self, wanted: &Wanted) -> io::Result<Option<Vec<u8>>> {
        self.read_message(|input| wanted.measure(input)).await
    }
}

pub(super) async fn play(script: &Script, peer: &mut impl ScriptIo) -> io::Result<()> {
    // A fault that replaces a reply silences the script until its next read.
    let mut is_replaced = false;
    for step in &script.steps {
        match step {
            Step::Send(..) if is_replaced => {}
            Step::Send(bytes, times) => repeat(peer, bytes, *times).await?,
            Step::Read(wanted) => {
                let Some(input) = peer.read_step(wanted).await? else {
                    break;
                };
                let client = peer.client();
                let complaint = wanted.complaint(&input);
                if let Some(complaint) = &complaint {
                    client.complain(complaint.clone());
                }
                is_replaced = !client
                    .begin_request(Received::text_of(&input), &input)
                    .await?;
                if complaint.is_some() {
                    break;
                }
            }
            Step::Pause(pause) => tokio::time::sleep(*pause).await,
            Step::Stall => return record_until_closed(peer).await,
            Step::Reset => return Err(peer.client().socket.reset()),
        }
    }
    Ok(())
}

async fn record_until_closed(peer: &mut impl ScriptIo) -> io::Result<()> {
    while let Some(line) = peer.read_step(&Wanted::Until(b"\n".into())).await? {
        peer.client().record(Received::text_of(&line), &line);
    }
    Ok(())
}

async fn repeat(peer: &mut impl ScriptIo, bytes: &[u8], mut times: u64) -> io::Result<()> {
    let most = times.min((BATCH_SIZE / bytes.len()).max(1) as u64);
    let batch = bytes.repeat(most as usize);
    while times > 0 {
        let now = times.min(most);
        peer.write_step(&batch[..now as usize * bytes.len()])
            .await?;
        times -= now;
    }
    Ok(())
}
