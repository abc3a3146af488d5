//! What this run and earlier ones have saved.

use anyget::{Charset, Result, Timestamp, Url};
use rusqlite::{Row, params};

use super::columns::{Text, optional, stored_enum};
use super::database::State;
use crate::digest::Digest;
use crate::local_path::LocalPath;

/// Whether `a` and `A` are one file on the system's usual file system.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));
/// How many resources are read at a time, when all are gone through.
const PAGE_SIZE: i64 = 256;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, url, kind, path, wanted_path, parent, size, written, sha256, source_sha256,
                 etag, modified, charset, listed_as, checked, run, is_fresh FROM resources ",
            $rest
        )
    };
}

stored_enum! {
    Kind {
        File = "file",
        Page = "page",
        Style = "style",
        /// A gopher menu, saved as a `gophermap`.
        Menu = "menu",
        Folder = "folder",
    }
}

/// A URL that has a file or a folder in the copy. URLs with the same content may share a file.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// Later resources have higher ones. 0 until it is stored.
    pub(crate) id: i64,
    pub(crate) url: Url,
    pub(crate) kind: Kind,
    pub(crate) path: LocalPath,
    pub(crate) wanted_path: LocalPath,
    /// The page or listing that last led to it.
    pub(crate) parent: Option<Url>,
    /// A folder has none.
    pub(crate) file: Option<SavedFile>,
    pub(crate) etag: Option<String>,
    pub(crate) modified: Option<Timestamp>,
    pub(crate) charset: Option<Charset>,
    /// The size and date in its listing.
    pub(crate) listed_as: Option<String>,
    /// When the server was last asked, in seconds since 1970.
    pub(crate) checked: i64,
    /// The last run that found it to be current.
    pub(crate) run: i64,
    /// Whether a run that was interrupted saved it, so that the next need not fetch it again.
    pub(crate) is_fresh: bool,
}

/// A file as we wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SavedFile {
    pub(crate) size: u64,
    /// Its date on the disk, in nanoseconds since 1970.
    pub(crate) written: i64,
    pub(crate) digest: Digest,
    /// Of what the server sent. It differs for a menu, and for a page with converted links.
    pub(crate) source: Digest,
}

impl Kind {
    pub(crate) fn has_links(self) -> bool {
        matches!(self, Self::Page | Self::Style)
    }
}

impl Resource {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (kind, path): (Kind, LocalPath) = (row.get(2)?, row.get(3)?);
        let file = || {
            Ok::<_, rusqlite::Error>(SavedFile {
                size: row.get::<_, i64>(6)?.cast_unsigned(),
                written: row.get(7)?,
                digest: row.get(8)?,
                source: row.get::<_, Option<_>>(9)?.map_or_else(|| row.get(8), Ok)?,
            })
        };
        Ok(Self {
            id: row.get(0)?,
            url: row.get::<_, Text<Url>>(1)?.0,
            kind,
            wanted_path: row.get::<_, Option<_>>(4)?.unwrap_or_else(|| path.clone()),
            path,
            parent: optional(row, 5)?,
            file: (kind != Kind::Folder).then(file).transpose()?,
            etag: row.get(10)?,
            modified: optional(row, 11)?,
            charset: (row.get::<_, Option<String>>(12)?).and_then(|it| Charset::from_label(&it)),
            listed_as: row.get(13)?,
            checked: row.get(14)?,
            run: row.get(15)?,
            is_fresh: row.get(16)?,
        })
    }
}

impl State {
    pub(crate) fn resource(&self, url: &Url) -> Result<Option<Resource>> {
        self.row(select!("WHERE url = ?"), [url.as_str()], Resource::from_row)
    }

    pub(crate) fn resources_at(&self, path: &LocalPath) -> Result<Vec<Resource>> {
        let mut found = self.rows(select!("WHERE path = ?"), [path], Resource::from_row)?;
        found.retain(|resource| IGNORES_CASE || resource.path == *path);
        Ok(found)
    }

    /// The next few resources that are older than `id`, newest first. So children come before parents.
    pub(crate) fn resources_before(&self, id: i64) -> Result<Vec<Resource>> {
        let sql = select!("WHERE id < ? ORDER BY id DESC LIMIT ?");
        self.rows(sql, [id, PAGE_SIZE], Resource::from_row)
    }

    /// The same, but only those that this run has not found to be current.
    pub(crate) fn unconfirmed_before(&self, id: i64) -> Result<Vec<Resource>> {
        let sql = select!("WHERE id < ? AND run != ? ORDER BY id DESC LIMIT ?");
        self.rows(sql, [id, self.run, PAGE_SIZE], Resource::from_row)
    }

    /// The same, but only this run's pages, styles, menus and folders, and files that had to take another name.
    pub(crate) fn to_finish_before(&self, id: i64) -> Result<Vec<Resource>> {
        let sql = select!(
            "WHERE id < ? AND run = ? AND (kind != 'file' OR wanted_path IS NOT NULL)
             ORDER BY id DESC LIMIT ?"
        );
        self.rows(sql, [id, self.run, PAGE_SIZE], Resource::from_row)
    }

    /// The digests of what servers sent, where a saved file is made from that.
    pub(crate) fn sources(&self) -> Result<Vec<Digest>> {
        let sql = "SELECT source_sha256 FROM resources WHERE source_sha256 IS NOT NULL";
        self.rows(sql, [], |row| row.get(0))
    }

    pub(crate) fn put_resource(&self, resource: &Resource) -> Result<()> {
        let sql = "INSERT INTO resources (url, kind, path, wanted_path, parent, size, written, sha256,
                       source_sha256, etag, modified, charset, listed_as, checked, run, is_fresh)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)
                   ON CONFLICT (url) DO UPDATE SET (kind, path, wanted_path, parent, size, written,
                       sha256, source_sha256, etag, modified, charset, listed_as, checked, run, is_fresh)
                       = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)";
        let file = resource.file;
        let values = params![
            resource.url.as_str(),
            resource.kind,
            resource.path,
            Some(&resource.wanted_path).filter(|&wanted| *wanted != resource.path),
            resource.parent.as_ref().map(Url::as_str),
            file.map(|file| file.size.cast_signed()),
            file.map(|file| file.written),
            file.map(|file| file.digest),
            file.and_then(|file| Some(file.source).filter(|&source| source != file.digest)),
            resource.etag,
            resource.modified.map(Text),
            resource.charset.map(Charset::name),
            resource.listed_as,
            resource.checked,
            resource.run,
            resource.is_fresh,
        ];
        self.execute(sql, values).map(drop)
    }

    pub(crate) fn remove_resource(&self, resource: &Resource) -> Result<()> {
        let sql = "DELETE FROM resources WHERE url = ?";
        self.execute(sql, [resource.url.as_str()]).map(drop)
    }
}
