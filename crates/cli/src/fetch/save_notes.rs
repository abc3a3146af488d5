//! Notes on what was saved, where that is not what the person may expect.

use std::collections::HashSet;
use std::path::PathBuf;

use anyget::Url;
use anyget::save::Saved;

use super::run::Run;

/// So many files are told of together. A clash with an earlier file names only the later one.
const MAX_FILES: usize = 10_000;
const MAX_FOLDERS_NAMED: usize = 20;

pub(super) struct SaveNotes<'a> {
    run: Run<'a>,
    files: Vec<SavedFile>,
    /// The first of the listings that a list of URLs named.
    folders: Vec<Url>,
    folder_count: usize,
}

struct SavedFile {
    position: usize,
    url: Url,
    path: PathBuf,
    /// The name that it wanted, if it got another.
    lost_name: Option<PathBuf>,
    is_cut: bool,
}

impl<'a> SaveNotes<'a> {
    pub(super) fn new(run: Run<'a>) -> Self {
        Self {
            run,
            files: Vec::new(),
            folders: Vec::new(),
            folder_count: 0,
        }
    }

    pub(super) fn add(&mut self, position: usize, url: Url, saved: &Saved) {
        let args = self.run.args;
        let wants_entries = args.presentation.listing_format().is_some() || args.request.head;
        if saved.is_listing() && position >= args.urls.len() && !wants_entries {
            self.folder_count += 1;
            if self.folders.len() < MAX_FOLDERS_NAMED {
                self.folders.push(url.clone());
            }
        }
        let (path, wanted) = (saved.path(), saved.wanted_path());
        self.files.push(SavedFile {
            position,
            url,
            path: path.to_owned(),
            lost_name: (path != wanted).then(|| wanted.to_owned()),
            is_cut: saved.is_cut(),
        });
    }

    pub(super) fn is_full(&self) -> bool {
        self.files.len() >= MAX_FILES
    }

    /// Says which URL got which name where one was taken, and which listings a default limit cut.
    pub(super) fn tell_of_files(&mut self) {
        let (mut files, console) = (std::mem::take(&mut self.files), self.run.console);
        files.sort_unstable_by_key(|file| file.position);
        let contested: HashSet<_> = files.iter().flat_map(|file| &file.lost_name).collect();
        for file in &files {
            let path = file.path.display();
            if file.lost_name.is_some() || contested.contains(&file.path) {
                let url = file.url.without_password().readable();
                console.note(format_args!("{url} is saved as {path}"));
            }
            if file.is_cut && self.run.args.request.limit.is_none() {
                let note = format_args!("{path} has only the best hits; --limit 0 gives all");
                console.note(note);
            }
        }
    }

    /// A list that `--urls` made of a folder names its subfolders, but not the files in them.
    pub(super) fn end(&self) {
        if self.folders.is_empty() {
            return;
        }
        let console = self.run.console;
        console.note("only the listings of these were saved, and not the files that they hold:");
        for url in &self.folders {
            console.note(format_args!("  {}", url.without_password().readable()));
        }
        if self.folder_count > self.folders.len() {
            let more = self.folder_count - self.folders.len();
            console.note(format_args!("  and {more} more, saved as NAME.listing"));
        }
        console
            .note("to get those, use --urls on each, or copy the whole tree: anyget --mirror URL");
    }
}
