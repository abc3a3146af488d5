//! The handler of `z39.50r:` and `z39.50s:` URLs.

use anyget_core::{
    Capability, Connection, Context, Endpoint, Error, ErrorKind, Format, Handler, Request,
    Response, Result, async_trait,
};
use anyget_url::Url;

use crate::association::Association;
use crate::query::Query;
use crate::target::{self, Target, Wanted};
use crate::{answer, marc, opac};

/// Opens the databases, searches and records of Z39.50 servers, such as library catalogues.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Z3950Handler {}

impl Z3950Handler {
    /// The handler. All that can be chosen is in the URL.
    pub fn new() -> Self {
        Self::default()
    }
}

#[async_trait]
impl Handler for Z3950Handler {
    fn schemes(&self) -> &[&str] {
        &["z39.50r", "z39.50s"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let plan = Plan::new(&request)?;
        let connection = context.connect(&Endpoint::from_url(request.url())?).await?;
        plan.run(connection, &request).await
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::Login
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        let url = url.with_scheme("z39.50s").ok()?;
        match Target::parse(&url) {
            Ok(target) => Some(target.search_url(&url, words.as_bytes())),
            // Opening it will say what is wrong with it, which `None` can't.
            Err(_) => Some(url),
        }
    }

    fn formats(&self) -> Vec<Format> {
        vec![marc::format(), opac::format()]
    }
}

/// A request that has been checked in full, so that a mistake in it costs no connection.
#[derive(Debug)]
pub(crate) struct Plan {
    target: Target,
    query: Option<Query>,
}

impl Plan {
    pub(crate) fn new(request: &Request) -> Result<Self> {
        let target = Target::parse(request.url())?;
        let query = match &target.wanted {
            Wanted::Database => None,
            Wanted::Hits(words) | Wanted::Hit(words, _) => {
                Some(target::parse_query(words, request.charset())?)
            }
            Wanted::Known(id) => Some(Query::document(id)),
        };
        Ok(Self { target, query })
    }

    pub(crate) async fn run(self, connection: Connection, request: &Request) -> Result<Response> {
        let Self { target, query } = self;
        let mut association = Association::start(connection, request.login()).await?;
        let Some(query) = query else {
            return Ok(answer::database(association, &target, request).await);
        };
        let total = association.search(&target.databases, &query).await?;
        match position(&target.wanted, total) {
            Ok(None) => answer::hits(association, total, &target, request).await,
            Ok(Some(position)) => answer::record(association, position, &target, request).await,
            Err(error) => {
                association.close().await;
                Err(error)
            }
        }
    }
}

/// Which of `total` hits is wanted, if only one is.
fn position(wanted: &Wanted, total: u64) -> Result<Option<u32>> {
    let not_found = |message| Error::new(ErrorKind::NotFound, message);
    match *wanted {
        Wanted::Database | Wanted::Hits(_) => Ok(None),
        Wanted::Hit(_, position) if u64::from(position) <= total => Ok(Some(position)),
        Wanted::Hit(_, position) => Err(not_found(format!(
            "there is no record {position}: the search finds {total}"
        ))),
        Wanted::Known(_) if total == 1 => Ok(Some(1)),
        Wanted::Known(_) => {
            let found = if total == 0 {
                "no record has".into()
            } else {
                format!("{total} records have")
            };
            Err(not_found(format!("{found} this id"))
                .with_hint("to search, write z39.50s://HOST/DATABASE/search?query=WORDS"))
        }
    }
}
