//! Each call here would wait for ever, so a cancel that is missed hangs the test.

use std::io::Read;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyget::blocking::{CancelHandle, Client, Response};
use anyget::save::{Destination, Event, Outcome, Retry, SaveOptions};
use anyget::view::ViewOptions;
use anyget::{
    ByteStream, Bytes, Context, Error, ErrorKind, Metadata, Reading, Request, Result, Url,
};
use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock};

const FOR_EVER: Duration = Duration::from_secs(1_000_000);

fn patient_client() -> Client {
    let context = Context::new().with_idle_timeout(None);
    Client::from_async(anyget::Client::new().with_context(context)).unwrap()
}

/// Runs the job on a thread, and cancels it once it has had time to get stuck.
fn cancelled<T: Send>(client: &Client, job: impl FnOnce(Client) -> T + Send) -> T {
    let stop = CancelHandle::new();
    let client = client.clone().with_cancel_handle(&stop);
    thread::scope(|scope| {
        let worker = scope.spawn(|| job(client));
        thread::sleep(Duration::from_millis(50));
        stop.cancel();
        worker.join().unwrap()
    })
}

#[track_caller]
fn assert_cancels<T>(job: impl FnOnce(Client) -> Result<T> + Send) {
    let error = cancelled(&patient_client(), |client| job(client).err()).unwrap();
    assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
    assert_eq!(error.kind().exit_code(), 42);
    assert!(!error.is_retryable());
}

#[test]
fn opening_and_waiting_to_retry() {
    let (silent, busy) = (FtpMock::start(), HttpMock::start());
    silent.fault(Fault::stall_after(0));
    assert_cancels(|client| client.open(silent.url("/a")));
    assert_cancels(|client| client.open_once(silent.url("/a")));
    busy.fault(Fault::refuse());
    let retry = Retry::new(9).with_fixed_wait(FOR_EVER);
    assert_cancels(|client| client.open_with_retry(busy.url("/"), retry, |_, _| {}));
}

#[test]
fn reading_a_stream_a_listing_or_a_page() {
    let (web, gopher) = (HttpMock::start(), GopherMock::start());
    web.file("/a.html", "<p>word ".repeat(9000));
    web.fault(Fault::stall_after(5000));
    gopher.file("/a", "a").fault(Fault::stall_after(3));
    let page = |client: &Client| client.open(web.url("/a.html#absent"));

    assert_cancels(|client| page(&client)?.into_stream()?.into_bytes(1 << 20));
    assert_cancels(|client| {
        let read = page(&client)?.into_stream()?.read_to_end(&mut Vec::new());
        read.map_err(Error::from)
    });
    assert_cancels(|client| client.read(page(&client)?, &Reading::new()));
    assert_cancels(|client| client.view(page(&client)?, &ViewOptions::new()));
    assert_cancels(|client| client.list_links(page(&client)?));
    assert_cancels(|client| client.open(gopher.url("/"))?.into_listing()?.into_entries());
    web.assert_closed();

    let (menu, stop) = (GopherMock::start(), CancelHandle::new());
    menu.file("/a", "a");
    let client = patient_client().with_cancel_handle(&stop);
    let entries = client.open(menu.url("/")).unwrap().into_listing().unwrap();
    stop.cancel();
    let kinds: Vec<_> = entries.take(9).map(|it| it.unwrap_err().kind()).collect();
    assert_eq!(kinds, [ErrorKind::Cancelled]);
}

#[test]
fn waiting_in_a_session() {
    // It neither reads nor writes.
    let board = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("telnet://{}", board.local_addr().unwrap());
    let call = |client: Client| client.open(url.as_str())?.into_session();
    assert_cancels(|client| call(client)?.next_event());
    assert_cancels(|client| call(client)?.next_event_within(FOR_EVER));
    assert_cancels(|client| call(client)?.wait_for("never", FOR_EVER));
    assert_cancels(|client| -> Result<()> {
        let mut session = call(client)?;
        loop {
            session.send([b'x'; 65_536])?;
        }
    });
}

#[test]
fn a_stream_that_never_pauses() {
    let endless = || {
        let chunks = futures_util::stream::repeat(Ok(Bytes::from_static(b"x")));
        let metadata = Metadata::new(&Url::parse("http://h.example/a")?);
        Response::new(metadata, ByteStream::from_stream(chunks))
    };
    let nowhere = Destination::file("/dev/null");
    assert_cancels(|client| client.save_response(endless()?, nowhere, &SaveOptions::new()));
    let folder = tempfile::tempdir().unwrap();
    let file = Destination::folder(folder.path());
    assert_cancels(|client| client.save_response(endless()?, file, &SaveOptions::new()));
}

#[test]
fn a_cancelled_save_is_resumed_and_the_client_goes_on() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempfile::tempdir()?);
    let content = "0123456789".repeat(100_000);
    web.file("/a", &*content);
    web.fault(Fault::stall_after(600_000).times(1));
    let (client, stop) = (patient_client(), CancelHandle::new());
    let (here, button) = (Destination::folder(folder.path()), stop.clone());
    let options = SaveOptions::new().with_progress(move |_, event| {
        if let Event::Advanced { .. } = event {
            button.cancel();
        }
    });
    let job = client.clone().with_cancel_handle(&stop);
    let stopped = job.save(web.url("/a"), here.clone(), &options);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(stop.is_cancelled() && !folder.path().join("a").exists());
    let later = job.open(web.url("/a"));
    assert_eq!(later.unwrap_err().kind(), ErrorKind::Cancelled);

    let saved = client.save(web.url("/a"), here, &SaveOptions::new().with_resume(true))?;
    assert_eq!(saved.outcome(), Outcome::Resumed);
    assert!(std::fs::read(saved.path())? == content.as_bytes());
    Ok(())
}

#[test]
fn downloads_that_had_ended_keep_their_results() -> Result<()> {
    let (quick, silent, folder) = (HttpMock::start(), HttpMock::start(), tempfile::tempdir()?);
    quick.file("/a", "a");
    silent.fault(Fault::stall_after(0));
    let requests: [Request; 2] = [silent.url("/b").parse()?, quick.url("/a").parse()?];
    let downloads = requests.map(|request| (request, Destination::folder(folder.path())));
    let kind = |result: &Result<_>| result.as_ref().err().map(Error::kind);

    let (stop, (told, first_ended)) = (CancelHandle::new(), mpsc::channel());
    let options = SaveOptions::new().with_progress(move |_, event| {
        if let Event::Finished { .. } = event {
            let _ = told.send(());
        }
    });
    let (client, batch) = (
        patient_client().with_cancel_handle(&stop),
        downloads.clone(),
    );
    let worker = thread::spawn(move || client.save_all(batch, &options));
    first_ended.recv().unwrap();
    stop.cancel();
    let results: Vec<_> = worker.join().unwrap().iter().map(kind).collect();
    assert_eq!(results, [Some(ErrorKind::Cancelled), None]);

    let stop = CancelHandle::new();
    let mut queue = (patient_client().with_cancel_handle(&stop)).queue(&SaveOptions::new());
    for (request, destination) in downloads {
        queue.push(request, destination);
    }
    assert_eq!(queue.next().unwrap().index, 1);
    stop.cancel();
    let rest: Vec<_> = queue.map(|it| (it.index, kind(&it.result))).collect();
    assert_eq!(rest, [(0, Some(ErrorKind::Cancelled))]);
    Ok(())
}
