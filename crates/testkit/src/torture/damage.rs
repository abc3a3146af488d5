//! The ways in which an exchange is damaged.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Damage {
    Split,
    Cut,
    Stall,
}

/// A damage and the number of bytes before it, or `None` for the good exchange.
pub(super) type Case = Option<(Damage, u64)>;
