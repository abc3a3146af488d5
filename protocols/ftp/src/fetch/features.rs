//! Finding out whether MLSD is worth using (RFC 3659 section 7).

use anyget_core::Result;

use crate::reply::Reply;
use crate::scan::{first_word, strip_prefix_in_any_case};
use crate::session::{Session, command};

pub(super) const FEAT: &[u8] = b"FEAT";

/// The facts that entries are made of.
const WANTED_FACTS: [&[u8]; 4] = [b"type", b"size", b"modify", b"unix.mode"];

/// Asks the server, once for each session, and turns on the facts that are off by default.
pub(super) async fn has_mlsd(session: &mut Session) -> Result<bool> {
    if let Some(known) = session.has_mlsd {
        return Ok(known);
    }
    let features = session.ask(FEAT).await?;
    // MLST stands for both commands.
    let mut has_mlsd = features.is_success() && features.mentions(&["mlst", "mlsd"]);
    let facts = offered_facts(&features);
    if has_mlsd && facts.iter().any(|(_, is_on)| !is_on) {
        let names = facts.iter().flat_map(|&(name, _)| [name, b";"]);
        let names = Vec::from_iter(names).concat();
        session.release_port().await?;
        let options = session.ask(&command("OPTS MLST", &names)).await?;
        // Without its facts, MLSD tells less than LIST.
        has_mlsd = options.is_success();
    }
    session.has_mlsd = Some(has_mlsd);
    Ok(has_mlsd)
}

/// The wanted facts in `MLST type*;size;`, and whether each is on, which a star marks.
fn offered_facts(features: &Reply) -> Vec<(&[u8], bool)> {
    let lines = features.lines();
    let lists = lines.filter_map(|line| first_word(strip_prefix_in_any_case(line, "MLST ")?));
    let facts = lists
        .take(1)
        .flat_map(|list| list.split(|&byte| byte == b';'));
    facts
        .map(|fact| {
            fact.strip_suffix(b"*")
                .map_or((fact, false), |name| (name, true))
        })
        .filter(|(name, _)| {
            WANTED_FACTS
                .iter()
                .any(|wanted| name.eq_ignore_ascii_case(wanted))
        })
        .collect()
}
