//! The records of a search as one file.

use anyget_core::Error;
use anyget_testkit::ScriptedMock;

use super::script::*;

const SLIM: &str = "http://www.loc.gov/MARC21/slim";
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// What a raw search gives when the server has these records, and how it ends.
async fn raw(found: &[Vec<u8>]) -> (String, Option<Error>) {
    let count = found.len() as u8;
    let present = present(1, count.into(), "usmarc", records(found));
    let server = ScriptedMock::play(
        "z39.50s",
        script(&[init(), search(count), present, close()]),
    );
    let response = open_at(&server, get(SEARCH).with_raw(true)).await;
    let (mut stream, mut file) = (response.unwrap().into_stream().unwrap(), Vec::new());
    loop {
        match stream.next_chunk().await {
            Ok(Some(chunk)) => file.extend(chunk),
            end => return (String::from_utf8(file).unwrap(), end.err()),
        }
    }
}

async fn whole(found: &[Vec<u8>]) -> String {
    let (file, error) = raw(found).await;
    assert!(error.is_none(), "{error:?}");
    file
}

#[tokio::test]
async fn marcxml_records_make_one_collection_in_utf_8() {
    let start = format!("<?xml version='1.0' encoding='ISO-8859-2'?>\n<record xmlns='{SLIM}'>");
    let found = [
        xml([start.as_bytes(), b"\xb3</record>\n"].concat()),
        xml(format!(
            "\u{feff}<m:collection xmlns:m='{SLIM}'> <m:record>é</m:record></m:collection>"
        )),
        xml(format!(
            "<!DOCTYPE c><collection xmlns='{SLIM}'><record/></collection>\0"
        )),
        xml("<!-- other --><dc a='1'/>"),
    ];
    let expected = format!(
        "{DECLARATION}<collection xmlns=\"{SLIM}\">\n\
         <record xmlns='{SLIM}'>ł</record>\n\
         <m:record xmlns:m=\"{SLIM}\" xmlns=\"\">é</m:record>\n\
         <record xmlns=\"{SLIM}\"/>\n\
         <dc xmlns=\"\" a='1'/>\n\
         </collection>\n"
    );
    assert_eq!(whole(&found).await, expected);
}

#[tokio::test]
async fn each_other_family_makes_a_file_of_its_own_type() {
    assert_eq!(
        whole(&[xml("<a/>"), xml("<b/>")]).await,
        format!("{DECLARATION}<collection>\n<a/>\n<b/>\n</collection>\n")
    );
    assert_eq!(whole(&[json("{}"), json("[1]")]).await, "[\n{},\n[1]\n]\n");
    assert_eq!(
        whole(&[sutrs("a"), sutrs("b\n"), sutrs("c")]).await,
        "a\nb\nc"
    );
    assert_eq!(whole(&[xml("<a/> ")]).await, "<a/> ");
}

#[tokio::test]
async fn a_record_that_cannot_join_is_an_error_after_the_others() {
    let cases = [
        (surrogate(15), "may not be sent"),
        (sutrs("b"), "record 2 is left out, as it is sutrs"),
        (xml("<b><c></b>"), "record 2 is left out, as it is not well"),
        (xml("<collection><b/>"), "not well-formed"),
        (
            xml("<!DOCTYPE b [<!ENTITY e 'f'>]><b>&e;</b>"),
            "not well-formed",
        ),
        (xml("no such record"), "not well-formed"),
        (xml(""), "not well-formed"),
    ];
    for (second, words) in cases {
        let (file, error) = raw(&[xml("<a/>"), second, xml("<c/>")]).await;
        assert!(file.ends_with("<collection>\n<a/>\n<c/>\n</collection>\n"));
        assert!(error.unwrap().message().contains(words), "{words}");
    }
}
