//! The handler on the test kit's server, which shares no code with it.

use anyget_core::{Context, ErrorKind, Handler, Login};
use anyget_testkit::{Conformance, Document, Z3950Mock};

use super::script::{get, names};
use crate::Z3950Handler;

fn library() -> Z3950Mock {
    let server = Z3950Mock::start();
    server.document("books", Document::new("Marées", "The sea and the moon"));
    server.document("books", Document::new("Storms", "The sea in winter"));
    server
}

#[tokio::test]
async fn it_conforms() {
    let server = library();
    server.indefinite_lengths();
    Conformance::new(Z3950Handler::new())
        .server(&server)
        .wire_checks()
        .stream(&server.url("/books?2;rs=sutrs"), "The sea in winter")
        .listing(&server.url("/books/search?query=sea"), ["Marées", "Storms"])
        .listing(
            &server.url("/books/search?query=sea+moon&rs=xml"),
            ["Marées"],
        )
        .listing(&server.url("/books"), ["books"])
        .missing(&server.url("/books?3"))
        .missing(&server.url("/nosuch/search?query=sea"))
        .run()
        .await;
}

#[tokio::test]
async fn a_login_goes_in_the_init_and_the_session_is_closed() {
    let server = library();
    server.require_login("ann", "s3cret");
    let search = async |password| {
        let request = get(&server.url("/books/search?query=@attr+1=4+storms"))
            .with_login(Login::new("ann", password));
        names(Z3950Handler::new().open(request, &Context::new()).await).await
    };
    assert_eq!(search("wrong").await.unwrap_err().kind(), ErrorKind::Login);
    assert_eq!(search("s3cret").await.unwrap(), ["Storms"]);
    server.assert_received("close").assert_closed();
}
