//! Good replies, cut, split and stalled at every byte.

use anyget_testkit::Torture;

use super::*;

#[tokio::test]
async fn damage_never_gives_a_wrong_result() {
    for reply in [
        "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n",
    ] {
        for way in WAYS {
            Torture::expecting(b"hello".to_vec())
                .mock(&playing([answering(reply)]), |trial| async move {
                    let rule = format!("::{}", trial.address()).parse().unwrap();
                    let context = trial.context().with_connect_to(rule);
                    let outcome = whole(open(way.request("/"), &context).await).await;
                    outcome.map(|(_, content)| content)
                })
                .await;
        }
    }
}
