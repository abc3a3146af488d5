//! The run's cookie jar: filled before a fetch, and written after it.

use std::io::stdin;
use std::path::Path;

use anyget::http::CookieJar;
use anyget::{Result, local_file};

use crate::args::CookieArgs;
use crate::console::Console;
use crate::output::Output;

/// Reads the files of `-b` into the jar, and gives it to the flags if they ask for cookies.
pub(crate) fn load(args: &mut CookieArgs, jar: &CookieJar, console: Console) -> Result<()> {
    for name in args.files() {
        let read = match name {
            "" => Ok(()),
            "-" => jar.read(stdin(), "standard input"),
            _ => jar.read_file(name),
        };
        match read {
            // `-b jar -c jar` starts with no file.
            Err(error) if local_file::is_missing(&error) => {
                if args.cookie_jar.as_deref() != Some(Path::new(name)) {
                    console.warning(format_args!("there is no cookie file {name}"));
                }
            }
            read => read?,
        }
    }
    let has_files = args.files().next().is_some();
    match args.junk_session_cookies {
        true if has_files => jar.end_session(),
        true => console.warning("-j has no effect; it applies to a cookie file of -b"),
        false => {}
    }
    args.jar = (has_files || args.cookie_jar.is_some()).then(|| jar.clone());
    Ok(())
}

pub(crate) fn save(args: &CookieArgs) -> Result<()> {
    match args.cookie_jar.as_deref().zip(args.jar.as_ref()) {
        Some((path, jar)) if path == Path::new("-") => Output::stdout().write(jar.to_bytes()),
        Some((path, jar)) => jar.save(path),
        None => Ok(()),
    }
}
