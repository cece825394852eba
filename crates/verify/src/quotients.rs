//! Checks misère quotients: by the two finite checks, and by a direct search of all small sums.
//!
//! Parquet holds the presentation. For any other table the engine suggests one, which is then
//! checked in the same way.

use std::collections::{BTreeSet, HashSet};

use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::table::Source;
use grundy_core::words::tuple;
use grundy_core::{Control, Error, Game, HeapGame, Result};
use serde::Deserialize;

use crate::genus::TameRecord;
use crate::origin::Origin;
use crate::presentation::Presented;
use crate::request::BUDGET;
use crate::row::{Checker, TableRow, each_row, game_by_game, in_turn, too_costly, wrong};
use crate::search::{PlainSearch, Sought};

/// Every sum of at most this many counters is searched.
const SMALL_SUM: i128 = 18;

/// What a table says of a quotient.
#[derive(Deserialize)]
struct Stated {
    status: String,
    heaps: u64,
    order: u64,
    p_order: u64,
    preperiod: Option<u64>,
    period: Option<u64>,
    tame: bool,
    generators: Vec<String>,
    relations: Vec<String>,
    p_portion: Vec<String>,
    pretending: Vec<String>,
}

/// A quotient that has passed every check.
struct CheckedQuotient {
    claim: Stated,
    monoid: Presented,
    is_p: Vec<bool>,
    /// The element of each heap, and the order of the quotient up to it.
    elements: Vec<u32>,
    orders: Vec<u64>,
}

impl CheckedQuotient {
    fn suggested(game: &Game, to: Option<u64>, origin: &Origin) -> Result<Self> {
        let budget = origin.made_by["budget"].as_u64().unwrap_or(0);
        let answer = (origin.suggest.quotient)(game, to, budget, &origin.control)?;
        if !answer["stopped"].is_null() {
            return Err(too_costly());
        }
        Self::new(game, Stated::deserialize(answer).expect("it has these keys"), origin)
    }

    fn new(game: &Game, claim: Stated, origin: &Origin) -> Result<Self> {
        let control = &origin.control;
        let monoid = Presented::new(&claim.generators, &claim.relations, control)?;
        let read = |words: &[String]| -> Result<Vec<u32>> {
            words.iter().map(|word| monoid.element(word)).collect()
        };
        let (portion, elements) = (read(&claim.p_portion)?, read(&claim.pretending)?);
        let is_p: Vec<bool> = (0..monoid.order()).map(|x| portion.contains(&x)).collect();
        let p_order = is_p.iter().filter(|&&is_p| is_p).count() as u64;
        let last = (elements.len() as u64).checked_sub(1);
        if (monoid.order().into(), p_order, last) != (claim.order, claim.p_order, Some(claim.heaps))
        {
            return wrong("the presentation does not have the stated order, P-portion and heaps");
        }
        let mut checked = Self { claim, monoid, is_p, elements, orders: Vec::new() };
        // The theorem vouches for the heaps after those of its proof.
        let heaps = checked.check_period(game)?;
        checked.check_moves(game, heaps, control)?;
        let mut search = PlainSearch::new(game, Play::Misere, Sought::Outcome, origin);
        checked.check_small_sums(&mut search, &mut Vec::new())?;
        checked.check_reduced(control)?;
        let (mut tameness, mut is_tame) = (TameRecord::default(), true);
        for heap in 0..heaps as u64 {
            is_tame = is_tame && tameness.of(game, heap, control)?;
        }
        if is_tame != checked.claim.tame {
            return wrong(if is_tame {
                "its heaps are tame"
            } else {
                "its heaps are not all tame"
            });
        }
        Ok(checked)
    }

    fn is_p(&self, x: u32, y: u32) -> bool {
        self.is_p[self.monoid.product(x, y) as usize]
    }

    fn sum(&self, heaps: &[i128]) -> u32 {
        heaps.iter().fold(0, |sum, &heap| self.monoid.product(sum, self.elements[heap as usize]))
    }

    /// Checks the hypotheses of the periodicity theorem, if a proof is claimed. Gives the number of
    /// heaps that they need, or else of all.
    fn check_period(&self, game: &Game) -> Result<usize> {
        let Stated { status, preperiod, period, .. } = &self.claim;
        let (from, period) = match (status.as_str(), *preperiod, *period) {
            ("partial", None, None) => return Ok(self.elements.len()),
            ("proved", Some(from), Some(period @ 1..)) => (from as usize, period as usize),
            _ => return wrong(format!("the status '{status:.20}' does not fit the period")),
        };
        // From heap `settled` on, the moves are alike at heaps a multiple of `modulus` apart.
        let (taken, parts, settled, modulus) = match (game.heap_game(), game.move_table()) {
            (Some(HeapGame::Subtraction(moves)), _) => (moves[moves.len() - 1] as usize, 1, 0, 1),
            (Some(HeapGame::Code(code)), _) if code.repeating().is_empty() => {
                (code.digits().len() - 1, code.most_parts().max(1) as usize, 0, 1)
            }
            (None, Some(table)) => {
                (table.depth() as usize, 1, table.threshold() as usize, table.modulus)
            }
            _ => return wrong("no theorem proves the quotient of this game for all heaps"),
        };
        let mut shifts = (1..=modulus).map(|rounds| period.saturating_mul(rounds));
        let shift = shifts.find(|shift| shift % modulus == 0).unwrap_or(usize::MAX);
        let start = from.max(1).saturating_mul(parts).saturating_add(taken).max(settled);
        let last = start.saturating_add(shift.saturating_mul(parts));
        let holds = |from: usize, period: usize| {
            self.elements[from..].iter().zip(&self.elements[from + period..]).all(|(a, b)| a == b)
        };
        if last >= self.elements.len() || !holds(from, period) {
            return wrong(format!("the elements do not prove period {period} from heap {from}"));
        }
        if (from > 0 && holds(from - 1, period)) || (1..period).any(|less| holds(from, less)) {
            return wrong(format!("period {period} from heap {from} is not the least"));
        }
        Ok(last + 1)
    }

    /// The two finite checks, for the sums of the first `heaps`.
    fn check_moves(&self, game: &Game, heaps: usize, control: &Control) -> Result<()> {
        let all = || 0..self.monoid.order();
        // Each kind of heap: its element, and beside which elements one of its options is P.
        let mut kinds = BTreeSet::new();
        for (heap, &element) in self.elements.iter().enumerate().take(heaps) {
            control.check()?;
            let mut is_option = vec![false; self.is_p.len()];
            game.options(&[heap as i128], &mut |_, parts| {
                if parts.iter().any(|&part| part >= heap as i128) {
                    return wrong(format!("a move from heap {heap} does not lower it"));
                }
                is_option[self.sum(parts) as usize] = true;
                Ok(())
            })?;
            let options: Vec<u32> = all().filter(|&x| is_option[x as usize]).collect();
            let wins: Vec<bool> = all().map(|x| options.iter().any(|&y| self.is_p(y, x))).collect();
            if all().any(|x| wins[x as usize] && self.is_p(element, x)) {
                return wrong(format!("a move from heap {heap} joins two P-positions"));
            }
            if options.is_empty() && element != 0 {
                return wrong(format!("heap {heap} has no move, so its element must be 1"));
            }
            kinds.extend((!options.is_empty()).then_some((element, wins)));
        }
        if self.is_p[0] {
            return wrong("1 is in the P-portion, but a sum with no move is N");
        }
        if kinds.len() as f64 * f64::from(self.monoid.order()).powi(2) > 4.0 * BUDGET {
            return Err(too_costly());
        }

        // Heaps are taken out of an N-position one by one, as long as no move in them wins. A pair
        // is the element of the heaps taken and that of the rest. If it can be made, by whatever
        // heaps, with nothing left, then some N-position has no winning move.
        let mut pairs: Vec<(u32, u32)> =
            all().filter(|&x| !self.is_p[x as usize]).map(|x| (0, x)).collect();
        let mut seen: HashSet<(u32, u32)> = pairs.iter().copied().collect();
        for (element, wins) in &kinds {
            control.check()?;
            let mut remainders = vec![Vec::new(); self.is_p.len()];
            all().for_each(|x| remainders[self.monoid.product(*element, x) as usize].push(x));
            let mut next = 0;
            while let Some(&(taken, rest)) = pairs.get(next) {
                let losing = |&&left: &&u32| !wins[self.monoid.product(taken, left) as usize];
                for &left in remainders[rest as usize].iter().filter(losing) {
                    if left == 0 {
                        return wrong("an N-position has no move to a P-position");
                    }
                    let pair = (self.monoid.product(*element, taken), left);
                    pairs.extend(seen.insert(pair).then_some(pair));
                }
                next += 1;
            }
        }
        Ok(())
    }

    /// Searches `heaps`, and every small sum that goes on from it with heaps no larger.
    fn check_small_sums(&self, search: &mut PlainSearch, heaps: &mut Vec<i128>) -> Result<()> {
        if (search.value(heaps, 0)? == 0) != self.is_p[self.sum(heaps) as usize] {
            return wrong(format!("the search finds the other outcome for {}", tuple(heaps)));
        }
        let largest = heaps.last().copied().unwrap_or(self.claim.heaps.into());
        for heap in 1..=largest.min(SMALL_SUM - heaps.iter().sum::<i128>()) {
            heaps.push(heap);
            self.check_small_sums(search, heaps)?;
            heaps.pop();
        }
        Ok(())
    }

    /// Finds the order of each partial quotient. In the last, no two elements may be the same.
    fn check_reduced(&mut self, control: &Control) -> Result<()> {
        let (mut reached, mut is_reached, mut order) = (vec![0], HashSet::from([0]), 1);
        for &element in &self.elements {
            if !is_reached.contains(&element) {
                let mut next = 0;
                while let Some(&x) = reached.get(next) {
                    let product = self.monoid.product(x, element);
                    reached.extend(is_reached.insert(product).then_some(product));
                    next += 1;
                }
                control.check()?;
                let outcomes = |&x: &u32| reached.iter().map(|&y| self.is_p(x, y)).collect();
                order = reached.iter().map(outcomes).collect::<HashSet<Vec<bool>>>().len() as u64;
            }
            self.orders.push(order);
        }
        if order != self.claim.order {
            return wrong(format!("the heaps have only {order} elements that outcomes tell apart"));
        }
        Ok(())
    }
}

/// For the table of `quotient`. If the quotient as a whole is wrong, so is every row.
pub fn checker<'a>(table: &dyn Source, origin: &'a Origin) -> Result<Checker<'a>> {
    let game = origin.sequence(origin.lone_game()?, None)?;
    let checked = match table.metadata().filter(|_| origin.made_by["command"] == "quotient") {
        Some(metadata) => Stated::deserialize(&metadata.summary)
            .or_else(|cause| wrong(format!("the metadata has no whole quotient: {cause}")))
            .and_then(|claim| CheckedQuotient::new(&game, claim, origin)),
        None => {
            let mut last = 0;
            each_row(table, |row| {
                last = row.required("heap").unwrap_or(0).max(last);
                Ok(())
            })?;
            CheckedQuotient::suggested(&game, Some(last), origin)
        }
    };
    Ok(in_turn(move |row| {
        let (checked, heap) = (checked.as_ref().map_err(Error::clone)?, row.required("heap")?);
        let Some(found) = checked.claim.pretending.get(heap as usize) else {
            return wrong(format!("heap {heap} is past the quotient"));
        };
        // A column that holds only the identity reads as numbers.
        let stored = match row.text("element") {
            Some(word) => word.to_owned(),
            None => row.required("element")?.to_string(),
        };
        if checked.monoid.element(&stored)? != checked.elements[heap as usize] {
            return wrong(format!("heap {heap} has the element {found}, not {stored:.40}"));
        }
        row.compare("order", checked.orders[heap as usize])
    }))
}

/// For a table with a row a game, as `sweep` gives it.
pub fn family_checker<'a>(origin: &'a Origin) -> Checker<'a> {
    game_by_game(|row, name| check_game(row, &origin.sequence(name, None)?, origin))
}

fn check_game(row: TableRow, game: &Game, origin: &Origin) -> Result<()> {
    let to = row.natural("heaps")?.or(row.natural("to")?);
    let CheckedQuotient { claim, .. } = CheckedQuotient::suggested(game, to, origin)?;
    let period = (row.natural("preperiod")?, row.natural("period")?);
    let has_other_period =
        row.cell("period").is_some() && period != (claim.preperiod, claim.period);
    if has_other_period || row.text("status").is_some_and(|status| status != claim.status) {
        let Stated { status, heaps, .. } = claim;
        return wrong(format!(
            "its status or period is not that of the {status} quotient to heap {heaps}"
        ));
    }
    row.compare("order", claim.order)?;
    row.compare("p_order", claim.p_order)?;
    row.compare("tame", claim.tame.into())
}

/// The misère outcomes of single heaps, as 0 for P and 1 for N, with a period that the quotient
/// proves. They are those of the heaps in the proof.
pub fn proved_outcomes(game: &Game, origin: &Origin) -> Result<(Vec<u64>, Period)> {
    let checked = CheckedQuotient::suggested(game, None, origin)?;
    let Some((preperiod, period)) = checked.claim.preperiod.zip(checked.claim.period) else {
        return wrong("no theorem proves a period of its misère outcomes");
    };
    let outcomes = checked.elements.iter().map(|&x| u64::from(!checked.is_p[x as usize]));
    Ok((outcomes.collect(), Period { preperiod, period, saltus: 0 }))
}
