//! What all the URLs of one run share.

use std::io::{IsTerminal, stderr};

use anyget::newsrc::Newsrc;
use anyget::{Client, Metadata};

use super::applicability::{FlagWarnings, Kind, Opened};
use crate::args::FetchArgs;
use crate::console::Console;

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) args: &'a FetchArgs,
    pub(super) client: &'a Client,
    pub(super) console: Console,
    pub(super) newsrc: Option<&'a Newsrc>,
    pub(super) flag_warnings: &'a FlagWarnings,
}

impl Run<'_> {
    pub(super) fn shows_progress(self) -> bool {
        !self.console.is_silent() && !self.args.messages.no_progress_meter && stderr().is_terminal()
    }

    pub(super) fn warn_of_idle_flags(self, kind: Kind, metadata: &Metadata, is_saved: bool) {
        let opened = Opened {
            kind,
            metadata,
            is_saved,
            args: self.args,
            client: self.client,
        };
        self.flag_warnings.check(&opened, self.console);
        if let Some(Err(doubt)) = self.newsrc.map(|newsrc| newsrc.check_numbering(metadata)) {
            self.console.warning(doubt);
        }
    }
}
