//! What curl's command line has and clap's lacks: `-K`, `--next`, `--no-` before any switch, and
//! values that start with a dash.
//!
//! Each flag that is known comes out as one word, `--name` or `--name=value`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyget::{Error, ErrorKind, Result};
use clap::{Arg, Command};

use super::{config, foreign};
use crate::user_file;

/// These hold for the whole run, in whichever part they stand.
const GLOBAL: [&str; 7] = [
    "fail-early",
    "no-progress-meter",
    "parallel",
    "show-error",
    "silent",
    "stderr",
    "verbose",
];

/// A config file may name another, but not for ever.
const MAX_CONFIG_DEPTH: usize = 8;

/// The words of each part that `--next` divides, and at least one part.
pub(super) fn groups(definition: &Command, arguments: Vec<OsString>) -> Result<Vec<Vec<OsString>>> {
    let is_command = |word: &OsString| word == "help" || definition.find_subcommand(word).is_some();
    if arguments.first().is_some_and(is_command) {
        return Ok(vec![arguments]);
    }
    let mut words = Words {
        definition,
        global: Vec::new(),
        finished: Vec::new(),
        current: Vec::new(),
        config_depth: 0,
    };
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            words
                .current
                .extend([argument].into_iter().chain(&mut arguments));
        } else {
            words.take(argument, &mut arguments)?;
        }
    }
    if words.finished.is_empty() || !words.current.is_empty() {
        words.finished.push(words.current);
    }
    let with_global = |own| [words.global.clone(), own].concat();
    Ok(words.finished.into_iter().map(with_global).collect())
}

/// Whether these arguments surely need no flag that the definition lacks.
///
/// A value that looks like a flag makes it say no, which only costs time.
pub(super) fn are_all_defined(definition: &Command, arguments: &[OsString]) -> bool {
    // A config file may hold any flag.
    let is_enough = |flag: Option<&Arg>| flag.is_some_and(|flag| flag.get_id() != "config");
    arguments.iter().all(|word| {
        let text = word.to_string_lossy();
        match (text.strip_prefix("--"), text.strip_prefix('-')) {
            (Some(name), _) => is_enough(long(definition, name)),
            (_, Some(letters)) => letters.chars().all(|it| is_enough(short(definition, it))),
            // This is clap's own subcommand, which describes every flag.
            _ => word != "help",
        }
    })
}

struct Words<'a> {
    definition: &'a Command,
    global: Vec<OsString>,
    finished: Vec<Vec<OsString>>,
    current: Vec<OsString>,
    config_depth: usize,
}

type Rest<'a> = &'a mut dyn Iterator<Item = OsString>;

impl<'a> Words<'a> {
    fn take(&mut self, word: OsString, rest: Rest<'_>) -> Result<()> {
        match word.as_encoded_bytes() {
            [b'-', b'-', ..] => self.take_long(word, rest),
            [b'-', _, ..] => self.take_letters(&word, rest),
            _ => {
                self.current.push(word);
                Ok(())
            }
        }
    }

    fn take_long(&mut self, word: OsString, rest: Rest<'_>) -> Result<()> {
        let text = word.to_string_lossy().into_owned();
        let name = text[2..].split('=').next().unwrap_or_default();
        if let Some(flag) = long(self.definition, name) {
            let value = match text.contains('=') {
                true => Some(after(&word, "--=".len() + name.len())),
                false => needs_value(flag).then(|| rest.next()).flatten(),
            };
            return self.add(flag, value);
        }
        let opposite = name
            .strip_prefix("no-")
            .map_or(format!("no-{name}"), str::to_owned);
        if let Some(switch) =
            long(self.definition, &opposite).filter(|it| !it.get_action().takes_values())
        {
            let undone = long_form(switch);
            self.list_for(switch).retain(|word| *word != undone);
            return Ok(());
        }
        self.pass_on(&format!("--{name}"))
    }

    fn take_letters(&mut self, word: &OsStr, rest: Rest<'_>) -> Result<()> {
        let text = word.to_string_lossy();
        for (at, letter) in text.char_indices().skip(1) {
            let Some(flag) = short(self.definition, letter) else {
                self.pass_on(&format!("-{letter}"))?;
                continue;
            };
            let tail = &text[at + letter.len_utf8()..];
            if flag.get_action().takes_values() && !tail.is_empty() {
                let start = at + 1 + usize::from(tail.starts_with('='));
                return self.add(flag, Some(after(word, start)));
            }
            self.add(flag, needs_value(flag).then(|| rest.next()).flatten())?;
        }
        Ok(())
    }

    /// Leaves a flag that we don't define to clap, which knows `--version` and suggests spellings.
    fn pass_on(&mut self, flag: &str) -> Result<()> {
        foreign::refuse(flag)?;
        if self.config_depth > 0 {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("there is no flag {flag}"),
            ));
        }
        self.current.push(flag.into());
        Ok(())
    }

    fn add(&mut self, flag: &Arg, value: Option<OsString>) -> Result<()> {
        match (flag.get_long(), value) {
            (Some("config"), Some(path)) => return self.take_config(Path::new(&path)),
            (Some("next"), None) if self.current.is_empty() => {}
            (Some("next"), None) => self.finished.push(std::mem::take(&mut self.current)),
            (_, None) if needs_value(flag) => {
                let name = flag.get_long().unwrap_or_default();
                return Err(Error::new(
                    ErrorKind::Usage,
                    format!("--{name} needs a value"),
                ));
            }
            (_, value) => {
                let mut word = long_form(flag);
                word.extend(value.iter().flat_map(|value| [OsStr::new("="), value]));
                if self.config_depth > 0 {
                    check_value(flag, &word)?;
                }
                self.list_for(flag).push(word);
            }
        }
        Ok(())
    }

    fn take_config(&mut self, path: &Path) -> Result<()> {
        if self.config_depth == MAX_CONFIG_DEPTH {
            return Err(Error::new(
                ErrorKind::Usage,
                "config files name each other without end",
            ));
        }
        let text = user_file::text(path)?;
        self.config_depth += 1;
        for (number, line) in (1..).zip(text.lines()) {
            self.take_line(line).map_err(|error| {
                Error::new(
                    error.kind(),
                    format!("{}, line {number}: {error}", path.display()),
                )
            })?;
        }
        self.config_depth -= 1;
        Ok(())
    }

    fn take_line(&mut self, line: &str) -> Result<()> {
        let entry = config::entry(line).map_err(|fault| Error::new(ErrorKind::Usage, fault))?;
        let Some((flag, value)) = entry else {
            return Ok(());
        };
        let mut value = value.map(OsString::from).into_iter();
        self.take(flag.as_str().into(), &mut value)?;
        match value.next() {
            Some(_) => Err(Error::new(
                ErrorKind::Usage,
                format!("{flag} takes no value"),
            )),
            None => Ok(()),
        }
    }

    fn list_for(&mut self, flag: &Arg) -> &mut Vec<OsString> {
        match flag.get_long().is_some_and(|name| GLOBAL.contains(&name)) {
            true => &mut self.global,
            false => &mut self.current,
        }
    }
}

fn long<'a>(definition: &'a Command, name: &str) -> Option<&'a Arg> {
    definition.get_arguments().find(|flag| {
        flag.get_long() == Some(name) || flag.get_all_aliases().is_some_and(|it| it.contains(&name))
    })
}

fn short(definition: &Command, letter: char) -> Option<&Arg> {
    definition.get_arguments().find(|flag| {
        flag.get_short() == Some(letter)
            || (flag.get_all_short_aliases()).is_some_and(|it| it.contains(&letter))
    })
}

fn needs_value(flag: &Arg) -> bool {
    flag.get_action().takes_values() && flag.get_num_args().is_none_or(|it| it.min_values() > 0)
}

fn long_form(flag: &Arg) -> OsString {
    format!("--{}", flag.get_long().unwrap_or_default()).into()
}

/// Tries a value while its line is known, since clap's own error could not name that.
fn check_value(flag: &Arg, word: &OsStr) -> Result<()> {
    if !needs_value(flag) {
        return Ok(());
    }
    let alone = Arg::new("value").value_parser(flag.get_value_parser().clone());
    let bytes = word.as_encoded_bytes();
    let value = after(
        word,
        bytes
            .iter()
            .position(|&byte| byte == b'=')
            .map_or(0, |at| at + 1),
    );
    let tried = Command::new("anyget").arg(alone).try_get_matches_from([
        "anyget".into(),
        "--".into(),
        value,
    ]);
    tried.map(drop).map_err(|error| {
        let reason = std::error::Error::source(&error).map(ToString::to_string);
        let name = flag.get_long().unwrap_or_default();
        Error::new(
            ErrorKind::Usage,
            format!("the value of --{name} can't be used"),
        )
        .with_hint(reason.unwrap_or_else(|| error.kind().to_string()))
    })
}

/// A word without its first bytes, which are ASCII. The rest may be a name that is not UTF-8.
fn after(word: &OsStr, skipped: usize) -> OsString {
    let rest = &word.as_encoded_bytes()[skipped..];
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(rest).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(rest).into_owned().into()
}
