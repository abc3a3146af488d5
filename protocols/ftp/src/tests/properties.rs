//! Seeded property tests of the parsers.

use anyget_core::{Entry, Url};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::listing::{Entries, Style};
use crate::target::Target;

const SAMPLES: &[&str] = &[
    "-rw-r--r-- 1 ann staff 2048 Mar  5 09:07 field notes.txt",
    "lrwxrwxrwx 1 ann staff 6 2021-04-09 16:20:01.0 +0100 a -> v2/bin",
    "d [RWCEAFMS] ann 9100 11月 30日 2011年 menu",
    "03-04-21  12:05AM <JUNCTION> Old [x]",
    "NOTES.TXT;3\n 5/8 7-FEB-2003 10:15:42 [LAB,ANN] (RWED,RWED,RE,)",
    "+i7.401,m1700000000,r,s2048,up644,\tnotes.txt",
    "Type=OS.unix=slink:/a b;Size=64;Modify=20220301101500.250;unix.mode=0644; a",
    "-rw-r--r--+ 1 ann lab4096000 3.\u{a0}zář 09.07 a\nb\r\n-rwx------ 7 2011年11月 3日 c*",
    "insgesamt 4\n12 -rw-r--r-- 1 0 0 4,0K 09:07 3 Thg 9  a\n0100644 7 7 77 1320311225 b",
    "812 RA DIR 11-03-111 09:07 a <DIR>\nPLAN.DOC 812 Nov 03, 2011 09:07 PM RA",
    "11-03-11 09:07AM <JUNCTION> a => b\n0.0 11/11/03 0907 d-ewrewr 1A4 640 CMDS",
    "Volume Unit Dsname\nLAB001 3390 2011/11/03 1 15 FB 80 27920 PO A.B\nMigrated C",
    "Name VV.MM\nPAY 01.07 2003/02/07 2011/11/03 09:07 40\nLINK 0004F0 00010A 31 ANY",
    "ANN 812 11/03/11 09:07:05 *STMF /a/b\nNOTES EXEC A1 F 72 9 1 2011-11-03 09:07:05 -",
    "227 Passive (10,0,0,5,4,1)\n",
    "229-Two\n229 (|||6446|)\n",
    "257 \"/a \"\"b\"\"\"\n",
    "213 191000102030405\n",
];

/// A sample with a few pieces replaced.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        "[0-9]{1,22}|[ :;,./\n-]".prop_map(String::into_bytes)
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, piece), 0..4);
    (prop::sample::select(SAMPLES), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), piece);
        }
        bytes
    })
}

fn entries(style: Style, chunks: &[&[u8]]) -> Vec<Entry> {
    let folder = Url::parse("ftp://ftp.example/pub/").unwrap();
    let mut entries = Entries::new(style, folder, Some(anyget_core::Charset::WINDOWS_1252));
    let mut all = Vec::new();
    for chunk in chunks {
        entries.push(chunk).unwrap();
        all.extend(std::iter::from_fn(|| entries.pop()));
    }
    entries.finish();
    all.extend(std::iter::from_fn(|| entries.pop()));
    all
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damage_causes_no_panic(bytes in damaged()) {
        crate::fuzz::listing(&bytes);
    }

    #[test]
    fn where_a_listing_is_split_makes_no_difference(lines in prop::collection::vec(damaged(), 1..4), place: prop::sample::Index) {
        let text = lines.join(&b"\r\n"[..]);
        let (head, tail) = text.split_at(place.index(text.len() + 1));
        prop_assert_eq!(entries(Style::Long, &[head, tail]), entries(Style::Long, &[&text]));
    }

    #[test]
    fn an_entrys_url_asks_for_its_name(name in prop::collection::vec(any::<u8>(), 1..20), size in 0..1u64 << 63) {
        prop_assume!(anyget_core::check_command(&name).is_ok() && !name.contains(&b'/') && name != b"." && name != b"..");
        for start in [format!("-rw-r--r-- 1 a b {size} Mar  5 09:07 "), format!("type=file;size={size}; "), format!("+r,s{size},\t")] {
            let entry = entries(Style::Long, &[start.as_bytes(), &name]).remove(0);
            let url = Url::parse(entry.url().unwrap().as_str()).unwrap();
            let target = Target::from_url(&url).unwrap();
            prop_assert_eq!((target.folders, target.name), (vec![b"pub".to_vec()], Some(name.clone())));
            prop_assert_eq!(entry.size(), Some(size));
        }
    }

    #[test]
    fn no_inner_line_ends_a_reply(lines in prop::collection::vec("([0-9]{3}[ -])?[ -~]{0,9}", 0..5), size in 0..1u64 << 40) {
        let inner: String = lines.iter().filter(|line| !line.starts_with("213")).map(|line| format!("{line}\r\n")).collect();
        let reply = crate::fuzz::reply(format!("213-\r\n{inner}213 {size}\r\n").as_bytes(), b"SIZE").unwrap();
        prop_assert_eq!(reply.size(), Some(size));
    }
}
