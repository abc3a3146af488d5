//! Many URLs from a list or a pattern.

use anyget::{GlobMatch, OwnedUrlLine, Result, UrlGlob, UrlLines, UrlList};

const LIST: &str = "# mirrors\r\nftp://ftp.example/a # the first\r\n";

#[test]
fn a_list_is_read_as_it_arrives() -> Result<()> {
    let mut lines: UrlLines<&[u8]> = UrlList::stream(LIST.as_bytes());
    let line: OwnedUrlLine = lines.next().unwrap()?;
    assert_eq!((line.number(), line.text()), (2, "ftp://ftp.example/a"));
    assert_eq!(line.url()?.path(), "/a");
    assert!(lines.next().is_none());
    Ok(())
}

#[test]
fn a_file_gives_the_same_lines_streamed_or_whole() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, LIST)?;
    let streamed = UrlList::stream_file(&file)?.next().unwrap()?;
    let whole = OwnedUrlLine::from(UrlList::from_file(&file)?.lines().next().unwrap());
    assert_eq!(
        (streamed.number(), streamed.text()),
        (whole.number(), whole.text())
    );
    Ok(())
}

#[test]
fn a_line_has_its_comment() {
    let list = UrlList::from_bytes(format!("{LIST}ftp://ftp.example/b#c"));
    let comments: Vec<_> = list.lines().map(|line| line.comment()).collect();
    assert_eq!(comments, [Some("the first"), None]);
}

#[test]
fn a_pattern_gives_its_urls_and_fills_names() -> Result<()> {
    let glob: UrlGlob = "http://www.example/{a,b}/[09-10]".parse()?;
    let urls: Vec<GlobMatch> = glob.collect();
    assert_eq!(urls[0].as_str(), "http://www.example/a/09");
    let names: Vec<_> = urls.iter().map(|url| url.fill("#1-#2")).collect();
    assert_eq!(names, ["a-09", "a-10", "b-09", "b-10"]);
    Ok(())
}
