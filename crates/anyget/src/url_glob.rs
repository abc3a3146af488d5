//! curl's patterns for many URLs.

use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// The URLs that a pattern stands for, made one at a time.
///
/// `{a,b}` is a choice. `[1-9]`, `[001-100]` and `[a-z]` are ranges, and `[0-100:10]` has a step.
/// The last one changes fastest. A backslash makes a bracket, brace or comma plain, and `[]` and an
/// IPv6 address are plain as they stand.
///
/// ```
/// let glob: anyget::UrlGlob = "http://www.example/{cats,dogs}/[08-10].jpg".parse()?;
/// let last = glob.last().unwrap();
/// assert_eq!(last.as_str(), "http://www.example/dogs/10.jpg");
/// assert_eq!(last.fill("#1-#2.jpg"), "dogs-10.jpg");
/// # Ok::<(), anyget::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UrlGlob {
    /// Each with the plain text before it.
    parts: Vec<(String, Part)>,
    end: String,
    /// The place of each part among its values, or `None` after the last URL.
    places: Option<Vec<u64>>,
}

/// One URL of a [`UrlGlob`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobMatch {
    text: String,
    values: Vec<String>,
}

#[derive(Clone, Debug)]
enum Part {
    Choice(Vec<String>),
    Numbers {
        first: u64,
        last: u64,
        step: u64,
        width: usize,
    },
}

impl GlobMatch {
    /// The text of the URL.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The template, with `#1` replaced by the value of the first choice or range, and so on.
    pub fn fill(&self, template: &str) -> String {
        let mut pieces = template.split('#');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = piece[..piece.len() - rest.len()].parse::<usize>().ok();
            match number.and_then(|number| self.values.get(number.checked_sub(1)?)) {
                Some(value) => filled.extend([value, rest]),
                None => filled.extend(["#", piece]),
            }
        }
        filled
    }
}

impl Part {
    fn value(&self, place: u64) -> Option<String> {
        match *self {
            Self::Choice(ref values) => values.get(usize::try_from(place).ok()?).cloned(),
            Self::Numbers {
                first,
                last,
                step,
                width,
            } => {
                let number = first.checked_add(place.checked_mul(step)?)?;
                (number <= last).then(|| format!("{number:0width$}"))
            }
        }
    }

    fn range(text: &str) -> Option<Self> {
        let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
        let step = step.parse::<u64>().ok().filter(|&step| step > 0)?;
        let (from, to) = ends.split_once('-')?;
        if let (&[from], &[to]) = (from.as_bytes(), to.as_bytes())
            && from.is_ascii_alphabetic()
        {
            let letters = (from..=to).step_by(step.try_into().ok()?);
            let is_range = from <= to && (from..=to).all(|it| it.is_ascii_alphabetic());
            return is_range
                .then(|| Self::Choice(letters.map(|it| char::from(it).into()).collect()));
        }
        let (first, last) = (from.parse().ok()?, to.parse().ok()?);
        let width = if from.starts_with('0') { from.len() } else { 0 };
        (first <= last && width <= MAX_WIDTH).then_some(Self::Numbers {
            first,
            last,
            step,
            width,
        })
    }
}

/// The most digits that a number is padded to.
const MAX_WIDTH: usize = 255;

impl FromStr for UrlGlob {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        // The values so far, and the text before the brace.
        let mut choice: Option<(Vec<String>, String)> = None;
        let mut chars = pattern.chars();
        loop {
            let left = chars.as_str().len();
            // The pattern is not quoted, since it may hold a password.
            let fault = |what| {
                let place = pattern[..pattern.len() - left].chars().count() + 1;
                Error::new(
                    ErrorKind::BadUrl,
                    format!("the pattern has {what} at character {place}"),
                )
                .with_hint("write {a,b}, [1-9] or [a-z], and a backslash before a plain bracket")
            };
            match (chars.next(), &mut choice) {
                (None, None) => break,
                (None, Some(_)) => return Err(fault("no closing brace")),
                (Some('\\'), _) if chars.as_str().starts_with(['[', ']', '{', '}', ',']) => {
                    text.extend(chars.next());
                }
                (Some('{'), None) => choice = Some((Vec::new(), std::mem::take(&mut text))),
                (Some(mark @ (',' | '}')), Some((values, _))) => {
                    values.push(std::mem::take(&mut text));
                    let ended = choice.take_if(|_| mark == '}');
                    parts.extend(ended.map(|(values, before)| (before, Part::Choice(values))));
                }
                (Some('['), None) => {
                    let split = chars.as_str().split_once(']');
                    let (inside, rest) = split.ok_or_else(|| fault("an open bracket"))?;
                    let address = inside.split('%').next().unwrap_or_default();
                    if inside.is_empty() || address.parse::<std::net::Ipv6Addr>().is_ok() {
                        text.extend(["[", inside, "]"]);
                    } else {
                        let range = Part::range(inside).ok_or_else(|| fault("a bad range"))?;
                        parts.push((std::mem::take(&mut text), range));
                    }
                    chars = rest.chars();
                }
                (Some('[' | ']' | '{' | '}'), _) => return Err(fault("a stray bracket or brace")),
                (Some(plain), _) => text.push(plain),
            }
        }
        Ok(Self {
            places: Some(vec![0; parts.len()]),
            parts,
            end: text,
        })
    }
}

impl Iterator for UrlGlob {
    type Item = GlobMatch;

    fn next(&mut self) -> Option<GlobMatch> {
        let mut places = self.places.take()?;
        let (mut text, mut values) = (String::new(), Vec::new());
        for ((before, part), &place) in self.parts.iter().zip(&places) {
            let value = part.value(place)?;
            text.extend([before.as_str(), &value]);
            values.push(value);
        }
        text += &self.end;
        let has_more = (self.parts.iter().zip(&mut places).rev()).any(|((_, part), place)| {
            let next = place
                .checked_add(1)
                .filter(|&next| part.value(next).is_some());
            *place = next.unwrap_or(0);
            next.is_some()
        });
        self.places = has_more.then_some(places);
        Some(GlobMatch { text, values })
    }
}
