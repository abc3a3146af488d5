//! The torture must pass a sound client, and catch each kind of unsound one.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::time::timeout;

use super::{assert_holds, panic_message};
use crate::{GopherMock, Script, Torture};

const PATIENCE: Duration = Duration::from_secs(60);

fn run(is_paused: bool, test: impl Future<Output = ()>) {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime
        .enable_all()
        .start_paused(is_paused)
        .build()
        .unwrap()
        .block_on(test);
}

fn in_memory<F: Future<Output = io::Result<String>>>(
    torture: Torture<String>,
    client: impl Fn(DuplexStream) -> F,
) {
    run(
        true,
        torture.script(&Script::new().send("ab").send("c."), client),
    );
}

fn strict() -> Torture<String> {
    Torture::expecting("abc.".to_owned())
}

async fn until_closed(
    mut server: impl AsyncRead + Unpin,
    patience: Duration,
) -> io::Result<String> {
    let mut text = String::new();
    timeout(patience, server.read_to_string(&mut text)).await??;
    Ok(text)
}

fn whole(text: String) -> io::Result<String> {
    text.ends_with('.')
        .then_some(text)
        .ok_or(io::ErrorKind::UnexpectedEof.into())
}

#[test]
fn a_sound_client_passes() {
    in_memory(strict(), |server| async {
        whole(until_closed(server, PATIENCE).await?)
    });
    let lenient = strict().allow_after_cut(|text| "abc.".starts_with(text));
    in_memory(lenient, |server| until_closed(server, PATIENCE));
}

#[test]
fn unsound_clients_are_caught_at_the_byte() {
    let short = panic_message(|| in_memory(strict(), |server| until_closed(server, PATIENCE)));
    assert_holds(
        &short,
        "with a cut after 0 byte(s), the client reported success",
    );

    let patient = |server| async { whole(until_closed(server, Duration::MAX).await?) };
    assert_holds(
        &panic_message(|| in_memory(strict(), patient)),
        "with a stall after 0 byte(s), the client hung",
    );

    let hasty = |mut server: DuplexStream| async move {
        let mut text = Vec::with_capacity(8);
        server.read_buf(&mut text).await?;
        whole(String::from_utf8(text).unwrap())
    };
    assert_holds(
        &panic_message(|| in_memory(strict(), hasty)),
        "with a split after 1 byte(s), the client failed",
    );

    let rash = |server| async { Ok(whole(until_closed(server, PATIENCE).await?).unwrap()) };
    assert_holds(
        &panic_message(|| in_memory(strict(), rash)),
        "the client panicked",
    );
}

#[test]
fn a_mock_is_tortured_over_sockets() {
    let gopher = GopherMock::start();
    gopher.file("/a", "abc.");
    let fetch = |trial: crate::Trial| async move {
        let mut server = tokio::net::TcpStream::connect(trial.address()).await?;
        server.write_all(b"/a\r\n").await?;
        until_closed(server, trial.idle_timeout()).await
    };
    run(
        false,
        strict().mock(&gopher, |trial| async { whole(fetch(trial).await?) }),
    );
    let short = panic_message(|| {
        run(
            false,
            strict()
                .allow_after_cut(|text| text != "ab")
                .mock(&gopher, fetch),
        )
    });
    assert_holds(&short, "with a cut after 2 byte(s)");
}
