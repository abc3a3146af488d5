//! Logs in over telnet, runs one command and prints its output.
//!
//! `cargo run -p anyget-examples --bin telnet-login telnet://ann:secret@bbs.example uptime`

use std::time::Duration;

use anyget::blocking::Client;
use anyget::text::printable;
use anyget::{Login, Url};

const TIMEOUT: Duration = Duration::from_secs(30);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [url, command] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: telnet-login telnet://USER:PASSWORD@HOST COMMAND".into());
    };
    let url = Url::parse(url)?;
    let login = Login::from_url(&url).ok_or("the URL names no user")?;

    // Without its user, so that the server asks for both.
    let mut session = Client::new()?
        .open(url.without_userinfo())?
        .into_session()?;
    for (prompt, answer) in [
        ("login: ", login.user()),
        ("Password: ", login.password().unwrap_or_default()),
        ("$ ", command.as_bytes()),
    ] {
        session.wait_for(prompt, TIMEOUT)?;
        session.send([answer, b"\n"].concat())?;
    }
    let output = session.wait_for("$ ", TIMEOUT)?;
    session.send("exit\n")?;

    // The last line is the prompt, and the first may be the echo of the command.
    let output = String::from_utf8_lossy(&output);
    let (lines, _prompt) = output.rsplit_once('\n').unwrap_or_default();
    for line in lines.lines().skip(usize::from(session.is_remote_echo())) {
        println!("{}", printable(line.trim_end()));
    }
    Ok(())
}
