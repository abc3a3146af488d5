//! Rules: which requests get which replies.

pub(crate) mod answer;
mod condition;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::answer::Answer;
use self::condition::{Condition, MAX_COMPARED};
use crate::Received;

type Responder = Arc<dyn Fn(&Received) -> Answer + Send + Sync>;

/// Some requests and what they get, for [`Mock::rule`](crate::Mock::rule).
///
/// ```
/// # use anyget_testkit::{Answer, Reply, Rule};
/// let order = Rule::http("POST", "/orders")
///     .header("Content-Type", "application/json")
///     .body_containing("rope")
///     .reply(Reply::new(503))
///     .reply(Reply::new(201))
///     .expect(2);
/// let any_file = Rule::prefix("retr ")
///     .ignoring_case()
///     .reply_with(|request| Answer::data(format!("You sent {}", request.line())));
/// ```
///
/// Without a reply, the mock answers as usual, and the rule only says that the requests are
/// [expected](crate::Mock::strict).
#[derive(Clone)]
#[must_use = "a rule does nothing until a mock gets it"]
pub struct Rule {
    /// The first is about the request's line, and the others narrow it.
    conditions: Vec<Condition>,
    ignores_case: bool,
    replies: Vec<Responder>,
    times: usize,
    pub(crate) expected: Option<usize>,
}

impl Rule {
    fn new(condition: Condition) -> Self {
        Self {
            conditions: vec![condition],
            ignores_case: false,
            replies: Vec::new(),
            times: usize::MAX,
            expected: None,
        }
    }

    /// Requests whose [first line](Received::line) is exactly this.
    pub fn exact(line: impl Into<String>) -> Self {
        Self::new(Condition::Line(line.into()))
    }

    /// Requests whose [text](Received::text) starts so. `""` is every request.
    pub fn prefix(start: impl Into<String>) -> Self {
        Self::new(Condition::Prefix(start.into()))
    }

    /// Requests for which the function is true.
    pub fn matching(predicate: impl Fn(&Received) -> bool + Send + Sync + 'static) -> Self {
        Self::new(Condition::Predicate(Arc::new(predicate)))
    }

    /// HTTP requests with this method and path, and any query. The path is not percent-encoded.
    pub fn http(method: impl Into<String>, path: impl Into<String>) -> Self {
        Self::new(Condition::Http(method.into(), path.into()))
    }

    /// Only those whose query has this parameter, once it is decoded.
    pub fn query(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.and(Condition::Query(name.into(), value.into()))
    }

    /// Only those with this header, whatever the case of its name.
    pub fn header(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.and(Condition::Header(name.into(), value.into()))
    }

    /// Only those with exactly this [body](Received::body).
    pub fn body(self, body: impl AsRef<[u8]>) -> Self {
        self.and(Condition::Body(body.as_ref().to_vec()))
    }

    /// Only those whose [body](Received::body) holds these bytes.
    pub fn body_containing(self, part: impl AsRef<[u8]>) -> Self {
        self.and(Condition::BodyPart(part.as_ref().to_vec()))
    }

    /// Takes the letters A to Z in either case, in all of its conditions.
    pub fn ignoring_case(mut self) -> Self {
        self.ignores_case = true;
        self
    }

    /// Adds a reply. Requests get the replies in their order, and then the last again.
    pub fn reply(self, answer: impl Into<Answer>) -> Self {
        let answer = answer.into();
        self.reply_with(move |_| answer.clone())
    }

    /// Adds a reply that is made from the request. A panic in it fails the test.
    pub fn reply_with<A: Into<Answer>>(
        mut self,
        answer: impl Fn(&Received) -> A + Send + Sync + 'static,
    ) -> Self {
        (self.replies).push(Arc::new(move |request| answer(request).into()));
        self
    }

    /// Replies only so many times. Later requests go to an earlier rule, or get the usual reply.
    pub fn times(mut self, times: usize) -> Self {
        self.times = times;
        self
    }

    /// Expects exactly so many requests. [`verify`](crate::Mock::verify) and dropping check it.
    pub fn expect(mut self, requests: usize) -> Self {
        self.expected = Some(requests);
        self
    }

    fn and(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    fn unmet<'a>(&'a self, request: &'a Received) -> impl Iterator<Item = &'a Condition> {
        (self.conditions.iter()).filter(|condition| !condition.is_met(request, self.ignores_case))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(self.conditions.iter()))
    }
}

fn listed<'a>(conditions: impl Iterator<Item = &'a Condition>) -> String {
    Vec::from_iter(conditions.map(Condition::to_string)).join(" and ")
}

/// A rule that a mock has, and how often it has applied.
#[derive(Debug)]
pub(crate) struct CountedRule {
    pub(crate) rule: Rule,
    matched: AtomicUsize,
    replied: AtomicUsize,
}

impl CountedRule {
    pub(crate) fn new(rule: Rule) -> Arc<Self> {
        let (matched, replied) = Default::default();
        Arc::new(Self {
            rule,
            matched,
            replied,
        })
    }

    /// Whether the request meets the rule. If so, it is counted.
    pub(crate) fn takes(&self, request: &Received) -> bool {
        let is_met = self.rule.unmet(request).next().is_none();
        self.matched.fetch_add(is_met.into(), Relaxed);
        is_met
    }

    pub(crate) fn matched(&self) -> usize {
        self.matched.load(Relaxed)
    }

    pub(crate) fn next_answer(&self, request: &Received) -> Option<Answer> {
        let turn = self.replied.fetch_add(1, Relaxed);
        let replies = &self.rule.replies;
        let reply = replies.get(turn).or(replies.last());
        Some(reply.filter(|_| turn < self.rule.times)?(request))
    }
}

/// Says that no rule takes the request, and which comes nearest.
pub(crate) fn unexpected(request: &Received, rules: &[Arc<CountedRule>]) -> String {
    let distance = |rule: &&Rule| {
        let line = rule.conditions[0].distance(request, rule.ignores_case);
        (line, rule.unmet(request).count())
    };
    let nearest = rules.iter().map(|it| &it.rule).min_by_key(distance);
    let advice = nearest.map_or("it has no rule".to_owned(), |rule| {
        let unmet = listed(rule.unmet(request));
        match rule.conditions.len() {
            1 => format!("the nearest rule wants {rule:?}"),
            _ => format!("the nearest rule wants {rule:?}, and missed {unmet}"),
        }
    });
    let shown = request.redacted();
    let line = shown.lines().next().unwrap_or_default();
    let line: String = line.chars().take(MAX_COMPARED).collect();
    format!("did not expect {line:?}: {advice}")
}
