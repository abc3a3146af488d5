//! Negotiation, and downloads by ZMODEM.

use anyget::SessionOption::{Binary, Echo};
use anyget::SessionSide::{self, Server};
use anyget::zmodem::Receiver;
use anyget::{
    Client, DownloadState, ErrorKind, Negotiated, Result, SessionEvent, SessionOption,
    SessionReader, SessionWriter, blocking,
};
use anyget_testkit::{Script, ScriptedMock};

use super::HOUR;

const WILL_ECHO: &[u8] = b"\xff\xfb\x01";
const DO_BINARY: &[u8] = b"\xff\xfd\x00";
const WILL_BINARY: &[u8] = b"\xff\xfb\x00";

const ZRQINIT: &[u8] = b"**\x18B00000000000000\r\n";
const START_OF_ZRINIT: &[u8] = b"**\x18B01";
/// Offers `a.txt`, of 3 bytes.
const ZFILE: &[u8] = b"**\x18B04000000008906\r\na.txt\x18@3\x18k\xcf\x18L";
/// Holds `abc`.
const ZDATA: &[u8] = b"**\x18B0a0000000046ae\r\nabc\x18hi\xba";
const ZEOF: &[u8] = b"**\x18B0b030000007723\r\n";

const _: fn(&mut SessionReader, &mut SessionWriter) -> Negotiated = |reader, writer| {
    drop(writer.request_binary(Server, true));
    writer.cancel_download();
    reader.report_negotiation();
    reader.negotiated().clone()
};

const _: fn(&mut blocking::Session) -> Result<Negotiated> = |session| {
    session.request_binary(Server, true)?;
    session.cancel_download();
    session.report_negotiation();
    Ok(session.negotiated())
};

const _: fn(blocking::Session) -> Result<Negotiated> = |session| {
    let (mut reader, mut writer) = session.split();
    writer.request_binary(Server, true)?;
    writer.cancel_download();
    reader.report_negotiation();
    Ok(reader.negotiated())
};

const _: [SessionOption; 4] = [
    SessionOption::SuppressGoAhead,
    SessionOption::TerminalType,
    SessionOption::WindowSize,
    SessionOption::Environment,
];

fn offering_a_file() -> Script {
    Script::new()
        .send(ZRQINIT)
        .read_until(DO_BINARY)
        .send(WILL_BINARY)
        .read_until(START_OF_ZRINIT)
        .send(ZFILE)
}

#[tokio::test]
async fn a_session_tells_what_was_agreed() -> Result<()> {
    let script = Script::new()
        .send(WILL_ECHO)
        .send("> ")
        .read_until(DO_BINARY)
        .send(WILL_BINARY)
        .send("ok");
    let board = ScriptedMock::play("telnet", script.stall());
    let mut session = Client::new().open(board.url("")).await?.into_session()?;
    session.wait_for("> ", HOUR).await?;
    assert_eq!(
        *session.negotiated(),
        Negotiated::default().with(Server, Echo)
    );

    session.report_negotiation();
    session.request_binary(Server, true).await?;
    let agreed = loop {
        if let SessionEvent::Negotiated(agreed) = session.next_event().await?.unwrap()
            && agreed.is_on(Server, Binary)
        {
            break agreed;
        }
    };
    assert!(agreed.options(Server).contains(&Echo));
    assert!(!agreed.is_on(SessionSide::Client, Echo));
    Ok(())
}

#[test]
fn a_session_receives_a_file() -> Result<()> {
    let script = offering_a_file().send(ZDATA).send(ZEOF).stall();
    let (board, folder) = (ScriptedMock::play("telnet", script), tempfile::tempdir()?);
    let response = blocking::Client::new()?.open(board.url(""))?;
    let mut session = response.into_session_with(Receiver::new(folder.path()).with_max_size(3))?;
    loop {
        let SessionEvent::Download(download) = session.next_event()?.unwrap() else {
            continue;
        };
        assert_eq!((download.name(), download.size()), (Some("a.txt"), Some(3)));
        match download.state() {
            DownloadState::Started => assert_eq!(download.received(), 0),
            DownloadState::Advanced => assert_eq!(download.received(), 3),
            DownloadState::Saved(path) => {
                assert_eq!(std::fs::read(path)?, b"abc");
                return Ok(());
            }
            other => panic!("{other:?}"),
        }
    }
}

#[tokio::test]
async fn a_cancelled_download_leaves_no_file() -> Result<()> {
    let board = ScriptedMock::play("telnet", offering_a_file().stall());
    let folder = tempfile::tempdir()?;
    let session = Client::new().open(board.url("")).await?.into_session()?;
    let mut session = Receiver::new(folder.path()).attach(session);
    let error = loop {
        if let SessionEvent::Download(download) = session.next_event().await?.unwrap() {
            match download.state() {
                DownloadState::Failed(error) => break error.clone(),
                _ => session.cancel_download(),
            }
        }
    };
    assert_eq!(error.kind(), ErrorKind::CutShort);
    assert_eq!(std::fs::read_dir(&folder)?.count(), 0);
    Ok(())
}
