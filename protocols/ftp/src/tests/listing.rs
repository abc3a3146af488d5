//! Every dialect, line by line.

use anyget_core::Timestamp;

use crate::listing::{Item, Kind, Parser, Style};
use crate::scan::time_val;

fn items_on(day: (u16, u8, u8), style: Style, listing: &[u8]) -> Vec<Item> {
    let now = Timestamp::from_date(day.0, day.1, day.2).unwrap();
    let mut parser = Parser::new(style, now.at(12, 0, 0));
    parser.study(listing);
    (listing.split(|&byte| byte == b'\n')).for_each(|line| parser.push(line));
    parser.finish();
    parser.items.into()
}

fn items(style: Style, listing: &[u8]) -> Vec<Item> {
    items_on((2024, 7, 1), style, listing)
}

fn show_date(modified: Timestamp) -> String {
    match modified.is_utc() {
        true => modified.to_string(),
        false => modified.to_string().replace('T', " "),
    }
}

/// All that an item says but its permissions, between bars.
fn show(item: &Item) -> String {
    let parts = [
        Some(match item.kind {
            Kind::Special(what) => what.to_owned(),
            kind => format!("{kind:?}"),
        }),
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
         device|null|2019-02-01
         brw-rw----   1 root root  8,16 Feb  1  2019 sdb
         device|sdb|2019-02-01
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
         File|french|9|2001-12-05
         -rw-r--r-- 1 a b 9  5. Mär 09:07 german
         File|german|9|2024-03-05 09:07",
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
    let line = b"-rw-r--r-- 1 a b 1 Feb 29 10:00 leap";
    let leap = items_on((2027, 1, 1), Style::Long, line).remove(0);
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
         device|null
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
        "Unparsed(6)|total eclipse",
        "Unparsed(7)|-rw-r--r-- and then nonsense",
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

/// The names in a whole listing, with `?` for a line that is not understood.
fn names(listing: &str) -> Vec<String> {
    let name = |item: Item| match item.kind {
        Kind::Unparsed(_) => "?".to_owned(),
        _ => String::from_utf8(item.name).unwrap(),
    };
    Vec::from_iter(items(Style::Long, listing.as_bytes()).into_iter().map(name))
}

#[test]
fn a_date_is_found_in_any_order_and_language() {
    for (date, read) in [
        ("11-03 09:07", "2023-11-03 09:07"),
        ("2011-11-03 ", "2011-11-03"),
        ("2011-11-03T09:07:05", "2011-11-03 09:07:05"),
        ("2011/11/03 09:07", "2011-11-03 09:07"),
        ("03.11.2011 09:07", "2011-11-03 09:07"),
        ("11/03/11 09:07 PM", "2011-11-03 21:07"),
        ("03-nov-11", "2011-11-03"),
        ("Nov 03, 2011 09:07", "2011-11-03 09:07"),
        ("Thu Nov  3 09:07:05 2011", "2011-11-03 09:07:05"),
        (" 3. Okt 2011 ", "2011-10-03"),
        (" 3 févr. 09:07", "2024-02-03 09:07"),
        (" 3 de març  2011", "2011-03-03"),
        (" 3 ноя  2011", "2011-11-03"),
        (" 3. нов. у 09:07", "2023-11-03 09:07"),
        (" 3.\u{a0}zář 09.07", "2023-09-03 09:07"),
        (" 3.11.  2011", "2011-11-03"),
        (" 3. 9. 09:07", "2023-09-03 09:07"),
        ("2011 nov    3", "2011-11-03"),
        ("2011年11月 3日", "2011-11-03"),
        ("2011년 11월  3일", "2011-11-03"),
        ("09:07  3 Thg 11", "2023-11-03 09:07"),
    ] {
        let line = format!("-rw-r--r-- 1 ann lab 2011 {date} 2 b.txt");
        let expected = format!("File|2 b.txt|2011|{read}");
        assert_eq!(shown(Style::Long, line.as_bytes()), [expected], "{date}");
    }
    for (date, read) in [
        (&b"\xce\xcf\xd1  3  2011"[..], "|2011-11-03"),
        (b"11\x8c\x8e  3\x93\xfa 2011\x94N", "|2011-11-03"),
        ("تشرين الثاني  3  2011".as_bytes(), ""),
        (b"Xim  3 09:07", ""),
        (b"Feb 30  2011", ""),
    ] {
        let line = [b"-rw-r--r-- 1 0 0 12 ", date, b" a"].concat();
        assert_eq!(shown(Style::Long, &line), [format!("File|a|12{read}")]);
    }
}

#[test]
fn unix_columns_may_be_missing_extra_or_run_together() {
    check(
        "-rw-r--r-- 77 Nov  3  2011 bare
         File|bare|77|2011-11-03
         -rw-r--r-- 1 ann lab Nov  3  2011 no size
         File|no size|2011-11-03
         -rw-r--r-- 1 ann lab -1 Nov  3  2011 negative
         File|negative|2011-11-03
         -rw-r--r-- 1 ann lab 4.0K Nov  3  2011 rounded
         File|rounded|2011-11-03
         -rw-r--r-- 1 ann lab 1,234,567 Nov  3  2011 grouped
         File|grouped|1234567|2011-11-03
         -rw-r--r-- 1 ann librarians734003200 Nov  3  2011 wide
         File|wide|734003200|2011-11-03
         -rw-r--r-- 1 ann lab 512Nov  3  2011 tight
         File|tight|512|2011-11-03
         8814 4 -rw-r--r-- 1 ann lab unconfined_u 77 Nov  3  2011 inode
         File|inode|77|2011-11-03
         drwxr-x 2 0 512 Nov  3  2011 short/
         Directory|short|2011-11-03
         -[RWCEMFA] 1 ann 77 Nov  3  2011 netware
         File|netware|77|2011-11-03
         -rw-r--r-- 1 ann lab 77 undated
         File|undated|77
         d????????? ? ? ? ?            ? locked
         Directory|locked
         prw-r--r-- 1 ann lab 0 Nov  3  2011 queue
         pipe|queue|2011-11-03
         0100644 7 7 77 1320311225 numbers
         File|numbers|77|2011-11-03T09:07:05Z",
    );
}

#[test]
fn a_broken_date_gives_no_name() {
    for rest in ["Nov 3 a", "Nov 3 31:07 a", "Nov 43 2011 a", "Nov 3 201 a"] {
        assert_eq!(names(&format!("-rw-r--r-- 1 0 0 4096 {rest}")), ["?"]);
    }
}

#[test]
fn the_other_lines_decide_what_one_leaves_open() {
    for (start, odd) in [
        ("-rw-r--r-- 1 ann lab 7 3 nov 2011", "09:07 call"),
        ("-rw-r--r-- 1 ann lab 7 3 nov 2011", " indented"),
        ("-rw-r--r-- 1 ann lab 7 03.11.2011 09:07", "AM radio"),
        ("-rw-r--r-- 1 ann 7 2011 nov  3", "2012 report"),
        ("-rw-r--r-- 1 7 Nov  3  2011", "May 5 2010 minutes"),
        ("-rw-r--r-- 1 ann lab 7 Nov  3 09:07    ", "padded"),
    ] {
        let all = [odd, "a", "b", "c"];
        let listing = all.map(|name| format!("{start} {name}\n")).concat();
        assert_eq!(names(&listing), all);
    }
}

#[test]
fn marks_of_types_are_dropped_unless_a_line_lacks_its_own() {
    let line = |mode, name| format!("{mode} 1 a b 1 Nov  3  2011 {name}\n");
    let marked = line("-rwxr-xr-x", "run*") + &line("lrwxrwxrwx", "to@ -> x");
    assert_eq!(names(&marked), ["run", "to"]);
    let plain = marked + &line("drwxr-xr-x", "d");
    assert_eq!(names(&plain), ["run*", "to@", "d"]);
}

#[test]
fn what_ls_prints_around_the_files_names_none() {
    let file = "-rw-r--r-- 1 a b 1 Nov  3  2011 f\n";
    assert_eq!(names(&format!("insgesamt 4\n{file}")), ["f"]);
    assert_eq!(names("итого 0\n"), [""; 0]);
    assert_eq!(names("chapter 1\nchapter 2\n"), ["?", "?"]);
    for heading in ["./below:", "far below:"] {
        let recursive = format!(".:\ntotal 4\n{file}\n{heading}\ntotal 4\n{file}");
        assert_eq!(names(&recursive), ["f", "?", "?"]);
    }
}

#[test]
fn a_line_feed_in_a_name_does_not_make_another_name() {
    let start = "-rw-r--r-- 1 a b 1 Nov  3  2011";
    let listing = format!("{start} two\nlines\r\n{start} b\n{start} c\r\n");
    assert_eq!(names(&listing), ["two\nlines", "b", "c"]);
}

#[test]
fn dos_in_other_countries_and_its_relatives() {
    check(
        "03.11.2011  09:07    1.234 Brief.doc
         File|Brief.doc|1234|2011-11-03 09:07
         23/11/2011  09:07    <REP>    Lettres
         Directory|Lettres|2011-11-23 09:07
         2011-11-03  오후 09:07    12 a.txt
         File|a.txt|12|2011-11-03 21:07
         11-03-11  09:07p    -1 unknown size
         File|unknown size|2011-11-03 21:07
         11-03-11  09:07AM   <JUNCTION>   here => there
         Link|here|2011-11-03 09:07|to there
         11-03-11  09:07AM   12 notes;1
         File|notes;1|12|2011-11-03 09:07
         812    A    11-03-111  09:07  os2 file
         File|os2 file|812|2011-11-03 09:07
         0   DIR   11-03-11   09:07  os2 folder
         Directory|os2 folder|2011-11-03 09:07
         512  Nov-03-2011  09:07:05  router <DIR>
         Directory|router|2011-11-03 09:07:05
         PLAN.DOC   812   Nov 03 2011 09:07  RA
         File|PLAN.DOC|812|2011-11-03 09:07
         LEDGER  101  812  3-Nov-11 09:07:05 12, 4 \"NUNU\"
         File|LEDGER|812|2011-11-03 09:07:05
         0.0 11/11/03 0907 d-ewrewr 1A4 640 CMDS
         Directory|CMDS",
    );
    let framed = " Volume in drive C is LAB\n Directory of C:\\\n\n  2 File(s)  812 bytes\n";
    assert_eq!(names(framed), [""; 0]);
}

#[test]
fn vms_columns_may_be_missing_or_in_another_order() {
    check(
        "MAKEFILE;4  2  3-NOV-2011 09:07
         File|MAKEFILE|2011-11-03 09:07|version 4|2 blocks
         A.TXT;1  3-NOV-2011 09:07  [LAB]
         File|A.TXT|2011-11-03 09:07|version 1
         A.TXT;1  [LAB]  3-NOV-2011  6/9  (RWED,,,)
         File|A.TXT|2011-11-03|version 1|6 blocks
         [LAB.ANN]A.ISO;1  ******  3-NOV-2011
         File|A.ISO|2011-11-03|version 1
         A.TXT  2  3-NOV-2011 09:07
         File|A.TXT|2011-11-03 09:07|2 blocks",
    );
    let wrapped =
        "LAB:[ANN]\n\nA.DAT;1\n  <%SYSTEM-F-NOPRIV, no privilege>\nB.DAT\n  2 3-NOV-2011\n";
    assert_eq!(names(wrapped), ["A.DAT", "B.DAT"]);
    for nothing in [
        "*.*;0   <%RMS-E-FNF, file not found>",
        "%DIRECT-W-NOFILES, no files found",
        "Total of 0 blocks in 0 files.",
    ] {
        assert_eq!(names(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn ibm() {
    check(
        "LAB001 3390 2011/11/03  1  15  FB  80 27920  PS  ANN.NOTES
         File|ANN.NOTES
         LAB001 3390 **NONE**  1+++++  U  0 27998  PO-E ANN.LOAD
         Directory|ANN.LOAD
         Migrated      ANN.OLD
         File|ANN.OLD
         Pseudo Directory   ANN
         Directory|ANN
         PAYROLL  01.07 2003/02/07 2011/11/03 09:07  40  38  0 ANN
         File|PAYROLL|2011-11-03 09:07
         LINKER  0004F0 00010A  00 FO  RN RU  31  ANY
         File|LINKER
         ANN   812 11/03/11 09:07:05 *STMF   field notes.txt
         File|field notes.txt|812|2011-11-03 09:07:05
         ANN  8192 03.11.11 09:07:05 *LIB   LAB.LIB/
         Directory|LAB.LIB|2011-11-03 09:07:05
         ANN                *MEM   SRC.FILE/MAIN.MBR
         File|SRC.FILE/MAIN.MBR
         NOTES  SCRIPT  F  80  10  1 2011-11-03 09:07:05 LAB191
         File|NOTES.SCRIPT|800|2011-11-03 09:07:05|1 blocks
         NOTES  EXEC  A1 V  72  9  1  11/03/11 09:07:05
         File|NOTES.EXEC|2011-11-03 09:07:05|1 blocks
         MAPS   DIR  -  -  - 2011-11-03 09:07:05 -
         Directory|MAPS|2011-11-03 09:07:05",
    );
    let members = " Name  VV.MM  Created  Changed  Size  Init  Mod  Id\nBARE\nALSO   \n";
    assert_eq!(names(members), ["BARE", "ALSO"]);
    assert_eq!(names("BARE\n"), ["?"]);
}

#[test]
fn mlsd_against_its_standard() {
    check(
        "size=6;type=file;UNIX.groupname=lab staff;UNIX.mode=0644; a.txt
         File|a.txt|6
         UNIX.ownername=Ann B Lee;type=dir; a; b
         Directory|a; b
         type=file;size=-1; unknown
         File|unknown
         type=file;size=18446744073709551615; wrapped
         File|wrapped
         type=file;size=1; /pub/whole path
         File|whole path|1
         type=OS.unix=fifo; queue
         pipe|queue",
    );
    for (mode, letters) in [
        ("01777", "rwxrwxrwt"),
        ("0o6750", "rwsr-s---"),
        ("41644", "rw-r--r-T"),
        ("drwxr-xr-x", "rwxr-xr-x"),
    ] {
        let item = items(Style::Facts, format!("UNIX.mode={mode}; a").as_bytes()).remove(0);
        assert_eq!(item.permissions.unwrap(), letters);
    }
}
