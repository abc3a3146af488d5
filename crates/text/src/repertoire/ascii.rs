//! The ASCII that other characters are transliterated to.

use std::borrow::Cow;

use anyget_url::invisible::is_ignorable;
use unicode_normalization::UnicodeNormalization;

/// The ASCII that reads most like `c`, if any does.
pub(super) fn similar(c: char) -> Option<Cow<'static, str>> {
    if let Some(letters) = listed(c) {
        return Some(letters.into());
    }
    let mut letters = String::new();
    for piece in c.nfkd() {
        match piece {
            _ if piece.is_ascii() => letters.push(piece),
            _ => letters.push_str(listed(piece)?),
        }
    }
    Some(letters.into())
}

/// The mark that goes before a superscript or a subscript.
pub(super) fn script_mark(c: char) -> Option<char> {
    match c {
        '¹' | '²' | '³' | '⁰'..='ⁿ' => Some('^'),
        '₀'..='ₜ' => Some('_'),
        _ => None,
    }
}

/// What decomposing does not reach. Line art keeps its width, so that it stays aligned.
fn listed(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{300}'..='\u{36F}' => "",
        _ if is_ignorable(c) => "",
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '´' => "'",
        '“' | '”' | '„' | '‟' | '«' | '»' => "\"",
        '‐' | '‒' | '–' | '−' => "-",
        '—' | '―' => "--",
        '•' | '·' | '◦' | '●' | '★' | '☆' => "*",
        '‹' | '◄' | '◀' => "<",
        '›' | '►' | '▶' => ">",
        '←' => "<-",
        '→' => "->",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '±' => "+/-",
        '√' => "sqrt",
        '×' => "x",
        '÷' | '⁄' => "/",
        '¡' => "!",
        '°' | '○' => "o",
        '©' => "(c)",
        '®' => "(R)",
        '€' => "EUR",
        '£' => "GBP",
        'ß' => "ss",
        'Æ' => "AE",
        'æ' => "ae",
        'Œ' => "OE",
        'œ' => "oe",
        'Ø' => "O",
        'ø' => "o",
        'Ð' | 'Đ' => "D",
        'ð' | 'đ' => "d",
        'Þ' => "Th",
        'þ' => "th",
        'Ł' => "L",
        'ł' => "l",
        'ı' => "i",
        '─' | '━' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' => "-",
        '═' => "=",
        '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '¦' => "|",
        '╱' => "/",
        '╲' => "\\",
        '\u{2500}'..='\u{257F}' => "+",
        '░' => ".",
        '▒' => ":",
        '\u{2580}'..='\u{25A0}' => "#",
        _ => return None,
    })
}
