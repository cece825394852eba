//! A rule as a game.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use grundy_core::game::*;
use grundy_core::line::{MoveTable, Row};
use grundy_core::sequence::Play;
use grundy_core::words::{changes, joined, tuple};
use grundy_core::{HeapGame, Result};

use crate::cost::Growth;
use crate::template::Member;
use crate::{Rule, Template, fast};

impl Rule {
    /// The game, with all that its text shows. The rule must have no variables left.
    pub fn game(self) -> Game {
        Game::of(Typed { rule: Box::new(self).into(), ..Typed::default() })
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape { cancels: self.coins, ..Shape::of_parts(self.coordinates) }
    }
}

impl Template {
    /// The game whose variables have these values.
    pub fn game(self: &Arc<Self>, values: &[i64]) -> Result<Game> {
        Ok(match self.member(values) {
            Some(member) => Game::of(Typed { member: Some(member), ..Typed::default() }),
            None => self.rule().bind(values)?.game(),
        })
    }
}

#[derive(Default)]
struct Typed {
    /// It is there from the start, unless there is a `member` to make it.
    rule: OnceLock<Box<Rule>>,
    member: Option<Member>,
    table: OnceLock<Option<MoveTable>>,
    code: OnceLock<Option<HeapGame>>,
    zero_is_idle: OnceLock<bool>,
    growth: OnceLock<Growth>,
}

impl Typed {
    fn rule(&self) -> &Rule {
        let member = || self.member.as_ref().expect("a game has a rule or is a member");
        self.rule.get_or_init(|| Box::new(member().rule()))
    }

    /// The rule as it was typed, which may have variables.
    fn typed(&self) -> &Rule {
        self.member.as_ref().map_or_else(|| self.rule(), Member::template)
    }

    fn is_on_heaps(&self) -> bool {
        self.typed().coordinates == 1
    }
}

impl Definition for Typed {
    fn name(&self) -> String {
        self.member.as_ref().map_or_else(|| self.rule().text.clone(), Member::name)
    }

    fn shape(&self) -> Shape {
        self.typed().shape()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        moves.waste(self.rule().factoring_steps(position));
        self.rule().give(position, moves).1
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Rule(self)
    }

    fn is_idle(&self, heap: i128) -> bool {
        let has_no_move = || self.rule().options(&[0], &mut |_| enough()).is_ok();
        heap == 0 && self.is_on_heaps() && *self.zero_is_idle.get_or_init(has_no_move)
    }
}

impl Analysed for Typed {
    fn heap_game(&self) -> Option<&HeapGame> {
        // The theory of codes takes equal heaps to stand side by side.
        let adds = self.is_on_heaps() && !self.typed().coins;
        self.code.get_or_init(|| adds.then(|| fast::heap_game(self.rule()))?).as_ref()
    }

    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        self.typed().move_table(self.member.as_ref().map_or(&[], Member::values), row)
    }

    fn heap_table(&self) -> Option<&MoveTable> {
        let heaps = || self.row_table(&Row { start: vec![0], axis: 0 });
        self.table.get_or_init(|| self.is_on_heaps().then(heaps)?).as_ref()
    }

    fn heap_kernel(&self, play: Play) -> Option<Box<dyn HeapKernel + '_>> {
        let is_sequence = self.is_on_heaps() && fast::is_tabular(self.rule(), play);
        is_sequence.then(|| Box::new(fast::Filler::of_heaps(self.rule(), play)) as _)
    }

    fn table(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        Ok(fast::table(self.rule(), question, allowance)?.map(|(table, _)| table))
    }

    fn cost(&self, heaps: u64) -> Option<f64> {
        let growth = || self.growth.get_or_init(|| Growth::of(self.rule()));
        self.is_on_heaps().then(|| growth().cost(heaps))
    }

    fn foresee(&self, part: &[i128], budget: u64) -> Result<()> {
        self.rule().foresee(part, budget)
    }
}

impl Presentation for Typed {
    fn summary(&self) -> String {
        format!("The rule is “{}”.", self.rule().text)
    }

    fn coordinate_names(&self) -> &[String] {
        self.typed().head()
    }

    fn given_name(&self) -> Option<&str> {
        self.rule().title.as_deref()
    }

    fn label(&self, position: &[i128], _brackets: bool) -> Option<String> {
        let size = self.typed().coordinates;
        let parts = || position.chunks(size).map(tuple).collect::<Vec<_>>();
        (size > 1 && position.len() != size).then(|| format!("[{}]", joined(&parts(), ", ")))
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
