//! What the Z39.50 mock serves.

use std::collections::BTreeMap;

use crate::Document;

/// The protocol of a [`Z3950Mock`](crate::Z3950Mock).
#[derive(Default)]
pub struct Z3950 {
    pub(super) databases: BTreeMap<String, Vec<Document>>,
    pub(super) has_indefinite_lengths: bool,
}
