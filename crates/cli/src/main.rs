//! The anyget command: open any file, ftp, gopher, news, telnet, wais or http URL.

fn main() {}
