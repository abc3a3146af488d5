//! A mirror ends, and says where it was cut. A large site is not taken for an endless one.

use super::lab::{Lab, document, folder, missing, stripped};
use crate::Outcome::*;

fn levels(url: &anyget::Url) -> usize {
    url.path().matches('/').count()
}

#[tokio::test]
async fn a_folder_that_holds_itself_is_cut_and_leaves_no_copy() {
    let lab = Lab::answering("ftp", |url| match url.path().rsplit('/').nth(1) {
        _ if !url.path().ends_with('/') => document(url, "text"),
        Some("sub") => folder(url, ["b", "up/", "again/"]),
        _ => folder(url, ["a", "sub/"]),
    });
    let reports = lab.run("ftp://h.test/", &stripped()).await;
    assert_eq!(reports.assert_whole().cuts(), ["/sub/again/", "/sub/up/"]);
    assert_eq!(lab.names(), ["a", "sub/b"]);
}

#[tokio::test]
async fn a_loop_of_web_indexes_leaves_no_empty_folders() {
    let lab = Lab::answering("http", |url| {
        let links = match url.path().rsplit('/').nth(1) {
            _ if !url.path().ends_with('/') => return missing(),
            Some("empty") => "",
            Some("sub") => "<a href=up/>",
            _ => "<a href=empty/><a href=sub/>",
        };
        let title = format!("<title>Index of {}</title>", url.path());
        document(url, &format!("{title}<a href=../>{links}"))
    });
    let reports = lab.run("http://h.test/", &stripped()).await;
    assert_eq!(reports.assert_whole().cuts(), ["/sub/up/"]);
    assert_eq!(lab.names(), ["empty/", "sub/"]);
}

#[tokio::test]
async fn a_real_tree_whose_levels_look_alike_is_copied_whole() {
    let lab = Lab::answering("ftp", |url| match url.path().ends_with('/') {
        true if levels(url) < 6 => folder(url, ["f", "0/", "1/"]),
        true => folder(url, ["f"]),
        false => document(url, "text"),
    });
    let reports = lab.run("ftp://h.test/", &stripped()).await;
    assert_eq!(reports.assert_whole().cuts(), [""; 0]);
    assert_eq!(lab.names().len(), 63);
    assert_eq!(reports.0.len(), 126);
}

#[tokio::test]
async fn a_tree_that_branches_for_ever_under_new_names_is_cut() {
    let lab = Lab::answering("ftp", |url| {
        let names = ["a", "b"].map(|name| format!("{name}{}/", levels(url)));
        folder(url, names.iter().map(String::as_str))
    });
    let options = stripped().with_dry_run(true).with_parallel_max_host(1);
    let reports = lab.run("ftp://h.test/", &options).await;
    assert!(
        reports.cuts().contains(&"/a1/".into()),
        "{:?}",
        reports.cuts()
    );
}

#[tokio::test]
async fn a_calendar_is_cut_unless_the_user_sets_the_depth() {
    let calendar = || {
        Lab::answering("http", |url| match url.query().map(str::parse::<u32>) {
            Some(Ok(month)) => document(url, &format!("<a href=?{}>", month + 1)),
            _ => missing(),
        })
    };
    let reports = calendar().run("http://h.test/c?0", &stripped()).await;
    assert_eq!(
        (reports.with(Saved).len(), reports.cuts()),
        (501, vec!["/c?501".into()])
    );
    let reports = calendar()
        .run("http://h.test/c?0", &stripped().with_depth(510))
        .await;
    assert_eq!((reports.with(Saved).len(), reports.cuts()), (511, vec![]));
}

#[cfg(unix)]
#[tokio::test]
async fn links_are_followed_unless_they_lead_up_or_nowhere() {
    use std::fs;

    let (source, lab) = (Lab::new(), Lab::new());
    fs::create_dir_all(source.path("pub/v2")).unwrap();
    fs::write(source.path("pub/v2/f"), "F").unwrap();
    for (target, link) in [
        ("..", "out"),
        ("/", "root"),
        (".", "self"),
        ("v2", "latest"),
        ("v2/f", "f"),
        ("absent", "dead"),
    ] {
        std::os::unix::fs::symlink(target, source.path("pub").join(link)).unwrap();
    }
    let url = anyget::Url::from_file_path(source.path("pub")).unwrap();
    let reports = lab.run(url.as_str(), &stripped()).await;
    assert_eq!(
        (
            reports.assert_whole().cuts().len(),
            reports.with(Skipped).len()
        ),
        (3, 4)
    );
    assert_eq!(lab.names(), ["f", "latest/f", "v2/f"]);
    assert!(!lab.path("f").is_symlink());
}
