//! What all the URLs of one run share.

use anyget::Client;

use crate::args::FetchArgs;
use crate::console::Console;

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) args: &'a FetchArgs,
    pub(super) client: &'a Client,
    pub(super) console: Console,
}
