use std::io::Read;
use std::net::TcpListener;

use super::{Client, assert_holds};
use crate::{Fault, FtpMock, Setup, Tls};

fn fetch(control: &mut Client, command: &str) -> String {
    let mut data = control.passive();
    assert_holds(&control.ask(command), "150");
    let content = data.rest();
    drop(data);
    assert_holds(&control.line(), "226");
    content
}

#[test]
fn files_are_converted_restarted_and_listed() {
    let ftp = FtpMock::start();
    ftp.file("/pub/a b.txt", "one\ntwo\r\n")
        .directory("/pub/empty")
        .home("/pub");
    let control = &mut Client::greeted(ftp.address());
    assert_eq!(fetch(control, "RETR a b.txt"), "one\r\ntwo\r\n");
    control.ask("TYPE I");
    control.ask("REST 2");
    assert_eq!(fetch(control, "RETR /pub/a b.txt"), "e\ntwo\r\n");
    assert_eq!(fetch(control, "RETR ../../pub/a b.txt"), "one\ntwo\r\n");
    assert_eq!(fetch(control, "NLST"), "a b.txt\r\nempty\r\n");
    assert_holds(
        &fetch(control, "LIST -la"),
        "ftp               9 Sep  9  2001 a b.txt\r\nd",
    );
    assert_holds(
        &fetch(control, "MLSD"),
        "type=file;size=9;modify=20010909014640; a b.txt\r\n",
    );
    for command in [
        "RETR empty",
        "CWD a b.txt",
        "SIZE none",
        "STOR x",
        "LIST none",
    ] {
        assert_holds(&control.ask(command), "550");
    }
}

#[test]
fn an_old_server_can_be_imitated() {
    let ftp = FtpMock::start();
    ftp.listing("/", "A.TXT;1\r\n")
        .without("size")
        .passive_address([10, 0, 0, 5].into());
    let control = &mut Client::greeted(ftp.address());
    assert_eq!(fetch(control, "LIST"), "A.TXT;1\r\n");
    assert_holds(&control.ask("MLSD"), "500");
    assert_holds(&control.ask("PASV"), "(10,0,0,5,");
    let features = control.send("FEAT\r\nQUIT\r\n").rest();
    assert!(features.contains("MDTM") && !features.contains("SIZE") && !features.contains("MLST"));
}

#[test]
fn active_mode_goes_only_to_the_client() {
    let ftp = FtpMock::start();
    ftp.file("/a", "abc");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let mut control = Client::greeted(ftp.address());
    assert_holds(&control.ask(&format!("EPRT |1|127.0.0.2|{port}|")), "504");
    assert_holds(&control.ask("PORT 1,2,3"), "501");
    assert_holds(
        &control.ask(&format!("PORT 127,0,0,1,{},{}", port / 256, port % 256)),
        "200",
    );
    control.ask("RETR a");
    let mut content = String::new();
    listener
        .accept()
        .unwrap()
        .0
        .read_to_string(&mut content)
        .unwrap();
    assert_eq!(content, "abc");
}

#[test]
fn a_login_and_tls_can_be_required() {
    let ftp = FtpMock::start();
    ftp.require_login("ann", "pw");
    let mut control = Client::greeted(ftp.address());
    let commands = [
        "PWD", "PASS pw", "USER ann", "PASS no", "ACCT x", "PWD", "PASS pw", "PWD",
    ];
    let codes = commands.map(|command| control.ask(command)[..3].to_owned());
    assert_eq!(
        codes,
        ["530", "503", "331", "530", "530", "530", "230", "257"]
    );

    let ftp = FtpMock::start_with(Setup::new().tls(Tls::Required)).unwrap();
    assert_eq!(
        Client::greeted(ftp.address()).ask("USER ann"),
        "530 TLS is required"
    );
}

#[test]
fn an_urgent_abort_ends_a_transfer() {
    let ftp = FtpMock::start();
    ftp.file("/a", "abc").fault(Fault::stall_after(1).on_data());
    let mut control = Client::greeted(ftp.address());
    let mut data = control.passive();
    assert_holds(&control.ask("RETR a"), "150");
    assert_eq!(data.bytes(1), b"a");
    // Python's ftplib sends it so, and waits with the data connection open.
    let socket = socket2::SockRef::from(control.0.get_ref());
    socket.send_out_of_band(b"ABOR\r\n").unwrap();
    assert_holds(&control.line(), "426");
    assert_holds(&control.line(), "226");
    assert_holds(&control.ask("ABOR"), "225");
}
