//! Z39.50 on yaz-ztest, where a number as the search term gives that many hits.

use std::fs;
use std::process::Command;

use crate::lab;

fn search(parameters: &str) -> String {
    lab::url("YAZ", &format!("/Default/search?query={parameters}"))
}

fn known(rest: &str) -> String {
    format!("z39.50r://{}/Default?{rest}", lab::address("YAZ"))
}

#[test]
fn a_database_is_a_search_entry_that_takes_words() {
    let entries = lab::anyget(["--json", &lab::url("YAZ", "/Default")]).json();
    assert_eq!((entries.len(), &entries[0]["kind"]), (1, &"search".into()));
    let database = entries[0]["url"].as_str().unwrap();
    assert_eq!(
        lab::anyget(["--json", "--search", "computer", database])
            .json()
            .len(),
        23
    );
}

#[test]
fn hits_have_titles_and_urls_that_fetch_their_records() {
    for syntax in ["usmarc", "xml"] {
        let hits = lab::anyget(["--json", &search(&format!("5&rs={syntax}"))]).json();
        assert_eq!(hits.len(), 5);
        assert_eq!(hits[0]["attributes"]["author"], "Jack Collins");
        assert_eq!(hits[3]["name"], "The Computer Bible");
        let record = lab::anyget([hits[3]["url"].as_str().unwrap()]).text();
        assert_eq!(hits[3]["size"], record.len());
        assert!(record.contains("The Computer Bible /"));
    }
}

#[test]
fn many_hits_come_in_batches_and_the_total_is_known() {
    let url = search("120");
    assert_eq!(lab::anyget(["--json", &url]).json().len(), 50);
    let all = lab::anyget(["--json", "--limit", "0", &url]).json();
    assert!(
        all.iter()
            .map(|hit| hit["attributes"]["number"].as_u64().unwrap())
            .eq(1..=120)
    );
    assert_eq!(
        lab::anyget(["-I", "--json", &url]).json()[0]["attributes"]["count"],
        120
    );
    assert_eq!(lab::anyget([search("0")]).bytes(), b"");
}

#[test]
fn raw_records_are_the_bytes_that_yaz_client_saves() {
    let folder = tempfile::tempdir().unwrap();
    let commands = format!(
        "open tcp:{}/Default\nfind 20\nshow 1+20\nquit\n",
        lab::address("YAZ")
    );
    fs::write(folder.path().join("commands"), commands).unwrap();
    let mut client = Command::new("yaz-client");
    client
        .args(["-m", "saved.mrc", "-f", "commands"])
        .current_dir(&folder)
        .env("HOME", folder.path());
    lab::run(&mut client).exited(0);
    let saved = fs::read(folder.path().join("saved.mrc")).unwrap();
    assert_eq!(lab::anyget(["--raw", &search("20")]).bytes(), saved);
    assert_eq!(lab::anyget([known("1")]).bytes(), saved[..366]);
}

#[test]
fn raw_marcxml_is_one_collection_that_yaz_marcdump_reads() {
    let folder = tempfile::tempdir().unwrap();
    let dump = |format: &str, records: &[u8]| {
        let path = folder.path().join(format);
        fs::write(&path, records).unwrap();
        let mut command = Command::new("yaz-marcdump");
        let text = lab::run(command.args(["-i", format]).arg(path)).text();
        let titles = text.lines().filter(|line| line.starts_with("245"));
        titles.map(String::from).collect::<Vec<_>>()
    };
    let expected = dump("marc", &lab::anyget(["--raw", &search("5")]).bytes());
    assert_eq!(expected.len(), 5);
    for form in [";rs=xml", "?rs=marcxml", "?esn=marcxml&rs=xml"] {
        let database = lab::url("YAZ", &format!("/Default{form}"));
        let xml = lab::anyget(["--raw", "--search", "5", &database]).text();
        assert!(xml.ends_with("</record>\n</collection>\n"), "{xml}");
        assert_eq!(dump("marcxml", xml.as_bytes()), expected);
    }
}

#[test]
fn a_known_record_comes_in_each_syntax() {
    assert_eq!(
        lab::anyget([known("1;esn=F;rs=sutrs")]).text(),
        "This is dummy SUTRS record number 1\n"
    );
    assert!(
        lab::anyget([known("1;rs=xml")])
            .text()
            .starts_with("<record xmlns=")
    );
    let page = lab::anyget(["--text", &known("1")]).text();
    assert!(
        page.contains("\n245 10 $a How to program a computer\n"),
        "{page}"
    );
}

#[test]
fn every_part_of_pqf_is_understood() {
    let query =
        r#"@attrset bib-1 @prox 0 1 1 2 k 2 @attr gils 1=title "3 b" @not @set x @term numeric 3"#;
    let database = lab::url("YAZ", "/Default");
    assert_eq!(
        lab::anyget(["--json", "--search", query, &database])
            .json()
            .len(),
        3
    );
}

#[test]
fn failures_are_put_in_words() {
    let cases = [
        (
            lab::url("YAZ", "/nosuch/search?query=1"),
            78,
            "the database is unavailable (the server said: 109 nosuch)",
        ),
        (search("2&rs=vinyl"), 3, "unimarc, xml, marcxml"),
        (known("abc"), 78, "6 records have this id"),
        (search("2&record=3"), 78, "there is no record 3"),
        (
            search("2&rs=xml&esn=F"),
            8,
            "the server failed to present the record",
        ),
    ];
    for (url, code, words) in cases {
        let message = lab::anyget([url]).exited(code);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_wais_search_is_handed_over() {
    let wais = format!("wais://{}/Default?3", lab::address("YAZ"));
    let hits = lab::anyget(["--json", &wais]).json();
    assert_eq!(
        (hits.len(), hits),
        (3, lab::anyget(["--json", &search("3")]).json())
    );
}

#[test]
fn hits_have_years_and_pages_and_an_opac_record_has_holdings() {
    let hits = lab::anyget(["--json", &search("5&start=4")]).json();
    assert_eq!(
        (hits.len(), &hits[0]["name"]),
        (2, &"The Computer Bible".into())
    );
    let first = &lab::anyget(["--json", &search("1&rs=opac")]).json()[0];
    assert_eq!(
        (&first["name"], &first["attributes"]["year"]),
        (&"How to program a computer".into(), &1991.into())
    );
    let record = lab::anyget(["--text", first["url"].as_str().unwrap()]).text();
    for line in [
        "245 10 $a How to program a computer\n",
        "\nHolding 1\n",
        "  Call number: ",
        "  Available\n",
    ] {
        assert!(record.contains(line), "no {line:?} in {record}");
    }
}
