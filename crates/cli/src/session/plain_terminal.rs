//! A terminal that is left as it is, on systems other than Unix: it edits and shows each line.

use anyget::{Result, WindowSize};

pub(super) enum Keyboard {}

impl Keyboard {
    pub(super) fn take() -> Result<Option<Self>> {
        Ok(None)
    }

    pub(super) fn set_raw(&self, _: bool) -> Result<()> {
        match *self {}
    }
}

pub(super) struct Window;

impl Window {
    pub(super) fn watch() -> Result<Self> {
        Ok(Self)
    }

    pub(super) fn size(&self) -> Option<WindowSize> {
        None
    }

    pub(super) async fn resized(&mut self) -> WindowSize {
        std::future::pending().await
    }
}
