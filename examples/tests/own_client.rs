//! Testing a client of one's own against the kit. Nothing here uses the anyget library.
//!
//! `cargo test -p anyget-examples own_client`

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use anyget_testkit::{Fault, GopherMock, Menu};

/// The client under test: the titles of a gopher menu.
fn titles(server: SocketAddr, selector: &str) -> io::Result<Vec<String>> {
    let mut socket = TcpStream::connect(server)?;
    write!(socket, "{selector}\r\n")?;
    let mut menu = String::new();
    socket.read_to_string(&mut menu)?;
    let items = menu
        .strip_suffix(".\r\n")
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    let title = |item: &str| Some(item.get(1..)?.split('\t').next()?.to_owned());
    Ok(items.lines().filter_map(title).collect())
}

fn garden() -> GopherMock {
    let gopher = GopherMock::start();
    gopher.menu(
        "/garden",
        Menu::new().info("Welcome").item('0', "Beans", "/beans"),
    );
    gopher
}

#[test]
fn it_asks_once_and_reads_the_titles() {
    let gopher = garden();
    gopher.expect_times("/garden", 1);
    assert_eq!(
        titles(gopher.address(), "/garden").unwrap(),
        ["Welcome", "Beans"]
    );
}

#[test]
fn it_copes_with_a_slow_line() {
    let gopher = garden();
    gopher.fault(Fault::trickle(3, Duration::from_millis(1)));
    assert_eq!(
        titles(gopher.address(), "/garden").unwrap(),
        ["Welcome", "Beans"]
    );
}

#[test]
fn it_notices_a_menu_that_is_cut_short() {
    let gopher = garden();
    gopher.fault(Fault::cut_after(20));
    let error = titles(gopher.address(), "/garden").unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof);
}
