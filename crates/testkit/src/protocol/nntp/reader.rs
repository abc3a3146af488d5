//! The commands that read news.

use std::ops::{Bound, RangeInclusive};

use super::answer::Answer;
use super::site::{Group, Nntp};
use super::wildmat;
use crate::Article;
use crate::text::{lossy, one_field, split_at_byte};

const OVERVIEW_HEADERS: [&str; 5] = ["Subject", "From", "Date", "Message-ID", "References"];
const BAD_SYNTAX: &str = "501 Syntax error";
const NO_CURRENT: &str = "420 No article is selected";

/// An answer, or the status line of a refusal.
type Outcome<T = Answer> = Result<T, &'static str>;

/// Where one client is.
#[derive(Default)]
pub(super) struct Reader {
    group: Option<String>,
    current: Option<u64>,
}

impl Reader {
    pub(super) fn answer(&mut self, site: &Nntp, verb: &str, argument: &[u8]) -> Outcome {
        match verb {
            "GROUP" => Ok(Answer(self.enter(site, &lossy(argument))?.into(), None)),
            "LISTGROUP" => self.list_group(site, &lossy(argument)),
            "LIST" => list(site, &lossy(argument)),
            "ARTICLE" | "HEAD" | "BODY" | "STAT" => self.fetch(site, verb, argument),
            "NEXT" | "LAST" => self.step(site, verb == "NEXT"),
            "OVER" | "XOVER" => self.table(site, "224 Overview follows", argument, b'\t', overview),
            "HDR" | "XHDR" => {
                let (name, which) = split_at_byte(argument, b' ');
                let status = if verb == "HDR" {
                    "225 Headers follow"
                } else {
                    "221 Headers follow"
                };
                let name = lossy(name).to_ascii_lowercase();
                self.table(
                    site,
                    status,
                    which.trim_ascii(),
                    b' ',
                    |article| match &*name {
                        ":bytes" => article.measure().0.to_string().into(),
                        ":lines" => article.measure().1.to_string().into(),
                        header => article.field(header),
                    },
                )
            }
            "DATE" => Ok(Answer(
                jiff::Timestamp::now()
                    .strftime("111 %Y%m%d%H%M%S")
                    .to_string()
                    .into(),
                None,
            )),
            "NEWGROUPS" => Ok(Answer::block("231 New groups follow", "")),
            "POST" => Err("440 Posting is not allowed"),
            _ => Err("500 Unknown command"),
        }
    }

    fn enter(&mut self, site: &Nntp, name: &str) -> Outcome<String> {
        let group = site.groups.get(name).ok_or("411 No such newsgroup")?;
        self.group = Some(name.to_owned());
        self.current = group.articles.keys().next().copied();
        let (low, high) = group.marks();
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
        Ok(Answer::block(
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
        let body = || article.body().map_err(|_| "403 The article can't be read");
        let (code, block) = match verb {
            "ARTICLE" => (
                220,
                Some([article.head(), b"\r\n".into(), body()?].concat()),
            ),
            "HEAD" => (221, Some(article.head())),
            "BODY" => (222, Some(body()?)),
            _ => (223, None),
        };
        let status = [
            format!("{code} {number} ").into_bytes(),
            article.field("Message-ID"),
        ];
        Ok(Answer(status.concat(), block))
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

    fn table(
        &self,
        site: &Nntp,
        status: &str,
        which: &[u8],
        separator: u8,
        row: impl Fn(&Article) -> Vec<u8>,
    ) -> Outcome {
        let mut table = Vec::new();
        for (number, article) in self.select(site, which)? {
            table.extend(
                [
                    number.to_string().as_bytes(),
                    &[separator],
                    &row(article),
                    b"\n",
                ]
                .concat(),
            );
        }
        Ok(Answer::block(status, table))
    }
}

fn overview(article: &Article) -> Vec<u8> {
    let (bytes, lines) = article.measure();
    let headers = OVERVIEW_HEADERS
        .map(|name| article.field(name))
        .join(&b'\t');
    [headers, format!("\t{bytes}\t{lines}").into_bytes()].concat()
}

fn list(site: &Nntp, argument: &str) -> Outcome {
    let mut words = argument.split_whitespace();
    let keyword = words.next().unwrap_or("ACTIVE").to_ascii_uppercase();
    let patterns = words.next().unwrap_or("*");
    let groups = site
        .groups
        .iter()
        .filter(|(name, _)| wildmat::matches(patterns, name));
    let lines: Vec<Vec<u8>> = match keyword.as_str() {
        "ACTIVE" => groups
            .map(|(name, group)| format!("{name} {} {} n", group.marks().1, group.marks().0).into())
            .collect(),
        "NEWSGROUPS" => groups
            .filter(|(_, group)| !group.description.is_empty())
            .map(|(name, group)| [name.as_bytes(), b"\t", &one_field(&group.description)].concat())
            .collect(),
        "OVERVIEW.FMT" => vec![format!("{}:\n:bytes\n:lines", OVERVIEW_HEADERS.join(":\n")).into()],
        "HEADERS" => vec![b":\n:bytes\n:lines".into()],
        _ => return Err("503 No such list is kept"),
    };
    Ok(Answer::block("215 List follows", lines.join(&b'\n')))
}

fn range(text: &str) -> Outcome<RangeInclusive<u64>> {
    let number = |digits: &str| digits.parse::<u64>().map_err(|_| BAD_SYNTAX);
    Ok(match text.split_once('-') {
        None => number(text)?..=number(text)?,
        Some((low, "")) => number(low)?..=u64::MAX,
        Some((low, high)) => number(low)?..=number(high)?,
    })
}
