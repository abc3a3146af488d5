//! PEM text as people have it, with the line at which each block starts.

use anyget_text::Charset;
use rustls::pki_types::pem::PemObject;

pub(super) struct Block {
    pub(super) line: usize,
    text: String,
}

impl Block {
    /// Whether its label, such as `EC PRIVATE KEY`, ends in these words.
    pub(super) fn is(&self, label: &str) -> bool {
        let first = self.text.lines().next().unwrap_or_default();
        first.trim_end_matches('-').ends_with(label)
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.is("ENCRYPTED PRIVATE KEY") || self.text.contains("Proc-Type: 4,ENCRYPTED")
    }

    pub(super) fn decode<T: PemObject>(&self) -> Option<T> {
        T::from_pem_slice(self.text.as_bytes()).ok()
    }
}

/// The text may have been indented, or joined from files that have byte order marks.
pub(super) fn blocks(pem: &[u8]) -> Vec<Block> {
    let text = String::from_utf8_lossy(&Charset::strip_bom(pem)).replace("\r\n", "\n");
    let mut blocks: Vec<Block> = Vec::new();
    for (line, text) in (1..).zip(text.split(['\r', '\n'])) {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with("-----BEGIN ") {
            let text = String::new();
            blocks.push(Block { line, text });
        }
        if let Some(block) = blocks.last_mut() {
            block.text.extend([text, "\n"]);
        }
    }
    blocks
}

/// Why text gave no certificate.
pub(super) fn why_no_certificate(pem: &[u8]) -> String {
    match blocks(pem).iter().find(|block| block.is("CERTIFICATE")) {
        Some(block) => format!(
            "no certificate was found: the one at line {} is damaged",
            block.line
        ),
        None if Charset::strip_bom(pem).contains(&0) => {
            "no certificate was found: it is binary, or UTF-16 with no byte order mark".into()
        }
        None => "no certificate was found".into(),
    }
}

pub(super) const HINT: &str = "give PEM text, which starts with -----BEGIN CERTIFICATE-----";

/// Bundles of every public authority take less than one.
pub(super) const MAX_MIB: usize = 256;
