//! Telling a loop or an endless site from a large one.
//!
//! None of this applies once the user has set a depth.

use std::cell::Cell;

use anyget::Url;

use crate::family::Family;
use crate::state::{Ancestor, Role, Visit};

/// A folder that holds so many copies of itself, one inside the other, is a loop. Linux gives up at 40.
const MAX_REPEATS: usize = 12;
/// How many folders deep a URL may lie below its start URL.
const MAX_LEVELS: usize = 64;
/// How many links may lead from a start URL to a page. A calendar has no last one.
const MAX_STEPS: u32 = 500;
/// Few sites have many pages that are more than so many links away. One that branches for ever has.
const FAR: u32 = 8;
const MAX_FAR_PAGES: u32 = 10_000;
const MAX_PAGES: u32 = 1_000_000;

/// What is given up, so that the mirror ends.
pub(crate) struct Cut {
    /// A folder whose whole content goes, or else only the URL itself.
    pub(crate) folder: Option<Url>,
    pub(crate) reason: String,
}

#[derive(Default)]
pub(crate) struct Budget {
    pages: u32,
    far_pages: u32,
    /// How often a tree was too deep.
    deep_trees: Cell<u32>,
}

impl Budget {
    /// Counts a page or a listing that has been read.
    pub(crate) fn count(&mut self, visit: &Visit) {
        self.pages = self.pages.saturating_add(1);
        self.far_pages = self.far_pages.saturating_add(is_far(visit).into());
    }

    /// Judges a URL that is about to be fetched.
    pub(crate) fn check(&self, visit: &Visit, start: &Url) -> Option<Cut> {
        let top = start.path().trim_end_matches('/').matches('/').count();
        if visit.url.path().matches('/').count() > top + MAX_LEVELS {
            // A tree that keeps proving endless is cut nearer to its top each time.
            self.deep_trees.update(|count| count.saturating_add(1));
            let levels = MAX_LEVELS
                .checked_shr(self.deep_trees.get())
                .unwrap_or(0)
                .max(1);
            let names: Vec<_> = visit.url.path_segments().take(top + levels).collect();
            let folder = visit.url.with_path(&format!("/{}/", names.join("/")));
            return Some(Cut {
                folder: Some(folder.with_query(None)),
                reason: format!("its folders go more than {MAX_LEVELS} deep"),
            });
        }
        if visit.role == Role::File {
            return None;
        }
        let reason = if visit.steps > MAX_STEPS {
            format!("it is more than {MAX_STEPS} links from the start")
        } else if is_far(visit) && self.far_pages >= MAX_FAR_PAGES {
            format!("more than {MAX_FAR_PAGES} pages are over {FAR} links from the start")
        } else if self.pages >= MAX_PAGES {
            format!("there are more than {MAX_PAGES} pages and folders")
        } else {
            return None;
        };
        let folder = None;
        Some(Cut { folder, reason })
    }
}

fn is_far(visit: &Visit) -> bool {
    visit.steps > FAR && Family::of(&visit.url).is_hypertext()
}

/// How a listing stands to those above it.
pub(crate) enum Repetition {
    None,
    /// It is the same as one above it. Real trees can be so, but not for long.
    Suspect,
    /// The loop starts at the listing with this id.
    Loop(i64),
}

pub(crate) fn repetition(visit: &Visit, fingerprint: u64) -> Repetition {
    let is_same = |ancestor: &&Ancestor| ancestor.fingerprint == fingerprint;
    let same: Vec<_> = visit.ancestors.iter().filter(is_same).collect();
    match same.len() {
        MAX_REPEATS.. => Repetition::Loop(same[1].id),
        0 => Repetition::None,
        _ => Repetition::Suspect,
    }
}

/// Whether a symbolic link with this target leads to a folder that the link lies in.
pub(crate) fn leads_up(link: &Url, target: &str) -> bool {
    let path = link.path().trim_end_matches('/');
    let target = anyget::url::percent::encode_path(target.as_bytes());
    // A first name with a colon must not be read as a scheme.
    let reference = if target.starts_with('/') {
        target
    } else {
        format!("./{target}")
    };
    link.with_path(path).join(&reference).is_ok_and(|target| {
        let rest = path.strip_prefix(target.path().trim_end_matches('/'));
        rest.is_some_and(|rest| rest.starts_with('/'))
    })
}
