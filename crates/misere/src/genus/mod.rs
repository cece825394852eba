//! Conway's genus of each heap, and whether the heap is tame.

mod definition;
mod symbol;

use definition::{GenusSearch, Tameness, too_far};
use grundy_core::game::{self, enough, stopped};
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, ErrorKind, Game, Result, oracle};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;
pub use symbol::Genus;

use crate::hopeless;
use crate::quotient::{DEFAULT_BUDGET, Periodicity, Quotient, Task, place};

/// The sums that the search may hold before a quotient is tried in its place.
const FIRST_SEARCH: u64 = 20_000;
/// The steps that this quotient may take.
const QUOTIENT_BUDGET: u64 = DEFAULT_BUDGET / 4;
/// The most heaps that are listed. A later one needs a period.
const MAX_LISTED: u64 = 1 << 25;

/// The genus of each heap from 0 on, as far as it was found.
#[derive(Default)]
pub struct Genera {
    /// Each heap's place in `kinds`.
    heaps: Vec<u32>,
    /// The distinct genera, each with whether its heaps are tame.
    kinds: IndexSet<(Genus, bool), DefaultHashBuilder>,
    period: Option<Period>,
    /// Why the next heap was not reached, though it was asked for.
    stopped: Option<Error>,
}

impl Genera {
    /// The heaps up to `to` of a game on heaps.
    pub fn up_to(game: &Game, to: u64, control: &Control) -> Result<Self> {
        let mut search = GenusSearch::new(game, control);
        let mut genera = Self::cheaply(&mut search, to)?;
        if !genera.reaches(to) {
            genera.search(&mut search, to, game::DEFAULT_BUDGET)?;
        }
        genera.stopped.take().map_or(Ok(genera), Err)
    }

    /// As many of those heaps as need no long search. It fails if no search could reach the rest.
    pub fn without_search(game: &Game, to: u64, control: &Control) -> Result<Self> {
        Self::cheaply(&mut GenusSearch::new(game, control), to)
    }

    fn cheaply(search: &mut GenusSearch, to: u64) -> Result<Self> {
        let (mut genera, game, control) = (Self::default(), search.game, search.control);
        game.require_misere_sums("genus")?;
        search.is_far = to >= MAX_LISTED;
        genera.search(search, to, FIRST_SEARCH)?;
        if genera.stopped.is_some() && !search.is_tame() {
            let task = Task { game, to: Some(to), budget: QUOTIENT_BUDGET, control };
            match task.with_values(true) {
                Ok(quotient) if quotient.reaches(genera.heaps.len() as u64) => {
                    genera = Self::from_quotient(&quotient, game, to, control)?;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                // The search may still serve, as it does where a move raises a heap.
                _ => {}
            }
        }
        if !genera.reaches(to) {
            let tame =
                genera.heaps.iter().take_while(|&&kind| genera.kinds[kind as usize].1).count();
            let hope = match search.is_far {
                true => Err(too_far()),
                false => hopeless::refuse(game, &[to.into()], tame as u64, game::DEFAULT_BUDGET),
            };
            hope.map_err(|error| {
                error.within(format!("heap {} of {} is out of reach", grouped(to), game.title()))
            })?;
        }
        Ok(genera)
    }

    pub fn reaches(&self, heap: u64) -> bool {
        self.period.is_some() || heap < self.heaps.len() as u64
    }

    /// The genus of a heap that is reached, and whether the heap is tame.
    pub fn get(&self, heap: u64) -> &(Genus, bool) {
        &self.kinds[self.heaps[place(heap, self.heaps.len(), self.period)] as usize]
    }

    fn push(&mut self, genus: Genus, is_tame: bool) {
        self.heaps.push(self.kinds.insert_full((genus, is_tame)).0 as u32);
    }

    /// Adds heaps by search. Their genera prove a period as a quotient's elements do, if they fix
    /// the genus of every option: when all heaps are tame, or no move splits one.
    fn search(&mut self, search: &mut GenusSearch, to: u64, budget: u64) -> Result<()> {
        let (theorem, mut next_proof) = (Periodicity::of(search.game), 0);
        (search.budget, self.stopped) = (budget, None);
        search.control.begin(to.saturating_add(1), "heaps");
        while !self.reaches(to) {
            let heap = self.heaps.len() as u64;
            search.control.reach(heap);
            let found = if heap < MAX_LISTED { search.heap(heap) } else { Err(too_far()) };
            match found {
                Ok(found) => self.push(search.genus(found), matches!(found, Tameness::Tame(_))),
                Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
                Err(error) => {
                    let (game, last) = (search.game.title(), grouped(heap.saturating_sub(1)));
                    self.stopped =
                        Some(error.within(format!("the genus of {game} reaches heap {last}")));
                    break;
                }
            }
            if heap >= next_proof {
                next_proof = heap + heap / 16;
                let all_tame = self.kinds.iter().all(|&(_, is_tame)| is_tame);
                let usable = theorem.filter(|theorem| all_tame || !theorem.splits());
                self.period = usable.and_then(|theorem| theorem.prove(&self.heaps));
            }
        }
        Ok(())
    }

    /// Reads the genera off a monoid with values, in which a Nim heap of 2 takes part.
    fn from_quotient(quotient: &Quotient, game: &Game, to: u64, control: &Control) -> Result<Self> {
        let (monoid, two) = (&quotient.monoid, quotient.two.expect("it takes part"));
        let (mut genera, mut values) = (Self::default(), Vec::new());
        // A heap's element, value and tameness together obey the periodicity theorem.
        let (mut numbers, mut seen) = (Vec::new(), IndexSet::new());
        let mut next_proof = quotient.last_heap();
        for heap in (0..=to.min(16 * next_proof)).take_while(|&heap| quotient.reaches(heap)) {
            control.check()?;
            let value = oracle::next_value(game, Play::Normal, &values)?.expect("moves lower it");
            values.push(value);
            let mut sums = vec![quotient.element(heap)];
            while !sums[..sums.len() - 1].contains(&sums[sums.len() - 1]) {
                sums.push(monoid.product(sums[sums.len() - 1], two));
            }
            let terms = sums.iter().map(|&sum| monoid.value(sum).into()).collect();
            let genus = Genus::new(value.into(), terms);
            let is_tame = genus.as_tame().is_some()
                && !stopped(game.options(&[heap.into()], &mut |_, parts| {
                    let all_tame = parts.iter().all(|&part| genera.get(part as u64).1);
                    if all_tame { Ok(()) } else { enough() }
                }))?;
            genera.push(genus, is_tame);
            numbers.push(seen.insert_full((sums[0], value, is_tame)).0 as u32);
            if heap == next_proof && quotient.period.is_some() {
                next_proof *= 2;
                genera.period = Periodicity::of(game).and_then(|theorem| theorem.prove(&numbers));
                if genera.period.is_some() {
                    break;
                }
            }
        }
        Ok(genera)
    }
}
