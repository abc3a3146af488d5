//! A good exchange, cut, split and stalled at every byte of both connections.

use anyget_core::Result;

use super::script::{EPSV, Fault, Stage, facts, file, logged_in};

async fn torture(dialogue: &str, expected: &str, read: impl AsyncFn(&Stage) -> Result<String>) {
    let dialogue = logged_in(dialogue);
    let stage = Stage::new(&dialogue).await;
    assert_eq!(read(&stage).await.unwrap(), expected);
    let length = stage.bytes_sent();
    drop(stage);
    for fault in [Fault::Cut, Fault::Split, Fault::Stall] {
        let mut failures = 0;
        for at in 0..length {
            match read(&Stage::playing(&[&dialogue], Some((fault, at))).await).await {
                Ok(content) => assert_eq!(content, expected, "{fault:?} at {at}"),
                Err(error) => {
                    assert!(
                        fault != Fault::Split && error.is_retryable(),
                        "{fault:?} at {at}: {error}"
                    );
                    failures += 1;
                }
            }
        }
        assert!(fault == Fault::Split || failures > length / 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_file() {
    torture(
        &format!("> CWD a\n< 250-Two\n< 250 lines\n{}", file("f")),
        "hello",
        async |stage| stage.get("/a/f").await,
    )
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_range() {
    let dialogue = format!(
        "{}{EPSV}> REST 3\n< 350 Ok\n> RETR f\n< 150 Go\ndata lo\n< 226 Done",
        facts("f")
    );
    torture(&dialogue, "lo", async |stage| {
        stage.read(stage.request("/f").with_resume_from(3)).await
    })
    .await;
}

#[cfg(not(windows))]
#[tokio::test(start_paused = true)]
async fn a_text() {
    let dialogue = format!(
        "> TYPE A\n< 200 Ok\n> MDTM f\n< 550 No\n{EPSV}> RETR f\n< 150 Go\ndata a␍␊b␍c␍␊\n< 226 Done"
    );
    torture(&dialogue, "a\nb\rc\n", async |stage| {
        stage.get("/f;type=a").await
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_listing() {
    let data = "+r,\tone␍␊TWO.DAT;1␍␊  4  3-MAY-2010␍␊";
    let dialogue = format!(
        "> TYPE A\n< 200 Ok\n> FEAT\n< 211 None\n{EPSV}> LIST\n< 150 Go\ndata {data}\n< 226 Done"
    );
    let names = async |stage: &Stage| {
        Ok(stage
            .list("/")
            .await?
            .iter()
            .map(|entry| format!("{};", entry.name()))
            .collect())
    };
    torture(&dialogue, "one;TWO.DAT;", names).await;
}
