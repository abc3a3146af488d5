//! What URLs ask for.

use anyget_core::{ErrorKind, Result, Url};

use crate::target::Target;

fn read(path: &str) -> Result<String> {
    let target = Target::from_url(&Url::parse(&format!("ftp://ftp.example{path}"))?)?;
    let folders: Vec<_> = target
        .folders
        .iter()
        .map(|name| name.escape_ascii().to_string())
        .collect();
    let name = target.name.unwrap_or_default();
    Ok(format!(
        "{}|{}|{:?}",
        folders.join(" "),
        name.escape_ascii(),
        target.type_code
    ))
}

#[test]
fn paths_are_split_and_then_decoded() {
    for (path, expected) in [
        ("", "||Image"),
        ("/", "||Image"),
        ("//", "/||Image"),
        ("/a/b/f#x", "a b|f|Image"),
        ("/%2Fetc/f", "/etc|f|Image"),
        ("//etc/f", "/ etc|f|Image"),
        ("/a//./../b/..", "a .. b ..||Image"),
        ("/f;type=a", "|f|Ascii"),
        ("/a/;TYPE=D", "a||Names"),
        ("/f%3Btype=a", "|f;type=a|Image"),
        ("/NOTES.TXT;3;type=i", "|NOTES.TXT;3|Image"),
        ("/a;type=a/f", "a;type=a|f|Image"),
        ("/why?/k%E4se+1", "why?|k\\xe4se+1|Image"),
    ] {
        assert_eq!(read(path).unwrap(), expected, "{path}");
    }
}

#[test]
fn an_unknown_type_is_refused() {
    assert_eq!(read("/f;type=e").unwrap_err().kind(), ErrorKind::BadUrl);
}
