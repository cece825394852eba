//! The labels of all that play can reach from some positions, within a bound that may grow.

use grundy_core::game::{Allowance, BEYOND, CELLS_PER_POSITION, Game, Need, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, ErrorKind, Result, argument};
use grundy_search::key::Key;
use grundy_search::loopy::{Explored, Label, Labelling, Numbering, SplitLabelling, Wanted};
use grundy_search::{GameSearch, Searchable};

/// The first bound is at least this. It grows no further than this, or so many times the first.
const LEAST_BOUND: u128 = 16;
const FAR_BOUND: u128 = 1 << 31;
const MOST_GROWTH: u128 = 1 << 10;
/// A position that is searched for costs about as much as this many of a box.
const CELLS_PER_SEARCHED: u128 = 16;
/// A smaller box is not worth setting up.
const LEAST_BOX: u128 = 1 << 12;
/// Once the outcomes are settled, values may take this fraction of the budget.
const SPARE: u64 = 50;

/// Visits positions, each as a list for each game.
pub type Seeds<'a> = dyn Fn(&mut dyn FnMut(&[&[i128]]) -> Result<()>) -> Result<()> + 'a;

pub struct Labels {
    games: Vec<Game>,
    /// It lists the options of whole positions, and searches nothing.
    graph: GameSearch,
    /// Whether a position is labelled part by part.
    by_parts: bool,
    nodes: Nodes,
    labelling: Labelled,
    pub bound: u128,
}

enum Labelled {
    Joined(Labelling),
    /// Where a move may leave a sum of parts.
    Split(SplitLabelling),
}

/// To keep moving to the P-position with the least of these wins in the end.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counter {
    /// Those of the parts that may split, falling.
    times: Vec<u32>,
    /// That of Fraenkel's counters of the others.
    sum: u128,
}

impl Counter {
    pub fn plus(mut self, other: Self) -> Self {
        self.times.extend(other.times);
        self.times.sort_unstable_by(|a, b| b.cmp(a));
        Self { sum: self.sum + other.sum, ..self }
    }
}

enum Nodes {
    /// All positions of so many numbers within the bound.
    Box(usize),
    Found(Numbering<Key>),
}

/// What the seeds are like.
struct SeedSurvey {
    count: u128,
    largest: u128,
    /// The last seed with that number.
    farthest: Vec<Vec<i128>>,
    /// The numbers of a part, if all have as many.
    numbers: Option<usize>,
    has_sums: bool,
}

/// The refusal of a job that needs to know more of `what`.
pub fn unsettled(what: impl std::fmt::Display, bound: u128) -> Error {
    let (bound, name) = (grouped(bound), argument("bound"));
    Error::limit(format!(
        "{what} depends on positions with a number above {bound}; a higher {name} may settle it"
    ))
}

impl Labels {
    /// For one game or, in misère play, a sum of several.
    pub fn new(
        games: &[Game],
        seeds: &Seeds,
        play: Play,
        wanted: Wanted,
        allowance: Allowance,
    ) -> Result<Self> {
        games
            .iter()
            .filter(|game| !game.is_loopy())
            .try_for_each(|game| game.require_plain("place among loopy games"))?;
        let survey = SeedSurvey::of(games, seeds)?;
        let first = allowance.bound.map_or(survey.largest.max(LEAST_BOUND), u128::from);
        // Too many options are refused before those of the smaller positions are listed.
        for (game, list) in games.iter().zip(&survey.farthest).filter(|_| survey.largest <= first) {
            game.foresee_moves(list)?;
        }
        let within = |bound, budget| {
            Self::within(
                games,
                seeds,
                &survey,
                (play, wanted),
                bound,
                Allowance { budget, ..allowance },
            )
        };
        let mut own = within(first, allowance.budget)?;
        let (mut left, mut growth) = (allowance.budget, 4);
        while allowance.bound.is_none()
            && own.bound < FAR_BOUND.max(first * MOST_GROWTH)
            && !own.is_closed()
        {
            let (mut has_outcomes, mut has_values) = (true, true);
            seeds(&mut |lists| {
                let Label { outcome, may_be_p, value } = own.label(lists);
                has_outcomes &=
                    outcome != OutcomeClass::Unknown || (wanted == Wanted::PPositions && !may_be_p);
                has_values &= value.is_some() || wanted < Wanted::Values || play == Play::Misere;
                Ok(())
            })?;
            left = left.saturating_sub(own.cost());
            if has_outcomes {
                left = if has_values { 0 } else { left.min(allowance.budget / SPARE) };
            }
            match (left > own.cost()).then(|| within(own.bound * growth, left)) {
                Some(Ok(wider)) => {
                    growth = if wider.cost() < 2 * own.cost() { 64 } else { 4 };
                    own = wider;
                }
                Some(Err(error)) if error.kind() != ErrorKind::Limit => return Err(error),
                _ => break,
            }
        }
        Ok(own)
    }

    fn is_closed(&self) -> bool {
        match &self.labelling {
            Labelled::Joined(labelling) => labelling.is_closed(),
            Labelled::Split(labelling) => labelling.is_closed(),
        }
    }

    /// In positions of a search.
    fn cost(&self) -> u64 {
        match &self.nodes {
            Nodes::Box(numbers) => {
                ((self.bound + 1).pow(*numbers as u32) / CELLS_PER_SEARCHED) as u64
            }
            Nodes::Found(all) => all.len() as u64,
        }
    }

    fn within(
        games: &[Game],
        seeds: &Seeds,
        survey: &SeedSurvey,
        (play, wanted): (Play, Wanted),
        bound: u128,
        allowance: Allowance,
    ) -> Result<Self> {
        let (Allowance { budget, control, .. }, shape) = (allowance, games[0].shape());
        let adds = games.len() == 1 && play == Play::Normal && !shape.cancels;
        let made = |by_parts, nodes, labelling| {
            let graph = GameSearch::of_misere_sum(games.to_vec(), Need::Outcome, allowance);
            Self { games: games.to_vec(), graph, by_parts, nodes, labelling, bound }
        };
        let numbers = survey.numbers.filter(|_| games.len() == 1 && (adds || !survey.has_sums));
        let cells = numbers.and_then(|numbers| (bound + 1).checked_pow(numbers.try_into().ok()?));
        let most_cells = budget.saturating_mul(CELLS_PER_POSITION);
        let in_box = || {
            let fitting = cells.filter(|cells| (LEAST_BOX..=most_cells.into()).contains(cells));
            let Some(((numbers, cells), rule)) = numbers.zip(fitting).zip(games[0].rule()) else {
                return Ok(None);
            };
            let Some(moves) = rule.box_moves(numbers, bound as usize + 1, control) else {
                return Ok(None);
            };
            let labelling = Labelling::new(
                cells as usize,
                &*moves,
                most_cells.saturating_mul(4),
                play,
                wanted,
                control,
            )?;
            Ok(labelling
                .map(|labelling| made(adds, Nodes::Box(numbers), Labelled::Joined(labelling))))
        };
        let graph = GameSearch::of_misere_sum(games.to_vec(), Need::Outcome, allowance);
        // If it `halts`, it ends at a move that leaves more parts than any seed has, and says so.
        let explore = |halts: bool| {
            let (mut explored, mut most_parts, mut splits) = (Explored::default(), 1, false);
            seeds(&mut |lists| {
                each_node(&games[0], adds, lists, |lists| {
                    let key = graph.key(lists);
                    let (largest, parts) = graph.measure(&key);
                    most_parts = most_parts.max(parts);
                    explored.seed((largest <= bound).then_some(key), budget)
                })
            })?;
            let within = |key: &Key| {
                let (largest, parts) = graph.measure(key);
                splits |= halts && parts > most_parts;
                largest <= bound && !splits
            };
            explored.close(&graph, within, budget, control).map(|()| (explored, splits))
        };
        let searched = || {
            let (mut explored, splits) = explore(adds || play == Play::Misere)?;
            if splits && adds {
                let (parts, labelling) = split(&graph, explored, bound, allowance)?;
                return Ok(made(true, Nodes::Found(parts), Labelled::Split(labelling)));
            } else if splits {
                refuse_multiplying(games, seeds, bound, allowance)?;
                (explored, _) = explore(false)?;
            }
            let (positions, labelling) = explored.labelled(play, wanted, control)?;
            Ok(made(adds, Nodes::Found(positions), Labelled::Joined(labelling)))
        };
        let parts =
            survey.count.min((survey.largest + 1).saturating_pow(numbers.unwrap_or(1) as u32));
        if cells.is_some_and(|cells| cells <= parts.saturating_mul(CELLS_PER_SEARCHED)) {
            return in_box()?.map_or_else(searched, Ok);
        }
        searched().or_else(|error: Error| {
            match error.cause() == Some(Cause::Budget) && allowance.bound.is_some() {
                true => in_box()?.ok_or(error),
                false => Err(error),
            }
        })
    }

    /// The number of a part or a whole position, unless it was not looked at.
    #[inline]
    fn node(&self, lists: &[&[i128]]) -> Option<usize> {
        match &self.nodes {
            Nodes::Box(_) => lists[0].iter().try_fold(0, |cell, &number| {
                (number as u128 <= self.bound)
                    .then(|| cell * (self.bound as usize + 1) + number as usize)
            }),
            Nodes::Found(all) => all.get_index_of(&self.graph.key(lists)),
        }
    }

    /// Those of the parts that make up a position.
    fn nodes(&self, lists: &[&[i128]]) -> Vec<Option<usize>> {
        let mut nodes = Vec::new();
        let _ = each_node(&self.games[0], self.by_parts, lists, |part| {
            nodes.push(self.node(part));
            Ok(())
        });
        nodes
    }

    /// The same, where [`BEYOND`] stands for one that was not looked at.
    fn parts(&self, lists: &[&[i128]]) -> Vec<u32> {
        self.nodes(lists).into_iter().map(|node| node.map_or(BEYOND, |node| node as u32)).collect()
    }

    /// The labels whose sum is that of a position.
    pub fn addends(&self, lists: &[&[i128]]) -> Vec<Label> {
        match &self.labelling {
            Labelled::Joined(labelling) => {
                self.nodes(lists).into_iter().map(|node| of_node(labelling, node)).collect()
            }
            Labelled::Split(labelling) => vec![labelling.label(&self.parts(lists))],
        }
    }

    #[inline]
    pub fn label(&self, lists: &[&[i128]]) -> Label {
        let shape = self.games[0].shape();
        let is_sum =
            self.by_parts && shape.part.map_or(shape.has_gaps, |part| part != lists[0].len());
        match &self.labelling {
            Labelled::Split(labelling) => labelling.label(&self.parts(lists)),
            Labelled::Joined(_) if is_sum => Label::of_sum(self.addends(lists).into_iter()),
            Labelled::Joined(labelling) => of_node(labelling, self.node(lists)),
        }
    }

    /// That of a position with a finite value.
    pub fn counter(&self, lists: &[&[i128]]) -> Counter {
        let nodes = self.nodes(lists).into_iter().flatten();
        Counter::default().plus(match &self.labelling {
            Labelled::Joined(labelling) => {
                Counter { times: Vec::new(), sum: nodes.map(|node| labelling.counter(node)).sum() }
            }
            Labelled::Split(labelling) => {
                Counter { times: nodes.map(|node| labelling.time(node as u32)).collect(), sum: 0 }
            }
        })
    }

    /// Tells of an option of this position whether it is of a kind that play can have only so many of.
    pub fn finality(&self, lists: &[&[i128]]) -> impl FnMut(&[&[i128]]) -> bool + use<'_> {
        let (before, mut returns) = (self.parts(lists), None::<(u32, Vec<bool>)>);
        move |option| {
            let labelling = match &self.labelling {
                Labelled::Joined(labelling) => labelling,
                Labelled::Split(labelling) => {
                    return before.iter().all(|&part| labelling.ends(part));
                }
            };
            let after = self.parts(option);
            match before.iter().zip(&after).find(|(old, new)| old != new) {
                _ if before.len() != after.len() => true,
                Some((&old, &new)) if old != BEYOND && new != BEYOND => {
                    returns.take_if(|known| known.0 != old);
                    !returns.get_or_insert_with(|| (old, labelling.returns_to(old as usize))).1
                        [new as usize]
                }
                _ => false,
            }
        }
    }
}

#[inline]
fn of_node(labelling: &Labelling, node: Option<usize>) -> Label {
    node.map_or(Label::UNKNOWN, |node| labelling.label(node))
}

fn split(
    graph: &GameSearch,
    mut parts: Explored<Key>,
    bound: u128,
    Allowance { budget, control, .. }: Allowance,
) -> Result<(Numbering<Key>, SplitLabelling)> {
    // An idle heap is the empty sum.
    parts.seed(Some(graph.key(&[&[]])), budget)?;
    parts.split(
        graph,
        |key| graph.parts(key),
        (|key: &Key| graph.measure(key).0, bound),
        budget,
        control,
    )
}

/// Misère play is of whole positions, and there is no end to them if their parts multiply.
fn refuse_multiplying(
    games: &[Game],
    seeds: &Seeds,
    bound: u128,
    allowance: Allowance,
) -> Result<()> {
    for (index, game) in games.iter().enumerate() {
        if !game.is_loopy() || game.shape().cancels {
            continue;
        }
        let graph = GameSearch::of_misere_sum(vec![game.clone()], Need::Outcome, allowance);
        let mut explored = Explored::default();
        seeds(&mut |lists| {
            let is_within = game.largest(lists[index]) <= bound;
            each_node(game, true, &lists[index..=index], |part| {
                explored.seed(is_within.then(|| graph.key(part)), allowance.budget)
            })
        })?;
        let (parts, labelling) = split(&graph, explored, bound, allowance)?;
        if let Some(part) = labelling.multiplying(allowance.control)? {
            return Err(Error::limit(format!(
                "in {}, play can turn {} into itself and more, so its parts multiply for ever; \
                 misère values do not add, so no bound or budget settles that",
                game.short_name(),
                graph.describe(&parts[part as usize])
            )));
        }
    }
    Ok(())
}

fn each_node(
    game: &Game,
    by_parts: bool,
    lists: &[&[i128]],
    mut visit: impl FnMut(&[&[i128]]) -> Result<()>,
) -> Result<()> {
    match by_parts {
        true => game.shape().parts(lists[0]).try_for_each(|at| visit(&[&lists[0][at]])),
        false => visit(lists),
    }
}

impl SeedSurvey {
    fn of(games: &[Game], seeds: &Seeds) -> Result<Self> {
        let (mut count, mut largest, mut lengths) = (0, 0, (usize::MAX, 0));
        let mut farthest = vec![Vec::new(); games.len()];
        seeds(&mut |lists| {
            let each = games.iter().zip(lists).map(|(game, list)| game.largest(list));
            let own = each.max().unwrap_or(0);
            if own >= largest {
                farthest.iter_mut().zip(lists).for_each(|(kept, &list)| list.clone_into(kept));
            }
            (count, largest) = (count + 1, largest.max(own));
            lengths = (lengths.0.min(lists[0].len()), lengths.1.max(lists[0].len()));
            Ok(())
        })?;
        let shape = games[0].shape();
        let numbers = shape.part.or((lengths.0 == lengths.1).then_some(lengths.0));
        let has_sums = shape.part.map_or(shape.has_gaps, |part| lengths != (part, part));
        Ok(Self { count, largest, farthest, numbers, has_sums })
    }
}
