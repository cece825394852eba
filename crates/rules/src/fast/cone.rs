//! Options that are the same rays, boxes or single steps from every position.
//!
//! A *cone* has some generators. The *shadow* of a position is that position less any sum of them,
//! as far as the table goes; so it is the position and the shadows one generator back. The options
//! are the shadows of the position less each *offset*. With no generator that is a list of steps,
//! with one a ray, and with more a box.

use super::array::Guard;
use super::branch::Branch;
use super::layout::CellLayout;
use super::sets::ValueSets;
use super::walk::LaneWalk;
use crate::analysis::linear::{Choices, Constraint, Linear, bounded, choices, ends};
use crate::{Qualifier, Tree};

/// The most generators. Each may count up or down, and both ways are tried.
const MOST_GENERATORS: usize = 8;

/// What a move takes from each coordinate.
pub type Vector = Vec<i128>;

#[derive(Clone, Debug)]
pub struct Cone {
    pub generators: Vec<Vector>,
    pub offsets: Vec<Vector>,
    /// Conditions on the position alone.
    pub gates: Vec<Tree>,
}

impl Cone {
    pub fn of(branch: &Branch) -> Option<Self> {
        let loops = branch.qualifiers.iter().filter(|q| matches!(q, Qualifier::For { .. })).count();
        (loops <= MOST_GENERATORS).then_some(())?;
        (0..1 << loops).find_map(|downward| Self::counted(branch, downward))
    }

    /// Restates each loop as a count from 0, which starts at its last number if `downward` has its
    /// bit. Any other end must follow from the coordinates being no less than 0.
    fn counted(branch: &Branch, downward: u32) -> Option<Self> {
        let position = branch.position()?;
        let mut counts: Vec<(usize, Linear)> = Vec::new();
        let restate = |form: &Linear, counts: &[(usize, Linear)]| {
            counts
                .iter()
                .rev()
                .try_fold(form.clone(), |form, (slot, value)| form.with(*slot, value))
        };
        let (mut other_ends, mut conditions) = (Vec::new(), Vec::new());
        for qualifier in &branch.qualifiers {
            let (slot, (first, last)) = match qualifier {
                Qualifier::For { slot, items } => (*slot, ends(items)?),
                Qualifier::If(condition) => {
                    conditions.push(condition);
                    continue;
                }
            };
            let own = Linear::variable(slot);
            let (start, sign, end) = match downward >> counts.len() & 1 {
                0 => (first, 1, last),
                _ => (last?, -1, Some(first)),
            };
            counts.push((slot, Linear::of(start)?.plus(sign, &own)?));
            if let Some(end) = end {
                other_ends.push(bounded(&own, sign, end)?);
            }
        }
        let restate = |form: &Linear| restate(form, &counts);
        let left =
            position.iter().map(|tree| restate(&Linear::of(tree)?)).collect::<Option<Vec<_>>>()?;
        let axes = 0..left.len();
        if axes.clone().any(|i| axes.clone().any(|j| left[i].factor(j) != i128::from(i == j))) {
            return None;
        }
        // A form is implied if it is a sum of coordinates that are left, and of counts.
        let is_implied = |form: &Linear| {
            let rest = restate(form).and_then(|form| {
                let less = |rest: Linear, axis| rest.plus(-form.factor(axis).max(0), &left[axis]);
                axes.clone().try_fold(form.clone(), less)
            });
            rest.is_some_and(|rest| rest.is_never_negative())
        };
        let always = |constraint: &Constraint| match constraint {
            Constraint::NotNegative(form) => is_implied(form),
            Constraint::NotZero(form) => form.shifted(-1).is_some_and(|form| is_implied(&form)),
        };
        let one_always = |choices: &Choices| choices.iter().any(|all| all.iter().all(always));
        if !other_ends.iter().all(one_always) {
            return None;
        }

        let generator =
            |slot: usize| left.iter().map(|form| -form.factor(slot)).collect::<Vector>();
        let offset: Vector = left.iter().map(|form| -form.constant).collect();
        let generators = counts.iter().map(|(slot, _)| generator(*slot)).collect();
        let (mut gates, mut positive) = (Vec::new(), None);
        for condition in conditions {
            if choices(condition).as_ref().is_some_and(one_always) {
                continue;
            }
            match condition.find_variable(&|slot| slot >= left.len()) {
                None => gates.push(condition.clone()),
                Some(_) if positive.is_some() => return None,
                Some(_) => positive = Some(any_positive(condition, &restate, left.len())?),
            }
        }
        let one_on = |slot| offset.iter().zip(generator(slot)).map(|(a, b)| a + b).collect();
        let offsets = match positive {
            Some(slots) => slots.into_iter().map(one_on).collect(),
            None => vec![offset.clone()],
        };
        Some(Self { generators, offsets, gates }).filter(Self::is_convex)
    }

    /// Whether the way from an offset to each option stays within the table.
    fn is_convex(&self) -> bool {
        match &self.generators[..] {
            [ray] => {
                let starts_inside =
                    |offset: &Vector| ray.iter().zip(offset).all(|(&v, &o)| v >= 0 || o <= 0);
                ray.iter().any(|&step| step > 0) && self.offsets.iter().all(starts_inside)
            }
            all => all.iter().all(|generator| descends(generator)),
        }
    }

    pub fn is_box(&self) -> bool {
        self.generators.len() > 1 && self.offsets.iter().all(|offset| descends(offset))
    }
}

/// Whether a move takes something, and adds nothing.
fn descends(vector: &[i128]) -> bool {
    vector.iter().all(|&step| step >= 0) && vector.iter().any(|&step| step > 0)
}

/// The slots of some counts, if the condition says that one of them is positive.
fn any_positive(
    condition: &Tree,
    restate: &dyn Fn(&Linear) -> Option<Linear>,
    coordinates: usize,
) -> Option<Vec<usize>> {
    let mut slots = Vec::new();
    for choice in choices(condition)? {
        let sum = match &choice[..] {
            [Constraint::NotNegative(form)] => restate(form)?.shifted(1)?,
            [Constraint::NotZero(form)] => {
                let form = restate(form)?;
                form.times(form.terms.first()?.1.signum())?
            }
            _ => return None,
        };
        let is_count = |&(slot, factor): &(usize, i128)| slot >= coordinates && factor > 0;
        (sum.constant == 0 && sum.terms.iter().all(is_count)).then_some(())?;
        slots.extend(sum.terms.iter().map(|term| term.0));
    }
    Some(slots)
}

/// A box with the sets of values in its latest shadows, which lie in a ring.
pub struct Shadows {
    generators: Vec<(Vector, usize)>,
    offsets: Vec<(Vector, usize)>,
    gates: Vec<Tree>,
    /// The positions in hand that pass the gates.
    open: Guard,
    pub ring: usize,
    /// The first set of the ring.
    pub sets: usize,
}

impl Shadows {
    pub fn new(cone: Cone, layout: &CellLayout) -> Self {
        let [generators, offsets] = [cone.generators, cone.offsets].map(|all| {
            let within = all.into_iter().filter(|vector| layout.spans(vector));
            within.map(|vector| (layout.distance(&vector) as usize, vector)).map(|(d, v)| (v, d))
        });
        let (generators, offsets): (Vec<_>, Vec<_>) = (generators.collect(), offsets.collect());
        let ring = 1 + generators.iter().chain(&offsets).map(|(_, back)| *back).max().unwrap_or(0);
        Self { generators, offsets, gates: cone.gates, open: Guard::All, ring, sets: 0 }
    }

    /// Takes the walk's positions in hand.
    pub fn plan(&mut self, walk: &LaneWalk) -> Option<()> {
        self.open =
            self.gates.iter().try_fold(Guard::All, |guard, gate| walk.keep(&guard, gate))?;
        Some(())
    }

    /// The sets whose union holds the values of a position's options.
    pub fn options(&self, layout: &CellLayout, place: CellPlace, options: &mut Vec<usize>) {
        if self.open.has(place.lane) {
            options.extend(self.behind(&self.offsets, layout, place));
        }
    }

    /// Makes the shadow of a position, now that its value is known.
    pub fn record(
        &self,
        layout: &CellLayout,
        place: CellPlace,
        value: usize,
        sets: &mut ValueSets,
    ) {
        let own = self.sets + place.cell % self.ring;
        sets.clear(own);
        self.behind(&self.generators, layout, place).for_each(|other| sets.include(own, other));
        sets.insert(own, value);
    }

    fn behind(
        &self,
        vectors: &[(Vector, usize)],
        layout: &CellLayout,
        place: CellPlace,
    ) -> impl Iterator<Item = usize> {
        let inside =
            vectors.iter().filter(move |(vector, _)| layout.holds_back(place.position, vector));
        inside.map(move |(_, back)| self.sets + (place.cell - back) % self.ring)
    }
}

/// One of the positions in hand.
#[derive(Clone, Copy)]
pub struct CellPlace<'a> {
    pub position: &'a [usize],
    pub cell: usize,
    pub lane: usize,
}
