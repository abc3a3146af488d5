//! Checks of what a handler gives when all goes well.

use std::time::Duration;

use anyget_core::{Body, ByteRange, Capability, Context, ErrorKind, Request, Response, Url};
use futures_util::future::try_join_all;

use super::subject::{CheckResult, Expected, Sample, Subject, ensure};

const AT_ONCE: usize = 8;
const MAX_ENTRIES_OPENED: usize = 20;
const PROMPT_LIMIT: Duration = Duration::from_secs(30);

impl Subject {
    pub(super) async fn open(&self, request: impl Into<Request>) -> anyget_core::Result<Response> {
        self.handler.open(request.into(), &self.context).await
    }

    /// Opens and reads `url`. The outer error is the handler's, the inner says what was wrong.
    pub(super) async fn read(
        &self,
        url: &Url,
        holds: &Expected,
        context: &Context,
    ) -> anyget_core::Result<CheckResult> {
        let response = self.handler.open(url.into(), context).await?;
        Ok(match (response.into_body(), holds) {
            (Body::Stream(stream), Expected::Stream(content)) => {
                let bytes = stream.into_bytes(content.len() + 1024 * 1024).await?;
                same_bytes(&bytes, content)
            }
            (Body::Listing(listing), Expected::Listing(names)) => {
                let entries = listing.into_entries().await?;
                let found: Vec<_> = entries.iter().map(|entry| entry.name()).collect();
                ensure(
                    found == *names,
                    format!("it listed {found:?}, not {names:?}"),
                )
            }
            (Body::Session(mut session), Expected::Session(prompt)) => {
                session.wait_for(prompt, PROMPT_LIMIT).await?;
                Ok(())
            }
            (Body::Stream(stream), Expected::Nothing) => {
                stream.into_bytes(1024 * 1024).await?;
                Err("it gave content where there is none".into())
            }
            (Body::Listing(listing), Expected::Nothing) => {
                listing.into_entries().await?;
                Err("it gave a listing where there is none".into())
            }
            (body, _) => Err(format!("it opened another kind of body: {body:?}").into()),
        })
    }

    pub(super) async fn gives(&self, sample: &Sample) -> CheckResult {
        self.gives_at(&sample.url, sample).await
    }

    async fn gives_at(&self, url: &Url, sample: &Sample) -> CheckResult {
        match (
            self.read(url, &sample.holds, &self.context).await,
            &sample.holds,
        ) {
            (Err(error), Expected::Nothing) => {
                let is_fitting = matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::Status | ErrorKind::ReadFile
                );
                ensure(
                    is_fitting,
                    format!("what is missing gave {:?}: {error}", error.kind()),
                )
            }
            (outcome, _) => outcome?,
        }
    }

    pub(super) fn declares(&self, sample: &Sample) -> CheckResult {
        let (schemes, url) = (self.handler.schemes(), &sample.url);
        let is_lower = |scheme: &&str| !scheme.contains(|c: char| c.is_ascii_uppercase());
        ensure(
            schemes.iter().all(is_lower),
            "its schemes are not in lower case",
        )?;
        ensure(
            schemes.contains(&url.scheme()),
            "it does not name this scheme",
        )?;
        let is_session = matches!(sample.holds, Expected::Session(_));
        // The client relies on this to keep a server from redirecting to a session.
        ensure(
            self.handler.supports(url, Capability::Session) == is_session
                || matches!(sample.holds, Expected::Nothing),
            "Capability::Session does not match what it opens",
        )
    }

    pub(super) async fn ignores_fragment(&self, sample: &Sample) -> CheckResult {
        self.gives_at(&sample.url.with_fragment(Some("line=1")), sample)
            .await
    }

    pub(super) async fn serves_many(&self, sample: &Sample) -> CheckResult {
        try_join_all((0..AT_ONCE).map(|_| self.gives(sample)))
            .await
            .map(drop)
    }

    /// Gives up at many points, each time followed by a fetch that must be right.
    pub(super) async fn survives_drops(&self, sample: &Sample) -> CheckResult {
        for polls in 1..=12 {
            let mut opening = Box::pin(self.open(&sample.url));
            for _ in 0..polls {
                if futures_util::FutureExt::now_or_never(&mut opening).is_some() {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            drop(opening);
            self.gives(sample).await?;
        }
        drop(self.open(&sample.url).await);
        self.gives(sample).await?;
        match self.open(&sample.url).await.map(Response::into_body) {
            Ok(Body::Stream(mut stream)) => drop(stream.next_chunk().await),
            Ok(Body::Listing(mut listing)) => drop(listing.next_entry().await),
            _ => {}
        }
        self.gives(sample).await
    }

    pub(super) async fn describes(&self, sample: &Sample) -> CheckResult {
        let Expected::Stream(content) = &sample.holds else {
            return Ok(());
        };
        for metadata_only in [false, true] {
            let request = Request::from(&sample.url).with_metadata_only(metadata_only);
            let (metadata, _) = self.open(request).await?.into_parts();
            ensure(
                metadata.offset() == 0,
                "it stated an offset without a range",
            )?;
            if let Some(size) = metadata.size().filter(|_| !metadata.is_converted()) {
                let real = content.len() as u64;
                ensure(size == real, format!("it stated {size} bytes for {real}"))?;
            }
        }
        self.gives(sample).await
    }

    /// A handler may give more than the range, as long as it says where that starts.
    pub(super) async fn serves_ranges(&self, sample: &Sample) -> CheckResult {
        let content = match &sample.holds {
            Expected::Stream(content) if content.len() >= 2 => content,
            _ => return Ok(()),
        };
        if !self.handler.supports(&sample.url, Capability::Range) {
            return Ok(());
        }
        let size = content.len() as u64;
        let middle = ByteRange::between(size / 3, size / 2);
        for range in [ByteRange::starting_at(size / 2), ByteRange::tail(1)]
            .into_iter()
            .chain(middle)
        {
            let wanted = range.within(size)?;
            let response = self
                .open(Request::from(&sample.url).with_range(range))
                .await?;
            let start = response.metadata().offset();
            let bytes = response.into_stream()?.into_bytes(content.len()).await?;
            let end = start.saturating_add(bytes.len() as u64);
            let covers = start <= wanted.start && (wanted.end..=size).contains(&end);
            ensure(
                covers,
                format!("for the range {range} it gave the bytes {start}..{end}"),
            )?;
            same_bytes(&bytes, &content[start as usize..end as usize])?;
        }
        self.gives(sample).await
    }

    pub(super) async fn lists_usable_urls(&self, sample: &Sample) -> CheckResult {
        let Expected::Listing(_) = sample.holds else {
            return Ok(());
        };
        let home = &sample.url;
        let is_local = self.handler.supports(home, Capability::LocalFiles);
        let mut opened = 0;
        for entry in self
            .open(home)
            .await?
            .into_listing()?
            .into_entries()
            .await?
        {
            let (name, is_savable) = (entry.name(), entry.kind().is_savable());
            let Some(url) = entry.url() else {
                continue;
            };
            ensure(url.password().is_none(), format!("{name:?} has a password"))?;
            ensure(
                is_local || url.scheme() != "file",
                format!("{name:?} leads to a local file"),
            )?;
            let is_ours = self.handler.schemes().contains(&url.scheme())
                && (url.host(), url.port()) == (home.host(), home.port());
            if is_savable && is_ours && opened < MAX_ENTRIES_OPENED {
                opened += 1;
                let request = Request::from(url).with_login(anyget_core::Login::from_url(home));
                let opening = self.open(request).await;
                opening.map_err(|error| format!("{name:?} can't be opened: {error}"))?;
            }
        }
        Ok(())
    }
}

fn same_bytes(found: &[u8], wanted: &[u8]) -> CheckResult {
    let common = found.iter().zip(wanted).take_while(|(a, b)| a == b).count();
    let rest = |bytes: &[u8]| {
        bytes[common..bytes.len().min(common + 40)]
            .escape_ascii()
            .to_string()
    };
    let complaint = format!(
        "from byte {common} it gave \"{}\", not \"{}\"",
        rest(found),
        rest(wanted)
    );
    ensure(found == wanted, complaint)
}
