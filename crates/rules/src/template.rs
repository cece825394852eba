//! A rule with variables, whose members are cheap to make.
//!
//! A short game can take less time to solve than its text takes to parse. So a member's name is
//! pieced together, its table of moves is read from the template, and its own rule is made only if
//! something needs it.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use grundy_core::Result;
use grundy_core::expr::{Token, Tokens};
use grundy_core::game::Manner;

use crate::{MAX_BYTES, Rule};

/// The most digits of a variable's value.
const DIGITS: usize = 19;

/// A family of rules.
pub struct Template {
    pub(crate) rule: Rule,
    /// The bytes of each variable in the canonical form, and its number.
    mentions: Vec<(Range<usize>, usize)>,
    /// Whether it has no list, and is played in the plain manner.
    is_on_numbers: bool,
}

impl Template {
    pub fn new(rule: Rule) -> Result<Arc<Self>> {
        let variable = |(token, span): &(Token, Range<usize>)| {
            Some((
                span.clone(),
                rule.variables.iter().position(|name| *token == Token::Name(name))?,
            ))
        };
        let mentions = Tokens::of_rule(&rule.text)?.rest().iter().filter_map(variable).collect();
        let is_on_numbers = !rule.has_lists() && rule.manner == Manner::Plain;
        Ok(Arc::new(Self { rule, mentions, is_on_numbers }))
    }

    /// The member whose variables have these values, if it is sure to parse and to be read as the
    /// template is. A longer text or the brackets of a negative value can make one fail.
    pub(crate) fn member(self: &Arc<Self>, values: &[i64]) -> Option<Member> {
        let is_short = self.rule.text.len() + DIGITS * self.mentions.len() <= MAX_BYTES;
        (is_short && self.is_on_numbers && values.iter().all(|&value| value >= 0))
            .then(|| Member { template: self.clone(), values: values.to_vec() })
    }
}

/// A template with a value, not negative, for each variable.
pub(crate) struct Member {
    template: Arc<Template>,
    pub values: Vec<i64>,
}

impl Member {
    pub fn template(&self) -> &Rule {
        &self.template.rule
    }

    /// The canonical form.
    pub fn name(&self) -> String {
        let Template { rule: Rule { text, .. }, mentions, .. } = &*self.template;
        let (mut name, mut end) = (String::with_capacity(text.len() + 4 * mentions.len()), 0);
        for (span, variable) in mentions {
            name += &text[end..span.start];
            write!(name, "{}", self.values[*variable]).expect("a string takes any text");
            end = span.end;
        }
        name + &text[end..]
    }

    pub fn rule(&self) -> Rule {
        self.template.rule.bind(&self.values).expect("a number parses wherever a variable does")
    }
}
