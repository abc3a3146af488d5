//! The handler of `wais:` URLs.

use anyget_core::{
    Capability, Connection, Context, Endpoint, ErrorKind, Format, Handler, Metadata, Pool, PoolKey,
    Redirect, Request, Response, Result, TraceKind, async_trait,
};
use anyget_url::{Url, percent};

use crate::link::{Greeting, Home, Link};
use crate::target::{Target, Wanted};
use crate::{retrieval, search, source};

/// Opens WAIS databases, searches and documents. Clones share their idle connections.
///
/// If the server speaks Z39.50 version 3 instead, a database or search is redirected to `z39.50s:`.
#[derive(Clone, Debug, Default)]
pub struct WaisHandler {
    pool: Pool<Link>,
}

impl WaisHandler {
    /// A handler with no connections yet.
    pub fn new() -> Self {
        Self::default()
    }
}

#[async_trait]
impl Handler for WaisHandler {
    fn schemes(&self) -> &[&str] {
        &["wais"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let target = Target::parse(request.url())?;
        let endpoint = Endpoint::from_url(request.url())?;
        let home = Home {
            pool: self.pool.clone(),
            key: PoolKey::new(&endpoint, &request, context),
        };
        if let Some(link) = self.pool.take(&home.key) {
            match answer(link, home.clone(), &target, &request).await {
                Err(error) if matches!(error.kind(), ErrorKind::EmptyReply | ErrorKind::Broken) => {
                    context.trace(TraceKind::Note, "the kept connection has closed");
                }
                result => return result,
            }
        }
        open_on(context.connect(&endpoint).await?, home, &target, &request).await
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        capability == Capability::Range
            && Target::parse(url).is_ok_and(|target| matches!(target.wanted, Wanted::Document(_)))
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        let target = Target::parse(url).ok()?;
        let query = percent::encode_component(words.as_bytes());
        (!matches!(target.wanted, Wanted::Document(_))).then(|| url.with_query(Some(&query)))
    }

    fn formats(&self) -> Vec<Format> {
        vec![source::format()]
    }
}

/// Opens the target on a connection on which nothing has been said yet.
pub(crate) async fn open_on(
    connection: Connection,
    home: Home,
    target: &Target,
    request: &Request,
) -> Result<Response> {
    match Link::start(connection).await? {
        Greeting::Wais(link) => answer(link, home, target, request).await,
        Greeting::Version3(error) => {
            let url = target.as_z3950(request.url()).ok_or(error)?;
            let redirect =
                Redirect::hand_over(url).with_hint("the server did not answer as WAIS either");
            Ok(Response::new(Metadata::new(request.url()), redirect))
        }
    }
}

async fn answer(
    mut link: Link,
    home: Home,
    target: &Target,
    request: &Request,
) -> Result<Response> {
    let response = match &target.wanted {
        Wanted::Database => search::database(&mut link, target, request).await?,
        Wanted::Search(words) => search::hits(&mut link, target, words, request).await?,
        Wanted::Document(document) => {
            return retrieval::open(link, home, &target.database, document, request).await;
        }
    };
    link.release(&home);
    Ok(response)
}
