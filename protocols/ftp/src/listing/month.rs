//! The names of months.

use anyget_core::{Charset, Timestamp};

use super::columns::split_digits;
use crate::scan::number;

/// Names in the languages of Europe, as `ls` and VMS shorten them. Those that mean different months
/// in different languages, such as `lis`, `lip`, `srp` and `jui`, are left out.
const NAMES: [&str; 12] = [
    "january januar jän janv ene gen led oca ian sty sij jaan tammi янв січ яну јан ιαν",
    "february februar febr fév févr fev úno şub lut velj veebr helmi фев лют феб φεβ",
    "march märz mär mrz mars mrt març márc bře ožu märts maalis мар бер μαρ μάρ",
    "april avr avril abr ápr dub nis kwi tra huhti апр кві απρ",
    "mai mei mag maj máj maí maig kvě svi touko май мая мај тра μαι μάι μαΐ",
    "june juni juin giu jún juny čen haz iun cze juuni kesä июн чер юни јун ιουν ιούν",
    "july juli juil lug júl čec tem iul juuli heinä июл лип юли јул ιουλ ιούλ",
    "august août aoû aout ago ag ágú ağu kol elo авг сер αυγ αύγ",
    "september sept set szept zář eyl wrz ruj syys сен вер сеп σεπ",
    "october oktober okt ott out říj eki paź loka окт жов οκτ",
    "november nóv kas stu marras ноя лис ное нов νοε νοέ",
    "december dezember dez déc dic des pro ara gru dets joulu дек гру дец δεκ",
];

/// The charsets in which old servers write those names.
const CHARSETS: [&str; 5] = [
    "windows-1252",
    "windows-1251",
    "koi8-r",
    "ibm866",
    "iso-8859-2",
];

/// The number of the month that a word names, or counts as `3月` and `3월` do in any charset.
pub(super) fn month(word: &[u8]) -> Option<u8> {
    if let (digits @ [_, ..], suffix) = split_digits(word) {
        let has_counter = suffix.first().is_some_and(|byte| !byte.is_ascii());
        return number(digits).filter(|month| has_counter && (1..=12).contains(month));
    }
    if word.len() == 3
        && let Some(month) = Timestamp::english_month(word)
    {
        return Some(month);
    }
    match str::from_utf8(word) {
        Ok(word) => named(word),
        Err(_) => (CHARSETS.into_iter().filter_map(Charset::from_label))
            .find_map(|charset| named(&charset.decode(word))),
    }
}

fn named(word: &str) -> Option<u8> {
    // Catalan says `d’abr.`.
    let word = word.rsplit(['\'', '’']).next()?;
    let word = word.trim_end_matches(['.', ',']).to_lowercase();
    let mut months = (1..).zip(NAMES);
    let listed = months.find(|(_, names)| names.split(' ').any(|name| name == word));
    let english = || Timestamp::english_month(word.as_bytes()).filter(|_| word.len() == 3);
    listed.map(|(month, _)| month).or_else(english)
}
