//! Articles as Usenet has them, and the files that must come of them.

use base64::Engine;
use proptest::prelude::*;

use super::alphabet::BASE64;
use super::spool::Spool;
use super::unpacker::Unpacker;

type Outcome = (String, Result<Vec<u8>, String>);

fn whole(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    (name.to_owned(), Ok(bytes.as_ref().to_vec()))
}

fn failed(name: &str, reason: &str) -> Outcome {
    (name.to_owned(), Err(reason.to_owned()))
}

fn posted_by(poster: &str, subject: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let header = format!("From: {poster}\nSubject: {subject}\n\n");
    [header.as_bytes(), body.as_ref()].concat()
}

fn post(subject: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    posted_by("ann", subject, body)
}

fn unpack(articles: &[impl AsRef<[u8]>]) -> Vec<Outcome> {
    let folder = tempfile::tempdir().unwrap();
    let mut unpacker = Unpacker::new(Spool::new(folder.path(), None).unwrap(), None);
    for article in articles {
        unpacker
            .push(&[b"From ann\n", article.as_ref(), b"\n"].concat())
            .unwrap();
    }
    unpacker.end_article().unwrap();
    unpacker.end();
    let files = std::iter::from_fn(|| unpacker.next_file()).map(|file| {
        let content = file.content.map_err(|flaw| flaw.reason).map(|parts| {
            let mut all = Vec::new();
            let mut keep = |bytes: &[u8]| Ok(std::io::Write::write_all(&mut all, bytes)?);
            parts.iter().for_each(|part| part.read(&mut keep).unwrap());
            all
        });
        (file.name.unwrap_or_default(), content)
    });
    files.collect()
}

fn sample(length: usize, seed: usize) -> Vec<u8> {
    (0..length)
        .map(|at| ((at + seed) * (at + 7) / 3) as u8)
        .collect()
}

fn uu_lines(name: &str, data: &[u8]) -> Vec<String> {
    let digit = |value: u32| char::from(if value == 0 { b'`' } else { b' ' + value as u8 });
    let line = |bytes: &[u8]| {
        let groups = bytes.chunks(3).flat_map(|group| {
            let bits = (0..3).fold(0, |bits, at| {
                bits << 8 | u32::from(*group.get(at).unwrap_or(&0))
            });
            [18, 12, 6, 0].map(|shift| digit(bits >> shift & 63))
        });
        format!(
            "{}{}\n",
            digit(bytes.len() as u32),
            String::from_iter(groups)
        )
    };
    let lines = [format!("begin 644 {name}\n")]
        .into_iter()
        .chain(data.chunks(45).map(line));
    lines.chain(["`\n".into(), "end\n".into()]).collect()
}

fn base64_lines(data: &[u8]) -> Vec<String> {
    data.chunks(57)
        .map(|bytes| BASE64.encode(bytes) + "\n")
        .collect()
}

fn yenc(data: &[u8]) -> Vec<u8> {
    let byte = |byte: &u8| match byte.wrapping_add(42) {
        code @ (0 | b'\n' | b'\r' | b'=') => vec![b'=', code + 64],
        code => vec![code],
    };
    data.chunks(128)
        .flat_map(|line| line.iter().flat_map(byte).chain(*b"\n"))
        .collect()
}

/// The bodies of the parts, of 100 bytes each.
fn yenc_parts(name: &str, data: &[u8]) -> Vec<Vec<u8>> {
    let (size, total, crc) = (data.len(), data.len().div_ceil(100), crc32fast::hash(data));
    let part = |(number, part): (usize, &[u8])| {
        let (length, before) = (part.len(), (number - 1) * 100);
        let (first, last, part_crc) = (before + 1, before + length, crc32fast::hash(part));
        let head = format!(
            "=ybegin part={number} total={total} line=128 size={size} name={name}\n=ypart begin={first} end={last}\n"
        );
        let trailer = format!("=yend size={length} pcrc32={part_crc:x} crc32={crc:08X}\n");
        [head.as_bytes(), &yenc(part), trailer.as_bytes()].concat()
    };
    (1..).zip(data.chunks(100)).map(part).collect()
}

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = memchr::memmem::find(bytes, old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn one_article_may_have_several_files_among_its_text() {
    let body = b"Two files.\nbegin 644 cat.txt\n#0V%T\n`\nend\nand\nbegin-base64 600 b c\nQ2F0\n====\n\
        =ybegin line=128 size=3 name= \"caf\xe9 size=9.txt\" \nm\x8b\x9e\n=yend size=3 crc32=ffffffffa6130548\n";
    let files = ["cat.txt", "b c", "café size=9.txt"].map(|name| whole(name, "Cat"));
    assert_eq!(unpack(&[post("s", body)]), files);
}

#[test]
fn prose_is_no_file() {
    let signature = base64_lines(&sample(570, 1)).concat();
    for body in [
        "begin 644 is how such a file starts.\nIt stops with\nend\n",
        "begin 644 x\n\nMORE TO COME\n",
        "begin\n  X := 1;\nend\n",
        "=ybegin is the first word.\n=yend\n",
        "> begin 644 cat.txt\n> #0V%T\n> `\n> end\n",
        &format!("-----BEGIN PGP SIGNATURE-----\n\n{signature}-----END PGP SIGNATURE-----\n"),
    ] {
        for subjects in [["s", "t"], ["FAQ (1/2)", "FAQ (2/2)"]] {
            assert_eq!(unpack(&subjects.map(|it| post(it, body))), [], "{body}");
        }
    }
}

#[test]
fn uuencode_that_is_garbled_or_cut_is_not_saved() {
    let lines = uu_lines("a", &sample(400, 0));
    let garbled = failed("a", "a line of its data is garbled");
    for spoilt in [
        lines[3][..40].to_owned() + "\n",
        lines[3].to_lowercase(),
        format!("M1{}", &lines[3][1..]),
        lines[3][20..].to_owned(),
    ] {
        for at in [1, 3, 8, 9] {
            let mut lines = lines.clone();
            lines[at].clone_from(&spoilt);
            assert_eq!(
                unpack(&[post("s", lines.concat())]),
                std::slice::from_ref(&garbled),
                "{at} {spoilt}"
            );
        }
    }
    assert_eq!(
        unpack(&[post("s", lines[..5].concat())]),
        [failed("a", "it has no end line")]
    );
    assert_eq!(
        unpack(&[post("s", lines[5..].concat())]),
        [failed("", "it has no begin line")]
    );
}

#[test]
fn words_that_touch_data_without_backquotes_are_not_taken_for_it() {
    let lines = uu_lines("a", &sample(400, 0));
    let [start, rest] = [&lines[..4], &lines[4..]].map(|it| it.concat().replace('`', " "));
    for (number, start, rest) in [
        (1, format!("{start}MORE TO COME\n"), rest.clone()),
        (2, start, format!("MORE OF IT\n{rest}")),
    ] {
        let reason = format!("part {number} is damaged (a line of its data is garbled)");
        assert_eq!(
            unpack(&[post("a (1/2)", start), post("a (2/2)", rest)]),
            [failed("a", &reason)]
        );
    }
}

#[test]
fn missing_parts_are_named_and_two_posters_are_kept_apart() {
    let (anns, bobs) = (sample(900, 1), sample(900, 2));
    let parts = |poster, data| {
        let lines = uu_lines("a", data);
        let part = |(n, lines): (u32, &[String])| {
            posted_by(poster, &format!("[0{n}/04] a"), lines.concat())
        };
        (1..).zip(lines.chunks(6)).map(part).collect::<Vec<_>>()
    };
    let (ann, bob) = (parts("ann", &anns), parts("bob", &bobs));
    let description = post("[00/04] a", "It starts with\nbegin 644 a\n");
    assert_eq!(
        unpack(&[
            &description,
            &ann[3],
            &bob[0],
            &ann[1],
            &ann[1],
            &bob[2],
            &ann[0],
            &ann[2],
            &ann[2]
        ]),
        [whole("a", &anns), failed("a", "parts 2,4 of 4 are missing")]
    );
    assert_eq!(unpack(&ann[1..]), [failed("", "part 1 of 4 is missing")]);

    let again = parts("ann", &bobs);
    let late_copy = [&ann[..], &ann[2..3], &again].concat();
    assert_eq!(unpack(&late_copy), [whole("a", &anns), whole("a", &bobs)]);
    let mixed: Vec<_> = ann.iter().zip(&again).flat_map(|(a, b)| [a, b]).collect();
    let unclear = failed(
        "a",
        "its parts can't be told from those of another file of that name",
    );
    assert_eq!(unpack(&mixed), [unclear.clone(), unclear]);
}

#[test]
fn yenc_is_checked_and_a_repost_mends_it() {
    let data = sample(250, 3);
    let parts = yenc_parts("a b", &data);
    let with_second = |second: &[u8]| [&parts[2], second, &parts[0]].map(|body| post("s", body));
    let crc = format!("pcrc32={:x}", crc32fast::hash(&data[100..200]));
    let outside = "part 2 is damaged (its =ypart line names no bytes within the file)";
    for (old, new, reason) in [
        (&*crc, "pcrc32=1", "should be 00000001)"),
        (
            "size=100",
            "size=99",
            "part 2 is damaged (it has 100 bytes and should have 99)",
        ),
        (
            "end=200",
            "end=201",
            "part 2 is damaged (it has 100 bytes and should have 101)",
        ),
        ("end=200", "end=18446744073709551615", outside),
        ("begin=101", "begin=0", outside),
        ("=yend", "yend", "part 2 is damaged (it has no =yend line)"),
    ] {
        let mut articles = with_second(&replaced(&parts[1], old, new)).to_vec();
        let found = unpack(&articles);
        assert!(
            matches!(&found[..], [(_, Err(why))] if why.ends_with(reason)),
            "{found:?}"
        );
        articles.push(post("repost", &parts[1]));
        assert_eq!(unpack(&articles), [whole("a b", &data)]);
    }
    assert_eq!(
        unpack(&with_second(b"")),
        [failed("a b", "part 2 of 3 is missing")]
    );
    let of_another_file = unpack(&with_second(&yenc_parts("a b", &sample(250, 4))[1]));
    assert!(matches!(&of_another_file[..], [(_, Err(why))] if why.starts_with("its CRC is")));
    let without_total = post("s", replaced(&parts[0], "total=3 ", ""));
    assert_eq!(
        unpack(&[without_total]),
        [failed("a b", "bytes 101-250 of 250 are missing")]
    );
}

#[test]
fn mime_parts_are_found_at_any_depth() {
    let article = b"Content-Type: multipart/mixed; boundary=a\n\npreamble\n\
        --a\nContent-Type: multipart/alternative; boundary=ab\n\n--ab\n\ntext\n\
        --ab\nContent-Type: image/gif\nContent-Transfer-Encoding: BASE64\n\nR0l\nGODlh\n--ab--\n\
        --a\nContent-Type: text/plain; name=\"=?utf-8?q?caf=C3=A9?=\"\n\
        Content-Transfer-Encoding: quoted-printable\n\n5 =A4 a =\ncup=20 \n>From me\n\
        --a\nContent-Type: message/rfc822\n\nContent-Transfer-Encoding: x-uuencode\n\
        Content-Disposition: attachment;\n filename*0*=utf-8''%C3%A9; filename*1=t\n\nbegin 644 x\n#0V%T\n`\nend\n\
        --a\nContent-Type: application/octet-stream; name=Andr\xe9\n\n=ybegin size=3 name=y\nm\x8b\x9e\n=yend size=3\n\
        --a\nContent-Transfer-Encoding: quoted-printable\n\nbegin 644 q\n#0V=25T\n`\nend\n\
        --a\nContent-Type: application/pgp-signature; name=signature.asc\n\nx\n--a--\n";
    assert_eq!(
        unpack(&[article]),
        [
            whole("unnamed.gif", "GIF89a"),
            whole("café", b"5 \xa4 a cup \nFrom me"),
            whole("ét", "Cat"),
            whole("André", "Cat"),
            whole("q", "Cat"),
        ]
    );
}

#[test]
fn mime_that_is_garbled_or_cut_is_not_saved() {
    let file = "Content-Type: image/gif; name=a\nContent-Transfer-Encoding: base64\n\n";
    let multipart = "Content-Type: multipart/mixed; boundary=a\n\n--a\n";
    for (article, outcome) in [
        (format!("{file}Q2F0\n-- \nAnn\n"), whole("a", "Cat")),
        (format!("{file}Q2E=\nThanks\n"), whole("a", "Ca")),
        (
            format!("{file}Q2F0\nQ2*0\n"),
            failed("a", "a line of its base64 is garbled"),
        ),
        (
            format!("{file}Q2F0Q\n"),
            failed("a", "its base64 lacks some characters"),
        ),
        (
            format!("{multipart}{file}Q2F0\n"),
            failed("a", "the article ends before the file does"),
        ),
        (
            file.replace("base64", "x-btoa"),
            failed("a", "its encoding, x-btoa, is not known"),
        ),
        (
            file.replace("base64", "x-uuencode"),
            failed("a", "it has no encoded data"),
        ),
        (
            multipart.repeat(17),
            failed("", "its parts are more than 16 deep"),
        ),
    ] {
        assert_eq!(unpack(&[&article]), [outcome], "{article}");
    }
}

#[test]
fn mime_is_joined_by_its_own_parts_or_by_the_subject() {
    let data = sample(600, 5);
    let header = "Content-Type: image/gif; name=a.gif\nContent-Transfer-Encoding: base64\n\n";
    let lines = base64_lines(&data);
    let (start, rest) = (
        header.to_owned() + &lines[..5].concat(),
        lines[5..].concat(),
    );
    let partial =
        |more, body| format!("Content-Type: message/partial; id=\"x@y\"; {more}\n\n{body}");
    let parts = [
        partial("number=2; total=2", &rest),
        partial("number=1", &start),
    ];
    assert_eq!(unpack(&parts), [whole("a.gif", &data)]);
    assert_eq!(
        unpack(&parts[1..]),
        [failed("", "its last part is missing")]
    );

    let first = format!("From: ann\nSubject: a.gif (1/2)\n{start}").into_bytes();
    assert_eq!(
        unpack(&[&post("a.gif (2/2)", rest), &first]),
        [whole("a.gif", &data)]
    );
    assert_eq!(
        unpack(&[&first]),
        [failed("a.gif", "part 2 of 2 is missing")]
    );
    let of_a_series = replaced(&first, "a.gif (1/2)", "Holiday (1/2)");
    assert_eq!(unpack(&[of_a_series]), [whole("a.gif", &data[..5 * 57])]);
}

/// Bytes with runs of zeros, which are what stripped blanks stand for.
fn file_bytes() -> impl Strategy<Value = Vec<u8>> {
    let run = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..200),
        (0..60usize).prop_map(|length| vec![0; length])
    ];
    prop::collection::vec(run, 1..6).prop_map(|runs| [sample(200, 9), runs.concat()].concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        max_shrink_iters: 100,
        failure_persistence: None,
        cases: 500,
        ..ProptestConfig::default()
    })]

    #[test]
    fn uuencode_is_joined_wherever_it_was_split(
        data in file_bytes(),
        lines_a_part in 5..30usize,
        is_stripped: bool,
        (above, below) in prop::sample::select(vec![
            ("", ""),
            ("BEGIN --- CUT HERE ---\n", "END --- CUT HERE ---\n"),
            ("Hello.\nMORE OF THE SAME\n\n", "\nMANY THANKS\n"),
            ("LAST PART\n\n", "\n"),
            ("---------------------\n", "---------------------\n"),
            ("0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\n", "-- \nAnn\n"),
        ]),
        turn in 0..9usize,
    ) {
        let mut lines = uu_lines("a", &data);
        if is_stripped {
            lines.iter_mut().for_each(|line| *line = line.replace('`', " ").trim_end().to_owned() + "\n");
        }
        let total = lines.len().div_ceil(lines_a_part);
        let part = |(n, lines): (u32, &[String])| post(&format!("a ({n}/{total})"), [above, &lines.concat(), below].concat());
        let mut parts: Vec<_> = (1..).zip(lines.chunks(lines_a_part)).map(part).collect();
        parts.rotate_left(turn % total);
        prop_assert_eq!(unpack(&parts), [whole("a", data)]);
    }

    #[test]
    fn yenc_is_right_or_refused_whichever_byte_is_wrong(data in file_bytes(), at: prop::sample::Index, byte: u8) {
        let mut parts: Vec<_> = yenc_parts("a", &data).iter().rev().map(|body| post("s", body)).collect();
        prop_assert_eq!(unpack(&parts), [whole("a", &data)]);
        *at.get_mut(&mut parts[1]) = byte;
        let found = unpack(&parts);
        prop_assert!(!found.is_empty());
        prop_assert!(found.iter().all(|(_, content)| content.as_ref().ok().is_none_or(|it| *it == data)));
        super::fuzz::mailbox(&parts.join(&b"\nFrom ann\n"[..]));
    }
}
