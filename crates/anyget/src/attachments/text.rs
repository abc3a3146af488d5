//! Looking through text for the files in it, which MIME knows nothing of.

use anyget_core::Result;

use super::found::Findings;
use super::{uuencode, yenc};

pub(super) struct TextScanner {
    uuencode: uuencode::Block,
    yenc: Option<yenc::Block>,
}

impl TextScanner {
    pub(super) fn new(findings: &Findings) -> Self {
        Self {
            uuencode: uuencode::Block::new(findings),
            yenc: None,
        }
    }

    pub(super) fn push(&mut self, line: &[u8], findings: &mut Findings) -> Result<()> {
        if let Some(block) = yenc::Block::begin(line, findings) {
            self.end(findings)?;
            self.yenc = Some(block);
            Ok(())
        } else if let Some(block) = self.yenc.take_if(|_| yenc::is_end_line(line)) {
            block.end(Some(line), findings);
            Ok(())
        } else if let Some(block) = &mut self.yenc {
            block.push(line)
        } else {
            self.uuencode.push(line, findings)
        }
    }

    pub(super) fn end(&mut self, findings: &mut Findings) -> Result<()> {
        if let Some(block) = self.yenc.take() {
            block.end(None, findings);
        }
        self.uuencode.end(findings)
    }
}
