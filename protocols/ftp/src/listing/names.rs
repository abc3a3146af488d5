//! Making names readable. No server says what charset they are in, and one folder may mix several.

use anyget_core::Charset;

/// How many bytes of names go into the guess.
const SAMPLE_SIZE: usize = 4096;

pub(super) struct Names {
    given: Option<Charset>,
    /// The names in a script other than Latin, since one alone is too short to go by.
    sample: Vec<u8>,
    guess: Option<Charset>,
}

impl Names {
    pub(super) fn new(given: Option<Charset>) -> Self {
        Self {
            given,
            sample: Vec::new(),
            guess: None,
        }
    }

    pub(super) fn study<'a>(&mut self, names: impl Iterator<Item = &'a [u8]>) {
        let known = self.sample.len();
        for name in names.filter(|name| str::from_utf8(name).is_err() && !looks_latin(name)) {
            let room = SAMPLE_SIZE.saturating_sub(self.sample.len());
            if self.given.is_none() && name.len() < room {
                self.sample.extend_from_slice(name);
                self.sample.push(b'\n');
            }
        }
        if self.sample.len() > known {
            self.guess = Some(match is_hangul(&self.sample) {
                true => Charset::EUC_KR,
                false => Charset::detect(&self.sample),
            });
        }
    }

    pub(super) fn decode(&self, name: &[u8]) -> String {
        if let Some(charset) = self.given {
            return charset.decode(name).into_owned();
        }
        if let Ok(name) = str::from_utf8(name) {
            return name.to_owned();
        }
        let guessed = self.guess.map(|charset| charset.decode(name));
        // A charset of two bytes a character would swallow the accents of a Latin name.
        let swallows = |text: &str| looks_latin(name) && text.chars().count() < name.len();
        let fitting =
            guessed.filter(|text| !text.contains(char::REPLACEMENT_CHARACTER) && !swallows(text));
        fitting
            .unwrap_or_else(|| Charset::WINDOWS_1252.decode(name))
            .into_owned()
    }
}

/// Whether all beyond ASCII is accented letters of Latin-1, two at most, in words with plain ones.
fn looks_latin(name: &[u8]) -> bool {
    let is_accents = |run: &[u8]| run.len() <= 2 && run.iter().all(|&byte| byte >= 0xc0);
    let mut words = name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    name.split(u8::is_ascii).all(is_accents)
        && words.all(|word| word.len() < 2 || word.iter().any(u8::is_ascii))
}

/// Whether all beyond ASCII is syllables of EUC-KR, which detection misses in a word or two.
fn is_hangul(text: &[u8]) -> bool {
    let mut pairs = text.split(u8::is_ascii).flat_map(|run| run.chunks(2));
    pairs.all(|pair| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe]))
}
