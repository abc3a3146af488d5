use super::url;
use crate::*;

fn user_after(request: Request, hops: &[Redirect]) -> Option<String> {
    let login = hops.iter().fold(request, Request::redirected).login();
    login.map(|login| String::from_utf8_lossy(login.user()).into_owned())
}

#[test]
fn a_login_stays_at_its_scheme_host_and_port() {
    let given = Request::new(url("https://www.example/")).with_login(Login::new("ann", "pw"));
    for request in [given, Request::new(url("https://ann:pw@www.example/"))] {
        let after = |target| user_after(request.clone(), &[Redirect::to(url(target))]);
        assert_eq!(after("https://WWW.example:443/b").as_deref(), Some("ann"));
        for elsewhere in [
            "http://www.example/",
            "https://www.example:8443/",
            "https://cdn.example/",
        ] {
            assert_eq!(after(elsewhere), None, "{elsewhere}");
        }
    }
}

#[test]
fn a_hand_over_carries_the_login_only_from_the_first_origin() {
    let request = Request::new(url("wais://db.example/a")).with_login(Login::new("ann", "pw"));
    let hand_over = |host| Redirect::hand_over(url(&format!("z39.50s://{host}/a")));
    assert_eq!(
        user_after(request.clone(), &[hand_over("db.example")]).as_deref(),
        Some("ann")
    );
    let detour = [
        Redirect::to(url("wais://other.example/a")),
        hand_over("other.example"),
    ];
    assert_eq!(user_after(request, &detour), None);
}

#[test]
fn a_fragment_survives_a_redirect_that_names_none() {
    let after = |target| {
        let request = Request::new(url("http://www.example/a#here"));
        request
            .redirected(&Redirect::to(url(target)))
            .url()
            .as_str()
            .to_owned()
    };
    assert_eq!(after("http://www.example/b"), "http://www.example/b#here");
    assert_eq!(
        after("http://www.example/b#there"),
        "http://www.example/b#there"
    );
}

#[test]
fn ranges_are_read_and_fitted_to_a_size() {
    for (text, bytes) in [
        ("2-4", 2..5),
        ("2-", 2..10),
        ("-3", 7..10),
        ("-30", 0..10),
        ("8-99", 8..10),
    ] {
        let range: ByteRange = text.parse().unwrap();
        assert_eq!(
            (range.to_string().as_str(), range.within(10).unwrap()),
            (text, bytes)
        );
    }
    assert_eq!(
        ByteRange::starting_at(11).within(10).unwrap_err().kind(),
        ErrorKind::Range
    );
    assert_eq!(
        ByteRange::between(0, u64::MAX).unwrap().within(10).unwrap(),
        0..10
    );
    for bad in ["", "-", "5", "4-2", "0-1,4-5", "a-b"] {
        assert!(bad.parse::<ByteRange>().is_err(), "{bad}");
    }
}
