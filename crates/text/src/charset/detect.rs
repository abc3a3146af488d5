//! Guessing the charset of bytes that name none.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::shape::Shape;
use super::{Charset, art};

/// The statistics settle long before this many bytes, and are slow to gather.
const MAX_SAMPLE: usize = 64 * 1024;

/// With fewer bytes beyond ASCII than these, a text's shape says more than the statistics do.
const FEW_ACCENTS: usize = 5;
const FEW_HANGUL_BYTES: usize = 32;

pub(super) fn detect(sample: &[u8]) -> Charset {
    if let Some((encoding, _)) = Encoding::for_bom(sample) {
        return Charset::web(encoding);
    }
    if let Some(charset) = unmarked_utf16(sample) {
        return charset;
    }
    if sample.is_ascii() && shifts_to_kanji(sample) {
        return Charset::web(encoding_rs::ISO_2022_JP);
    }
    if sample.is_ascii() && art::has_colors_and_glyphs(sample) {
        return Charset::CP437;
    }
    if is_mostly_utf8(sample) {
        return Charset::UTF_8;
    }
    let start = Encoding::ascii_valid_up_to(sample).saturating_sub(16);
    let sample = &sample[start..sample.len().min(start + MAX_SAMPLE)];
    if art::is_drawn(sample) {
        return Charset::CP437;
    }
    if let Some(charset) = by_shape(sample) {
        return charset;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    Charset::web(detector.guess(None, Utf8Detection::Deny))
}

fn by_shape(sample: &[u8]) -> Option<Charset> {
    let beyond_ascii = sample.iter().filter(|byte| !byte.is_ascii()).count();
    match (beyond_ascii < FEW_HANGUL_BYTES).then(|| Shape::of(sample))? {
        Shape::Latin | Shape::Sparse if beyond_ascii < FEW_ACCENTS => Some(Charset::WINDOWS_1252),
        Shape::Hangul => Some(Charset::EUC_KR),
        _ => None,
    }
}

/// In UTF-16, Western text and markup have a zero in every other byte.
fn unmarked_utf16(sample: &[u8]) -> Option<Charset> {
    let (units, _) = sample[..sample.len().min(512)].as_chunks::<2>();
    let is_text = |unit: u16| unit >= 0x20 || matches!(unit, 9..=13 | 27);
    let fits = |read: fn([u8; 2]) -> u16| {
        let ascii = units.iter().filter(|&&unit| read(unit) < 0x80).count();
        ascii >= 4 && ascii * 2 > units.len() && units.iter().all(|&unit| is_text(read(unit)))
    };
    if fits(u16::from_le_bytes) {
        Some(Charset::UTF_16LE)
    } else {
        fits(u16::from_be_bytes).then_some(Charset::UTF_16BE)
    }
}

fn shifts_to_kanji(sample: &[u8]) -> bool {
    memchr::memchr_iter(0x1B, sample).any(|at| matches!(sample[at + 1..], [b'$', b'B' | b'@', ..]))
}

/// Other charsets form valid UTF-8 only by accident, so a stray byte among many good
/// sequences, or a last one cut short, doesn't count against it.
fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in sample.utf8_chunks() {
        good += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    let only_cut_short = str::from_utf8(sample).is_err_and(|error| error.error_len().is_none());
    bad * 4 <= good || (only_cut_short && good > 0)
}
