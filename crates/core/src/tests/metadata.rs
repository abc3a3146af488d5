use super::url;
use crate::*;

fn headers() -> Headers {
    let fields: [(&str, &[u8]); 5] = [
        ("Via", b"a"),
        ("Status", b"odd"),
        ("X-Name", b"Caf\xe9"),
        ("VIA", b"b"),
        ("X-Empty", b""),
    ];
    fields.into_iter().collect()
}

#[test]
fn headers_keep_their_order_and_bytes() {
    let headers = headers();
    let names: Vec<_> = headers.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["via", "status", "x-name", "via", "x-empty"]);
    assert_eq!(headers.get("x-NAME"), Some(&b"Caf\xe9"[..]));
    assert_eq!(headers.get("x-empty"), Some(&b""[..]));
    assert_eq!(headers.get("x"), None);
    assert!(headers.get_all("via").eq([b"a", b"b"]));
}

#[test]
fn a_header_is_an_attribute_by_name_but_never_hides_or_poses_as_one() {
    let bare = Metadata::new(&url("http://www.example/")).with_headers(headers());
    assert_eq!(bare.attributes().value(attribute::GROUP_STATUS), None);

    let metadata = bare.with_value(attribute::HTTP_STATUS, 200);
    let attributes = metadata.attributes().iter();
    let shown: Vec<_> = attributes
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    assert_eq!(shown, ["status=200", "via=a b", "x-name=Café", "x-empty="]);
    assert_eq!(metadata.headers().unwrap().get("status"), Some(&b"odd"[..]));
}

#[test]
fn a_typed_key_finds_only_a_value_of_its_type() {
    let entry = Entry::new(EntryKind::Group, "misc.test")
        .with_value(attribute::GROUP_STATUS, "y".to_owned())
        .with_value(attribute::LOW, None);
    let attributes = entry.attributes();
    assert_eq!(attributes.value(attribute::GROUP_STATUS).unwrap(), "y");
    assert_eq!(attributes.value(attribute::HTTP_STATUS), None);
    assert_eq!(attributes.get("low"), None);
}

#[test]
fn a_remedy_is_the_hint_unless_there_is_another() {
    let error = Error::new(ErrorKind::Login, "no").with_remedy(Remedy::GiveLogin);
    assert_eq!(error.to_string(), "no; give a user and password");
    let error = error.with_hint("ask Ann");
    assert_eq!(error.to_string(), "no; ask Ann");
    assert_eq!(error.remedy(), Some(Remedy::GiveLogin));
}
