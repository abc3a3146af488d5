//! Which international host names could pass for others (Unicode UTS 39).

use unicode_security::{
    GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection, skeleton,
};

/// Country domains where a word in Cyrillic or Greek is expected, even one that looks like Latin.
const NON_LATIN_COUNTRIES: [&str; 13] = [
    "bg", "by", "cy", "gr", "kg", "kz", "mk", "mn", "rs", "ru", "su", "tj", "ua",
];

/// The name with each label in its own script, where that is safe.
pub(crate) fn readable_name(name: &str) -> String {
    let Some(unicode) = to_unicode(name) else {
        return name.to_owned();
    };
    let labels = name.split('.').zip(unicode.split('.'));
    let shown: Vec<&str> = labels
        .map(|(ascii, label)| {
            let plain = label.chars().all(char::identifier_allowed);
            if plain && !is_deceptive(label, &unicode) {
                label
            } else {
                ascii
            }
        })
        .collect();
    shown.join(".")
}

/// The name in Unicode, if it has international labels and they lead back to this very name.
pub(crate) fn to_unicode(name: &str) -> Option<String> {
    if !name.contains("xn--") {
        return None;
    }
    let (unicode, outcome) = idna::domain_to_unicode(name);
    outcome.ok()?;
    (idna::domain_to_ascii(&unicode).ok()? == name).then_some(unicode)
}

/// Whether a label of the Unicode name `name` mixes scripts, or imitates ASCII.
pub(crate) fn is_deceptive(label: &str, name: &str) -> bool {
    !label.is_ascii() && (mixes_scripts(label) || imitates_ascii(label, name))
}

/// Latin beside Korean, Japanese or Chinese is ordinary, and is not counted as a mixture.
fn mixes_scripts(label: &str) -> bool {
    let letters: String = label.chars().filter(|c| c.identifier_allowed()).collect();
    !letters.check_restriction_level(RestrictionLevel::HighlyRestrictive)
}

fn imitates_ascii(label: &str, name: &str) -> bool {
    let foreign = || label.chars().filter(|c| !c.is_ascii());
    let rare_twin = |c: char| !c.identifier_allowed() && looks_like_ascii(c);
    let all_twins = || foreign().all(|c| !is_latin(c) && looks_like_ascii(c));
    foreign().any(rare_twin) || (all_twins() && !expects_other_scripts(name))
}

fn looks_like_ascii(c: char) -> bool {
    skeleton(c.encode_utf8(&mut [0; 4])).all(|c| c.is_ascii())
}

/// Letters such as the French `œ` and the Turkish `ı` resemble ASCII, but spell ordinary words.
fn is_latin(c: char) -> bool {
    matches!(c, '\u{C0}'..='\u{24F}')
}

fn expects_other_scripts(name: &str) -> bool {
    let top = name.trim_end_matches('.').rsplit('.').next();
    top.is_some_and(|top| !top.is_ascii() || NON_LATIN_COUNTRIES.contains(&top))
}
