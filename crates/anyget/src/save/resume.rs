//! Whether the bytes of an earlier try may be continued. Files and pipes both ask here.

use std::time::SystemTime;

use super::event::Restart;
use super::validators::Validators;

/// How many of a file's last bytes are fetched again and compared, when validators can't settle it.
pub(super) const OVERLAP: u64 = 64 * 1024;

/// The start of a resource, which an earlier try has delivered.
#[derive(Clone, Debug)]
pub(super) struct Earlier {
    /// Never 0.
    pub(super) length: u64,
    pub(super) location: Location,
    pub(super) provenance: Provenance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Part,
    /// The file under the download's own name, last written at this time.
    File(SystemTime),
    /// The reader of a pipe has the bytes. They can be compared only as a whole, by their hash.
    Pipe,
}

/// What is known of where bytes came from.
#[derive(Clone, Debug)]
pub(super) enum Provenance {
    /// No validators were stored, so it is another program's work.
    Unknown,
    /// The stored validators are damaged, or of a later version.
    Unreadable,
    Known(Validators),
}

/// How far the new try has got.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stage<'a> {
    /// The request is still to be made. Only its URL and whether it is resumable are known.
    Asking(&'a Validators),
    /// The server has answered the request that [`Asking`](Self::Asking) called for.
    Answered {
        validators: &'a Validators,
        /// Where its content starts. `None` if its protocol has no ranges.
        offset: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    /// The content from this byte on follows the earlier bytes, or repeats their end.
    ContinueAt(u64),
    /// The content from this byte on must first be shown to match the earlier bytes.
    CompareFrom(u64),
    Restart(Restart),
    /// Nothing is missing.
    Done,
}

pub(super) fn decide(earlier: &Earlier, stage: Stage<'_>) -> Decision {
    let (Stage::Asking(theirs)
    | Stage::Answered {
        validators: theirs, ..
    }) = stage;
    let ours = match &earlier.provenance {
        Provenance::Unknown => None,
        Provenance::Unreadable => return Decision::Restart(Restart::Unproven),
        Provenance::Known(ours) => Some(ours),
    };
    if ours.is_some_and(|ours| !ours.has_url_of(theirs)) {
        return Decision::Restart(Restart::OtherUrl);
    }
    if !theirs.is_resumable() || ours.is_some_and(|ours| !ours.is_resumable()) {
        return Decision::Restart(Restart::Converted);
    }

    let (length, is_pipe) = (earlier.length, earlier.location == Location::Pipe);
    let is_strong = ours.is_some_and(Validators::is_strong);
    let is_whole = ours.and_then(Validators::size) == Some(length);
    // Never the very end, which many servers refuse.
    let asked = match (is_strong, is_whole) {
        (true, false) => length,
        (false, _) if is_pipe => 0,
        _ => length.saturating_sub(OVERLAP),
    };
    let Stage::Answered { offset, .. } = stage else {
        return match is_strong {
            true => Decision::ContinueAt(asked),
            false => Decision::CompareFrom(asked),
        };
    };

    if has_changed(earlier, ours, theirs) {
        return Decision::Restart(Restart::Changed);
    }
    let start = offset.unwrap_or(0);
    // A file starts again as cheaply as it passes over what it has. A pipe can only pass over.
    let sends_all = offset.is_none() || start == 0 && asked > 0;
    if start > asked || sends_all && !is_pipe {
        return Decision::Restart(Restart::CannotResume);
    }
    let is_confirmed = ours.is_some_and(|ours| ours.confirms(theirs));
    match is_strong {
        false => Decision::CompareFrom(start),
        true if !is_confirmed => Decision::Restart(Restart::Unproven),
        true if is_whole => Decision::Done,
        true => Decision::ContinueAt(start),
    }
}

fn has_changed(earlier: &Earlier, ours: Option<&Validators>, theirs: &Validators) -> bool {
    let is_shorter = theirs.size().is_some_and(|size| size < earlier.length);
    // A file that has not grown, but was changed after our copy was written, was edited.
    let is_edited = match (earlier.location, theirs.modified()) {
        (Location::File(written), Some(modified)) => {
            theirs.size() == Some(earlier.length) && modified.to_system_time() > written
        }
        _ => false,
    };
    is_shorter || is_edited || ours.is_some_and(|ours| ours.contradicts(theirs))
}
