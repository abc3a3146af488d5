//! Sessions with a scripted sender, in paused time. The interop tests have a real one.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use super::frame::{CANCEL, Header, Kind};
use super::fuzz::{self, subpacket};
use super::*;
use crate::{DownloadState, Result, SessionEvent, SessionSink, Source, async_trait};

/// As lrzsz sends it.
const START: &[u8] = b"**\x18B00000000000000\r\x8a\x11";
const READY_WITH_ESCAPES: &[u8] = b"**\x18B0100000063f694\r\n\x11";

/// Pieces of output, each after so many milliseconds. Then the server closes.
type Script = Vec<(u64, Vec<u8>)>;

struct Output(std::vec::IntoIter<(u64, Vec<u8>)>);

#[async_trait]
impl Source for Output {
    type Item = SessionEvent;

    async fn next(&mut self) -> Result<Option<SessionEvent>> {
        let Some((delay, piece)) = self.0.next() else {
            return Ok(None);
        };
        if delay > 0 {
            tokio::time::sleep(Duration::from_millis(delay)).await;
        }
        Ok(Some(SessionEvent::Data(piece.into())))
    }
}

#[derive(Clone, Default)]
struct Input(Arc<Mutex<Vec<u8>>>);

#[async_trait]
impl SessionSink for Input {
    async fn send(&mut self, data: &[u8]) -> Result<()> {
        self.0.lock().unwrap().extend(data);
        Ok(())
    }
}

struct Call {
    session: Session,
    folder: TempDir,
    input: Input,
    text: Vec<u8>,
    /// How each download ended.
    outcomes: Vec<String>,
}

impl Call {
    /// Files may have up to 100 bytes.
    fn new(script: Script) -> Self {
        let (folder, input) = (tempfile::tempdir().unwrap(), Input::default());
        let session = Session::new(Output(script.into_iter()), input.clone());
        let receiver = Receiver::new(folder.path()).with_max_size(100);
        Self {
            session: receiver.attach(session),
            folder,
            input,
            text: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// A call whose output comes after the start has been answered.
    fn after_start(pieces: &[&[u8]]) -> Self {
        Self::new(vec![(0, START.to_vec()), (1500, pieces.concat())])
    }

    fn note(&mut self, event: SessionEvent) {
        match event {
            SessionEvent::Data(data) => self.text.extend(data),
            SessionEvent::Download(download) => {
                let name = download.name().unwrap_or("-");
                match download.state() {
                    DownloadState::Saved(_) => self.outcomes.push(format!("{name} saved")),
                    DownloadState::Failed(error) => {
                        self.outcomes.push(format!("{name} {:?}", error.kind()));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    async fn run(mut self) -> Self {
        while let Some(event) = self.session.next_event().await.unwrap() {
            self.note(event);
        }
        self
    }

    async fn until_started(&mut self) {
        let event = self.session.next_event().await.unwrap();
        assert!(
            matches!(event, Some(SessionEvent::Download(_))),
            "{event:?}"
        );
    }

    fn sent(&self) -> Vec<u8> {
        self.input.0.lock().unwrap().clone()
    }

    #[track_caller]
    fn assert(&self, text: &[u8], outcomes: &[&str], files: &[(&str, &str)]) {
        assert_eq!(self.outcomes, outcomes);
        assert_eq!(
            self.text.escape_ascii().to_string(),
            text.escape_ascii().to_string()
        );
        let mut found: Vec<_> = (fs::read_dir(&self.folder).unwrap().map(Result::unwrap))
            .map(|it| (it.file_name(), fs::read_to_string(it.path()).unwrap()))
            .collect();
        found.sort();
        let files: Vec<_> = files.iter().map(|it| (it.0.into(), it.1.into())).collect();
        assert_eq!(found, files);
    }
}

fn header(kind: Kind, value: u32) -> Vec<u8> {
    Header::new(kind, value).to_hex()
}

fn offer(facts: &[u8]) -> Vec<u8> {
    [header(Kind::ZFILE, 0), subpacket(facts, b'k')].concat()
}

fn data(from: u32, content: &str) -> Vec<u8> {
    [
        header(Kind::ZDATA, from),
        subpacket(content.as_bytes(), b'h'),
    ]
    .concat()
}

fn file(facts: &[u8], content: &str) -> Vec<u8> {
    let end = header(Kind::ZEOF, content.len() as u32);
    [offer(facts), data(0, content), end].concat()
}

fn sign_off() -> Vec<u8> {
    [&header(Kind::ZFIN, 0)[..], b"OO"].concat()
}

fn exchange() -> Vec<u8> {
    [
        b"a*",
        START,
        &file(b"f\x004", "x\r\0\x18"),
        &sign_off(),
        b"Ok*",
    ]
    .concat()
}

#[tokio::test(start_paused = true)]
async fn where_the_output_is_split_changes_nothing() {
    for length in 1..30 {
        let script = exchange().chunks(length).map(|it| (1, it.into())).collect();
        let call = Call::new(script).run().await;
        call.assert(b"a*Ok*", &["f saved"], &[("f", "x\r\0\x18")]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_start_is_found_even_if_its_first_bytes_had_to_be_shown() {
    let (stars, rest) = (b"**".to_vec(), exchange()[4..].to_vec());
    let mut call = Call::new(vec![(0, stars), (5000, rest)]);
    let shown = call.session.wait_for("**", Duration::from_secs(1)).await;
    assert_eq!(shown.unwrap(), "**");
    (call.run().await).assert(b"Ok*", &["f saved"], &[("f", "x\r\0\x18")]);
}

#[tokio::test(start_paused = true)]
async fn polling_loses_nothing() {
    let mut call = Call::new(exchange().chunks(7).map(|it| (2, it.into())).collect());
    loop {
        match call.session.next_event().now_or_never() {
            Some(Ok(Some(event))) => call.note(event),
            Some(end) => break assert_eq!(end.unwrap(), None),
            None => tokio::time::sleep(Duration::from_millis(1)).await,
        }
    }
    call.assert(b"a*Ok*", &["f saved"], &[("f", "x\r\0\x18")]);
}

#[tokio::test(start_paused = true)]
async fn a_hang_up_at_any_byte_leaves_the_file_whole_or_absent() {
    let all = exchange();
    let whole_from = all.len() - b"\r\n\x11".len() - sign_off().len() - b"Ok*".len();
    for length in 0..all.len() {
        let call = Call::new(vec![(0, all[..length].to_vec())]).run().await;
        let files = fs::read_dir(&call.folder).unwrap().count();
        assert_eq!(files, usize::from(length >= whole_from), "{length}");
    }
    let call = Call::after_start(&[&offer(b"f\x004"), &data(0, "ab")]);
    call.run().await.assert(b"", &["f CutShort"], &[]);
}

#[tokio::test(start_paused = true)]
async fn text_that_looks_like_a_start_is_all_shown() {
    let long = [START, &[b'x'; 100_000]].concat();
    let echoed = [START, READY_WITH_ESCAPES].concat();
    let followed = [START, b"and so on"].concat();
    for text in [
        &b"***\x18B0000"[..],
        b"**\x18B00000000000001",
        &followed,
        &long,
        &echoed,
    ] {
        let mut call = Call::new(vec![(0, text.to_vec()), (60_000, b"end".to_vec())]);
        let shown = call.session.wait_for(text, Duration::from_secs(10)).await;
        assert_eq!(shown.unwrap(), text);
        call.run().await.assert(b"end", &[], &[]);
    }
}

#[tokio::test(start_paused = true)]
async fn complaints_before_and_between_files_are_shown() {
    let call = Call::after_start(&[b"no x\r\n", &file(b"f", "a"), b"no y\r\n", &sign_off()]);
    (call.run().await).assert(b"no x\r\nno y\r\n", &["f saved"], &[("f", "a")]);
}

#[tokio::test(start_paused = true)]
async fn a_silent_sender_is_asked_again_and_then_given_up() {
    let call = Call::new(vec![
        (0, START.to_vec()),
        (1500, [offer(b"f\x004"), data(0, "ab")].concat()),
        (60_000, b"menu".to_vec()),
    ]);
    let call = call.run().await;
    call.assert(b"menu", &["f Timeout"], &[]);
    let requests = [header(Kind::ZRPOS, 0), header(Kind::ZRPOS, 2).repeat(3)].concat();
    assert_eq!(
        call.sent(),
        [READY_WITH_ESCAPES, &requests, CANCEL].concat()
    );
}

#[tokio::test(start_paused = true)]
async fn a_file_may_not_be_shorter_than_stated_nor_pass_the_limit() {
    let call = Call::after_start(&[
        &file(b"short\x005", "abc"),
        &file(b"grown\x001", "abc"),
        &offer(b"large\x00101"),
        &file(b"liar\x001", &"x".repeat(101)),
    ]);
    let outcomes = [
        "short CutShort",
        "grown saved",
        "large TooLarge",
        "liar TooLarge",
    ];
    call.run().await.assert(b"", &outcomes, &[("grown", "abc")]);
}

#[tokio::test(start_paused = true)]
async fn a_file_that_the_sender_leaves_unfinished_fails() {
    let call = Call::after_start(&[
        &[offer(b"one"), data(0, "a"), header(Kind::ZEOF, 2)].concat(),
        &[offer(b"two"), data(0, "a"), sign_off()].concat(),
    ]);
    (call.run().await).assert(b"", &["one CutShort", "two CutShort"], &[]);
}

#[tokio::test(start_paused = true)]
async fn names_are_cleaned_and_replace_nothing() {
    let call = Call::after_start(&[
        &file(b"../../.a\x1b", "1"),
        &file(b"C:\\FILES\\a", "2"),
        &file(b"caf\x82", "3"),
        &file(b"..", "4"),
        &sign_off(),
    ]);
    call.run().await.assert(
        b"",
        &["a saved", "a saved", "café saved", "unnamed saved"],
        &[("a", "1"), ("a.1", "2"), ("café", "3"), ("unnamed", "4")],
    );
}

#[tokio::test(start_paused = true)]
async fn gaps_and_repeats_never_reach_the_file() {
    let mut damaged = data(2, "cd");
    damaged[22] ^= 1;
    let call = Call::after_start(&[
        &[offer(b"f"), offer(b"f"), data(0, "ab"), damaged].concat(),
        &[data(4, "ef"), data(1, "bcd"), data(0, "a"), data(4, "ef")].concat(),
        &[header(Kind::ZEOF, 6), header(Kind::ZEOF, 6), sign_off()].concat(),
    ]);
    (call.run().await).assert(b"", &["f saved"], &[("f", "abcdef")]);
}

#[tokio::test(start_paused = true)]
async fn endless_fruitless_frames_end_the_transfer() {
    let call = Call::after_start(&[&offer(b"f"), &data(9, "a").repeat(50)]);
    call.run().await.assert(b"", &["f Protocol"], &[]);
}

#[tokio::test(start_paused = true)]
async fn a_cancel_of_the_sender_gives_the_session_back() {
    let call = Call::after_start(&[&offer(b"f"), &data(0, "abc")[..23], CANCEL, b"menu"]);
    call.run().await.assert(b"menu", &["f CutShort"], &[]);
}

#[tokio::test(start_paused = true)]
async fn data_that_trails_a_cancel_is_not_shown_and_the_next_sender_is_heard() {
    let call = Call::after_start(&[
        &[&offer(b"f")[..], CANCEL, b"\x01late\x18P\x02", b"next"].concat(),
        &[START, &file(b"g", "a"), &sign_off()].concat(),
    ]);
    (call.run().await).assert(b"next", &["f CutShort", "g saved"], &[("g", "a")]);
}

#[tokio::test(start_paused = true)]
async fn our_cancel_drops_what_was_on_its_way_but_not_the_prompt() {
    let mut call = Call::new(vec![
        (0, [START, &offer(b"f")].concat()),
        (100, [&data(0, "abc")[..], b"\r\nmenu> "].concat()),
        (60_000, b"end".to_vec()),
    ]);
    call.until_started().await;
    call.session.cancel_download();
    let call = call.run().await;
    call.assert(b"\r\nmenu> end", &["f CutShort"], &[]);
    assert!(call.sent().ends_with(CANCEL));
}

#[tokio::test(start_paused = true)]
async fn input_waits_for_the_end_of_a_transfer_and_an_early_cancel_is_forgotten() {
    let mut call = Call::new(vec![
        (0, [START, &offer(b"f")].concat()),
        (
            100,
            [data(0, "a"), header(Kind::ZEOF, 1), sign_off()].concat(),
        ),
        (100, b"> ".to_vec()),
    ]);
    call.session.cancel_download();
    call.until_started().await;
    call.session.send("quit\n").await.unwrap();
    let waiting = call.session.wait_for("> ", Duration::from_secs(60));
    waiting.await.unwrap();
    assert!(call.sent().ends_with(b"**\x18B0800000000022d\r\x8aquit\n"));
    call.run().await.assert(b"", &["f saved"], &[("f", "a")]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1986), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_session_panics_or_stays_in_a_transfer(script in prop::collection::vec(any::<u8>(), 0..4000)) {
        fuzz::session(&script);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancel_that_is_repeated_at_every_poll_still_ends_the_download() {
    let mut call = Call::new(vec![
        (0, [START, &offer(b"f")].concat()),
        (600_000, b"end".to_vec()),
    ]);
    call.until_started().await;
    for _ in 0..1000 {
        call.session.cancel_download();
        let polled = tokio::time::timeout(Duration::from_millis(10), call.session.next_event());
        if let Ok(Ok(Some(SessionEvent::Download(download)))) = polled.await {
            assert!(matches!(download.state(), DownloadState::Failed(_)));
            return;
        }
    }
    panic!("the download has not ended");
}
