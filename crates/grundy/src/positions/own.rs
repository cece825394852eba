//! A game of your own, solved by the same search as the catalogue's.

use std::collections::HashSet;
use std::hash::Hash;

use grundy_core::game::{DEFAULT_BUDGET, Order, Shape};
use grundy_core::sequence::Play;
use grundy_positions::table::{self, allow_rows};
use grundy_search::loopy::{Explored, Label, Labelling, Numbering, Wanted};
use grundy_search::{self as search, EXACT, Frontier, Score, Searchable};
use grundy_sweep::Destination;

use super::{Outcome, TableRequest, TableSummary};
use crate::delivery::Delivery;
use crate::{Control, Error, LoopyValue, OutcomeClass, Output, Report, Result};

/// Positions tried for each batch of a table.
const BATCH: u128 = 1 << 16;

/// The rules of an impartial game: a position and its options.
///
/// ```
/// /// Take a proper divisor of the heap.
/// struct Divisors;
///
/// impl grundy::Rules for Divisors {
///     type Position = u32;
///
///     fn options(&self, &heap: &u32) -> grundy::Result<Vec<u32>> {
///         Ok((1..heap).filter(|d| heap % d == 0).map(|d| heap - d).collect())
///     }
///
///     fn describe(&self, heap: &u32) -> String {
///         heap.to_string()
///     }
/// }
///
/// let mut search = grundy::Search::new(Divisors);
/// assert_eq!(search.grundy(&24, false)?, 3);
/// assert_eq!(search.winning_moves(&24, false)?, [23, 21]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Rules {
    /// A position. Those that are equal are solved once, so give each a normal form.
    type Position: Clone + Eq + Hash;

    /// The positions that one move reaches. An error ends the question, and is passed on.
    fn options(&self, position: &Self::Position) -> Result<Vec<Self::Position>>;

    /// The position in a message, such as the report of a cycle.
    fn describe(&self, position: &Self::Position) -> String;

    /// Whether play may go round. Endless play is then a draw, and no error.
    fn is_loopy(&self) -> bool {
        false
    }

    /// In a loopy game, whether a position is not to be looked at. What depends on one is unknown.
    fn is_past_bound(&self, _position: &Self::Position) -> bool {
        false
    }
}

struct Adapter<R>(R);

impl<R: Rules> Searchable for Adapter<R> {
    type Position = R::Position;

    fn expand(&self, position: &R::Position, options: &mut Frontier<R::Position>) -> Result<()> {
        self.0.options(position)?.into_iter().try_for_each(|option| options.push(option))
    }

    fn describe(&self, position: &R::Position) -> String {
        self.0.describe(position)
    }
}

/// An exact search of a game's positions, which remembers them from one question to the next.
///
/// It does not recurse, so a game may be millions of moves deep. A cycle among the positions that
/// a question can reach is an error that shows the cycle, unless the rules are loopy. A search can be
/// asked again after any error.
pub struct Search<R: Rules> {
    rules: Adapter<R>,
    /// For normal and for misère play.
    memos: [search::MemoSearch<R::Position>; 2],
    /// The same for a loopy game: all that the last new position led to.
    labelled: [Option<(Numbering<R::Position>, Labelling)>; 2],
    budget: u64,
    control: Control,
}

impl<R: Rules> Search<R> {
    /// A search with a budget of ten million positions.
    pub fn new(rules: R) -> Self {
        let control = Control::new();
        let memo =
            |play| search::MemoSearch::new(Score::Grundy(play), DEFAULT_BUDGET, control.clone());
        let memos = [Play::Normal, Play::Misere].map(memo);
        Self {
            rules: Adapter(rules),
            memos,
            labelled: [None, None],
            budget: DEFAULT_BUDGET,
            control,
        }
    }

    /// Sets the positions that the search may hold. A question may examine 16 moves for each.
    pub fn set_budget(&mut self, positions: u64) {
        self.memos.iter_mut().for_each(|memo| memo.set_budget(positions));
        self.budget = positions;
    }

    /// Lets `control` cancel and watch the questions from now on.
    pub fn set_control(&mut self, control: &Control) {
        self.memos.iter_mut().for_each(|memo| memo.set_control(control.clone()));
        self.control = control.clone();
    }

    /// The rules.
    pub fn rules(&self) -> &R {
        &self.rules.0
    }

    /// The Grundy value. A misère value says who wins, but does not add in a sum. In a loopy game it
    /// is an error unless the value is known and finite.
    pub fn grundy(&mut self, position: &R::Position, misere: bool) -> Result<u64> {
        if self.rules.0.is_loopy() {
            let finite = self.label(position, misere)?.value.and_then(|value| value.finite());
            return finite
                .map(|value| value as u64)
                .ok_or_else(|| self.refusal(position, "has no known finite value"));
        }
        let memo = &self.memos[usize::from(misere)];
        memo.renew();
        memo.value(&self.rules, position, EXACT).map(u64::from)
    }

    /// Who wins. It is an error if the position is drawn or unknown.
    pub fn outcome(&mut self, position: &R::Position, misere: bool) -> Result<Outcome> {
        match self.outcome_class(position, misere)? {
            class @ (OutcomeClass::P | OutcomeClass::N) => {
                Ok(Outcome::new(class == OutcomeClass::N))
            }
            _ => Err(self.refusal(position, "has no known winner")),
        }
    }

    /// The same in a type that has room for draws.
    pub fn outcome_class(&mut self, position: &R::Position, misere: bool) -> Result<OutcomeClass> {
        Ok(self.label(position, misere)?.outcome)
    }

    /// The value in normal play, which in a loopy game may be infinite or unknown.
    pub fn value(&mut self, position: &R::Position) -> Result<Option<LoopyValue>> {
        Ok(self.label(position, false)?.value)
    }

    fn refusal(&self, position: &R::Position, fault: &str) -> Error {
        Error::input(format!(
            "{} {fault}; ask for its outcome_class or its value",
            self.rules.0.describe(position)
        ))
    }

    fn label(&mut self, position: &R::Position, misere: bool) -> Result<Label> {
        if !self.rules.0.is_loopy() {
            return Ok(LoopyValue::Finite(self.grundy(position, misere)?.into()).into());
        }
        let (numbering, labelling) = self.labelled(position, misere)?;
        Ok(numbering.get_index_of(position).map_or(Label::UNKNOWN, |node| labelling.label(node)))
    }

    /// The labels of all that a position of a loopy game leads to.
    fn labelled(
        &mut self,
        position: &R::Position,
        misere: bool,
    ) -> Result<&(Numbering<R::Position>, Labelling)> {
        let Self { rules, labelled, budget, control, .. } = self;
        let within = |own: &R::Position| !rules.0.is_past_bound(own);
        let kept = &mut labelled[usize::from(misere)];
        let found = match kept.take() {
            Some(found) if found.0.contains(position) || !within(position) => found,
            _ => {
                let mut explored = Explored::default();
                explored.seed(within(position).then(|| position.clone()), *budget)?;
                explored.close(rules, within, *budget, control)?;
                explored.labelled(Play::new(misere), Wanted::Moves, control)?
            }
        };
        Ok(kept.insert(found))
    }

    /// The options that are P-positions, each once, in the order of the rules. In a loopy game they
    /// are those that make progress.
    pub fn winning_moves(
        &mut self,
        position: &R::Position,
        misere: bool,
    ) -> Result<Vec<R::Position>> {
        if self.rules.0.is_loopy() {
            let options = self.rules.0.options(position)?;
            let (numbering, labelling) = self.labelled(position, misere)?;
            let Some(from) = numbering.get_index_of(position) else { return Ok(Vec::new()) };
            let nodes = options.iter().filter_map(|option| numbering.get_index_of(option));
            return Ok(labelling
                .progress(from, nodes)
                .into_iter()
                .map(|node| numbering[node].clone())
                .collect());
        }
        let (mut winning, mut seen) = (Vec::new(), HashSet::new());
        for option in self.rules.0.options(position)? {
            if self.grundy(&option, misere)? == 0 && seen.insert(option.clone()) {
                winning.push(option);
            }
        }
        Ok(winning)
    }

    /// The table that [`table`](crate::table) makes, for these rules; `request.game` only names it.
    ///
    /// `position` turns coordinates into a position, or into `None` if they are not one. They come
    /// in every order if `order_matters`, and otherwise sorted.
    pub fn table(
        &mut self,
        request: &TableRequest,
        order_matters: bool,
        mut position: impl FnMut(&[i64]) -> Result<Option<R::Position>>,
        output: Output,
    ) -> Result<Report<TableSummary>> {
        let order = if order_matters { Order::Tuple } else { Order::Multiset };
        let shape = Shape { order, ..Shape::PILES };
        if request.strategy
            || request.count
            || request.check.is_some()
            || !request.also.is_empty()
            || !request.lets.is_empty()
            || request.up_to.is_some()
            || self.rules.0.is_loopy()
        {
            return Err(Error::input(
                "a Search lists the positions of one game whose play ends; for more, make the game a Ruleset",
            ));
        }
        let bounds = request.bounds(shape)?;
        bounds.allow_columns()?;
        let total = allow_rows(bounds.prefixes(bounds.heaps), "positions to try")?;
        request.budget.into_iter().for_each(|budget| self.set_budget(budget));

        let mut delivery = Delivery::open(output, &bounds.fields(request.all), None, None)?;
        let (mut heaps, mut count) = (bounds.first(bounds.heaps), 0);
        for batch in 0..total.div_ceil(BATCH) {
            let mut rows = table::PositionRows::new(bounds.heaps, request.all);
            for _ in 0..BATCH.min(total - batch * BATCH) {
                self.control.check()?;
                let narrow: Vec<i64> = heaps.iter().map(|&heap| heap as i64).collect();
                if let Some(position) = position(&narrow)? {
                    rows.offer(&heaps, self.grundy(&position, request.misere)?.into())?;
                }
                bounds.advance(&mut heaps, 1);
            }
            count += rows.count as u64;
            delivery.write(rows.batch())?;
        }
        let request = &TableRequest { heaps: Some(bounds.heaps as u64), ..request.clone() };
        let summary =
            TableSummary::new(request, [(); 2].map(|()| request.game.clone()), count, None, None);
        delivery.finish("table", &request.stored(), summary, &self.control)
    }
}
