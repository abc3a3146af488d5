//! A good exchange, cut, split and stalled at every byte of every reply.

use std::time::Duration;

use anyget_core::ErrorKind;
use tokio_test::io::Builder;

use super::script::*;

#[tokio::test(start_paused = true)]
async fn a_search() {
    let script = [
        init(),
        search(2),
        present(1, 2, "usmarc", records(&[usmarc(&book("High"))])),
        present(2, 1, "usmarc", sized("b9", &sized("bc", &sutrs("Low")))),
        close(),
    ];
    let outcome = async |io| names(open_io(io, get(SEARCH)).await).await;
    for (step, (request, reply)) in script.iter().enumerate() {
        for at in 0..reply.len() {
            let (head, tail) = reply.split_at(at);
            let start = || {
                let mut io = Builder::new();
                extend(
                    &mut io,
                    &[&script[..step], &[(request.clone(), head.to_vec())]].concat(),
                );
                io
            };

            let cut = if (step, at) == (0, 0) {
                ErrorKind::EmptyReply
            } else {
                ErrorKind::CutShort
            };
            assert_eq!(outcome(start()).await.unwrap_err().kind(), cut);

            let mut stalled = start();
            stalled.wait(Duration::from_secs(3600));
            assert_eq!(
                outcome(stalled).await.unwrap_err().kind(),
                ErrorKind::Timeout
            );

            let mut split = start();
            extend(
                split.wait(Duration::from_secs(1)).read(tail),
                &script[step + 1..],
            );
            assert_eq!(outcome(split).await.unwrap(), ["High", "Low"]);
        }
    }
}
