//! zmodem
