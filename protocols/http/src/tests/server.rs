//! A server that follows a script, one for each connection.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use anyget_core::Context;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

/// The connection closes after the last step.
#[derive(Clone)]
pub(super) enum Step {
    /// Reads a request's line and headers.
    Hear,
    Say(Vec<u8>),
    /// Lets the client read what has been said.
    Pause,
    Repeat(Vec<u8>),
    /// Says nothing until the client closes.
    Stall,
}

impl Step {
    pub(super) fn say(bytes: impl AsRef<[u8]>) -> Self {
        Self::Say(bytes.as_ref().to_vec())
    }
}

type Heard = Arc<Mutex<Vec<String>>>;

pub(super) struct Server {
    pub(super) address: SocketAddr,
    heard: Heard,
    task: JoinHandle<()>,
}

impl Server {
    /// Each reply has a connection to itself.
    pub(super) async fn replying(replies: &[&[u8]]) -> Self {
        Self::following(
            replies
                .iter()
                .map(|reply| vec![Step::Hear, Step::say(reply)])
                .collect(),
        )
        .await
    }

    /// Connections beyond the scripts are closed at once.
    pub(super) async fn following(scripts: Vec<Vec<Step>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, heard) = (listener.local_addr().unwrap(), Heard::default());
        let log = Arc::clone(&heard);
        let task = tokio::spawn(async move {
            let (mut scripts, mut calls) = (scripts.into_iter(), JoinSet::new());
            while let Ok((socket, _)) = listener.accept().await {
                calls.spawn(follow(
                    scripts.next().unwrap_or_default(),
                    socket,
                    Arc::clone(&log),
                ));
            }
        });
        Self {
            address,
            heard,
            task,
        }
    }

    /// A context in which every host is this server.
    pub(super) fn context(&self) -> Context {
        Context::new().with_connect_to(format!("::{}", self.address).parse().unwrap())
    }

    /// The requests so far.
    pub(super) fn heard(&self) -> Vec<String> {
        self.heard.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn follow(script: Vec<Step>, socket: TcpStream, heard: Heard) -> std::io::Result<()> {
    socket.set_nodelay(true)?;
    let mut socket = BufReader::new(socket);
    for step in script {
        match step {
            Step::Hear => {
                let mut request = String::new();
                while !request.ends_with("\r\n\r\n") {
                    if socket.read_line(&mut request).await? == 0 {
                        return Ok(());
                    }
                }
                heard.lock().unwrap().push(request);
            }
            Step::Say(bytes) => socket.write_all(&bytes).await?,
            Step::Pause => tokio::time::sleep(std::time::Duration::from_millis(1)).await,
            Step::Repeat(bytes) => loop {
                socket.write_all(&bytes).await?;
            },
            Step::Stall => drop(tokio::io::copy(&mut socket, &mut tokio::io::sink()).await?),
        }
    }
    Ok(())
}
