//! The URLs of this run: its queue, and all that it has seen.

use anyget::{Result, Timestamp, Url};
use rusqlite::{Row, params};

use super::columns::{Text, optional, stored_enum};
use super::database::State;
use crate::family::host_folder;

stored_enum! {
    /// What a URL is expected to open.
    Role {
        Listing = "listing",
        /// A symbolic link, which may lead to a file or a folder.
        Link = "link",
        /// A page, a style, or whatever a start URL opens.
        Page = "page",
        File = "file",
    }
}

stored_enum! {
    Status {
        Pending = "pending",
        /// It waits until nothing else is left to do.
        Held = "held",
        Running = "running",
        /// It is done, and all that it lists or links to has been seen.
        Walked = "walked",
        Done = "done",
        Redirected = "redirected",
        Skipped = "skipped",
        /// The server says that it has no such thing.
        Missing = "missing",
        Failed = "failed",
    }
}

/// A listing above a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ancestor {
    pub(crate) id: i64,
    /// A hash of its entries.
    pub(crate) fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Visit {
    /// 0 until it is stored.
    pub(crate) id: i64,
    pub(crate) url: Url,
    pub(crate) role: Role,
    /// Which start URL it lies under.
    pub(crate) start: usize,
    /// The page or listing that led to it. A start URL has none.
    pub(crate) parent: Option<i64>,
    /// The links and levels from the start URL, as the user counts them.
    pub(crate) depth: u32,
    /// The same, counting redirects and what pages need too.
    pub(crate) steps: u32,
    pub(crate) is_requisite: bool,
    /// Whether a listing above it repeats an earlier one, as in a loop.
    pub(crate) is_suspect: bool,
    pub(crate) ancestors: Vec<Ancestor>,
    /// The name of an article or a hit.
    pub(crate) name: Option<String>,
    /// As its listing states them.
    pub(crate) size: Option<u64>,
    pub(crate) modified: Option<Timestamp>,
}

impl Visit {
    pub(crate) fn of_start(url: Url, start: usize) -> Self {
        Self {
            id: 0,
            url,
            role: Role::Page,
            start,
            parent: None,
            depth: 0,
            steps: 0,
            is_requisite: false,
            is_suspect: false,
            ancestors: Vec::new(),
            name: None,
            size: None,
            modified: None,
        }
    }

    /// A visit to what this one lists or links to.
    pub(crate) fn child(&self, url: Url, role: Role, is_requisite: bool) -> Self {
        Self {
            role,
            parent: Some(self.id),
            depth: self.depth.saturating_add((!is_requisite).into()),
            steps: self.steps.saturating_add(1),
            is_requisite,
            ..Self::of_start(url, self.start)
        }
    }

    /// Listings come first and the deepest of them first, so that an endless tree soon shows.
    fn rank(&self) -> i64 {
        match self.role {
            Role::File => 0,
            _ => -1 - self.url.path().trim_end_matches('/').matches('/').count() as i64,
        }
    }

    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let ancestors: Vec<u8> = row.get(9)?;
        let ancestor = |pair: &[[u8; 8]]| Ancestor {
            id: i64::from_be_bytes(pair[0]),
            fingerprint: u64::from_be_bytes(pair[1]),
        };
        Ok(Self {
            id: row.get(0)?,
            url: row.get::<_, Text<Url>>(1)?.0,
            role: row.get(2)?,
            start: row.get::<_, u32>(3)? as usize,
            parent: row.get(4)?,
            depth: row.get(5)?,
            steps: row.get(6)?,
            is_requisite: row.get(7)?,
            is_suspect: row.get(8)?,
            ancestors: ancestors
                .as_chunks()
                .0
                .chunks_exact(2)
                .map(ancestor)
                .collect(),
            name: row.get(10)?,
            size: row.get::<_, Option<i64>>(11)?.map(i64::cast_unsigned),
            modified: optional(row, 12)?,
        })
    }
}

impl State {
    /// Adds a visit unless its URL has been seen. One that is still held takes the lesser depth.
    pub(crate) fn add_visit(&self, visit: &Visit, status: Status) -> Result<()> {
        let ancestors: Vec<_> = (visit.ancestors.iter())
            .flat_map(|it| [it.id.to_be_bytes(), it.fingerprint.to_be_bytes()].concat())
            .collect();
        let sql =
            "INSERT INTO visits (url, server, status, rank, role, start, parent, depth, steps,
                       is_requisite, is_suspect, ancestors, name, size, modified)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (url) DO UPDATE SET depth = excluded.depth
                   WHERE status = 'held' AND excluded.depth < depth";
        let values = params![
            visit.url.as_str(),
            host_folder(&visit.url),
            status,
            visit.rank(),
            visit.role,
            visit.start as i64,
            visit.parent,
            visit.depth,
            visit.steps,
            visit.is_requisite,
            visit.is_suspect,
            ancestors,
            visit.name,
            visit.size.map(u64::cast_signed),
            visit.modified.map(Text),
        ];
        self.execute(sql, values).map(drop)
    }

    /// The servers that have pending visits, by their [folders](host_folder).
    pub(crate) fn pending_servers(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT server FROM visits WHERE status = 'pending'";
        self.rows(sql, [], |row| row.get(0))
    }

    pub(crate) fn next_visit(&self, server: &str) -> Result<Option<Visit>> {
        let sql = "SELECT id, url, role, start, parent, depth, steps, is_requisite, is_suspect,
                       ancestors, name, size, modified
                   FROM visits WHERE status = 'pending' AND server = ? ORDER BY rank, id LIMIT 1";
        self.row(sql, [server], Visit::from_row)
    }

    pub(crate) fn count_remaining(&self) -> Result<u64> {
        let sql = "SELECT (SELECT count(*) FROM visits WHERE status = 'pending')
                        + (SELECT count(*) FROM visits WHERE status = 'held')";
        let count = self.row(sql, [], |row| row.get::<_, i64>(0))?;
        Ok(count.unwrap_or(0).cast_unsigned())
    }

    pub(crate) fn set_status(&self, visit: &Visit, status: Status) -> Result<()> {
        let sql = "UPDATE visits SET status = ? WHERE id = ?";
        self.execute(sql, (status, visit.id)).map(drop)
    }

    /// `None` if this run has not seen the URL.
    pub(crate) fn status_of(&self, url: &Url) -> Result<Option<Status>> {
        let sql = "SELECT status FROM visits WHERE url = ?";
        self.row(sql, [url.as_str()], |row| row.get(0))
    }

    pub(crate) fn url_of(&self, id: i64) -> Result<Option<Url>> {
        let url = self.row("SELECT url FROM visits WHERE id = ?", [id], |row| {
            row.get(0)
        })?;
        Ok(url.map(|Text(url)| url))
    }

    /// Makes the held visits pending. They are no longer suspect. `false` if there were none.
    pub(crate) fn release_held(&self) -> Result<bool> {
        let sql = "UPDATE visits SET status = 'pending', is_suspect = 0, ancestors = x''
                   WHERE status = 'held'";
        Ok(self.execute(sql, [])? > 0)
    }

    /// Gives up a folder and all that is still to come from it, running or not.
    pub(crate) fn skip_all_under(&self, folder: &Url) -> Result<()> {
        let sql = "UPDATE visits SET status = 'skipped'
                   WHERE (url = ?1 OR url BETWEEN ?1 || '/' AND ?1 || '/' || char(127))
                   AND status IN ('pending', 'held', 'running')";
        (self.execute(sql, [folder.as_str().trim_end_matches('/')])).map(drop)
    }

    /// Whether a URL has been seen that needs this one's name for a folder.
    pub(crate) fn has_visits_under(&self, url: &Url) -> Result<bool> {
        let sql = "SELECT 1 FROM visits WHERE url BETWEEN ?1 || '/' AND ?1 || '/' || char(127)
                   AND status NOT IN ('skipped', 'missing', 'redirected')";
        Ok(self.row(sql, [url.as_str()], |_| Ok(()))?.is_some())
    }

    pub(crate) fn set_redirect(&self, visit: &Visit, to: &Url) -> Result<()> {
        let sql = "UPDATE visits SET redirect = ? WHERE id = ?";
        self.execute(sql, (to.as_str(), visit.id)).map(drop)
    }

    pub(crate) fn redirect_of(&self, url: &Url) -> Result<Option<Url>> {
        let sql = "SELECT redirect FROM visits WHERE url = ?";
        Ok(self
            .row(sql, [url.as_str()], |row| optional(row, 0))?
            .flatten())
    }
}
