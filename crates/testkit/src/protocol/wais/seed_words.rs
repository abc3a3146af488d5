//! freeWAIS-sf's query language: words, `prefix*`, `"a phrase"`, `and`, `or`, `not` and brackets.

use std::iter::Peekable;

use crate::content::Words;
use crate::text::lossy;

/// How deep brackets may nest.
const MAX_DEPTH: usize = 32;

/// Parts with the operator before each, applied from left to right.
pub(super) struct Expression(Vec<(Operator, Part)>);

#[derive(Clone, Copy)]
enum Operator {
    Or,
    And,
    Not,
}

enum Part {
    Phrase { words: Words, is_prefix: bool },
    Brackets(Expression),
}

impl Expression {
    /// `None` is a syntax error.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let text = lossy(text).to_lowercase();
        let mut tokens = tokens(&text)?.into_iter().peekable();
        let expression = Self::sequence(&mut tokens, 0)?;
        tokens.next().is_none().then_some(expression)
    }

    fn sequence<'a>(
        tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
        depth: usize,
    ) -> Option<Self> {
        let mut parts = Vec::new();
        while tokens.peek().is_some_and(|token| *token != ")") {
            let operator = match tokens.next_if(|token| !parts.is_empty() && is_operator(token)) {
                Some("and") => Operator::And,
                Some("not") => Operator::Not,
                _ => Operator::Or,
            };
            let part = match tokens.next()? {
                "(" if depth < MAX_DEPTH => {
                    let inner = Self::sequence(tokens, depth + 1)?;
                    tokens.next().map(|_closing| Part::Brackets(inner))?
                }
                token if is_operator(token) || matches!(token, "(" | ")" | "?") => return None,
                token => Part::Phrase {
                    words: Words::of(token.as_bytes()),
                    is_prefix: token.ends_with('*'),
                },
            };
            parts.push((operator, part));
        }
        (!parts.is_empty()).then_some(Self(parts))
    }

    /// Also finds whatever shares a word with an example document.
    pub(super) fn or_like(&mut self, example: &Words) {
        let distinct: std::collections::BTreeSet<_> = example.each().collect();
        for word in distinct {
            let words = Words::of(word.as_bytes());
            self.0.push((
                Operator::Or,
                Part::Phrase {
                    words,
                    is_prefix: false,
                },
            ));
        }
    }

    /// How many matches there are. 0 is no hit.
    pub(super) fn weigh(&self, text: &Words) -> usize {
        self.0.iter().fold(0, |so_far, (operator, part)| {
            let weight = match part {
                Part::Phrase { words, is_prefix } => text.count(words, *is_prefix),
                Part::Brackets(inner) => inner.weigh(text),
            };
            match operator {
                Operator::And if so_far == 0 || weight == 0 => 0,
                Operator::Not if weight > 0 => 0,
                _ => so_far + weight,
            }
        })
    }
}

fn is_operator(token: &str) -> bool {
    matches!(token, "and" | "or" | "not")
}

fn tokens(text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '(' | ')' => 1,
            '"' => rest[1..].find('"')? + 2,
            _ => rest
                .find(|c: char| c.is_whitespace() || "()\"".contains(c))
                .unwrap_or(rest.len()),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}
