//! Completions and the manual page, made from the definition of the flags.

use std::io;
use std::process::ExitCode;

use anyget::Result;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::output::Output;

pub(super) fn completions(shell: Shell, mut definition: clap::Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition, "anyget", &mut script);
    Output::stdout().write(script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page with a section for each subcommand, so that there is one file to install.
pub(super) fn man_page(definition: clap::Command) -> Result<ExitCode> {
    let mut command = definition.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    page.extend(b".SH SYNOPSIS\n\\fBanyget\\fR [\\fIOPTIONS\\fR] \\fIURL\\fR...\n.br\n");
    page.extend(b"\\fBanyget\\fR \\fICOMMAND\\fR ...\n");
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    describe_subcommands(&command, &mut page)?;
    let exit_codes = command.get_after_long_help().map(ToString::to_string);
    page.extend(
        format!(
            ".SH EXIT STATUS\n.nf\n{}\n.fi\n",
            exit_codes.unwrap_or_default()
        )
        .bytes(),
    );
    Output::stdout().write(page)?;
    Ok(ExitCode::SUCCESS)
}

/// The text of `docs/flags.md`.
pub(super) fn flag_tables(definition: &clap::Command) -> Result<ExitCode> {
    let mut tables: Vec<(&str, String)> = Vec::new();
    for flag in definition
        .get_arguments()
        .filter(|flag| !flag.is_positional())
    {
        let (heading, row) = (
            flag.get_help_heading().unwrap_or("General"),
            table_row(flag),
        );
        match tables.iter_mut().find(|table| table.0 == heading) {
            Some((_, rows)) => *rows += &row,
            None => tables.push((heading, row)),
        }
    }
    let mut page =
        "# Flags\n\n`anyget man --markdown` writes this page from the definition of the flags. \
        See also [the command line](command-line.md) and [coming from curl](curl.md).\n"
            .to_owned();
    for (heading, rows) in tables {
        page += &format!("\n## {heading}\n\n| Flag | Meaning |\n| --- | --- |\n{rows}");
    }
    Output::stdout().write(page)?;
    Ok(ExitCode::SUCCESS)
}

fn table_row(flag: &clap::Arg) -> String {
    let short = flag.get_short().map(|letter| format!("-{letter}"));
    let long = flag.get_long_and_visible_aliases().into_iter().flatten();
    let names = Vec::from_iter(
        short
            .into_iter()
            .chain(long.map(|name| format!("--{name}"))),
    );
    let value = flag
        .get_value_names()
        .filter(|_| flag.get_action().takes_values());
    let value = value
        .map(|names| format!(" {}", names[0]))
        .unwrap_or_default();
    let help = flag
        .get_long_help()
        .or(flag.get_help())
        .map(ToString::to_string);
    let mut help = help
        .unwrap_or_default()
        .replace("\n\n", ". ")
        .replace('*', "\\*");
    if let [default] = flag.get_default_values() {
        help += &format!(" [default: {}]", default.to_string_lossy());
    }
    let [names, help] = [names.join(", ") + &value, help].map(|cell| cell.replace('|', "\\|"));
    format!("| `{names}` | {help} |\n")
}

fn describe_subcommands(parent: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            describe_subcommands(command, page)?;
            continue;
        }
        let man = Man::new(command.clone());
        let mut sections = Vec::new();
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(format!(".SS {}\n", command.get_bin_name().unwrap_or_default()).bytes());
        let lines = sections.split_inclusive(|&byte| byte == b'\n');
        page.extend(lines.filter(|line| !line.starts_with(b".SH")).flatten());
    }
    Ok(())
}
