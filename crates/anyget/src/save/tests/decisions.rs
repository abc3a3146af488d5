//! The one decision about resuming, as a table.

use std::time::{Duration, SystemTime};

use crate::save::Restart::*;
use crate::save::resume::Decision::{self, *};
use crate::save::resume::{Earlier, Location, OVERLAP, Provenance, Stage, decide};
use crate::save::validators::Validators;
use crate::{Headers, Metadata, Timestamp, Url};

const LENGTH: u64 = 100_000;
const TAIL: u64 = LENGTH - OVERLAP;

/// Validators from the lines of their text form, written with commas.
fn facts(lines: &str) -> Validators {
    let lines = lines.split_terminator(", ").map(|line| format!("{line}\n"));
    let lines: String = lines.collect();
    Validators::parse(&format!("anyget-part 1\nurl u\nresumable yes\n{lines}end")).unwrap()
}

fn earlier(location: Location, stored: &str) -> Earlier {
    let provenance = match stored {
        "unknown" => Provenance::Unknown,
        "unreadable" => Provenance::Unreadable,
        lines => Provenance::Known(facts(lines)),
    };
    Earlier {
        length: LENGTH,
        location,
        provenance,
    }
}

#[test]
fn what_to_ask_for() {
    let both = |decision| [decision; 2];
    let compared = [CompareFrom(TAIL), CompareFrom(0)];
    for (stored, for_part_and_pipe) in [
        ("etag e", both(ContinueAt(LENGTH))),
        ("modified 5, size 200000", both(ContinueAt(LENGTH))),
        ("etag e, size 100000", both(ContinueAt(TAIL))),
        ("modified 5", compared),
        ("size 200000", compared),
        ("etag e, weak yes", compared),
        ("etag W/e, modified 5, size 200000", compared),
        ("unknown", compared),
        ("unreadable", both(Restart(Unproven))),
        ("etag e, url other", both(Restart(OtherUrl))),
        ("etag e, resumable no", both(Restart(Converted))),
    ] {
        let ask = |location| decide(&earlier(location, stored), Stage::Asking(&facts("")));
        let decisions = [Location::Part, Location::Pipe].map(ask);
        assert_eq!(decisions, for_part_and_pipe, "{stored}");
    }
}

#[test]
fn what_to_do_with_the_answer() {
    use Location::{Part, Pipe};
    let file = Location::File(SystemTime::UNIX_EPOCH + Duration::from_secs(5));
    let (end, tail, whole) = (Some(LENGTH), Some(TAIL), "etag e, size 100000");
    #[rustfmt::skip]
    let table: [(_, _, _, _, Decision); 21] = [
        (Part, "etag e", "etag e", end, ContinueAt(LENGTH)),
        (Part, "etag e", "etag e", Some(7), ContinueAt(7)),
        (Part, "etag e", "etag e", Some(LENGTH + 1), Restart(CannotResume)),
        (Part, "etag e", "etag e", Some(0), Restart(CannotResume)),
        (Part, "etag e", "etag e", None, Restart(CannotResume)),
        (Pipe, "etag e", "etag e", Some(0), ContinueAt(0)),
        (Pipe, "etag e", "etag e", None, ContinueAt(0)),
        (Part, "etag e", "etag f", end, Restart(Changed)),
        (Part, "etag e", "etag e, size 99999", end, Restart(Changed)),
        (Part, "etag e", "modified 5, size 200000", end, Restart(Unproven)),
        (Part, "etag e", "etag e, resumable no", end, Restart(Converted)),
        (Part, whole, whole, tail, Done),
        (Pipe, whole, whole, tail, Done),
        (Part, "etag e, weak yes", "etag e", tail, CompareFrom(TAIL)),
        (Pipe, "etag e, weak yes", "etag e", Some(0), CompareFrom(0)),
        (Pipe, "etag e, weak yes", "etag e", tail, Restart(CannotResume)),
        (Part, "modified 5", "modified 6", tail, Restart(Changed)),
        (Part, "unknown", "etag e", tail, CompareFrom(TAIL)),
        (file, "unknown", "modified 5, size 100000", tail, CompareFrom(TAIL)),
        (file, "unknown", "modified 6, size 100000", tail, Restart(Changed)),
        (file, "unknown", "modified 6, size 200000", tail, CompareFrom(TAIL)),
    ];
    for (location, stored, stated, offset, expected) in table {
        let validators = &facts(stated);
        let stage = Stage::Answered { validators, offset };
        let decision = decide(&earlier(location, stored), stage);
        assert_eq!(decision, expected, "{location:?}: {stored} / {stated}");
    }
}

#[test]
fn a_date_that_a_later_change_could_share_is_weak() {
    let url = Url::parse("http://h.test/").unwrap();
    let noon = Timestamp::parse("Wed, 30 Nov 2011 12:00:00 GMT");
    let now = Timestamp::from_system_time(SystemTime::now() + Duration::from_secs(30));
    let minute = Timestamp::from_date(2011, 11, 30).and_then(|day| day.at(12, 0, None));
    for (modified, date, is_strong) in [
        (noon, Some("Wed, 30 Nov 2011 12:00:00 GMT"), false),
        (noon, Some("Wed, 30 Nov 2011 11:00:00 GMT"), false),
        (noon, Some("Wed, 30 Nov 2011 12:00:02 GMT"), true),
        (noon, None, true),
        (now, None, false),
        (minute, None, false),
    ] {
        let headers: Headers = date.into_iter().map(|date| ("date", date)).collect();
        let metadata = Metadata::new(&url).with_size(9).with_modified(modified);
        let metadata = metadata.with_etag("\"e\"".to_owned()).with_headers(headers);
        let validators = Validators::of_request(&url, true).with_response(&metadata);
        let stored = Validators::parse(&validators.to_string()).unwrap();
        assert_eq!(stored.is_strong(), is_strong, "{modified:?} at {date:?}");
    }
}
