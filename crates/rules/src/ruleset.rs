//! A rule as a game.

use std::ops::Range;
use std::sync::OnceLock;

use grundy_core::game::{
    Allowance, Game, HeapKernel, Moves, Question, Ruleset, Shape, Shortcut, enough,
};
use grundy_core::line::{MoveTable, Row};
use grundy_core::sequence::Play;
use grundy_core::words::{changes, joined, tuple};
use grundy_core::{HeapGame, Result};

use crate::cost::Growth;
use crate::template::Member;
use crate::{Rule, fast};

impl Rule {
    /// The game, with every hint that its structure gives. The rule must have no variables left.
    pub fn game(self) -> Game {
        Game::new(Hinted { plain: Box::new(Plain(self)).into(), ..Hinted::default() })
    }

    /// The game with no hint, whose moves come from the plain evaluator: the oracle.
    pub fn plain_game(self) -> Game {
        Game::new(Plain(self))
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape { cancels: self.coins, ..Shape::of_parts(self.coordinates) }
    }
}

struct Plain(Rule);

impl Ruleset for Plain {
    fn name(&self) -> String {
        self.0.text.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        self.0.give(position, moves).1
    }

    fn coordinates(&self) -> usize {
        self.0.coordinates
    }

    fn shape(&self) -> Shape {
        self.0.shape()
    }
}

#[derive(Default)]
pub(crate) struct Hinted {
    /// It is there from the start, unless there is a `member` to make it.
    plain: OnceLock<Box<Plain>>,
    member: Option<Member>,
    table: OnceLock<Option<MoveTable>>,
    code: OnceLock<Option<HeapGame>>,
    zero_is_idle: OnceLock<bool>,
    growth: OnceLock<Growth>,
}

impl Hinted {
    pub fn of_member(member: Member) -> Self {
        Self { member: Some(member), ..Self::default() }
    }

    fn plain(&self) -> &Plain {
        let member = || self.member.as_ref().expect("a game has a rule or is a member");
        self.plain.get_or_init(|| Box::new(Plain(member().rule())))
    }

    fn rule(&self) -> &Rule {
        &self.plain().0
    }

    /// The rule as it was typed, which may have variables.
    fn typed(&self) -> &Rule {
        self.member.as_ref().map_or_else(|| self.rule(), Member::template)
    }
}

impl Ruleset for Hinted {
    fn name(&self) -> String {
        self.member.as_ref().map_or_else(|| self.plain().name(), Member::name)
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        moves.waste(self.rule().factoring_steps(position));
        self.plain().moves(position, moves)
    }

    fn coordinates(&self) -> usize {
        self.typed().coordinates
    }

    fn shape(&self) -> Shape {
        self.typed().shape()
    }

    fn summary(&self) -> String {
        format!("The rule is “{}”.", self.rule().text)
    }

    fn is_notation(&self) -> bool {
        true
    }

    fn take_and_break(&self) -> Option<&HeapGame> {
        // The theory of codes takes equal heaps to stand side by side.
        let is_on_heaps = self.coordinates() == 1 && !self.typed().coins;
        let code = || is_on_heaps.then(|| fast::take_and_break(self.rule()))?;
        self.code.get_or_init(code).as_ref()
    }

    fn heap_kernel(&self, play: Play) -> Option<Box<dyn HeapKernel + '_>> {
        let is_sequence = self.coordinates() == 1 && fast::is_tabular(self.rule(), play);
        is_sequence.then(|| Box::new(fast::Filler::of_heaps(self.rule(), play)) as _)
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        // The engines of sets and codes reach further, by their periods.
        if self.take_and_break().is_some() {
            return Ok(None);
        }
        Ok(fast::table(self.rule(), question, allowance)?.map(|(table, _)| table))
    }

    fn move_table(&self) -> Option<&MoveTable> {
        let heaps = || self.row_table(&Row { start: vec![0], axis: 0 });
        self.table.get_or_init(|| (self.coordinates() == 1).then(heaps)?).as_ref()
    }

    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        match &self.member {
            Some(member) => member.move_table(row),
            None => self.rule().move_table(&[], row),
        }
    }

    fn coordinate_names(&self) -> &[String] {
        self.typed().head()
    }

    fn given_name(&self) -> Option<&str> {
        self.rule().title.as_deref()
    }

    fn cost(&self, heaps: u64) -> Option<f64> {
        let growth = || self.growth.get_or_init(|| Growth::of(self.rule()));
        (self.coordinates() == 1).then(|| growth().cost(heaps))
    }

    fn foresee(&self, part: &[i128], budget: u64) -> Result<()> {
        self.rule().foresee(part, budget)
    }

    fn label(&self, position: &[i128], _brackets: bool) -> Option<String> {
        let size = self.coordinates();
        let parts = || position.chunks(size).map(tuple).collect::<Vec<_>>();
        (size > 1 && position.len() != size).then(|| format!("[{}]", joined(&parts(), ", ")))
    }

    fn is_idle(&self, heap: i128) -> bool {
        let has_no_move = || self.rule().options(&[0], &mut |_| enough()).is_ok();
        heap == 0 && self.coordinates() == 1 && *self.zero_is_idle.get_or_init(has_no_move)
    }

    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        let from = &from[at];
        if with.is_empty() {
            format!("{} → nothing", self.describe(from))
        } else if from.len() == 1 {
            changes(from, with)
        } else {
            let parts: Vec<String> = with.chunks(from.len()).map(tuple).collect();
            format!("{} → {}", tuple(from), joined(&parts, " + "))
        }
    }
}
