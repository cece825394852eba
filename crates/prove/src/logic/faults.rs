//! Where a claim asks for the value of something that is no position.

use grundy_core::expr::{Fold, ListNode, Node, Qualifier, Tree};

use super::translate::Translator;
use crate::automaton::Automaton;
use crate::stop::Step;

impl Translator<'_> {
    /// Where the plain evaluator would come to such a call. In `all` and `any`, every member counts.
    pub fn faults(&mut self, tree: &Tree) -> Step<Automaton> {
        let logic = self.logic;
        let is_call =
            |node: &Node| matches!(node, Node::List(list) if matches!(**list, ListNode::Call(..)));
        if tree.find(&is_call).is_none() {
            return Ok(logic.truth(false));
        }
        match (&tree.node, tree.list()) {
            (Node::And(all) | Node::Or(all), _) => {
                all.iter().rev().try_fold(logic.truth(false), |later, each| {
                    let holds = self.condition(each)?;
                    let reached = match tree.node {
                        Node::And(_) => logic.and(&later, &holds)?,
                        _ => logic.and_not(&later, &holds)?,
                    };
                    logic.or(&self.faults(each)?, &reached)
                })
            }
            (Node::When(test, a, b), _) => {
                let holds = self.condition(test)?;
                logic.any([
                    self.faults(test),
                    logic.and(&self.faults(a)?, &holds),
                    logic.and_not(&self.faults(b)?, &holds),
                ])
            }
            (_, Some(ListNode::Fold(Fold::All | Fold::Any, list)))
                if let Some(ListNode::Over(each, qualifiers)) = list.list() =>
            {
                let own = qualifiers.iter().map(Qualifier::expressions).enumerate();
                let trees = own.flat_map(|(at, trees)| trees.map(move |tree| (at, tree)));
                let within = |(at, tree)| self.some(&qualifiers[..at], &mut |own| own.faults(tree));
                logic.any(trees.chain([(qualifiers.len(), each)]).map(within))
            }
            (_, Some(ListNode::Call(slot, arguments))) => {
                let value = logic.spare();
                let unknown =
                    logic.not(&logic.hide(&self.call(*slot, arguments, value)?, value)?)?;
                logic.or(&unknown, &logic.any(arguments.iter().map(|each| self.faults(each)))?)
            }
            _ => logic.any(tree.children().map(|each| self.faults(each))),
        }
    }
}
