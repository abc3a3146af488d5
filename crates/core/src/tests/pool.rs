use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::sleep;

use super::{endpoint, url};
use crate::*;

/// Held by each test that releases a connection, since one of them closes those of all pools.
static RELEASING: Mutex<()> = Mutex::const_new(());

fn key() -> PoolKey {
    let request = Request::new(url("ftp://ftp.example/"));
    PoolKey::new(&endpoint("ftp://ftp.example/"), &request, &Context::new())
}

/// Connections are numbered as they are dialled, and a request gives the number of its own.
#[derive(Default)]
struct Numbered {
    dialled: AtomicUsize,
    /// The connections up to this number fail so.
    failing: Option<(usize, ErrorKind)>,
    is_choosy: bool,
}

impl Exchange for Numbered {
    type Connection = usize;
    type Output = usize;

    async fn dial(&self) -> Result<usize> {
        Ok(self.dialled.fetch_add(1, Relaxed) + 1)
    }

    async fn run(&self, connection: Pooled<usize>) -> Result<usize> {
        let number = *connection;
        if let Some((_, kind)) = self.failing.filter(|&(last, _)| number <= last) {
            return Err(Error::new(kind, "failed"));
        }
        connection.release();
        Ok(number)
    }

    fn can_reuse(&self, _: &usize) -> bool {
        !self.is_choosy
    }
}

#[tokio::test]
async fn only_a_kept_connection_that_may_be_stale_is_replaced() {
    use ErrorKind::{Broken, EmptyReply, NotFound};

    let _alone = RELEASING.lock().await;
    let (key, context) = (key(), Context::new());
    for (failing, is_choosy, second, dialled) in [
        (None, false, Ok(1), 1),
        (None, true, Ok(2), 2),
        (Some((1, Broken)), false, Ok(2), 2),
        (Some((1, EmptyReply)), false, Ok(2), 2),
        (Some((1, NotFound)), false, Err(NotFound), 1),
        (Some((9, Broken)), false, Err(Broken), 2),
    ] {
        let (pool, mut exchange) = (Pool::new(), Numbered::default());
        assert_eq!(pool.run(&key, &context, &exchange).await.unwrap(), 1);
        (exchange.failing, exchange.is_choosy) = (failing, is_choosy);
        let outcome = pool.run(&key, &context, &exchange).await;
        assert_eq!(outcome.map_err(|error| error.kind()), second);
        assert_eq!(exchange.dialled.into_inner(), dialled);
        assert_eq!((pool.take(&key), pool.take(&key)), (second.ok(), None));
    }
}

/// Releases a connection that counts as open while the count of `open` includes it.
fn release(pool: &Pool<Arc<()>>, open: &Arc<()>) {
    pool.lend(&key(), Arc::clone(open)).release();
}

fn count(open: &Arc<()>) -> usize {
    Arc::strong_count(open) - 1
}

#[tokio::test(start_paused = true)]
async fn each_idle_connection_is_closed_after_its_own_minute() {
    let _alone = RELEASING.lock().await;
    let (pool, open) = (Pool::new(), Arc::new(()));
    // The second round finds the timer ended.
    for _ in 0..2 {
        release(&pool, &open);
        sleep(Duration::from_secs(30)).await;
        release(&pool, &open);
        for (wait, left) in [(29, 2), (2, 1), (28, 1), (2, 0)] {
            sleep(Duration::from_secs(wait)).await;
            assert_eq!(count(&open), left);
        }
    }
}

#[tokio::test]
async fn the_idle_connections_of_every_pool_give_way() {
    let _alone = RELEASING.lock().await;
    let (pools, open) = ([Pool::new(), Pool::new()], Arc::new(()));
    pools.iter().for_each(|pool| release(pool, &open));
    let in_use = pools[0].lend(&key(), Arc::clone(&open));
    assert!(close_idle_connections().await);
    assert_eq!(count(&open), 1);
    assert!(!close_idle_connections().await);
    drop(in_use);
    assert_eq!(count(&open), 0);
}

#[test]
fn a_pooled_connection_serves_only_its_own_login_and_settings() {
    let (server, context) = (endpoint("ftp://ftp.example/"), Context::new());
    let request = Request::new(url("ftp://ftp.example/"));
    let key = PoolKey::new(&server, &request, &context);
    let pool = Pool::new();
    pool.put(key.clone(), "anonymous");
    for other in [
        PoolKey::new(
            &server,
            &request.clone().with_login(Login::new("ann", "pw")),
            &context,
        ),
        PoolKey::new(&server, &request.clone().with_required_tls(true), &context),
        PoolKey::new(
            &server,
            &request,
            &context.clone().with_ip_version(IpVersion::V6),
        ),
        PoolKey::new(&endpoint("ftps://ftp.example:21/"), &request, &context),
    ] {
        assert_eq!(pool.take(&other), None);
    }
    assert_eq!(
        (pool.take(&key), pool.take(&key)),
        (Some("anonymous"), None)
    );

    (0..100).for_each(|_| pool.put(key.clone(), "spare"));
    assert_eq!(std::iter::from_fn(|| pool.take(&key)).count(), 64);
}
