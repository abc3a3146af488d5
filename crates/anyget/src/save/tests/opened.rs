//! Saving a response that is open already.

use super::server::Fault;
use super::*;
use crate::save::{Outcome, Retry};
use crate::{ByteStream, ErrorKind, Metadata, Redirect, Response, Url};

impl Lab {
    async fn open_and_save(&self, options: SaveOptions) -> Result<Saved> {
        let response = self.client.open(URL).await?;
        (self.client.save_response(response, self.here(), &options)).await
    }
}

#[tokio::test]
async fn the_server_is_not_asked_again() {
    let content = noise(1, 700_000);
    let lab = Lab::serving(&content);
    lab.open_and_save(lab.options().with_resume(true))
        .await
        .unwrap();
    lab.assert_whole(&content);
    assert_eq!(lab.server.asked(), [0]);
}

#[tokio::test(start_paused = true)]
async fn a_retry_asks_for_the_rest() {
    let content = noise(2, 700_000);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::BreakAt(300_000)]);
    let options = lab.options().with_retry(Retry::new(1));
    lab.open_and_save(options).await.unwrap();
    lab.assert_whole(&content);
    assert_eq!(lab.server.asked(), [0, 300_000]);
}

#[tokio::test]
async fn a_part_is_resumed_if_that_is_asked() {
    let content = noise(3, 700_000);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::BreakAt(300_000)]);
    lab.open_and_save(lab.options()).await.unwrap_err();
    let saved = lab.open_and_save(lab.options().with_resume(true)).await;
    assert_eq!(saved.unwrap().outcome(), Outcome::Resumed);
    lab.assert_whole(&content);
    assert_eq!(lab.server.asked(), [0, 0, 300_000]);
}

#[tokio::test]
async fn a_response_that_may_be_retried_keeps_its_request() {
    let lab = Lab::serving(b"content");
    for retries in [0, 1] {
        let opening = (lab.client).open_with_retry(URL, Retry::new(retries), |_, _| {});
        let response = opening.await.unwrap();
        assert_eq!(response.request().unwrap().url().as_str(), URL);
    }
}

#[tokio::test]
async fn a_name_from_a_redirect_replaces_no_file() {
    let lab = Lab::serving(b"theirs");
    lab.write("f.bin", "mine");
    let first: Request = "http://files.example/other".parse().unwrap();
    let redirect = Redirect::to(Url::parse(URL).unwrap());
    let response = lab
        .client
        .open(lab.client.follow(first, &redirect).unwrap());
    let (response, options) = (response.await.unwrap(), lab.options());
    let saved = lab.client.save_response(response, lab.here(), &options);
    assert_eq!(saved.await.unwrap().path(), lab.path("f.bin.1"));
    assert_eq!(lab.read("f.bin"), b"mine");
}

#[tokio::test]
async fn a_response_made_by_hand_is_never_fetched() {
    let lab = Lab::serving(b"the server's");
    lab.write("f.bin", "the");
    let options = lab.options().with_resume(true).with_retry(Retry::new(3));
    let save = async |stream: ByteStream| {
        let response = Response::new(Metadata::new(&Url::parse(URL).unwrap()), stream);
        (lab.client.save_response(response, lab.here(), &options)).await
    };
    let broken = futures_util::stream::iter([Err(server::broken())]);
    let failure = save(ByteStream::from_stream(broken)).await.unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::Broken);
    save(ByteStream::from_bytes("ours")).await.unwrap();
    lab.assert_whole(b"ours");
    assert_eq!(lab.server.asked(), [0; 0]);
}
