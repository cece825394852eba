//! Checks the tables that have a row a game: those of `solve`, and of `table` with a count.

use grundy_core::game::{LoopyValue, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_core::table::Source;
use grundy_core::{ErrorKind, Game, Result};
use serde::Deserialize;

use crate::loopy::{Certain, PlainLabels};
use crate::loopy_rows::{LoopyRows, compare, stated};
use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::row::{Checker, TableRow, in_turn, too_costly, variable};
use crate::search::Sought;

/// The most positions of one game that are counted again.
const MOST_COUNTED: f64 = 1e8;

/// The columns of `solve` are `game`, the variables, `outcome` and `grundy`.
pub fn solutions<'a>(origin: &'a Origin, table: &dyn Source) -> Result<Checker<'a>> {
    let words = Vec::<String>::deserialize(&origin.made_by["words"]).unwrap_or_default();
    let columns =
        (1..table.fields().len()).take_while(|&column| table.fields()[column].name != "outcome");
    let names: Vec<_> = columns.map(|column| variable(table, column)).collect();
    let parts_of =
        (origin.read.position)(&words, &Vec::from_iter(names.iter().map(String::as_str)))?;
    Ok(in_turn(move |row| {
        let parts = parts_of(&row.integers(&names)?)?;
        // Misère values do not add.
        if origin.play == Play::Misere && parts.len() > 1 {
            return Err(too_costly());
        }
        if parts.iter().any(|(game, _)| game.is_loopy()) {
            return check_loopy(row, parts, origin);
        }
        let has_value = parts.len() > 1 || row.integer("grundy")?.is_some();
        let (mut sum, sought) = (0, if has_value { Sought::Value } else { Sought::Outcome });
        for (game, position) in parts {
            sum ^= Oracle::new(game, sought, origin).of_position(&position)?;
        }
        row.compare_outcome("the outcome", sum)?;
        row.compare("grundy", sum)
    }))
}

/// The values of a sum's parts give its own.
fn check_loopy(row: TableRow, parts: Vec<(Game, Vec<i128>)>, origin: &Origin) -> Result<()> {
    if let [(game, position)] = &parts[..] {
        return LoopyRows::new(game, origin.play, origin).check(row, position);
    }
    if row.text("outcome").is_none() {
        return Ok(());
    }
    let mut parts = Vec::from_iter(
        parts
            .into_iter()
            .map(|(game, position)| (PlainLabels::new(game, origin.play, 1.0, origin), position)),
    );
    let mut check = |is_enough: fn(&Certain) -> bool| {
        let found = parts.iter_mut().map(|(labels, position)| labels.certain(position, is_enough));
        compare(&stated(row)?, &sum_of(found.collect::<Result<_>>()?).ok_or_else(too_costly)?)
    };
    match check(|found| found.outcome != OutcomeClass::Unknown) {
        Err(error) if error.kind() == ErrorKind::Limit => check(|found| found.value.is_some()),
        finding => finding,
    }
}

/// A P-position adds nothing to a sum, and two infinite values make a draw.
fn sum_of(mut parts: Vec<Certain>) -> Option<Certain> {
    parts.sort_by_key(|part| part.outcome == OutcomeClass::P);
    let sum = match parts.iter().filter(|part| !part.may_be_finite).count() {
        _ if parts.get(1)?.outcome == OutcomeClass::P => return parts.into_iter().next(),
        2.. => LoopyValue::Infinite(Vec::new()),
        _ => parts
            .iter()
            .try_fold(LoopyValue::Finite(0), |sum, part| Some(sum.plus(part.value.as_ref()?)))?,
    };
    let (outcome, may_be_finite) = (sum.outcome(), sum.finite().is_some());
    let may_be_p = outcome == OutcomeClass::P;
    Some(Certain { outcome, may_be_p, value: Some(sum), may_be_finite, ..parts.pop()? })
}

pub fn counts<'a>(origin: &'a Origin) -> Checker<'a> {
    let counts_all = origin.made_by["all"] == true || origin.made_by["strategy"] == true;
    in_turn(move |row| {
        let mut oracle = Oracle::new((origin.read.game)(row.game()?)?, Sought::Outcome, origin);
        let shape = oracle.game.shape();
        let bounds = (origin.read.bounds)(origin.made_by, shape)?;
        let is_cheap = |&lists: &u128| lists as f64 <= origin.allows(MOST_COUNTED);
        let (mut position, mut count) = (bounds.first(bounds.heaps), 0);
        for _ in 0..bounds.prefixes(bounds.heaps).filter(is_cheap).ok_or_else(too_costly)? {
            origin.control.check()?;
            if shape.check(&position).is_ok() && bounds.stands_for_orbit(&position, |_| Ok(true))? {
                count += u64::from(counts_all || oracle.of_position(&position)? == 0);
            }
            bounds.advance(&mut position, 1);
        }
        row.compare("count", count)
    })
}
