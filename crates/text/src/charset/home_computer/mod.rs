//! The charsets of Commodore's and Atari's 8-bit computers.
//!
//! They don't extend ASCII: letters, line ends and the codes for the screen are their own.

mod atascii;
mod code;
mod decoder;
mod encoder;
mod machine;
mod petscii;

pub(super) use decoder::{Controls, Decoder};
pub(super) use encoder::{can_encode, encode};
pub(super) use machine::Machine;
