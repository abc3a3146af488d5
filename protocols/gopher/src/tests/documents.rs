use anyget_core::ErrorKind;

use super::{content, entries, open, request, summary};

#[tokio::test]
async fn only_text_loses_its_framing() {
    let reply = "..a\r\nb\r\n.\r\n";
    for item in ["0", "4", "6", "h"] {
        let text = content(open(request(&format!("/{item}a")), "a", reply).await).await;
        assert_eq!(text.unwrap(), b".a\r\nb\r\n", "type {item}");
    }
    for item in ["5", "9", "g", "I", "s", "Z"] {
        let bytes = content(open(request(&format!("/{item}a")), "a", reply).await).await;
        assert_eq!(bytes.unwrap(), reply.as_bytes(), "type {item}");
    }
}

#[tokio::test]
async fn an_empty_file_is_no_error() {
    assert_eq!(
        content(open(request("/0a"), "a", "").await).await.unwrap(),
        b""
    );
}

#[tokio::test]
async fn metadata_comes_from_the_type_and_the_selector() {
    for (path, sent, media_type, name) in [
        ("/0notes.html", "notes.html", "text/plain", "notes.html"),
        ("/0/", "/", "text/plain", "h.example"),
        ("/I/art/cat.png", "/art/cat.png", "image/png", "cat.png"),
        (
            "/9C:%5CDOS%5CGAME",
            "C:\\DOS\\GAME",
            "application/octet-stream",
            "GAME",
        ),
        (
            "/0a%09%09+image/png%20En_US",
            "a\t+image/png En_US",
            "image/png",
            "a",
        ),
        ("/1docs/%09%09$", "docs/\t$", "text/plain", "docs"),
    ] {
        let response = open(request(path).with_metadata_only(true), sent, "data")
            .await
            .unwrap();
        assert_eq!(
            response.metadata().media_type().unwrap().as_str(),
            media_type
        );
        assert_eq!(response.metadata().name(), Some(name));
        assert_eq!(content(Ok(response)).await.unwrap(), b"");
    }
}

#[tokio::test]
async fn a_refusal_is_an_error_in_the_servers_words() {
    for path in ["/0a", "/1a", "/9a"] {
        let error = open(request(path), "a", "3No \x1b[2J\t\terror.host\t1\r\n.\r\n")
            .await
            .unwrap_err();
        assert_eq!(error.kind().exit_code(), 78);
        assert_eq!(error.server_words(), Some("No ␛[2J"));
    }
    let error = open(request("/0a"), "a", "Error: Access denied!\r\n")
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AccessDenied);
}

#[tokio::test]
async fn gopher_plus_says_how_the_data_ends() {
    for (reply, size, data) in [
        ("+5\r\n..\r\n.and more", Some(5), "..\r\n."),
        ("+0\r\n", Some(0), ""),
        ("+-2\r\na\r\n.\r\n", None, "a\r\n.\r\n"),
        ("+-1\r\n..a\r\n.\r\n", None, ".a\r\n"),
        ("a plain server\r\n.\r\n", None, "a plain server\r\n"),
        ("+ a list\r\n", None, "+ a list\r\n"),
    ] {
        let response = open(request("/0a%09%09+"), "a\t+", reply).await.unwrap();
        assert_eq!(response.metadata().size(), size, "{reply:?}");
        assert_eq!(
            content(Ok(response)).await.unwrap(),
            data.as_bytes(),
            "{reply:?}"
        );
    }
}

#[tokio::test]
async fn a_gopher_plus_menu_is_a_listing() {
    for header in ["+-1", "+-2", "+8"] {
        let reply = format!("{header}\r\niHi\t\t\t\r\n.\r\n");
        let listed = entries(open(request("/1a%09%09+"), "a\t+", reply).await)
            .await
            .unwrap();
        assert_eq!(listed.iter().map(summary).collect::<Vec<_>>(), ["info|Hi|"]);
    }
}

#[tokio::test]
async fn a_length_is_only_a_claim() {
    let response = open(request("/9a%09%09+"), "a\t+", "+4000000000000\r\nshort").await;
    assert_eq!(
        content(response).await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn gopher_plus_errors_keep_their_code() {
    for (reply, kind, code, words) in [
        (
            "--1\r\n1 Ann <a@h>\r\nNot here.\r\n.\r\n",
            ErrorKind::NotFound,
            Some(1),
            "Not here.",
        ),
        (
            "--2\r\n2 Try later",
            ErrorKind::Unavailable,
            Some(2),
            "Try later",
        ),
        ("-4\r\nGone", ErrorKind::NotFound, None, "Gone"),
    ] {
        let error = open(request("/0a%09%09+"), "a\t+", reply)
            .await
            .unwrap_err();
        assert_eq!((error.kind(), error.server_code()), (kind, code));
        assert_eq!(error.server_words(), Some(words));
    }
}
