//! Plays a damaged script without sockets, so that tokio's clock can be paused.

use std::future::pending;
use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::time::sleep;

use super::damage::{Case, Damage};
use crate::Script;
use crate::script::Step;

/// How many bytes the script sends.
pub(super) fn length(script: &Script) -> u64 {
    let length = |step: &Step| match step {
        Step::Send(bytes, times) => times.saturating_mul(bytes.len() as u64),
        _ => 0,
    };
    script.steps.iter().map(length).fold(0, u64::saturating_add)
}

/// Ends only with a complaint, if the client strays from the script before any cut or stall.
pub(super) async fn play(script: &Script, mut stream: DuplexStream, case: Case) -> String {
    match steps(script, &mut stream, case).await {
        Ok(End::Mismatch(complaint)) => return format!("the script {complaint}"),
        Ok(End::Close) => drop(stream.shutdown().await),
        Ok(End::Silence) | Err(_) => {}
    }
    let _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
    pending().await
}

enum End {
    Close,
    Silence,
    Mismatch(String),
}

async fn steps(script: &Script, stream: &mut DuplexStream, mut case: Case) -> io::Result<End> {
    let mut input = Vec::new();
    for step in &script.steps {
        match step {
            Step::Send(bytes, times) => {
                for _ in 0..*times {
                    if let Some(end) = send(bytes, stream, &mut case).await? {
                        return Ok(end);
                    }
                }
            }
            Step::Read(wanted) => {
                let length = loop {
                    match wanted.measure(&input) {
                        Some(length) => break length,
                        None if stream.read_buf(&mut input).await? == 0 => return Ok(End::Close),
                        None => {}
                    }
                };
                if let Some(complaint) = wanted.complaint(&input[..length]) {
                    return Ok(End::Mismatch(complaint));
                }
                input.drain(..length);
            }
            Step::Pause(pause) => sleep(*pause).await,
            Step::Stall => return Ok(End::Silence),
            Step::Reset => break,
        }
    }
    Ok(End::Close)
}

/// Sends the bytes, counting `case` down to its damage.
async fn send(
    mut bytes: &[u8],
    stream: &mut DuplexStream,
    case: &mut Case,
) -> io::Result<Option<End>> {
    match case.take() {
        Some((damage, at)) if at < bytes.len() as u64 => {
            let (before, after) = bytes.split_at(at as usize);
            stream.write_all(before).await?;
            match damage {
                Damage::Split => sleep(Duration::from_millis(1)).await,
                Damage::Cut => return Ok(Some(End::Close)),
                Damage::Stall => return Ok(Some(End::Silence)),
            }
            bytes = after;
        }
        later => *case = later.map(|(damage, at)| (damage, at - bytes.len() as u64)),
    }
    stream.write_all(bytes).await?;
    Ok(None)
}
