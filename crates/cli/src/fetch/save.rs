//! Saving URLs as files.

use anyget::{Error, ErrorKind, Result};

use super::targets::Target;
use super::{Outcome, Run};

pub(super) async fn save_all(
    _run: Run<'_>,
    _targets: Vec<Target>,
    _outcome: &mut Outcome,
) -> Result<()> {
    Err(Error::new(ErrorKind::Usage, "this build can't save"))
}
