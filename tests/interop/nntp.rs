//! INN.

use crate::lab::{self, anyget, article, url};

const GROUP: &str = "rec.gardening";

fn numbers(args: &[&str]) -> Vec<u64> {
    let entries = anyget([&["--json"], args].concat()).json();
    entries
        .iter()
        .map(|entry| entry["attributes"]["number"].as_u64().unwrap())
        .collect()
}

/// The articles in a mailbox, with the quoting undone and CRLF put back.
fn unpack(mailbox: &[u8]) -> Vec<Vec<u8>> {
    let mut articles: Vec<Vec<u8>> = Vec::new();
    for line in mailbox
        .strip_suffix(b"\n")
        .unwrap()
        .split(|&byte| byte == b'\n')
    {
        let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
        match (line[quotes..].starts_with(b"From "), quotes) {
            (true, 0) => articles.push(Vec::new()),
            (is_quoted, _) => articles
                .last_mut()
                .unwrap()
                .extend([&line[is_quoted.into()..], b"\r\n"].concat()),
        }
    }
    articles
        .iter()
        .map(|article| article.strip_suffix(b"\r\n").unwrap().to_vec())
        .collect()
}

#[test]
fn groups_are_listed_by_pattern_with_descriptions() {
    let groups = anyget(["--json", &url("INN", "/rec.*")]).json();
    assert_eq!(groups.len(), 2);
    assert_eq!(groups[0]["url"], url("INN", "/rec.gardening"));
    assert_eq!(
        groups[0]["attributes"]["description"],
        "Gardens, and what grows in them."
    );
    assert_eq!(
        anyget(["-l", &url("INN", "/misc.b%3Flk")]).text(),
        "misc.bulk\n"
    );
    assert_eq!(
        anyget(["-l", &url("INN", "/"), "--search", "roses"]).text(),
        "rec.gardening.roses\n"
    );
    assert_eq!(anyget(["-l", &url("INN", "/")]).text().lines().count(), 9);
    assert_eq!(anyget([url("INN", "/alt.*")]).text(), "");
}

#[test]
fn an_overview_is_decoded_and_each_url_fetches_its_article() {
    let entries = anyget(["--json", &url("INN", "/rec.gardening")]).json();
    let names: Vec<_> = entries
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    assert_eq!(names[3..5], ["Légumes d'été", "정원"]);
    assert_eq!(names[7], "Café grounds as mulch");
    assert_eq!(
        entries[3]["attributes"]["author"],
        "Maraîcher <maraicher@lab.test>"
    );
    assert_eq!(entries[0]["modified"], "2011-11-30T10:01:00Z");
    assert_eq!(
        entries[2]["attributes"]["references"],
        serde_json::json!(["<1.rec.gardening@lab.test>", "<2.rec.gardening@lab.test>"])
    );
    for entry in &entries {
        let expected = article(GROUP, entry["attributes"]["number"].as_u64().unwrap());
        assert_eq!(anyget([entry["url"].as_str().unwrap()]).bytes(), expected);
    }
}

#[test]
fn ranges_and_limits_step_over_gaps() {
    let group = url("INN", "/rec.gardening");
    assert_eq!(numbers(&[&group]), [1, 2, 3, 5, 6, 8, 9, 10]);
    assert_eq!(numbers(&[&format!("{group}/3-7")]), [3, 5, 6]);
    assert_eq!(numbers(&[&format!("{group}/9-")]), [9, 10]);
    assert_eq!(numbers(&[&group, "--limit", "5"]), [5, 6, 8, 9, 10]);
    assert_eq!(numbers(&[&format!("{group}/1-7"), "--limit", "2"]), [5, 6]);
    for empty in [format!("{group}/4-4"), url("INN", "/misc.empty")] {
        assert_eq!(anyget([&empty]).text(), "");
        assert_eq!(anyget(["--mbox", &empty]).text(), "");
    }
    let facts = &anyget(["-I", "--json", &group]).json()[0]["attributes"];
    assert_eq!(
        *facts,
        serde_json::json!({"low": 1, "high": 10, "count": 8})
    );
}

#[test]
fn a_url_without_a_host_goes_to_nntpserver() {
    let fetch = |url: &str| {
        lab::run(
            lab::command()
                .env("NNTPSERVER", lab::address("INN"))
                .arg(url),
        )
    };
    assert_eq!(fetch("news:rec.gardening").text().lines().count(), 8);
    for id in [
        "news:8.rec.gardening@lab.test",
        "news:<8.rec.gardening@lab.test>",
    ] {
        assert_eq!(fetch(id).bytes(), article(GROUP, 8));
    }
}

#[test]
fn what_is_missing_is_not_found() {
    for (path, words) in [
        ("/alt.none", "411"),
        ("/rec.gardening/4", "423"),
        ("/none@lab.test", "430"),
    ] {
        let message = anyget([url("INN", path)]).exited(78);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn articles_are_readable_as_text() {
    for (number, words) in [
        (5, "Les légumes d'été aiment le soleil.\n"),
        (6, "정원에 꽃이 피었다.\n"),
        (
            9,
            "The plan is attached.\n\n[attachment: plan.bin, application/octet-stream, 8 bytes]\n",
        ),
        (10, "Undeclared Latin-1: café.\n"),
    ] {
        let text = anyget(["--text", &url("INN", &format!("/{GROUP}/{number}"))]).text();
        assert!(text.ends_with(words), "{text}");
    }
}

#[test]
fn a_mailbox_holds_every_article_exactly() {
    let mailbox = |args: &[&str]| unpack(&anyget([&["--mbox"], args].concat()).bytes());
    let gardening = url("INN", "/rec.gardening");
    assert_eq!(
        mailbox(&[&gardening]),
        [1, 2, 3, 5, 6, 8, 9, 10].map(|n| article(GROUP, n))
    );
    assert_eq!(
        mailbox(&[&gardening, "--limit", "4"]),
        [6, 8, 9, 10].map(|n| article(GROUP, n))
    );
    let bulk: Vec<_> = (1..=500)
        .map(|number| article("misc.bulk", number))
        .collect();
    assert!(mailbox(&[&url("INN", "/misc.bulk")]) == bulk);
}

#[test]
fn one_connection_serves_many_urls() {
    let urls = [
        "/rec.gardening/1",
        "/rec.gardening/4",
        "/misc.bulk/1",
        "/rec.gardening/2",
    ]
    .map(|path| url("INN", path));
    let trace = lab::run(
        lab::command()
            .args(["-v", "--parallel-max", "1"])
            .args(urls),
    )
    .exited(78);
    assert_eq!(trace.matches("MODE READER").count(), 1, "{trace}");
}

#[test]
fn a_login_is_needed_checked_and_never_shown() {
    let first = url("INN_LOGIN", "/rec.gardening/1");
    assert!(anyget([&first]).exited(67).contains("wants a login"));
    assert!(
        anyget([url("INN_LOGIN", "/rec.gardening")])
            .exited(67)
            .contains("wants a login")
    );
    anyget(["-u", &format!("{}:wrong", lab::user()), &first]).exited(67);
    let run = anyget(["-v", "-u", &lab::login(), &first]);
    assert_eq!(run.bytes(), article(GROUP, 1));
    assert!(!run.exited(0).contains(&lab::password()));
    // A login that the server has no use for does no harm.
    assert_eq!(
        anyget(["-u", &lab::login(), &url("INN", "/rec.gardening/1")]).bytes(),
        article(GROUP, 1)
    );
}

#[test]
fn tls_comes_first_or_by_starttls() {
    let ca = lab::ca();
    for server in ["INN_TLS", "INN"] {
        let first = url(server, "/rec.gardening/1");
        let run = anyget(["-v", "--ssl-reqd", "--cacert", &ca, &first]);
        assert_eq!(run.bytes(), article(GROUP, 1));
        assert_eq!(run.exited(0).contains("> STARTTLS"), server == "INN");
        anyget(["--ssl-reqd", &first]).exited(60);
    }
    let first = url("INN_LOGIN", "/rec.gardening/1");
    let trace = anyget([
        "-v",
        "--ssl-reqd",
        "--cacert",
        &ca,
        "-u",
        &lab::login(),
        &first,
    ])
    .exited(0);
    assert!(
        trace.find("TLS with").unwrap() < trace.find("AUTHINFO").unwrap(),
        "{trace}"
    );
}

#[test]
fn a_group_is_saved_only_if_it_has_a_newer_article() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("held");
    let (name, group) = (path.to_str().unwrap(), url("INN", "/rec.gardening"));
    for form in ["--mbox", "--raw", "--json"] {
        std::fs::write(&path, "as it was").unwrap();
        let fetch = || anyget([form, "-z", name, "-o", name, &group]).exited(0);
        assert!(!fetch().contains("warning"));
        assert_eq!(std::fs::read(&path).unwrap(), b"as it was", "{form}");

        let file = std::fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        assert!(!fetch().contains("warning"));
        assert_eq!(
            std::fs::read(&path).unwrap(),
            anyget([form, &group]).bytes()
        );
    }
}

#[test]
fn a_limit_holds_for_the_raw_list_of_groups() {
    let lines = anyget(["--raw", "--limit", "2", &url("INN", "/*")]).text();
    assert_eq!(lines.lines().count(), 2);
}
