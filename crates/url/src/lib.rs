//! Parse, resolve, normalise, display and check URLs of any scheme.
