//! Files that are made from what the server sent: pages with converted links, and gophermaps.

use std::fs::{self, File};

use anyget::{Error, ErrorKind, Result, Url};

use crate::copy::{Incoming, LocalCopy};
use crate::digest::Digest;
use crate::disk::{Condition, file_error};
use crate::family::{Family, host_folder, identity};
use crate::links::{Link, Links, MAX_GROWTH_MIB, Purpose};
use crate::local_path::{LocalPath, for_any_link};
use crate::state::{Kind, Resource};
use crate::{gophermap, listing};

/// As many as a client follows.
const MAX_REDIRECTS: usize = 20;

impl LocalCopy {
    /// What the server sent for a page or style, if we still have it.
    pub(crate) fn read_source(&self, resource: &Resource) -> Option<Vec<u8>> {
        let saved = resource.file?;
        let places = [
            self.disk.source(saved.source),
            resource.path.within(self.disk.root()),
        ];
        let mut contents = places.iter().filter_map(|place| fs::read(place).ok());
        contents.find(|bytes| Digest::of(bytes) == saved.source)
    }

    /// The gophermap of a menu, by what has been saved so far.
    pub(crate) fn gophermap(&self, menu: &Resource, source: Digest) -> Result<Vec<u8>> {
        let (folder, mut map) = (menu.path.parent(), Vec::new());
        let host = LocalPath::default().join(host_folder(&menu.url).as_bytes());
        let is_in_host = |path: &LocalPath| path.steps().next().as_ref() == Some(&host);
        // The folder that a gopher server would serve, which is the host's unless that was stripped.
        let root = if is_in_host(&menu.path) {
            host.clone()
        } else {
            LocalPath::default()
        };
        for entry in listing::entries(&self.disk.source(source))? {
            let entry = entry?;
            let url = entry.url().filter(|url| Family::of(url) == Family::Gopher);
            let item = url.map(|url| self.saved_as(url)).transpose()?.flatten();
            let selector = item.and_then(|item| {
                let path = if item.kind == Kind::Menu {
                    item.path.parent()
                } else {
                    item.path
                };
                let (relative, absolute) = (path.link_from(&folder), path.link_from(&root));
                match relative.is_empty() || relative.starts_with("../") {
                    true => (!absolute.starts_with("../")).then(|| format!("/{absolute}")),
                    false => Some(relative),
                }
            });
            map.extend(gophermap::line(&entry, selector.as_deref()));
        }
        Ok(map)
    }

    /// Brings a page, style or menu up to date with the paths of the copy. The user's changes stay.
    pub(crate) fn rewrite(&self, resource: &Resource) -> Result<()> {
        let Some(saved) = resource.file else {
            return Ok(());
        };
        let (content, source) = match resource.kind {
            Kind::Menu => (self.gophermap(resource, saved.source)?, None),
            _ => match self.read_source(resource) {
                Some(source) => (self.convert_links(resource, &source)?, Some(source)),
                None => return Ok(()),
            },
        };
        let (path, digest) = (&resource.path, Digest::of(&content));
        // A run that was killed may have rewritten it, and not have stored that.
        let is_ours = || match self.disk.condition(path, saved) {
            Condition::Intact => true,
            Condition::Edited => self.disk.digest(path) == Some(digest),
            Condition::Missing => false,
        };
        if digest == saved.digest || !is_ours() {
            return Ok(());
        }
        if let Some(source) = source {
            (self.disk).keep_source(&self.disk.write_incoming(&source)?, saved.source)?;
        }
        let incoming = self.disk.write_incoming(&content)?;
        if let Some(time) = resource.modified {
            let dated = (File::options().write(true).open(&incoming))
                .and_then(|file| file.set_modified(time.to_system_time()));
            dated.map_err(|error| file_error("set the date of", &incoming, error))?;
        }
        self.replace_file(path, &Incoming::new(&incoming, Some(saved.source))?)
    }

    /// Changes the bytes of links, and no others.
    fn convert_links(&self, page: &Resource, source: &[u8]) -> Result<Vec<u8>> {
        let links = Links::find(source, page.kind, &page.url, page.charset);
        let (mut converted, mut copied) = (Vec::with_capacity(source.len()), 0);
        for link in links.all.iter().filter(|_| links.can_be_replaced) {
            if link.range.start >= copied
                && let Some(reference) = self.converted(link, &links, page)?
            {
                converted.extend_from_slice(&source[copied..link.range.start]);
                converted.extend_from_slice(reference.as_bytes());
                copied = link.range.end;
            }
            // A short link may redirect to a long path.
            if converted.len() > copied + (MAX_GROWTH_MIB << 20) {
                let message = format!(
                    "it is saved, but its links would pass {MAX_GROWTH_MIB} MiB if converted"
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
        }
        converted.extend_from_slice(&source[copied..]);
        Ok(converted)
    }

    /// `None` if the link is right as it stands.
    fn converted(&self, link: &Link, links: &Links, page: &Resource) -> Result<Option<String>> {
        let (folder, written) = (page.path.parent(), &link.reference);
        if link.purpose == Purpose::Base {
            return Ok(Some(page.path.link_from(&folder)));
        }
        let is_own = written.is_empty() && links.base == page.url;
        let Some(url) = links.resolve(link).filter(|_| !is_own) else {
            return Ok(None);
        };
        let saved = self.saved_as(&url)?;
        let is_usable = |saved: &Resource| saved.file.is_some() && link.purpose != Purpose::Form;
        let Some(saved) = saved.filter(is_usable) else {
            let absolute = for_any_link(url.as_str());
            return Ok(match (Url::parse(written).is_ok(), link.is_in_attribute) {
                (true, _) if written.contains(':') => None,
                (_, true) => Some(absolute.replace('&', "&amp;")),
                (_, false) => Some(absolute),
            });
        };
        // What a browser would open for the link as it stands, with the copy at a made-up place.
        let local = |reference: &str| {
            let place = format!("http://copy.invalid/a/{}", page.path.encoded());
            let url = Url::parse(&place).ok()?.join(reference).ok()?;
            let is_plain =
                url.query().is_none() && !reference.contains(':') && !reference.starts_with('/');
            is_plain.then(|| anyget::url::percent::decode(url.path()).into_owned())
        };
        let reference = saved.path.link_from(&folder);
        Ok((local(written) != local(&reference)).then_some(reference))
    }

    /// The resource that a URL leads to, after any redirects of this run.
    fn saved_as(&self, url: &Url) -> Result<Option<Resource>> {
        let mut url = identity(url);
        for _ in 0..MAX_REDIRECTS {
            match self.state.redirect_of(&url)? {
                Some(next) => url = next,
                None => break,
            }
        }
        self.state.resource(&url)
    }
}
