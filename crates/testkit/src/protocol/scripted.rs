//! A server that plays scripts.

use std::io;
use std::sync::Mutex;

use super::Serve;
use crate::script::{Step, Wanted};
use crate::server::Wire;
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

    async fn serve(site: &Mutex<Self>, wire: &mut Wire) -> io::Result<()> {
        let script = {
            let scripts = &lock(site).scripts;
            scripts
                .iter()
                .take(wire.number as usize)
                .next_back()
                .cloned()
        };
        play(&script.unwrap_or_default(), wire).await
    }
}

/// Where a script is played: on the bare connection, or inside a protocol's framing.
pub(super) trait Stage {
    fn wire(&mut self) -> &mut Wire;

    async fn say(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// The wanted input, or `None` if the client closes first.
    async fn hear(&mut self, wanted: &Wanted) -> io::Result<Option<Vec<u8>>>;
}

impl Stage for Wire {
    fn wire(&mut self) -> &mut Wire {
        self
    }

    async fn say(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.send(bytes).await
    }

    async fn hear(&mut self, wanted: &Wanted) -> io::Result<Option<Vec<u8>>> {
        self.read_message(|input| wanted.measure(input)).await
    }
}

pub(super) async fn play(script: &Script, stage: &mut impl Stage) -> io::Result<()> {
    // A fault that replaces a reply silences the script until its next read.
    let mut is_replaced = false;
    for step in &script.steps {
        match step {
            Step::Send(..) if is_replaced => {}
            Step::Send(bytes, times) => repeat(stage, bytes, *times).await?,
            Step::Read(wanted) => {
                let Some(input) = stage.hear(wanted).await? else {
                    break;
                };
                let wire = stage.wire();
                let complaint = wanted.complaint(&input);
                if let Some(complaint) = &complaint {
                    wire.complain(complaint.clone());
                }
                is_replaced = !wire.admit(Received::text_of(&input), &input).await?;
                if complaint.is_some() {
                    break;
                }
            }
            Step::Pause(pause) => tokio::time::sleep(*pause).await,
            Step::Stall => return listen_in_silence(stage).await,
            Step::Reset => return Err(stage.wire().socket.reset()),
        }
    }
    Ok(())
}

async fn listen_in_silence(stage: &mut impl Stage) -> io::Result<()> {
    while let Some(line) = stage.hear(&Wanted::Until(b"\n".into())).await? {
        stage.wire().record(Received::text_of(&line), &line);
    }
    Ok(())
}

async fn repeat(stage: &mut impl Stage, bytes: &[u8], mut times: u64) -> io::Result<()> {
    let most = times.min((BATCH_SIZE / bytes.len()).max(1) as u64);
    let batch = bytes.repeat(most as usize);
    while times > 0 {
        let now = times.min(most);
        stage.say(&batch[..now as usize * bytes.len()]).await?;
        times -= now;
    }
    Ok(())
}
