//! Telling pictures that were drawn with the characters of DOS from text in other charsets.

use super::dos::glyph_of;

const ESCAPE: u8 = 0x1B;

/// Whether bytes that are not all ASCII are mostly the blocks, shades and lines of CP437.
pub(super) fn is_drawn(sample: &[u8]) -> bool {
    let shown = without_escapes(sample);
    let beyond_ascii = shown.iter().filter(|byte| !byte.is_ascii()).count();
    // Rules and shading are runs of one byte, which no language has.
    let runs = shown.chunk_by(|a, b| a == b);
    let in_rules: usize = runs
        .filter(|run| run.len() >= 4 && is_stroke(run[0]))
        .map(<[u8]>::len)
        .sum();
    // Other charsets have these bytes as letters, which stand among other letters.
    let stretches = shown.split(|&byte| !is_stroke(byte));
    let in_stretches: usize = stretches
        .map(<[u8]>::len)
        .filter(|&length| length >= 2)
        .sum();
    // With colours, lone strokes count too, but not the signs of `20°` or `m²`.
    let words = shown.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    let pure = words.filter(|word| {
        let strokes = word.iter().filter(|&&byte| is_stroke(byte)).count();
        word.iter().all(|byte| matches!(byte, 0xB0..=0xDF)) && strokes * 2 >= word.len()
    });
    let in_color = if shown.len() < sample.len() {
        pure.map(<[u8]>::len).sum()
    } else {
        0
    };

    in_rules * 5 >= beyond_ascii.max(1)
        || (in_stretches >= 8 && in_stretches * 5 >= beyond_ascii * 2)
        || (in_color >= 4 && in_color * 2 >= beyond_ascii)
}

/// Whether ASCII bytes have both colours and control codes that only a PC's screen makes sense of.
pub(super) fn has_colors_and_glyphs(sample: &[u8]) -> bool {
    // Terminal logs have the codes around a shell's prompt, and those that shift character sets.
    let is_glyph =
        |&byte: &u8| glyph_of(byte).is_some() && !matches!(byte, 0..=2 | 0x0E | 0x0F | 0x7F);
    memchr::memmem::find(sample, b"\x1b[").is_some()
        && sample.iter().copied().filter(is_glyph).count() > 1
}

/// The shades, the blocks, and the straight lines of boxes.
fn is_stroke(byte: u8) -> bool {
    matches!(byte, 0xB0..=0xB3 | 0xBA | 0xC4 | 0xCD | 0xDB..=0xDF)
}

/// Leaves out the sequences that set colours and move the cursor.
fn without_escapes(sample: &[u8]) -> Vec<u8> {
    let mut pieces = sample.split(|&byte| byte == ESCAPE);
    let mut shown = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let sequence = piece.strip_prefix(b"[");
        let end = sequence.and_then(|rest| rest.iter().position(u8::is_ascii_alphabetic));
        shown.extend(&piece[end.map_or(0, |end| end + 2)..]);
    }
    shown
}
