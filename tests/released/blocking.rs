use std::time::Duration;

use anyget::blocking::{Body, Client};
use anyget::save::{Destination, SaveOptions};
use anyget::{Reading, Result};
use anyget_testkit::{GopherMock, Script, TelnetMock};

#[test]
fn every_kind_of_body_without_async() -> Result<()> {
    let (gopher, telnet) = (GopherMock::start(), TelnetMock::start());
    gopher.file("/a.txt", "one\ntwo\n");
    telnet.dialogue(Script::new().send("> ").expect("hi\r\n").send("bye"));
    let client = Client::from_async(anyget::Client::new().with_max_size(100))?;

    let Body::Listing(mut menu) = client.open(gopher.url("/"))?.into_body() else {
        panic!("a menu is a listing");
    };
    let url = menu.next().unwrap()?.url().unwrap().clone();
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| client.open(&url)).join().unwrap());
    assert_eq!(
        std::io::read_to_string(elsewhere?.into_stream()?)?,
        "one\ntwo\n"
    );

    let document = client.read(
        client.open(url.with_fragment(Some("line=1")))?,
        &Reading::new(),
    )?;
    assert_eq!(document.into_stream().into_bytes(100)?, b"two\n");

    let folder = tempfile::tempdir()?;
    let saved = client.save(
        &url,
        Destination::folder(folder.path()),
        &SaveOptions::new(),
    )?;
    assert_eq!(saved.path(), folder.path().join("a.txt"));

    // A response outlives its client.
    let mut session = Client::new()?.open(telnet.url(""))?.into_session()?;
    session.wait_for("> ", Duration::from_secs(60))?;
    session.send("hi\n")?;
    assert_eq!(session.wait_for("bye", Duration::from_secs(60))?, "bye");
    Ok(())
}
