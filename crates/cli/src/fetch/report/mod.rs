//! What a script asks to be told of each URL: `-w`, `-D`, `-i` and `--etag-save`.

mod variables;
mod write_out;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyget::{Error, Result, TransferLog, Url, header_text};

use super::run::Run;
use super::targets::Target;
use crate::args::FetchArgs;
use crate::output::Output;
use crate::user_file::unwritable;
use variables::Transfer;
use write_out::{WriteOut, inert};

pub(super) struct Reports<'a> {
    args: &'a FetchArgs,
    write_out: Option<WriteOut>,
    /// `None` if the heads go to standard output, or nowhere.
    head_file: Option<File>,
    /// By their positions among the URLs.
    running: HashMap<usize, Running>,
}

struct Running {
    url: Option<Url>,
    file: Option<PathBuf>,
    log: TransferLog,
    has_dumped_heads: bool,
}

impl<'a> Reports<'a> {
    pub(super) fn new(run: Run<'a>) -> Result<Self> {
        let flags = &run.args.script;
        let write_out = flags
            .write_out
            .as_ref()
            .map(|it| WriteOut::new(it, run.console));
        let path = flags.dump_header.as_deref().filter(|path| !is_stdout(path));
        let create = |path| File::create(path).map_err(|error| unwritable(path, error));
        Ok(Self {
            args: run.args,
            write_out: write_out.transpose()?,
            head_file: path.map(create).transpose()?,
            running: HashMap::new(),
        })
    }

    /// Gives the target's request a log, if any flag will read it.
    pub(super) fn watch(&mut self, mut target: Target) -> Target {
        let flags = &self.args.script;
        let is_wanted = flags.has_reports() || flags.show_headers || flags.etag_save.is_some();
        if !is_wanted || self.running.contains_key(&target.position) {
            return target;
        }
        let needs_heads = self.write_out.as_ref().is_some_and(WriteOut::needs_heads);
        let log = TransferLog::new()
            .with_heads(needs_heads || flags.show_headers || flags.dump_header.is_some());
        target.request = target.request.map(|request| request.with_log(log.clone()));
        let running = Running {
            url: (target.request.as_ref().ok()).map(|request| request.url().without_password()),
            file: target.file.clone(),
            log,
            has_dumped_heads: false,
        };
        self.running.insert(target.position, running);
        target
    }

    /// Writes the heads that come before content that is shown: those of `-D`, and then of `-i`.
    pub(super) fn before_content(&mut self, position: usize, output: &mut Output) -> Result<()> {
        self.dump_heads(position)?;
        match self
            .running
            .get(&position)
            .filter(|_| self.args.script.show_headers)
        {
            Some(running) => write_heads(&running.log.report().heads, output),
            None => Ok(()),
        }
    }

    /// Reports on a URL that is over. `saved_as` is the name that its file got.
    pub(super) fn finish(
        &mut self,
        position: usize,
        saved_as: Option<&Path>,
        error: Option<&Error>,
    ) -> Result<()> {
        self.dump_heads(position)?;
        let Some(running) = self.running.remove(&position) else {
            return Ok(());
        };
        let report = &running.log.report();
        // After a failure the old ETag stays, or the next run would take the file for up to date.
        if let (Some(path), Some(metadata), None) =
            (&self.args.script.etag_save, &report.metadata, error)
            && (metadata.etag().is_some() || !metadata.is_unchanged())
        {
            let line = metadata
                .etag()
                .map(|etag| inert(etag) + "\n")
                .unwrap_or_default();
            match is_stdout(path) {
                true => Output::stdout().write(line)?,
                false => fs::write(path, line).map_err(|error| unwritable(path, error))?,
            }
        }
        let transfer = Transfer {
            position,
            url: running.url.as_ref(),
            is_head: self.args.request.head,
            file: saved_as.or(running.file.as_deref()),
            report,
            error,
        };
        (self.write_out.as_ref()).map_or(Ok(()), |it| it.print(&transfer, &mut Output::stdout()))
    }

    fn dump_heads(&mut self, position: usize) -> Result<()> {
        let Some(path) = &self.args.script.dump_header else {
            return Ok(());
        };
        let Some(running) = self
            .running
            .get_mut(&position)
            .filter(|it| !it.has_dumped_heads)
        else {
            return Ok(());
        };
        running.has_dumped_heads = true;
        let heads = running.log.report().heads;
        match (&mut self.head_file, Output::own_terminal_at(path)) {
            (None, _) => write_heads(&heads, &mut Output::stdout()),
            (_, Some(mut terminal)) => write_heads(&heads, &mut terminal),
            (Some(file), None) => file
                .write_all(&heads)
                .map_err(|error| unwritable(path, error)),
        }
    }
}

fn write_heads(heads: &[u8], output: &mut Output) -> Result<()> {
    match output.is_terminal() {
        true => output.write(inert(&header_text(heads).replace("\r\n", "\n"))),
        false => output.write(heads),
    }
}

/// Opening `/dev/stdout` again would write over what a file there has got so far.
fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}
