//! A good exchange, cut, split and stalled at every byte of every reply.

use anyget_core::{Connection, Context, ErrorKind};
use anyget_testkit::Torture;

use super::script::*;
use crate::handler::Plan;

#[tokio::test(start_paused = true)]
async fn a_search() {
    let steps = [
        init(),
        search(2),
        present(1, 2, "usmarc", records(&[usmarc(&book("High"))])),
        present(2, 1, "usmarc", sized("b9", &sized("bc", &sutrs("Low")))),
        close(),
    ];
    let client = |server| async move {
        let (connection, request) = (Connection::new(server, &Context::new()), get(SEARCH));
        let response = Plan::new(&request)?.run(connection, &request).await;
        names(response).await.inspect_err(|error| {
            use ErrorKind::{CutShort, EmptyReply, Timeout};
            assert!(matches!(error.kind(), EmptyReply | CutShort | Timeout));
        })
    };
    Torture::expecting(vec!["High".to_owned(), "Low".to_owned()])
        .script(&script(&steps), client)
        .await;
}
