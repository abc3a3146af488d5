//! What `-z` and `--etag-compare` make a request depend on.

use std::path::Path;

use anyget::{Error, ErrorKind, Request, Result, Timestamp, local_file};

use super::run::Run;
use crate::console::Console;
use crate::user_file;

#[derive(Default)]
pub(super) struct Conditions {
    newer_than: Option<Timestamp>,
    no_newer_than: Option<Timestamp>,
    etag: Option<String>,
}

impl Conditions {
    pub(super) fn new(run: Run<'_>) -> Result<Self> {
        let mut conditions = Self::default();
        if let Some(given) = &run.args.request.time_cond {
            let signed = given
                .to_str()
                .filter(|text| text.starts_with(['-', '+']) && !given.exists());
            let time = time_of(
                signed.map_or(given, |text| Path::new(&text[1..])),
                run.console,
            )?;
            match signed.is_some_and(|text| text.starts_with('-')) {
                true => conditions.no_newer_than = time,
                false => conditions.newer_than = time,
            }
        }
        if let Some(path) = &run.args.script.etag_compare {
            conditions.etag = etag_in(path)?;
        }
        Ok(conditions)
    }

    pub(super) fn apply(&self, request: Request) -> Request {
        request
            .with_if_modified_since(self.newer_than)
            .with_if_unmodified_since(self.no_newer_than)
            .with_if_none_match(self.etag.clone())
    }
}

/// A missing file sets no condition, as on a nightly job's first run.
fn time_of(path: &Path, console: Console) -> Result<Option<Timestamp>> {
    match path.metadata().and_then(|facts| facts.modified()) {
        Ok(time) => Ok(Timestamp::from_system_time(time)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let text = path.to_string_lossy();
            // Such a name is a file's, even if it holds a date.
            if text.contains(['.', '/']) {
                return Ok(None);
            }
            let date = date(&text);
            if date.is_none() && text.bytes().filter(u8::is_ascii_digit).count() >= 4 {
                console.warning(format_args!(
                    "-z {text} is no file, and no date such as 1 Jan 2030"
                ));
            }
            Ok(date)
        }
        Err(error) => {
            let doing = format!("can't read the date of {}", path.display());
            Err(Error::from_io(ErrorKind::ReadFile, doing, error))
        }
    }
}

/// A header's date, `20300101` or `2030-01-01`, perhaps with a time. With no zone it is UTC.
fn date(text: &str) -> Option<Timestamp> {
    const MONTHS: &str = "JanFebMarAprMayJunJulAugSepOctNovDec";
    let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let digits = day.replace('-', "");
    let spelled = match digits.len() == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        true => {
            let month = digits[4..6].parse::<usize>().ok()?.checked_sub(1)?;
            let month = MONTHS.get(3 * month..3 * month + 3)?;
            format!(
                "{} {month} {} {}",
                &digits[6..],
                &digits[..4],
                time.trim_end_matches('Z')
            )
        }
        false => text.to_owned(),
    };
    Timestamp::from_unix(Timestamp::parse(spelled)?.to_unix())
}

fn etag_in(path: &Path) -> Result<Option<String>> {
    let text = match user_file::text(path) {
        Err(error) if local_file::is_missing(&error) => return Ok(None),
        read => read?,
    };
    let etag = text.trim();
    if etag.contains(char::is_control) {
        let message = format!("{} holds more than one line with an ETag", path.display());
        return Err(Error::new(ErrorKind::Usage, message).with_hint("name a file of --etag-save"));
    }
    Ok((!etag.is_empty()).then(|| etag.to_owned()))
}
