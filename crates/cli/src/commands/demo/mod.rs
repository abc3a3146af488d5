//! `anyget demo`: one URL of every scheme, opened on mock servers.

mod world;

use std::process::ExitCode;
use std::time::Duration;

use anyget::{Body, Client, Entry, Form, Reading, Result, Session, SessionEvent, Url};

use self::world::World;
use crate::output::Output;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TEXT: usize = 64 * 1024;

pub(super) async fn run() -> Result<ExitCode> {
    let world = World::start()?;
    // A new client ignores the machine's proxies, which could not reach our loopback.
    let client = Client::new().with_total_timeout(TIMEOUT);
    let mut output = Output::stdout();
    let (bold, plain) = if output.takes_styles() {
        ("\x1b[1m", "\x1b[0m")
    } else {
        ("", "")
    };

    output.write("Mock servers are running on loopback. Each URL below is opened for real.\n")?;
    for example in world.examples()? {
        output.write(format!("\n# {}\n", example.about))?;
        let mut next = Some(example.url);
        while let Some(url) = next {
            output.write(format!("{bold}$ anyget '{url}'{plain}\n"))?;
            let (text, first) = visit(&client, &url).await?;
            for line in text.trim_end().lines() {
                output.write(format!("{}\n", format!("  {line}").trim_end()))?;
            }
            next = first.filter(|_| example.follows_first);
        }
    }
    #[cfg(feature = "mirror")]
    {
        let url = world.tree()?;
        output.write(
            "\n# A mirror copies a whole tree, and a second run moves only what has changed\n",
        )?;
        let folder = tempfile::tempdir().map_err(world::no_temporary_file)?;
        for _ in 0..2 {
            output.write(format!(
                "{bold}$ anyget --mirror --strip-prefix '{url}'{plain}\n"
            ))?;
            output.write(mirror(&client, &url, folder.path()).await?)?;
        }
    }
    drop(world);
    output.write("\nThe servers have stopped. To keep some running: anyget mock DIR\n")?;
    Ok(ExitCode::SUCCESS)
}

/// What the URL shows, and if it is a listing, the first URL in it.
async fn visit(client: &Client, url: &Url) -> Result<(String, Option<Url>)> {
    let response = client.open(url).await?;
    let bytes = match response.body() {
        Body::Listing(_) => {
            let entries = response.into_listing()?.into_entries().await?;
            let line = |entry: &Entry| format!("{:<9}  {}\n", entry.kind().as_str(), entry.name());
            let first = entries.iter().find_map(Entry::url).cloned();
            return Ok((entries.iter().map(line).collect(), first));
        }
        Body::Session(_) => run_session(response.into_session()?).await?,
        _ => {
            let reading = Reading::new().with_form(Form::Readable);
            client
                .read(response, &reading)
                .await?
                .into_stream()
                .into_bytes(MAX_TEXT)
                .await?
        }
    };
    Ok((String::from_utf8_lossy(&bytes).into_owned(), None))
}

/// A line for each file of the copy.
#[cfg(feature = "mirror")]
async fn mirror(client: &Client, url: &Url, folder: &std::path::Path) -> Result<String> {
    let options = anyget_mirror::MirrorOptions::new().with_strip_prefix(true);
    let mut mirror = anyget_mirror::Mirror::start(client, [url], folder, &options)?;
    let mut lines = Vec::new();
    while let Some(report) = mirror.next_report().await? {
        if let Some(error) = report.error() {
            return Err(error.clone());
        }
        if let Some(path) = report.path().filter(|_| report.size().is_some()) {
            lines.push(format!("  {:<9}  {}\n", report.outcome(), path.display()));
        }
    }
    lines.sort();
    Ok(lines.concat())
}

async fn run_session(mut session: Session) -> Result<Vec<u8>> {
    let mut screen = session.wait_for(World::PROMPT, TIMEOUT).await?.to_vec();
    session.send(World::COMMAND).await?;
    while let Some(event) = session.next_event().await? {
        if let SessionEvent::Data(data) = event {
            screen.extend_from_slice(&data);
        }
    }
    Ok(screen)
}
