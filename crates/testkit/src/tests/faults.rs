use std::io::{ErrorKind, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::{Client, exchange};
use crate::{Fault, FtpMock, GopherMock, NntpMock};

fn gopher(fault: Fault) -> GopherMock {
    let gopher = GopherMock::start();
    gopher
        .file("/a", "0123456789")
        .file("/b", "abcdefghij")
        .fault(fault);
    gopher
}

#[test]
fn refusing_lasts_until_the_faults_are_cleared() {
    let gopher = gopher(Fault::refuse());
    assert_eq!(
        TcpStream::connect(gopher.address()).unwrap_err().kind(),
        ErrorKind::ConnectionRefused
    );
    gopher.clear_faults();
    assert_eq!(exchange(gopher.address(), "/a\r\n"), "0123456789");
}

#[test]
fn the_first_tries_fail() {
    let gopher = gopher(Fault::fail_first(2));
    for _ in 0..2 {
        let tried = TcpStream::connect(gopher.address()).and_then(|mut it| it.read(&mut [0]));
        assert_eq!(tried.unwrap_err().kind(), ErrorKind::ConnectionReset);
    }
    assert_eq!(exchange(gopher.address(), "/a\r\n"), "0123456789");
}

#[test]
fn a_cut_comes_at_the_very_byte() {
    for length in 0..=11 {
        let gopher = gopher(Fault::cut_after(length as u64));
        assert_eq!(
            exchange(gopher.address(), "/a\r\n"),
            "0123456789"[..length.min(10)]
        );
    }
}

#[test]
fn a_fault_keeps_to_its_request_and_its_times() {
    let gopher = gopher(Fault::cut_after(3).on("/B").times(1));
    let replies = ["/a\r\n", "/b\r\n", "/b\r\n"].map(|request| exchange(gopher.address(), request));
    assert_eq!(replies, ["0123456789", "abc", "abcdefghij"]);
}

#[test]
fn a_reset_is_no_clean_end() {
    let gopher = gopher(Fault::reset_after(4));
    let outcome = Client::to(gopher.address()).send("/a\r\n").try_rest();
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::ConnectionReset);
}

#[test]
fn a_stall_sends_nothing_more_and_stays_open() {
    let gopher = gopher(Fault::stall_after(4));
    let mut client = Client::to(gopher.address());
    assert_eq!(client.send("/a\r\n").bytes(4), b"0123");
    client
        .0
        .get_ref()
        .set_read_timeout(Some(Duration::from_millis(100)))
        .unwrap();
    assert!(matches!(
        client.try_rest().unwrap_err().kind(),
        ErrorKind::WouldBlock | ErrorKind::TimedOut
    ));
    drop(client);
    gopher.assert_closed();
}

#[test]
fn a_line_never_ends() {
    let gopher = gopher(Fault::endless_line_after(2));
    let bytes = Client::to(gopher.address()).send("/a\r\n").bytes(3 << 20);
    assert!(bytes.starts_with(b"01x") && !bytes.contains(&b'\n'));
}

#[test]
fn slow_faults_take_their_time_and_lose_nothing() {
    let time = Duration::from_millis(60);
    for fault in [
        Fault::trickle(2, time / 4),
        Fault::pause_after(5, time),
        Fault::delay(time),
    ] {
        let (gopher, start) = (gopher(fault), Instant::now());
        assert_eq!(exchange(gopher.address(), "/a\r\n"), "0123456789");
        assert!(start.elapsed() >= time);
    }
}

#[test]
fn pipelined_requests_share_one_delay() {
    // One delay for each would outlast the client's timeout.
    let news = NntpMock::start();
    news.fault(Fault::delay(Duration::from_millis(100)));
    let mut client = Client::greeted(news.address());
    client.send("DATE\r\n".repeat(1000));
    let start = Instant::now();
    for _ in 0..1000 {
        assert!(client.line().starts_with("111") && start.elapsed() < Duration::from_secs(30));
    }
}

#[test]
fn replies_are_replaced_or_reworded() {
    let ftp = FtpMock::start();
    ftp.directory("/a")
        .directory("/b")
        .fault(Fault::greeting("220-odd\n220\n"));
    ftp.fault(Fault::replace("cwd a", "550 no\r\n"))
        .fault(Fault::reword("CWD b", "200 fine\r\n"));
    assert_eq!(
        exchange(ftp.address(), "CWD a\r\nCWD b\r\nPWD\r\n"),
        "220-odd\n220\n550 no\r\n200 fine\r\n257 \"/b\" is the current directory\r\n"
    );
}

#[test]
fn a_fault_reaches_an_open_connection_and_counts_from_then() {
    let ftp = FtpMock::start();
    let mut client = Client::greeted(ftp.address());
    ftp.fault(Fault::cut_after(3));
    assert_eq!(client.send("NOOP\r\n").rest(), "200");
}

#[test]
fn a_busy_server_turns_the_next_client_away() {
    let ftp = FtpMock::start();
    ftp.fault(Fault::busy_above(1));
    let first = Client::greeted(ftp.address());
    assert_eq!(
        Client::to(ftp.address()).rest(),
        "421 Too many connections\r\n"
    );
    drop(first);
    Client::greeted(ftp.assert_closed().address());
}

#[test]
fn a_fault_on_data_spares_the_control_connection() {
    let ftp = FtpMock::start();
    ftp.file("/a", "0123456789")
        .fault(Fault::cut_after(4).on_data());
    let mut control = Client::greeted(ftp.address());
    for _ in 0..2 {
        let mut data = control.passive();
        assert!(control.ask("RETR a").starts_with("150"));
        assert_eq!(data.rest(), "0123");
        assert!(control.line().starts_with("426"));
    }
}

#[test]
fn any_other_fault_counts_control_and_data_together() {
    let ftp = FtpMock::start();
    ftp.file("/a", "0123456789")
        .fault(Fault::reword("RETR", "150\r\n"))
        .fault(Fault::cut_after(7).on("RETR"));
    let mut control = Client::greeted(ftp.address());
    let mut data = control.passive();
    assert_eq!(control.send("RETR a\r\n").rest(), "150\r\n");
    assert_eq!(data.rest(), "01");
}
