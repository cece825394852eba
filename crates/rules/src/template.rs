//! A rule with variables, whose members are cheap to make.
//!
//! A short game can take less time to solve than its text takes to parse. So a member's name is
//! pieced together, its table of moves is read from the template, and its own rule is made only if
//! something needs it.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use grundy_core::expr::{Token, Tokens};
use grundy_core::line::{MoveTable, Row};
use grundy_core::{Game, Result};

use crate::ruleset::Hinted;
use crate::{MAX_BYTES, Rule};

/// The most digits of a variable's value.
const DIGITS: usize = 19;

/// A family of rules.
pub struct Template {
    rule: Rule,
    /// The bytes of each variable in the canonical form, and its number.
    mentions: Vec<(Range<usize>, usize)>,
}

impl Template {
    pub fn new(rule: Rule) -> Result<Arc<Self>> {
        let (mut tokens, mut mentions) = (Tokens::of_rule(&rule.text)?, Vec::new());
        while tokens.peek() != Token::End {
            let (span, token) = (tokens.span(), tokens.take());
            let variable = rule.variables.iter().position(|name| token == Token::Name(name));
            mentions.extend(variable.map(|variable| (span, variable)));
        }
        Ok(Arc::new(Self { rule, mentions }))
    }

    /// The game whose variables have these values.
    pub fn game(self: &Arc<Self>, values: &[i64]) -> Result<Game> {
        // Only a longer text, or the brackets of a negative value, can make a member fail to parse.
        let is_short = self.rule.text.len() + DIGITS * self.mentions.len() <= MAX_BYTES;
        if !is_short || values.iter().any(|&value| value < 0) {
            return Ok(self.rule.bind(values)?.game());
        }
        Ok(Game::new(Hinted::of_member(Member { template: self.clone(), values: values.to_vec() })))
    }
}

/// A template with a value, not negative, for each variable.
pub(crate) struct Member {
    template: Arc<Template>,
    values: Vec<i64>,
}

impl Member {
    pub fn template(&self) -> &Rule {
        &self.template.rule
    }

    /// The canonical form.
    pub fn name(&self) -> String {
        let Template { rule: Rule { text, .. }, mentions } = &*self.template;
        let (mut name, mut end) = (String::with_capacity(text.len() + 4 * mentions.len()), 0);
        for (span, variable) in mentions {
            name += &text[end..span.start];
            write!(name, "{}", self.values[*variable]).expect("a string takes any text");
            end = span.end;
        }
        name + &text[end..]
    }

    pub fn move_table(&self, row: &Row) -> Option<MoveTable> {
        self.template.rule.move_table(&self.values, row)
    }

    pub fn rule(&self) -> Rule {
        self.template.rule.bind(&self.values).expect("a number parses wherever a variable does")
    }
}
