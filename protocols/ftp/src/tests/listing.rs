//! Every dialect, line by line.

use jiff::civil::{DateTime, date};

use crate::date::{Modified, time_val};
use crate::listing::{Item, Parser, Style};

const NOW: DateTime = date(2024, 7, 1).at(12, 0, 0, 0);

pub(super) fn items(style: Style, listing: &[u8]) -> Vec<Item> {
    let mut parser = Parser::new(style, NOW);
    let lines = listing.split(|&byte| byte == b'\n');
    let mut items: Vec<_> = lines.flat_map(|line| parser.push(line)).collect();
    items.extend(parser.finish());
    items
}

fn show_date(modified: Modified) -> String {
    match modified {
        Modified::Day(day) => day.to_string(),
        Modified::Local(day, clock) if clock.has_seconds => format!("{day} {}", clock.time),
        Modified::Local(day, clock) => format!("{day} {}", clock.time.strftime("%H:%M")),
        Modified::Utc(time) => time.to_string(),
    }
}

/// All that an item says but its permissions, between bars.
fn show(item: &Item) -> String {
    let parts = [
        Some(format!("{:?}", item.kind)),
        Some(item.name.escape_ascii().to_string()),
        item.size.map(|size| size.to_string()),
        item.modified.map(show_date),
        item.target
            .as_ref()
            .map(|target| format!("to {}", target.escape_ascii())),
        item.version.map(|version| format!("version {version}")),
        item.blocks.map(|blocks| format!("{blocks} blocks")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("|")
}

fn shown(style: Style, listing: &[u8]) -> Vec<String> {
    items(style, listing).iter().map(show).collect()
}

/// Checks a table that has each line of a listing above the item that it gives.
#[track_caller]
fn check(table: &str) {
    let rows: Vec<_> = table
        .lines()
        .map(str::trim)
        .filter(|row| !row.is_empty())
        .collect();
    for pair in rows.chunks(2) {
        assert_eq!(
            shown(Style::Long, pair[0].as_bytes()),
            [pair[1]],
            "{}",
            pair[0]
        );
    }
}

#[test]
fn unix_columns_vary() {
    check(
        "-rw-r--r--   1 ann  staff  2048 Mar  5 09:07 field notes.txt
         File|field notes.txt|2048|2024-03-05 09:07
         drwxr-xr-x   2 ann   512 Nov 30  2011 maps
         Directory|maps|2011-11-30
         -rw-rw-rw-   1 ann  Site Staff  77 Jun  2 14:00 a.csv
         File|a.csv|77|2024-06-02 14:00
         -rw-r-----+  1 1001 1001 5000000000 2021-04-09 16:20 big.img
         File|big.img|5000000000|2021-04-09 16:20
         -rw-r--r-- 1 a b 7 2021-04-09 16:20:01.000000000 +0100 full
         File|full|7|2021-04-09 16:20:01
         -rw-r--r-- 1 a b 7 Apr  9 16:20:01 2003 bsd
         File|bsd|7|2003-04-09 16:20:01
         crw-rw-rw-   1 root root  1,   3 Feb  1  2019 null
         Special|null|2019-02-01
         brw-rw----   1 root root  8,16 Feb  1  2019 sdb
         Special|sdb|2019-02-01
         drwxr-xr-x1024 root root 4096 Feb  1  2019 crowded
         Directory|crowded|2019-02-01
         -rw-r--r-- 1 may 12 34 Feb  1  2019 owned by may
         File|owned by may|34|2019-02-01
         drwxr-xr-x        folder     4 Jul  7  1998 Games
         Directory|Games|1998-07-07
         -------r--         326  1391972  1392298 Nov 22  1995 MegaPhone.sit
         File|MegaPhone.sit|1392298|1995-11-22
         - [RWCEAFMS] ann      9100 Aug 14 11:26 menu.bat
         File|menu.bat|9100|2023-08-14 11:26
         d [R----F--] supervisor    512       Jan 16 18:53    login
         Directory|login|2024-01-16 18:53",
    );
}

#[test]
fn unix_names_are_kept_whole() {
    check(
        "-rw-r--r-- 1 a b 1 Mar  5  2001   indented
         File|  indented|1|2001-03-05
         -rw-r--r-- 1 a b 1 Mar  5 2001  padded after the year
         File|padded after the year|1|2001-03-05
         -rw-r--r-- 1 a b 1 Mar  5 09:07 2001 Jan 3 1999 x
         File|2001 Jan 3 1999 x|1|2024-03-05 09:07
         -rw-r--r-- 1 a b 1 Mar  5  2001 not -> a link
         File|not -> a link|1|2001-03-05
         lrwxrwxrwx   1 ann  staff  6 Jan  8  2020 latest -> v2/bin
         Link|latest|2020-01-08|to v2/bin
         lrwxrwxrwx   1 ann  staff  1 Jan  8  2020 a -> b -> c
         Link|a -> b|2020-01-08|to c",
    );
    let latin1 = b"-rw-r--r-- 1 a b 1 Mar  5  2001 k\xe4se ";
    assert_eq!(shown(Style::Long, latin1), ["File|k\\xe4se |1|2001-03-05"]);
}

#[test]
fn dates_in_other_languages_do_not_hide_a_file() {
    check(
        "-rw-r--r-- 1 a b 9  5 Mar  2001 day first
         File|day first|9|2001-03-05
         -rw-r--r-- 1 a b 9  3월  5 09:07 korean
         File|korean|9|2024-03-05 09:07
         -rw-r--r-- 1 a b 9 11月 30日 2011年 japanese
         File|japanese|9|2011-11-30
         -rw-r--r-- 1 1001 20 9 déc.  5  2001 french
         File|french|9
         -rw-r--r-- 1 a b 9  5. Mär 09:07 german
         File|german|9",
    );
}

#[test]
fn a_missing_year_is_the_latest_that_is_not_in_the_future() {
    check(
        "-rw-r--r-- 1 a b 1 Dec 31 23:59 winter
         File|winter|1|2023-12-31 23:59
         -rw-r--r-- 1 a b 1 Jul  2 01:00 in a zone ahead
         File|in a zone ahead|1|2024-07-02 01:00
         -rw-r--r-- 1 a b 1 Jul  3 01:00 in no zone
         File|in no zone|1|2023-07-03 01:00",
    );
    let mut parser = Parser::new(Style::Long, date(2027, 1, 1).at(0, 0, 0, 0));
    let leap = parser
        .push(b"-rw-r--r-- 1 a b 1 Feb 29 10:00 leap")
        .next()
        .unwrap();
    assert_eq!(show(&leap), "File|leap|1|2024-02-29 10:00");
}

#[test]
fn dos() {
    check(
        "03-04-21  12:05AM       <DIR>          Old Reports
         Directory|Old Reports|2021-03-04 00:05
         11-23-2019  01:40PM               7310 plan.doc
         File|plan.doc|7310|2019-11-23 13:40
         11-23-98  12:40PM               0 noon
         File|noon|0|1998-11-23 12:40
         23/11/2019  1:40 PM   1,234,567 a b
         File|a b|1234567|2019-11-23 13:40
         2019-11-23  23:40    <JUNCTION>     Docs [D]
         Link|Docs|2019-11-23 23:40|to D",
    );
}

#[test]
fn vms() {
    let listing = b"
Directory DISK$USER:[ANN]

NOTES.TXT;3   5/8   7-FEB-2003 10:15:42  [LAB,ANN]  (RWED,RWED,RE,)
TOOLS.DIR;1   1   12-OCT-1999 08:30  [LAB]  (RWE,RWE,RE,RE)
A_RATHER_LONG_NAME.DAT;12
   40   3-MAY-2010 17:02  [LAB,ANN]  (RWED,RWED,,)
ALONE.DAT;1
SECRET.DAT;2  %RMS-E-PRV, insufficient privilege
LAST.DAT;1

Total of 6 files, 46/49 blocks.";
    let expected = [
        "File|NOTES.TXT|2003-02-07 10:15:42|version 3|5 blocks",
        "Directory|TOOLS|1999-10-12 08:30|1 blocks",
        "File|A_RATHER_LONG_NAME.DAT|2010-05-03 17:02|version 12|40 blocks",
        "File|ALONE.DAT|version 1",
        "File|SECRET.DAT|version 2",
        "File|LAST.DAT|version 1",
    ];
    assert_eq!(shown(Style::Long, listing), expected);
    assert_eq!(
        shown(Style::Long, b"ONLY.DAT;1"),
        ["File|ONLY.DAT|version 1"]
    );
}

#[test]
fn eplf_and_mlsd() {
    check(
        "+i7.401,m1700000000,r,s2048,\tnotes.txt
         File|notes.txt|2048|2023-11-14T22:13:20Z
         +i7.402,/,\tpub
         Directory|pub
         Type=file;Size=64;Modify=20220301101500.250; a; b=c.txt
         File|a; b=c.txt|64|2022-03-01T10:15:00Z
         size=4096;TYPE=DIR; maps
         Directory|maps
         type=OS.unix=slink:/a b/c;size=6; latest
         Link|latest|to /a b/c
         type=OS.unix=symlink; other
         Link|other
         type=OS.unix=chr-1/3; null
         Special|null
         type=file;size=1 no last semicolon; really
         File|no last semicolon; really|1",
    );
    assert_eq!(shown(Style::Facts, b" no facts"), ["File|no facts"]);
}

#[test]
fn permissions_read_alike() {
    let listing = b"-rw-r-----+ 1 a b 1 Mar  5  2001 a\ntype=file;UNIX.mode=0640; b\n+r,up640,\tc";
    let all: Vec<_> = items(Style::Long, listing)
        .into_iter()
        .map(|item| item.permissions)
        .collect();
    assert_eq!(all, vec![Some("rw-r-----".to_owned()); 3]);
}

#[test]
fn totals_and_dots_are_skipped_and_strange_lines_shown() {
    let listing = b"total 12
drwxr-xr-x 2 a b 512 Nov 30  2011 .
drwxr-xr-x 2 a b 512 Nov 30  2011 ..
type=cdir; /pub
type=pdir; /
total eclipse
-rw-r--r-- and then nonsense";
    let expected = [
        "Unknown|total eclipse",
        "Unknown|-rw-r--r-- and then nonsense",
    ];
    assert_eq!(shown(Style::Long, listing), expected);
}

#[test]
fn bare_names_lose_their_directory() {
    let expected = ["File|total 12", "File|a.txt", "Directory|maps"];
    assert_eq!(
        shown(Style::Names, b"total 12\npub/a.txt\npub/maps/\n\n.."),
        expected
    );
}

#[test]
fn time_values() {
    let read = |text: &str| time_val(text.as_bytes()).map(|time| time.to_string());
    assert_eq!(read("19991231235960").unwrap(), "1999-12-31T23:59:59Z");
    assert_eq!(read("191000102030405").unwrap(), "2000-01-02T03:04:05Z");
    for bad in [
        "",
        "2022",
        "20221301101500",
        "2022030110150x",
        "+0220301101500",
    ] {
        assert_eq!(read(bad), None, "{bad}");
    }
}
