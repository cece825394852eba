//! Checks the tables that have a row a game: those of `solve`, and of `table` with a count.

use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::table::Field;
use grundy_positions::catalogue::Resolver;
use grundy_positions::typed::PositionTemplate;
use serde::Deserialize;
use serde_json::Value;

use super::plain::too_costly;
use super::positions::{Oracle, check_outcome};
use super::{Checker, Origin, Row, compare};
use crate::{Error, Result, TableRequest};

/// The most positions of one game that are counted again.
const MOST_COUNTED: f64 = 1e8;

/// The columns of `solve` are `game`, the variables, `outcome` and `grundy`.
pub fn solutions<'a>(origin: &'a Origin, fields: &'a [Field]) -> Result<Checker<'a>> {
    let words = Vec::<String>::deserialize(&origin.request["words"]).unwrap_or_default();
    let names = fields.iter().skip(1).map(|field| field.name.as_str());
    let names: Vec<_> = names.take_while(|&name| name != "outcome").collect();
    let template = PositionTemplate::parse(Resolver::STORED, &words, &names)?;
    let check = move |&row: &Row| {
        let parts = template.position(None, &row.integers(&names)?)?.parts;
        // Misère values do not add.
        if origin.play == Play::Misere && parts.len() > 1 {
            return Err(too_costly());
        }
        let mut sum = 0;
        let has_value = parts.len() > 1 || row.integer("grundy")?.is_some();
        for part in parts {
            let need = if has_value { Need::Value } else { Need::Outcome };
            sum ^= Oracle::new(&part.game.name(), origin, need)?.value(&part.heaps)?;
        }
        check_outcome(row, "the outcome", sum)?;
        compare(row, "grundy", sum)
    };
    Ok(Box::new(move |rows| rows.iter().map(&check).collect()))
}

/// The bounds of the `table` that made a table.
pub fn table_request(origin: &Origin) -> Result<TableRequest> {
    let keys = ["heaps", "min", "max", "mins", "maxes", "sorted", "all", "strategy"];
    let given =
        keys.iter().filter_map(|&key| Some((key.to_owned(), origin.request.get(key)?.clone())));
    serde_json::from_str(&Value::Object(given.collect()).to_string())
        .map_err(|cause| Error::input(format!("the table's request is damaged: {cause}")))
}

pub fn counts<'a>(origin: &'a Origin) -> Result<Checker<'a>> {
    let request = table_request(origin)?;
    let check = move |&row: &Row| {
        let mut oracle = Oracle::new(row.text("game").unwrap_or_default(), origin, Need::Outcome)?;
        let shape = oracle.game.shape();
        let bounds = request.bounds(shape)?;
        let lists = bounds
            .prefixes(bounds.heaps)
            .filter(|&lists| lists as f64 <= origin.control.allows(MOST_COUNTED));
        let (mut position, mut count) = (vec![0; bounds.heaps], 0);
        bounds.restart(&mut position, 0);
        for _ in 0..lists.ok_or_else(too_costly)? {
            origin.control.check()?;
            if shape.check(&position).is_ok() {
                count +=
                    u64::from(request.all || request.strategy || oracle.value(&position)? == 0);
            }
            bounds.advance(&mut position, 1);
        }
        compare(row, "count", count)
    };
    Ok(Box::new(move |rows| rows.iter().map(&check).collect()))
}
