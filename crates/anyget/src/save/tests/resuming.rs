//! A part is continued only when it is shown to be of the same resource.

use super::server::{DATE, Fault, State};
use super::{Lab, URL, noise};
use crate::save::resume::OVERLAP;
use crate::save::validators::Validators;
use crate::save::{Outcome, Restart};
use crate::{ByteStream, ErrorKind, Response};

const SIZE: usize = 300_000;
const CUT: usize = 200_000;
const OVERLAP_START: u64 = CUT as u64 - OVERLAP;

/// Validators as the first release writes them. Every later release must read them.
const VERSION_1: &str = "anyget-part 1
url http://ann@files.example/pub/f.bin
etag \"one\"
modified 1322656496
size 300000
resumable yes
end
";

/// Leaves the part of a download that broke at `CUT`.
async fn interrupt(lab: &Lab) {
    lab.server.plan([Fault::BreakAt(CUT)]);
    lab.save(lab.options()).await.unwrap_err();
    lab.server.asked();
}

#[tokio::test]
async fn version_1_is_written_without_the_password() {
    let lab = Lab::serving(&noise(1, SIZE));
    lab.server.plan([Fault::BreakAt(CUT)]);
    let url = "http://ann:secret@files.example/pub/f.bin#top";
    let options = lab.options();
    lab.client
        .save(url, lab.here(), &options)
        .await
        .unwrap_err();
    assert_eq!(lab.read("f.bin.part.anyget"), VERSION_1.as_bytes());
}

#[tokio::test]
async fn version_1_is_read_with_later_keys_and_either_line_end() {
    let later_key = VERSION_1.replace("size", "colour deep blue\nsize");
    for text in [VERSION_1, &later_key, &VERSION_1.replace('\n', "\r\n")] {
        let content = noise(1, SIZE);
        let lab = Lab::serving(&content);
        lab.write("f.bin.part", &content[..CUT]);
        lab.write("f.bin.part.anyget", text);
        let url = "http://ann:new-password@files.example/pub/f.bin";
        let options = lab.options().with_resume(true);
        let saved = lab.client.save(url, lab.here(), &options).await.unwrap();
        assert_eq!(saved.outcome(), Outcome::Resumed);
        assert_eq!(lab.server.asked(), [CUT as u64]);
        lab.assert_whole(&content);
    }
}

#[test]
fn validators_cut_anywhere_are_unreadable() {
    for length in 0..VERSION_1.trim_end().len() {
        assert_eq!(Validators::parse(&VERSION_1[..length]), None, "{length}");
    }
}

#[tokio::test]
async fn validators_that_do_not_fit_start_again() {
    let ours = VERSION_1.replace("ann@", "");
    for (text, reason) in [
        (ours.replace("part 1", "part 2").into(), Restart::Unproven),
        (ours.replace("300000", "lots").into(), Restart::Unproven),
        (vec![0xff; 200_000], Restart::Unproven),
        (ours.replace("/pub/", "/old/").into(), Restart::OtherUrl),
        (ours.replace("yes", "no").into(), Restart::Converted),
    ] {
        let content = noise(1, SIZE);
        let lab = Lab::serving(&content);
        lab.write("f.bin.part", &content[..CUT]);
        lab.write("f.bin.part.anyget", text);
        lab.resume().await.unwrap();
        assert_eq!(lab.told().restarts, [reason]);
        assert_eq!(lab.server.asked(), [0]);
        lab.assert_whole(&content);
    }
}

#[tokio::test]
async fn a_changed_resource_starts_again() {
    type Change = fn(&mut State);
    let cases: [(usize, Change, Restart); 5] = [
        (SIZE, |s| s.etag = Some("\"two\"".into()), Restart::Changed),
        (SIZE, |s| s.modified = Some(DATE + 1), Restart::Changed),
        (SIZE + 1, |_| {}, Restart::Changed),
        (CUT - 1, |_| {}, Restart::CannotResume),
        (
            SIZE,
            |s| (s.etag, s.modified) = (None, None),
            Restart::Unproven,
        ),
    ];
    for (size, change, reason) in cases {
        let lab = Lab::serving(&noise(1, SIZE));
        interrupt(&lab).await;
        let new = noise(2, size);
        lab.server.state().content = new.clone().into();
        change(&mut lab.server.state());
        assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::Fetched);
        assert_eq!(lab.told().restarts, [reason]);
        lab.assert_whole(&new);
    }
}

#[tokio::test]
async fn wherever_the_server_starts_nothing_is_doubled_or_missing() {
    let content = noise(1, SIZE);
    for (start, outcome, requests) in [
        (0, Outcome::Fetched, 1),
        (CUT - 4, Outcome::Resumed, 1),
        (CUT + 4, Outcome::Fetched, 2),
    ] {
        let lab = Lab::serving(&content);
        interrupt(&lab).await;
        lab.server.plan([Fault::StartAt(start)]);
        assert_eq!(lab.resume().await.unwrap().outcome(), outcome);
        assert_eq!(lab.server.asked().len(), requests);
        let restarts = lab.told().restarts;
        let says_so = restarts == [Restart::CannotResume];
        assert_eq!(says_so, outcome == Outcome::Fetched);
        lab.assert_whole(&content);
    }
}

#[tokio::test]
async fn a_protocol_without_ranges_starts_again() {
    let content = noise(1, SIZE);
    for cut in [10, CUT] {
        let lab = Lab::serving(&content);
        lab.server.plan([Fault::BreakAt(cut)]);
        let options = lab.options().with_resume(true);
        let save = || {
            lab.client
                .save("plain://h.test/f.bin", lab.here(), &options)
        };
        save().await.unwrap_err();
        save().await.unwrap();
        assert_eq!(lab.told().restarts, [Restart::CannotResume]);
        lab.assert_whole(&content);
    }
}

#[tokio::test]
async fn a_resumed_stream_that_ends_early_is_not_whole() {
    let lab = Lab::serving(&noise(1, SIZE));
    interrupt(&lab).await;
    lab.server.plan([Fault::EndAt(SIZE - 1)]);
    assert_eq!(lab.resume().await.unwrap_err().kind(), ErrorKind::CutShort);
    assert_eq!(lab.names(), ["f.bin.part", "f.bin.part.anyget"]);
}

#[tokio::test]
async fn a_part_that_lacks_only_its_name_gets_it() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::BreakAt(SIZE)]);
    lab.save(lab.options()).await.unwrap_err();
    assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::Resumed);
    assert_eq!(lab.server.asked(), [0, SIZE as u64 - OVERLAP]);
    lab.assert_whole(&content);
}

#[tokio::test]
async fn a_weak_etag_is_backed_by_the_overlap() {
    for (seed, outcome) in [(1, Outcome::Resumed), (2, Outcome::Fetched)] {
        let lab = Lab::serving(&noise(1, SIZE));
        lab.server.drop_validators();
        lab.server.state().etag = Some("W/\"alike\"".into());
        interrupt(&lab).await;
        lab.server.plan([Fault::Replace(noise(seed, SIZE))]);
        assert_eq!(lab.resume().await.unwrap().outcome(), outcome);
        assert_eq!(lab.server.asked()[0], OVERLAP_START);
        lab.assert_whole(&noise(seed, SIZE));
    }
}

#[tokio::test]
async fn another_programs_file_is_continued_only_if_the_overlap_matches() {
    let content = noise(1, SIZE);
    let mut edited = content[..CUT].to_vec();
    edited[OVERLAP_START as usize] ^= 1;
    for name in ["f.bin", "f.bin.part"] {
        for (held, restart) in [
            (&content[..CUT], None),
            (&content[..10], None),
            (&edited[..], Some(Restart::Mismatch)),
            (b"something else", Some(Restart::Mismatch)),
            (&noise(1, SIZE + 1), Some(Restart::Changed)),
        ] {
            let lab = Lab::serving(&content);
            lab.write(name, held);
            let saved = lab.resume().await.unwrap();
            assert_eq!(saved.outcome() == Outcome::Resumed, restart.is_none());
            assert_eq!(lab.told().restarts, Vec::from_iter(restart));
            lab.assert_whole(&content);
        }
    }
}

#[tokio::test]
async fn an_overlap_of_padding_proves_nothing() {
    let image = |seed| [noise(seed, 1000), vec![0; SIZE]].concat();
    let lab = Lab::serving(&image(2));
    lab.write("f.bin", &image(1)[..CUT]);
    lab.resume().await.unwrap();
    assert_eq!(lab.told().restarts, [Restart::Unproven]);
    lab.assert_whole(&image(2));
}

#[tokio::test]
async fn a_short_file_is_unharmed_if_continuing_it_fails() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    lab.write("f.bin", &content[..CUT]);
    lab.server.plan([Fault::BreakAt(CUT + 500)]);
    lab.resume().await.unwrap_err();
    assert!(lab.read("f.bin") == content[..CUT]);
    lab.resume().await.unwrap();
    assert_eq!(lab.server.asked(), [OVERLAP_START, CUT as u64 + 500]);
    lab.assert_whole(&content);
}

#[tokio::test]
async fn a_whole_file_is_left_unless_the_server_has_edited_it_since() {
    let mut content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    lab.save(lab.options().with_remote_time(true))
        .await
        .unwrap();
    assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::AlreadyWhole);
    lab.assert_whole(&content);

    content[0] ^= 1;
    lab.server.plan([Fault::Replace(content.clone())]);
    lab.server.state().modified = Some(DATE + 60);
    assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::Fetched);
    lab.assert_whole(&content);
}

#[tokio::test]
async fn converted_bytes_are_never_resumed() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    lab.server.state().converts = true;
    interrupt(&lab).await;
    assert_eq!(lab.names(), [""; 0]);
    lab.write("f.bin", &content[..CUT]);
    lab.resume().await.unwrap();
    assert_eq!(lab.told().restarts, [Restart::Converted]);
    lab.assert_whole(&content);

    let lab = Lab::serving(b"quiet words");
    lab.write("f.bin.part", "quiet");
    let shout = |response: Response| async {
        let metadata = response.metadata().clone();
        let text = response.into_stream()?.into_bytes(99).await?;
        let loud = ByteStream::from_bytes(text.to_ascii_uppercase());
        Ok(Response::new(metadata, loud))
    };
    let options = lab.options().with_resume(true).with_conversion(shout);
    lab.client.save(URL, lab.here(), &options).await.unwrap();
    assert_eq!(lab.told().restarts, [Restart::Converted]);
    lab.assert_whole(b"QUIET WORDS");
}

#[tokio::test]
async fn a_name_that_comes_with_the_response_is_resumed_too() {
    let content = noise(1, SIZE);
    for name in ["report.pdf", "f.bin"] {
        let lab = Lab::serving(&content);
        lab.server.state().name = Some(name.into());
        let options = lab.options().with_server_name(true).with_resume(true);
        lab.server.plan([Fault::BreakAt(CUT)]);
        lab.save(options.clone()).await.unwrap_err();
        assert_eq!(lab.save(options).await.unwrap().outcome(), Outcome::Resumed);
        assert_eq!(lab.names(), [name]);
        assert!(lab.read(name) == content);
    }
}

#[tokio::test]
async fn a_continuation_that_states_no_size_must_reach_the_stored_one() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    interrupt(&lab).await;
    lab.server.state().hides_size = true;
    lab.server.plan([Fault::EndAt(CUT + 10)]);
    assert_eq!(lab.resume().await.unwrap_err().kind(), ErrorKind::CutShort);
    assert_eq!(lab.names(), ["f.bin.part", "f.bin.part.anyget"]);
    assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::Resumed);
    lab.assert_whole(&content);
}

#[tokio::test]
async fn versions_that_share_a_fresh_date_are_not_joined() {
    let lab = Lab::serving(&noise(1, SIZE));
    let soon = std::time::SystemTime::now() + std::time::Duration::from_secs(30);
    lab.server.state().modified = crate::Timestamp::from_system_time(soon).map(|it| it.to_unix());
    interrupt(&lab).await;
    lab.server.plan([Fault::Replace(noise(2, SIZE))]);
    lab.resume().await.unwrap();
    assert_eq!(lab.told().restarts, [Restart::Mismatch]);
    lab.assert_whole(&noise(2, SIZE));
}
