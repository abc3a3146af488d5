//! The commands that read news.

use std::ops::{Bound, RangeInclusive};

use super::article::OVERVIEW_HEADERS;
use super::response::{BAD_SYNTAX, Outcome, Response};
use super::site::{Group, Nntp};
use super::wildmat;
use crate::Article;
use crate::text::{lossy, split_at_byte};

const NO_CURRENT: &str = "420 No article is selected";

/// Where one client is.
#[derive(Default)]
pub(super) struct Reader {
    group: Option<String>,
    current: Option<u64>,
}

impl Reader {
    pub(super) fn answer(&mut self, site: &Nntp, verb: &str, argument: &[u8]) -> Outcome {
        match verb {
            "GROUP" => self.enter(site, &lossy(argument)).map(Response::status),
            "LISTGROUP" => self.list_group(site, &lossy(argument)),
            "ARTICLE" | "HEAD" | "BODY" | "STAT" => self.fetch(site, verb, argument),
            "NEXT" | "LAST" => self.step(site, verb == "NEXT"),
            "OVER" | "XOVER" => {
                let row =
                    |(number, article)| [format!("{number}\t").into(), overview(article)].concat();
                let rows: Vec<_> = self.select(site, argument)?.into_iter().map(row).collect();
                Ok(Response::block("224 Overview follows", rows.join(&b'\n')))
            }
            "HDR" | "XHDR" | "XPAT" => self.headers(site, verb, argument),
            "DATE" => Ok(Response::status(
                jiff::Timestamp::now()
                    .strftime("111 %Y%m%d%H%M%S")
                    .to_string(),
            )),
            _ => Err("500 Unknown command"),
        }
    }

    fn enter(&mut self, site: &Nntp, name: &str) -> Outcome<String> {
        let group = site.groups.get(name).ok_or("411 No such newsgroup")?;
        self.group = Some(name.to_owned());
        self.current = group.articles.keys().next().copied();
        let (low, high) = group.water_marks();
        Ok(format!("211 {} {low} {high} {name}", group.articles.len()))
    }

    fn group<'a>(&self, site: &'a Nntp) -> Outcome<&'a Group> {
        let group = self.group.as_ref().and_then(|name| site.groups.get(name));
        group.ok_or("412 No newsgroup is selected")
    }

    fn list_group(&mut self, site: &Nntp, argument: &str) -> Outcome {
        let mut words = argument.split_whitespace();
        let name = words.next().map(String::from).or(self.group.clone());
        let range = range(words.next().unwrap_or("0-"))?;
        let status = self.enter(site, &name.ok_or("412 No newsgroup is selected")?)?;
        let numbers = self
            .group(site)?
            .articles
            .keys()
            .filter(|number| range.contains(number));
        Ok(Response::block(
            status,
            numbers
                .map(|number| format!("{number}\n"))
                .collect::<String>(),
        ))
    }

    /// The articles that a message-id, a range or nothing names. By id, the number is 0.
    fn select<'a>(&self, site: &'a Nntp, which: &[u8]) -> Outcome<Vec<(u64, &'a Article)>> {
        if which.starts_with(b"<") {
            let (group, number) = site.places.get(which).ok_or("430 No such article")?;
            return Ok(vec![(0, &site.groups[group].articles[number])]);
        }
        let articles = &self.group(site)?.articles;
        let range = match which {
            [] => self
                .current
                .map(|number| number..=number)
                .ok_or(NO_CURRENT)?,
            _ => range(&lossy(which))?,
        };
        let from_start = articles.range(*range.start()..);
        let inside = from_start.take_while(|(number, _)| range.contains(number));
        let found: Vec<_> = inside.map(|(number, article)| (*number, article)).collect();
        (!found.is_empty())
            .then_some(found)
            .ok_or("423 No such article number")
    }

    fn fetch(&mut self, site: &Nntp, verb: &str, which: &[u8]) -> Outcome {
        if !which.starts_with(b"<") && which.contains(&b'-') {
            return Err(BAD_SYNTAX);
        }
        let (number, article) = self.select(site, which)?[0];
        if !which.starts_with(b"<") {
            self.current = Some(number);
        }
        let status = |code| {
            [
                format!("{code} {number} ").into(),
                article.field("Message-ID"),
            ]
            .concat()
        };
        let body = || article.body().map_err(|_| "403 The article can't be read");
        Ok(match verb {
            "ARTICLE" => Response::block(status(220), [article.head(), b"\r\n".into()].concat())
                .with_body(body()?),
            "HEAD" => Response::block(status(221), article.head()),
            "BODY" => Response::block(status(222), "").with_body(body()?),
            _ => Response::status(status(223)),
        })
    }

    fn step(&mut self, site: &Nntp, is_forward: bool) -> Outcome {
        let articles = &self.group(site)?.articles;
        let current = self.current.ok_or(NO_CURRENT)?;
        let (number, _) = match is_forward {
            true => articles
                .range((Bound::Excluded(current), Bound::Unbounded))
                .next()
                .ok_or("421 No next article")?,
            false => articles
                .range(..current)
                .next_back()
                .ok_or("422 No previous article")?,
        };
        self.fetch(site, "STAT", number.to_string().as_bytes())
    }

    /// `HDR` (RFC 3977, section 8.5), and `XHDR` and `XPAT` (RFC 2980, sections 2.6 and 2.9).
    fn headers(&self, site: &Nntp, verb: &str, argument: &[u8]) -> Outcome {
        let (name, rest) = split_at_byte(argument, b' ');
        let (which, pattern) = split_at_byte(rest.trim_ascii(), b' ');
        let (name, pattern) = (
            lossy(name).to_ascii_lowercase(),
            lossy(pattern.trim_ascii()),
        );
        if name.is_empty() || pattern.is_empty() == (verb == "XPAT") {
            return Err(BAD_SYNTAX);
        } else if name.starts_with(':') && !matches!(&*name, ":bytes" | ":lines") {
            return Err("503 No such metadata is kept");
        }
        let mut rows = Vec::new();
        for (number, article) in self.select(site, which)? {
            let value = match &*name {
                ":bytes" => article.measure().0.to_string().into(),
                ":lines" => article.measure().1.to_string().into(),
                header => article.field(header),
            };
            let label = match which.starts_with(b"<") && verb != "HDR" {
                true => which.to_vec(),
                false => number.to_string().into(),
            };
            if verb != "XPAT" || !value.is_empty() && wildmat::fits(&pattern, &lossy(&value)) {
                rows.push([label, value].join(&b' '));
            }
        }
        let code = if verb == "HDR" { 225 } else { 221 };
        Ok(Response::block(
            format!("{code} Headers follow"),
            rows.join(&b'\n'),
        ))
    }
}

fn overview(article: &Article) -> Vec<u8> {
    let (bytes, lines) = article.measure();
    let headers = OVERVIEW_HEADERS
        .map(|name| article.field(name))
        .join(&b'\t');
    [headers, format!("\t{bytes}\t{lines}").into_bytes()].concat()
}

fn range(text: &str) -> Outcome<RangeInclusive<u64>> {
    let number = |digits: &str| digits.parse::<u64>().map_err(|_| BAD_SYNTAX);
    Ok(match text.split_once('-') {
        None => number(text)?..=number(text)?,
        Some((low, "")) => number(low)?..=u64::MAX,
        Some((low, high)) => number(low)?..=number(high)?,
    })
}
