//! What a test wants to find in the transcript.

use std::fmt::Write;
use std::sync::Arc;

use crate::Received;
use crate::rule::CountedRule;
use crate::transcript::redacted;

/// How many of the latest requests a failure shows.
const MAX_SHOWN: usize = 100;

#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    /// Requests that hold these texts, in this order, with any others between.
    InOrder(Vec<String>),
    /// Exactly so many requests that hold the text.
    Times(String, usize),
    /// Exactly so many requests that meet the rule.
    Rule(Arc<CountedRule>, usize),
}

impl Expectation {
    /// Whether more requests could still meet it.
    pub(crate) fn is_pending(&self, transcript: &[Received]) -> bool {
        match self {
            Self::InOrder(_) => self.complaint(transcript).is_some(),
            Self::Times(text, times) => count(transcript, text) < *times,
            Self::Rule(counted, times) => counted.matched() < *times,
        }
    }

    pub(crate) fn complaint(&self, transcript: &[Received]) -> Option<String> {
        match self {
            Self::InOrder(texts) => {
                let mut rest = transcript.iter();
                let missing = texts
                    .iter()
                    .position(|text| !rest.any(|request| request.text().contains(text)))?;
                let mut complaint = format!("expected {:?}", redacted(&texts[missing]));
                if let Some(previous) = texts[..missing].last() {
                    let _ = write!(complaint, " after {:?}", redacted(previous));
                }
                Some(complaint)
            }
            Self::Times(text, times) => {
                let (found, text) = (count(transcript, text), redacted(text));
                (found != *times)
                    .then(|| format!("expected {text:?} {times} time(s), and it came {found}"))
            }
            Self::Rule(counted, times) => {
                let (found, rule) = (counted.matched(), &counted.rule);
                (found != *times)
                    .then(|| format!("expected {rule:?} {times} time(s), and it came {found}"))
            }
        }
    }
}

pub(crate) fn count(transcript: &[Received], text: &str) -> usize {
    let holds_text = |request: &&Received| request.text().contains(text);
    transcript.iter().filter(holds_text).count()
}

/// The message of a failed test: what was wrong, then what did arrive.
pub(crate) fn report(mock: &str, complaints: &[String], transcript: &[Received]) -> String {
    let mut report = format!("the mock at {mock} {}\n", complaints.join("; "));
    report += match transcript {
        [] => "It received nothing.",
        _ => "It received, by [connection]:",
    };
    let skipped = transcript.len().saturating_sub(MAX_SHOWN);
    if skipped > 0 {
        let _ = write!(report, "\n  ({skipped} earlier requests)");
    }
    for request in &transcript[skipped..] {
        let _ = write!(report, "\n  {request}");
    }
    report
}
