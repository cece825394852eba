//! A statement about every position.

use grundy_core::expr::{Expr, ListNode, Node, Relation, Tree};
use grundy_core::game::Need;
use grundy_core::{Game, Result};

use crate::automaton::Automaton;
use crate::logic::{Binding, LinearForm, Logic, Translator};
use crate::stop::Step;
use crate::tracks::{VALUE, coordinate};

/// What a name in a claim stands for.
#[derive(Clone)]
pub enum Role {
    Coordinate(usize),
    Value,
    IsP,
    Constant(i64),
    /// The values of this game.
    Function(Game),
}

#[derive(Clone)]
pub struct Claim {
    pub expr: Expr,
    /// By slot.
    pub roles: Vec<Role>,
}

/// A function's slot, and the numbers that it takes.
pub type Callee = (usize, usize);

impl Claim {
    /// That a formula in these names equals `is_p` or `grundy`.
    pub fn of_formula(formula: &str, names: &[String], need: Need) -> Result<Self> {
        let (name, role) =
            if need == Need::Value { ("grundy", Role::Value) } else { ("is_p", Role::IsP) };
        let all: Vec<&str> = names.iter().map(String::as_str).chain([name]).collect();
        // The formula must be an expression by itself, so that it cannot close the bracket.
        Expr::parse(formula, &all[..names.len()])?;
        let roles = (0..names.len()).map(Role::Coordinate).chain([role]).collect();
        Ok(Self { expr: Expr::parse(&format!("{name} == ({formula})"), &all)?, roles })
    }

    fn role(&self, tree: &Tree) -> Option<&Role> {
        match (&tree.node, tree.list()) {
            (Node::Variable(slot), _) | (_, Some(ListNode::Call(slot, _))) => self.roles.get(*slot),
            _ => None,
        }
    }

    /// Outcomes, if it only ever asks whether a value is 0.
    pub fn need(&self) -> Need {
        fn reads_values(claim: &Claim, tree: &Tree, is_against_zero: bool) -> bool {
            let is_value = matches!(claim.role(tree), Some(Role::Value | Role::Function(_)));
            let has_zero = matches!(&tree.node, Node::Compare(_, a, b) if [a, b].iter().any(|own| own.node == Node::Number(0)));
            (is_value && !is_against_zero)
                || tree.children().any(|child| reads_values(claim, child, has_zero))
        }
        if reads_values(self, &self.expr.tree, false) { Need::Value } else { Need::Outcome }
    }

    /// Each function that it calls, once for each number of arguments.
    pub fn callees(&self) -> Vec<(Callee, &Game)> {
        let (mut stack, mut all) = (vec![&self.expr.tree], Vec::<(Callee, &Game)>::new());
        while let Some(tree) = stack.pop() {
            if let (Some(ListNode::Call(slot, arguments)), Some(Role::Function(game))) =
                (tree.list(), self.role(tree))
            {
                let count = |own: &Tree| {
                    if let Some(ListNode::Written(all)) = own.list() { all.len() } else { 1 }
                };
                let callee = (*slot, arguments.iter().map(count).sum());
                if all.iter().all(|known| known.0 != callee) {
                    all.push((callee, game));
                }
            }
            stack.extend(tree.children());
        }
        all
    }

    /// F, if it has the form `is_p == (F)` or `grundy == (F)`, and F reads the position alone.
    pub fn formula(&self, need: Need) -> Option<&str> {
        let Node::Compare(Relation::Equal, a, b) = &self.expr.tree.node else { return None };
        let is_result = |tree: &Tree| {
            matches!(
                (self.role(tree), need),
                (Some(Role::IsP), Need::Outcome) | (Some(Role::Value), Need::Value)
            )
        };
        let is_given = |slot: usize| !matches!(self.roles[slot], Role::Value | Role::IsP);
        let is_formula = |tree: &Tree| {
            tree.find_variable(&|slot| !is_given(slot)).is_none()
                && tree.find_call(&|_| true).is_none()
        };
        let (_, formula) = [(a, b), (b, a)]
            .into_iter()
            .find(|(result, formula)| is_result(result) && is_formula(formula))?;
        self.expr.source().get(formula.span.clone())
    }

    /// Whether it holds at a position with this value.
    pub fn holds(
        &self,
        position: &[i128],
        value: u64,
        call: &dyn Fn(usize, &[i128]) -> Result<i128>,
    ) -> Result<bool> {
        let number = |role: &Role| match *role {
            Role::Coordinate(place) => position[place],
            Role::Value => value.into(),
            Role::IsP => (value == 0).into(),
            Role::Constant(own) => own.into(),
            Role::Function(_) => 0,
        };
        Ok(self.expr.eval_with(&Vec::from_iter(self.roles.iter().map(number)), call)? != 0)
    }

    fn translator<'a>(
        &self,
        functions: &'a [(Callee, Automaton)],
        logic: &'a Logic<'a>,
    ) -> Step<Translator<'a>> {
        let mut own = Translator::new(logic);
        for (slot, role) in self.roles.iter().enumerate() {
            match *role {
                Role::Coordinate(place) => own.bind(slot, LinearForm::of(coordinate(place, 0))),
                Role::Value => own.bind(slot, LinearForm::of(VALUE)),
                Role::IsP if self.expr.tree.reads(slot) => {
                    own.bind_truth(slot, &logic.holding(VALUE, &0.into())?)?
                }
                Role::IsP => {}
                Role::Constant(number) => own.bind(slot, i128::from(number)),
                Role::Function(_) => {
                    let all = functions.iter().filter(|((own, _), _)| *own == slot);
                    own.slots.insert(slot, Binding::Function(all.map(|own| &own.1).collect()));
                }
            }
        }
        Ok(own)
    }

    /// The pairs of a position and a value at which it would hold, and those at which it would ask for
    /// the value of no position.
    pub(crate) fn sets(
        &self,
        functions: &[(Callee, Automaton)],
        logic: &Logic,
    ) -> Step<[Automaton; 2]> {
        let (mut own, tree) = (self.translator(functions, logic)?, self.expr.short()?);
        let sets = own.condition(tree).and_then(|holds| Ok([holds, own.faults(tree)?]));
        sets.map_err(|stop| stop.placed("the claim", self.expr.source()))
    }

    /// The guess that it states, if it calls nothing and allows each position at most one result. With
    /// that come the positions at which it allows none.
    pub(crate) fn guess(
        &self,
        legal: &Automaton,
        need: Need,
        logic: &Logic,
    ) -> Step<Option<[Automaton; 2]>> {
        if !self.callees().is_empty() {
            return Ok(None);
        }
        let [holds, _] = self.sets(&[], logic)?;
        let holds = logic.and(&logic.valid(holds, &[VALUE])?, legal)?;
        if need == Need::Value {
            let lower = logic.and(&holds, &logic.between(VALUE, Relation::Less, VALUE + 1)?)?;
            let higher = holds.renamed(|track| track + u32::from(track == VALUE));
            let is_open = lower.meets(&higher, logic.meter)?;
            return Ok((!is_open).then(|| [holds, logic.truth(false)]));
        }
        let with = |value: i128| logic.joined(&holds, &logic.holding(VALUE, &value.into())?, VALUE);
        let (if_p, if_n) = (with(0)?, with(1)?);
        let neither = logic.and_not(&logic.and_not(legal, &if_p)?, &if_n)?;
        Ok((!if_p.meets(&if_n, logic.meter)?).then_some([if_p, neither]))
    }
}
