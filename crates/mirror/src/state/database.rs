//! Opening the database, its transactions, and the run that it is in.

use std::path::{Path, PathBuf};

use anyget::{Error, ErrorKind, Redirect, Result, Url};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row};

use super::columns::Text;
use crate::digest::Digest;

/// "anyg" in ASCII. It marks the database as a mirror's state.
const APPLICATION_ID: i32 = 0x616E_7967;
const VERSION: i32 = 1;

/// A transaction is always open. What is not committed is fetched again after a crash.
pub(crate) struct State {
    connection: Connection,
    path: PathBuf,
    /// Counts the runs in this folder. One that is continued keeps its number.
    pub(crate) run: i64,
}

impl State {
    /// The caller has locked the folder.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path).map_err(|error| describe(path, error))?;
        connection.set_prepared_statement_cache_capacity(64);
        let state = Self {
            connection,
            path: path.to_owned(),
            run: 0,
        };
        state.batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF")?;
        let number = |sql| Ok::<_, Error>(state.row(sql, [], |row| row.get(0))?.unwrap_or(0));
        let is_new = number("SELECT count(*) FROM sqlite_schema")? == 0;
        match (
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
        ) {
            _ if is_new => {}
            (APPLICATION_ID, VERSION) => state.check()?,
            (APPLICATION_ID, version @ 2..) => {
                let message = format!(
                    "{} is of version {version}, from a later anyget",
                    path.display()
                );
                return Err(Error::new(ErrorKind::ReadFile, message).with_hint("upgrade anyget"));
            }
            _ => return Err(damaged(path, "it is not the state of a mirror")),
        }
        // As with the saved files, a commit survives a killed process without waiting for the disk.
        state.batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        state.batch("PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 10000; BEGIN")?;
        if is_new {
            state.batch(include_str!("schema.sql"))?;
            state.batch(&format!(
                "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}"
            ))?;
        }
        Ok(state)
    }

    /// Continues the last run if it is of this job and did not finish. Else starts a new one.
    pub(crate) fn begin_run(&mut self, job: Digest) -> Result<()> {
        let sql = "SELECT number, job = ? AND NOT is_finished FROM run";
        let last = self.row(sql, [job], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let (number, continues) = last.ok_or_else(|| damaged(&self.path, "it has no run"))?;
        self.run = number;
        if continues {
            self.batch("UPDATE visits SET status = 'pending' WHERE status IN ('running', 'failed', 'missing')")
        } else {
            self.run = number.saturating_add(1);
            self.batch("DELETE FROM visits; DELETE FROM moved_starts")?;
            let sql = "UPDATE run SET number = ?, job = ?, is_finished = 0";
            self.execute(sql, (self.run, job)).map(drop)
        }
    }

    /// If it `was_interrupted` by failures that may pass, the next run trusts what this one saved.
    pub(crate) fn finish_run(&self, was_interrupted: bool) -> Result<()> {
        if !was_interrupted {
            self.batch("UPDATE resources SET is_fresh = 0 WHERE is_fresh")?;
        }
        self.batch("UPDATE run SET is_finished = 1; DELETE FROM visits")?;
        self.commit()
    }

    pub(crate) fn commit(&self) -> Result<()> {
        self.execute("COMMIT", [])?;
        self.execute("BEGIN", []).map(drop)
    }

    /// Where a server has sent a start URL.
    pub(crate) fn moved_start(&self, start: usize) -> Result<Option<Redirect>> {
        let sql = "SELECT url, is_hand_over FROM moved_starts WHERE start = ?";
        self.row(sql, [start as i64], |row| {
            let Text::<Url>(url) = row.get(0)?;
            Ok(if row.get(1)? {
                Redirect::hand_over(url)
            } else {
                Redirect::to(url)
            })
        })
    }

    pub(crate) fn move_start(&self, start: usize, to: &Url, is_hand_over: bool) -> Result<()> {
        let sql = "INSERT INTO moved_starts VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET url = ?2, is_hand_over = is_hand_over AND ?3";
        (self.execute(sql, (start as i64, to.as_str(), is_hand_over))).map(drop)
    }

    /// Says how many rows were changed.
    pub(super) fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        let statement = self.connection.prepare_cached(sql);
        let changed = statement.and_then(|mut statement| statement.execute(values));
        changed.map_err(|error| describe(&self.path, error))
    }

    /// The first row, if there is one.
    pub(super) fn row<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let statement = self.connection.prepare_cached(sql);
        let row = statement.and_then(|mut statement| statement.query_row(values, read).optional());
        row.map_err(|error| describe(&self.path, error))
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let statement = self.connection.prepare_cached(sql);
        let rows = statement.and_then(|mut statement| statement.query_map(values, read)?.collect());
        rows.map_err(|error| describe(&self.path, error))
    }

    fn batch(&self, sql: &str) -> Result<()> {
        (self.connection.execute_batch(sql)).map_err(|error| describe(&self.path, error))
    }

    /// Damage must show now, and not after it has made us remove a file.
    fn check(&self) -> Result<()> {
        match self.row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
            Some(verdict) if verdict == "ok" => Ok(()),
            verdict => Err(damaged(&self.path, verdict.unwrap_or_default())),
        }
    }
}

fn describe(path: &Path, error: rusqlite::Error) -> Error {
    use ErrorCode::*;
    match error.sqlite_error_code() {
        Some(
            DiskFull | SystemIoFailure | CannotOpen | ReadOnly | PermissionDenied | DatabaseBusy,
        ) => {
            let message = format!("can't write {}: {error}", path.display());
            Error::new(ErrorKind::Write, message).with_source(error)
        }
        _ => damaged(path, &error).with_source(error),
    }
}

fn damaged(path: &Path, how: impl std::fmt::Display) -> Error {
    let message = format!("{} is damaged: {how}", path.display());
    Error::new(ErrorKind::ReadFile, message).with_hint(
        "remove that file; the next run then fetches everything, and loses no saved file",
    )
}
