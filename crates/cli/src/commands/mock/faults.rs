//! The flags that make the mocks misbehave.

use std::time::Duration;

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::Fault;
use clap::{Args, FromArgMatches};
use serde_json::{Map, Value};

use crate::args::values::{byte_count, seconds};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Faults, for every protocol")]
pub(super) struct FaultArgs {
    /// Refuse all connections
    #[arg(long)]
    refuse: bool,

    /// Reset the first N connections of each scheme
    #[arg(long, value_name = "N")]
    fail_first: Option<u64>,

    /// Turn clients away while N are connected
    #[arg(long, value_name = "N")]
    busy_above: Option<usize>,

    /// Close each connection after so many bytes
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    cut_after: Option<u64>,

    /// Reset each connection after so many bytes
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    reset_after: Option<u64>,

    /// Fall silent after so many bytes
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    stall_after: Option<u64>,

    /// Send a line that never ends after so many bytes
    #[arg(long, value_name = "BYTES", value_parser = byte_count)]
    endless_line_after: Option<u64>,

    /// Send one byte at a time, this far apart
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    trickle: Option<Duration>,

    /// Add a round-trip delay to every reply
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    delay: Option<Duration>,

    /// Answer requests that start with REQUEST with REPLY and CR LF; may be repeated
    #[arg(long, num_args = 2, value_names = ["REQUEST", "REPLY"])]
    replace: Vec<String>,

    /// Apply the faults that take BYTES or SECONDS only to requests that start with this, such as RETR
    #[arg(long, value_name = "REQUEST")]
    fault_on: Option<String>,

    /// Apply --replace, and the faults that take BYTES or SECONDS, only N times for each scheme
    #[arg(long, value_name = "N")]
    fault_times: Option<u64>,
}

impl FaultArgs {
    /// The faults of an object whose keys are the flags' names. `on` and `times` need no `fault-`.
    pub(super) fn from_json(keys: &Map<String, Value>) -> Result<Vec<Fault>, String> {
        let flags = Self::augment_args(clap::Command::new("faults").no_binary_name(true));
        let parse = |words: &[String]| flags.clone().try_get_matches_from(words);
        let names = Vec::from_iter(flags.get_arguments().filter_map(|flag| flag.get_long()));
        let mut all_words = Vec::new();
        for (key, value) in keys {
            let spelled = key.replace('_', "-");
            let is_meant =
                |name: &&&str| **name == spelled || name.strip_prefix("fault-") == Some(&spelled);
            let name = names.iter().find(is_meant).ok_or_else(|| {
                format!(
                    "there is no key {key:?}: the keys are scheme, {}",
                    names.join(", ")
                )
            })?;
            let words = as_flag(name, value).filter(|words| parse(words).is_ok());
            let wanted = || format!("{key:?} can't be {value}: it takes what --{name} takes");
            all_words.extend(words.ok_or_else(wanted)?);
        }
        let given = parse(&all_words).and_then(|matches| Self::from_arg_matches(&matches));
        let faults = given
            .map_err(|_| "a key is given twice, in two spellings")?
            .all();
        match faults.map_err(|error| error.message().to_owned())? {
            faults if faults.is_empty() => {
                Err(r#"no fault is named: add one, such as "cut-after": 100"#.into())
            }
            faults => Ok(faults),
        }
    }

    pub(super) fn all(&self) -> Result<Vec<Fault>> {
        let in_replies = [
            self.cut_after.map(Fault::cut_after),
            self.reset_after.map(Fault::reset_after),
            self.stall_after.map(Fault::stall_after),
            self.endless_line_after.map(Fault::endless_line_after),
            self.trickle.map(|pause| Fault::trickle(1, pause)),
            self.delay.map(Fault::delay),
        ];
        let mut faults: Vec<_> = in_replies.into_iter().flatten().collect();
        narrow(
            &mut faults,
            "--fault-on",
            self.fault_on.as_deref(),
            Fault::on,
        )?;
        for [request, reply] in self.replace.as_chunks().0 {
            faults.push(Fault::replace(request, format!("{reply}\r\n")));
        }
        narrow(&mut faults, "--fault-times", self.fault_times, Fault::times)?;

        faults.extend(self.refuse.then(Fault::refuse));
        faults.extend(self.fail_first.map(Fault::fail_first));
        faults.extend(self.busy_above.map(Fault::busy_above));
        Ok(faults)
    }
}

fn as_flag(name: &str, value: &Value) -> Option<Vec<String>> {
    let flag = format!("--{name}");
    Some(match value {
        Value::Bool(true) => vec![flag],
        Value::Bool(false) => Vec::new(),
        Value::Number(number) => vec![format!("{flag}={number}")],
        Value::String(text) => vec![format!("{flag}={text}")],
        Value::Array(values) => {
            let texts = values.iter().map(|value| Some(value.as_str()?.to_owned()));
            [Some(flag)]
                .into_iter()
                .chain(texts)
                .collect::<Option<_>>()?
        }
        Value::Null | Value::Object(_) => return None,
    })
}

fn narrow<T: Copy>(
    faults: &mut [Fault],
    flag: &str,
    value: Option<T>,
    change: fn(Fault, T) -> Fault,
) -> Result<()> {
    let Some(value) = value else {
        return Ok(());
    };
    if faults.is_empty() {
        let message = format!("{flag} has no fault to apply to");
        return Err(
            Error::new(ErrorKind::Usage, message).with_hint("add one, such as --cut-after 100")
        );
    }
    for fault in faults {
        *fault = change(fault.clone(), value);
    }
    Ok(())
}
