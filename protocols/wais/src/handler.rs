//! The handler of `wais:` URLs.

use anyget_core::{
    Capability, Context, Endpoint, Exchange, Format, Handler, Metadata, Pool, PoolKey, Pooled,
    Redirect, Request, Response, Result, async_trait,
};
use anyget_url::{Url, percent};

use crate::association::{Association, ServerKind, release};
use crate::target::{Target, Wanted};
use crate::{retrieval, search, source};

/// Opens WAIS databases, searches and documents. Clones share their idle connections.
///
/// If the server speaks Z39.50 version 3 instead, a database or search is redirected to `z39.50s:`.
#[derive(Clone, Debug, Default)]
pub struct WaisHandler {
    pool: Pool<Association>,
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
        let fetch = Fetch::new(&request, context)?;
        let key = PoolKey::new(&fetch.endpoint, &request, context);
        self.pool.run(&key, context, &fetch).await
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

/// One request, for a new connection or a kept one.
pub(crate) struct Fetch<'a> {
    request: &'a Request,
    context: &'a Context,
    target: Target,
    endpoint: Endpoint,
}

impl<'a> Fetch<'a> {
    pub(crate) fn new(request: &'a Request, context: &'a Context) -> Result<Self> {
        Ok(Self {
            request,
            context,
            target: Target::parse(request.url())?,
            endpoint: Endpoint::from_url(request.url())?,
        })
    }
}

impl Exchange for Fetch<'_> {
    type Connection = Association;
    type Output = Response;

    async fn dial(&self) -> Result<Association> {
        Ok(Association::new(
            self.context.connect(&self.endpoint).await?,
        ))
    }

    async fn run(&self, mut association: Pooled<Association>) -> Result<Response> {
        let (target, request) = (&self.target, self.request);
        if let ServerKind::Version3(error) = association.initialize().await? {
            let url = target.as_z3950(request.url()).ok_or(error)?;
            let redirect =
                Redirect::hand_over(url).with_hint("the server did not answer as WAIS either");
            return Ok(Response::new(Metadata::new(request.url()), redirect));
        }
        let response = match &target.wanted {
            Wanted::Database => search::database(&mut association, target, request).await?,
            Wanted::Search(words) => search::hits(&mut association, target, words, request).await?,
            Wanted::Document(document) => {
                return retrieval::open(association, &target.database, document, request).await;
            }
        };
        release(association);
        Ok(response)
    }
}
