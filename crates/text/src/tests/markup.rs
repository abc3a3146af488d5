use crate::markup::{Token, tokenize};

/// Each token in a form that shows how it was read.
fn tokens(html: &str) -> String {
    let mut read = String::new();
    tokenize(html, |token| match token {
        Token::Text(text) => read += text,
        Token::Declaration(source) => read += &format!("({source})"),
        Token::Tag(tag) => {
            read += &format!("[{}{}", if tag.is_end() { "/" } else { "" }, tag.name());
            for attribute in tag.attributes() {
                read += &format!("|{}={}", attribute.name(), attribute.value());
            }
            read += if tag.is_self_closing() { "/]" } else { "]" };
        }
    });
    read
}

#[test]
fn tags_keep_their_spelling_and_every_attribute() {
    for (html, expected) in [
        (
            "<IMG Src = 'a>b' ismap é=x&amp;y z=\"\"q=/>&eacute;</P >",
            "[IMG|Src=a>b|ismap=|é=x&y|z=|q=/]é[/P]",
        ),
        ("<br/><a b=>1 < 2", "[br/][a|b=]1 < 2"),
        (
            "<!DOCTYPE x><!-- > --><?pi?>",
            "(<!DOCTYPE x>)(<!-- > -->)(<?pi?>)",
        ),
        (
            "<script><b></script x><xmp><b>&lt;",
            "[script][/script|x=][xmp]<b>&lt;",
        ),
        ("<iframe><b></iframe><a href='cut", "[iframe][b][/iframe]"),
    ] {
        assert_eq!(tokens(html), expected);
    }
}

#[test]
fn the_attributes_of_one_tag_are_bounded() {
    let html = format!("<a{} last=2><b c>", " x=1".repeat(256));
    assert_eq!(tokens(&html), format!("[a{}][b|c=]", "|x=1".repeat(256)));
}
