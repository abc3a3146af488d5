//! The entry point for fuzzing, which the property tests also run.

use anyget_core::{Error, ErrorKind};
use tokio::time::Instant;

use super::batch::FileStep;
use super::frame::{Header, Kind, ZDLE, crc16};
use super::machine::{Machine, Step};

/// Plays a session that `script` describes, in pieces that each begin with an action and a length.
///
/// Some actions add a right checksum, which a fuzzer would seldom find.
pub fn session(mut script: &[u8]) {
    let mut machine = Machine::new(Instant::now());
    let (mut sent, mut shown) = (Vec::<u8>::new(), Vec::<u8>::new());
    let (mut is_transferring, mut has_transferred, mut is_open) = (false, false, false);
    let mut is_over = false;
    while !is_over {
        let mut bytes = Vec::new();
        if let [action, length, rest @ ..] = script {
            let piece;
            (piece, script) = rest.split_at(rest.len().min(usize::from(length % 32)));
            match action % 8 {
                0 => machine.time_out(),
                1 if *length == 0 => machine.cancel(Error::new(ErrorKind::CutShort, "cancelled")),
                1 => bytes = Header::new(Kind::ZRQINIT, 0).to_hex(),
                2 | 3 => bytes = Header::new(Kind(action / 8), u32::from(length / 32)).to_hex(),
                4 | 5 => bytes = subpacket(piece, b'h' + action / 64),
                _ => bytes = piece.to_vec(),
            }
        } else {
            machine.stop();
            is_over = true;
        }
        sent.extend(&bytes);
        let mut input = &bytes[..];
        while let Some(step) = machine.next(&mut input) {
            match step {
                Step::Text(text) => shown.extend(text),
                Step::Begin => assert!(!std::mem::replace(&mut is_transferring, true)),
                Step::End => assert!(std::mem::take(&mut is_transferring)),
                Step::Send(_) => assert!(is_transferring),
                Step::Fail(_) => is_open = false,
                Step::File(FileStep::Write(_)) => assert!(is_open && is_transferring),
                Step::File(FileStep::Open(offer)) => {
                    is_open = offer.name.len() % 4 != 3;
                    machine.decide(is_open);
                }
                Step::File(FileStep::Close) => {
                    assert!(std::mem::take(&mut is_open));
                    machine.decide(true);
                }
            }
            has_transferred |= is_transferring;
        }
        assert!(input.is_empty());
        assert!(!is_transferring || machine.deadline().is_some());
    }
    assert!(!is_transferring);
    assert!(has_transferred || shown == sent);
}

/// A subpacket with a 16-bit checksum and every control character escaped.
pub(super) fn subpacket(data: &[u8], end: u8) -> Vec<u8> {
    let escaped = |bytes: &[u8]| -> Vec<u8> {
        let escape = |&byte: &u8| match byte & 0x60 {
            0 => vec![ZDLE, byte ^ 0x40],
            _ => vec![byte],
        };
        bytes.iter().flat_map(escape).collect()
    };
    let crc = crc16(&[data, &[end]].concat());
    [escaped(data), vec![ZDLE, end], escaped(&crc.to_be_bytes())].concat()
}
