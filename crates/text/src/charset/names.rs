//! The charsets of the names in a listing, which many people may have written, each in their own.

use super::shape::{Shape, reads_as_words};
use super::{Charset, Family};

/// How many bytes of names of each shape go into the guesses.
const SAMPLE_SIZE: usize = 4096;

/// Chooses a charset for each name of one listing.
///
/// One name is too short for statistics, so those of a shape are judged together.
#[derive(Debug)]
pub struct NameCharsets {
    given: Option<Charset>,
    latin: Sample,
    hangul: Sample,
    other: Sample,
    /// The guess for names in Latin letters.
    western: Charset,
    /// The guess for the rest, once there are any.
    foreign: Option<Charset>,
}

/// Names, each with a line end.
#[derive(Debug, Default)]
struct Sample(Vec<u8>);

impl Sample {
    /// False if it is full.
    fn add(&mut self, name: &[u8]) -> bool {
        let has_room = self.0.len() < SAMPLE_SIZE;
        if has_room {
            self.0.extend(name.iter().take(SAMPLE_SIZE).chain(b"\n"));
        }
        has_room
    }
}

impl NameCharsets {
    /// For a new listing. A charset that is `given` holds for every name.
    pub fn new(given: Option<Charset>) -> Self {
        Self {
            given,
            latin: Sample::default(),
            hangul: Sample::default(),
            other: Sample::default(),
            western: Charset::WINDOWS_1252,
            foreign: None,
        }
    }

    /// Learns from names, best before any of them is asked about.
    pub fn study<'a>(&mut self, names: impl IntoIterator<Item = &'a [u8]>) {
        let mut has_learnt = false;
        for name in names {
            if self.given.is_none() && str::from_utf8(name).is_err() {
                has_learnt |= match Shape::of(name) {
                    Shape::Latin | Shape::Sparse => self.latin.add(name),
                    Shape::Hangul => self.hangul.add(name),
                    Shape::Other => self.other.add(name),
                };
            }
        }
        if has_learnt {
            self.guess();
        }
    }

    /// The likeliest charset of `name`.
    pub fn of(&self, name: &[u8]) -> Charset {
        if let Some(given) = self.given {
            return given;
        }
        if str::from_utf8(name).is_ok() {
            return Charset::UTF_8;
        }
        let fitting = self.foreign.filter(|&guess| fits(guess, name));
        match (Shape::of(name), fitting) {
            // The pieces of a drawing can have any shape.
            (_, Some(guess)) if guess == Charset::CP437 => guess,
            (Shape::Latin, _) | (Shape::Sparse, None) => self.western,
            (Shape::Hangul, Some(guess)) if reads_as_words(&guess.decode(name)) => guess,
            (Shape::Hangul, _) => Charset::EUC_KR,
            (_, Some(guess)) => guess,
            (Shape::Other, None) => Some(Charset::detect(&[name, b"\n"].concat()))
                .filter(|&own| fits(own, name))
                .unwrap_or(self.western),
        }
    }

    /// `name` in its likeliest charset.
    pub fn decode(&self, name: &[u8]) -> String {
        self.of(name).decode(name).into_owned()
    }

    fn guess(&mut self) {
        let (latin, hangul, other) = (&self.latin.0[..], &self.hangul.0[..], &self.other.0[..]);
        let detect = |samples: &[&[u8]]| Charset::detect(&samples.concat());
        self.foreign = match (hangul, other) {
            ([], []) => None,
            // Polish, say, has words of two shapes.
            ([], _) => Some(detect(&[latin, other]))
                .filter(|&guess| is_latin(guess) && is_latin(detect(&[other])))
                .or_else(|| Some(detect(&[other]))),
            (_, []) => Some(detect(&[hangul])),
            _ => Some(detect(&[hangul, other]))
                .filter(|&guess| !is_latin(guess) && fits(guess, other) && fits(guess, hangul))
                .or_else(|| Some(detect(&[other]))),
        };
        let mut guesses = self.foreign.into_iter().chain([detect(&[latin])]);
        self.western = guesses
            .find(|&guess| is_latin(guess))
            .unwrap_or(Charset::WINDOWS_1252);
    }
}

fn fits(charset: Charset, bytes: &[u8]) -> bool {
    !charset.decode(bytes).contains(char::REPLACEMENT_CHARACTER)
}

/// Whether it is one of the charsets of one byte a letter for languages in Latin letters.
fn is_latin(charset: Charset) -> bool {
    matches!(charset.0, Family::Web(encoding) if encoding.is_single_byte())
        && charset.decode(b"\xe4") == "ä"
}
