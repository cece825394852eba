//! A rule as a game.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use grundy_core::game::*;
use grundy_core::line::{MoveTable, Row};
use grundy_core::sequence::Play;
use grundy_core::words::{changes, joined, tuple};
use grundy_core::{Control, HeapGame, Result};

use crate::cost::Growth;
use crate::levine::Levine;
use crate::named::ON_PARTITIONS;
use crate::template::Member;
use crate::{MAX_COORDINATES, Rule, Template, fast};

impl Rule {
    /// The game, with all that its text shows. The rule must have no variables left.
    pub fn game(self) -> Game {
        Game::of(Typed { rule: Box::new(self).into(), ..Typed::default() })
    }

    pub(crate) fn shape(&self) -> Shape {
        match self.is_list {
            true if ON_PARTITIONS.contains(&&*self.text) => {
                Shape { order: Order::Partition, least: 1, noun: "row", ..Shape::LINKED }
            }
            true => Shape { has_gaps: self.has_sums(), ..Shape::LISTS },
            false => Shape { cancels: self.coins, ..Shape::of_parts(self.coordinates) },
        }
    }
}

impl Template {
    /// The game whose variables have these values.
    pub fn game(self: &Arc<Self>, values: &[i64]) -> Result<Game> {
        Ok(match self.member(values) {
            Some(member) => Game::of(Typed { member: Some(member), ..Typed::default() }),
            None => self.rule.bind(values)?.game(),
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
    /// By the numbers of a part.
    symmetries: OnceLock<Vec<OnceLock<Symmetry>>>,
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
        self.typed().coordinates == 1 && !self.typed().is_list
    }

    /// Each part of a position, in words.
    fn parts(&self, position: &[i128]) -> Vec<String> {
        self.shape().parts(position).map(|at| tuple(&position[at])).collect()
    }

    /// The same moves without lists, for positions of so many `numbers` if those are lists.
    fn on_numbers(&self, numbers: usize) -> Option<Cow<'_, Rule>> {
        match self.rule() {
            rule if rule.has_lists() => rule.lowered(numbers).map(Cow::Owned),
            rule => Some(Cow::Borrowed(rule)),
        }
    }

    /// That rule, unless play may go round.
    fn ending(&self, numbers: usize) -> Option<Cow<'_, Rule>> {
        self.on_numbers(numbers).filter(|rule| rule.manner != Manner::Loopy)
    }

    /// That rule, if it is played on heaps and in the plain manner.
    fn on_heaps(&self) -> Option<Cow<'_, Rule>> {
        (self.is_on_heaps() && self.manner() == Manner::Plain).then(|| self.on_numbers(1))?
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

    fn rule_text(&self) -> Option<String> {
        Some(self.name())
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Rule(self)
    }

    fn manner(&self) -> Manner {
        self.typed().manner
    }

    fn symmetry(&self, numbers: usize) -> Symmetry {
        // With blocking, two images of one option count as two.
        if !(2..=MAX_COORDINATES).contains(&numbers) || self.manner().blocked() > 0 {
            return Symmetry::None;
        }
        let all = self.symmetries.get_or_init(|| vec![OnceLock::new(); MAX_COORDINATES + 1]);
        *all[numbers]
            .get_or_init(|| self.on_numbers(numbers).map_or(Symmetry::None, |r| r.symmetry()))
    }

    fn reduce(&self, position: &mut Vec<i128>) {
        position.retain(|&heap| !self.is_idle(heap));
        let shape = self.shape();
        let width = shape.part.unwrap_or(position.len()).max(1);
        // Two coins cancel only if they lie in one place.
        let symmetry = if shape.cancels { Symmetry::None } else { self.symmetry(width) };
        position.chunks_mut(width).for_each(|part| symmetry.least(part));
        shape.sort(position);
    }

    fn is_idle(&self, heap: i128) -> bool {
        let has_no_move = || self.rule().options(&[0], &mut |_| enough()).is_ok();
        heap == 0 && self.is_on_heaps() && *self.zero_is_idle.get_or_init(has_no_move)
    }
}

impl Analysed for Typed {
    fn heap_game(&self) -> Option<&HeapGame> {
        // The theory of codes takes equal heaps to stand side by side.
        let adding = || self.on_heaps().filter(|rule| !rule.coins);
        // This spares a member of a family the making of its rule.
        let may_be = || !self.typed().has_sinks();
        self.code.get_or_init(|| fast::heap_game(&*may_be().then(adding)??)).as_ref()
    }

    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        match &self.member {
            Some(member) => member.template().move_table(&member.values, row),
            None => self.ending(row.start.len())?.move_table(&[], row),
        }
    }

    fn heap_table(&self) -> Option<&MoveTable> {
        let heaps = || self.row_table(&Row { start: vec![0], axis: 0 });
        self.table.get_or_init(|| self.is_on_heaps().then(heaps)?).as_ref()
    }

    fn heap_kernel(&self, play: Play) -> Option<Box<dyn HeapKernel + '_>> {
        let rule = self.is_on_heaps().then(|| self.ending(1))??;
        fast::is_tabular(&rule, play).then(|| Box::new(fast::Filler::of_heaps(&rule, play)) as _)
    }

    fn table(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        let Some(rule) = self.ending(question.reach.len()) else { return Ok(None) };
        Ok(fast::table(&rule, question, allowance)?.map(|(table, _)| table))
    }

    fn far_heaps(&self, largest: i128, play: Play, allowance: Allowance) -> Option<Shortcut> {
        let rule = self.on_heaps().filter(|_| play == Play::Normal)?;
        Some(Box::new(Levine::of(&rule, largest, allowance)?))
    }

    fn box_moves(
        &self,
        numbers: usize,
        side: usize,
        control: &Control,
    ) -> Option<Box<MoveSource<'static>>> {
        fast::box_moves(&*self.on_numbers(numbers)?, side, control)
    }

    fn cost(&self, heaps: u64) -> Option<f64> {
        let growth = || self.growth.get_or_init(|| Growth::of(self.rule()));
        self.is_on_heaps().then(|| growth().cost(heaps))
    }

    fn foresee(&self, part: &[i128], budget: u64) -> Result<()> {
        match self.ending(part.len()) {
            Some(rule) => rule.foresee(part, budget),
            None => self.rule().foresee_options(part),
        }
    }
}

impl Presentation for Typed {
    fn summary(&self) -> String {
        format!("The rule is “{}”.", self.rule().text)
    }

    fn coordinate_names(&self) -> &[String] {
        self.typed().head()
    }

    fn memories(&self) -> Vec<(usize, String)> {
        let (names, mut slots) = (self.rule().head(), Vec::new());
        for slot in 0..names.len() {
            slots.extend(self.rule().is_memory(slot, &slots).then_some(slot));
        }
        slots.into_iter().map(|slot| (slot, format!("{} = ", names[slot]))).collect()
    }

    fn picture(&self) -> Picture {
        self.typed().picture()
    }

    fn given_name(&self) -> Option<&str> {
        self.rule().title.as_deref()
    }

    fn label(&self, position: &[i128], _brackets: bool) -> Option<String> {
        let parts = self.parts(position);
        (!self.is_on_heaps() && parts.len() != 1).then(|| format!("[{}]", joined(&parts, ", ")))
    }

    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        let from = &from[at];
        match &self.parts(with)[..] {
            [] => format!("{} → nothing", self.describe(from)),
            _ if self.is_on_heaps() => changes(from, with),
            parts => format!("{} → {}", tuple(from), joined(parts, " + ")),
        }
    }
}
