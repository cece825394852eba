//! Heap games in words: a heap's mex, and the strategy that a proved period gives.

use std::ops::ControlFlow;

use grundy_core::game::{Allowance, distinct};
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::words::{SHOWN, columns, joined, nim_sum, series};
use grundy_core::{ErrorKind, HeapGame, Result};
use grundy_heaps::outcome_period;

use super::splits::HeapValues;

/// The heaps whose options are listed.
const EXPLAINED: usize = 4;
/// The characters of a heap's options that are listed.
const ROOM: usize = 56;
/// For the rule in words, a subtraction game's period is sought among this many heaps.
const RULE_HEAPS: u64 = 1 << 16;

/// Two rows for one heap: its first options, and their values with the mex.
fn mex_rows(strategy: &HeapValues, heap: u64) -> [Vec<String>; 2] {
    let mut options = vec![format!("heap {heap}"), "options".into()];
    let mut values = vec![String::new(), "values".into()];
    let mut used = 0;
    let walk = strategy.game.options(heap, |parts| {
        let option = if parts.is_empty() { "0".into() } else { joined(parts, "+") };
        let value = match parts {
            [] => strategy.get(0),
            _ => parts.iter().fold(0, |sum, &part| sum ^ strategy.get(part)),
        };
        used += option.len() + 2;
        if used > ROOM && options.len() > 3 {
            return ControlFlow::Break(());
        }
        options.push(option);
        values.push(value.to_string());
        ControlFlow::Continue(())
    });
    let value = strategy.get(heap);
    if options.len() == 2 {
        options.push("none".into());
        values[1] = "value".into();
        values.push(value.to_string());
    } else {
        let more = || walk.is_break().then(|| "…".to_string());
        options.extend(more());
        values.extend(more());
        values.push(format!(" mex {value}"));
    }
    [options, values]
}

pub fn explain(strategy: &HeapValues, position: &[i128]) -> Vec<String> {
    let heaps = || position.iter().map(|&heap| heap as u64).filter(|&heap| heap > 0);
    let shown: Vec<u64> =
        distinct(position).map(|(_, heap)| heap as u64).filter(|&heap| heap > 0).collect();
    let misere = if strategy.play == Play::Misere { "misère " } else { "" };
    let mut text = vec![format!(
        "A heap's {misere}value is the mex of its options' values: the least number not among them."
    )];
    if strategy.game.most_parts() > 1 {
        text[0] += " An option of several heaps has the nim-sum of their values.";
    }
    if let Some(Period { preperiod, period, saltus }) = strategy.period() {
        let rise =
            if saltus > 0 { format!(", rising by {saltus} each time") } else { String::new() };
        text[0] += &format!(
            " The values are proved to repeat with period {period} from heap {preperiod}{rise}."
        );
    }
    let rows = |&heap: &u64| columns(&mex_rows(strategy, heap), "<<>");
    text.extend(shown.iter().take(EXPLAINED).map(rows));
    if heaps().count() > 1 {
        let values: Vec<u128> = heaps().map(|heap| strategy.get(heap)).collect();
        let others = if shown.len() > EXPLAINED { "The other heaps go the same way. " } else { "" };
        text.push(format!("{others}The nim-sum of the heaps' values is {}.", nim_sum(&values)));
    }
    text
}

pub fn advise(
    strategy: &HeapValues,
    position: &[i128],
    allowance: Allowance<'_>,
) -> Result<Vec<String>> {
    let heaps: Vec<u64> = position.iter().map(|&h| h as u64).filter(|&heap| heap > 0).collect();
    let sum = heaps.iter().fold(0, |sum, &heap| sum ^ strategy.get(heap));
    Ok(match (&heaps[..], &strategy.game) {
        (&[heap], HeapGame::Subtraction(moves)) => {
            let longer = match strategy.period() {
                Some(_) => None,
                None => {
                    match HeapValues::compute(&strategy.game, strategy.play, RULE_HEAPS, allowance)
                    {
                        Err(error) if error.kind() == ErrorKind::Limit => None,
                        values => Some(values?),
                    }
                }
            };
            rule(longer.as_ref().unwrap_or(strategy), moves, heap).into_iter().collect()
        }
        ([_, _, ..], _) if sum != 0 => {
            vec![format!("A winning move takes one heap from its value v to the value v ⊕ {sum}.")]
        }
        _ => Vec::new(),
    })
}

/// The P-positions of one heap of a subtraction game and, if there is one, the rule "complete
/// each move to p".
fn rule(values: &HeapValues, moves: &[u32], heap: u64) -> Option<String> {
    let period = values.period().filter(|p| p.preperiod + p.period <= RULE_HEAPS * 16)?;
    let Period { preperiod: start, period, .. } = outcome_period(&values.sequence.values, period);
    let is_p = |heap: u64| values.get(heap) == 0;
    let mut residues: Vec<u64> =
        (start..start + period).filter(|&n| is_p(n)).map(|n| n % period).collect();
    residues.sort_unstable();
    if residues.len() > SHOWN {
        return None;
    }

    let from = if start > 0 { format!("From heap {start} on, the") } else { "The".into() };
    let mut text = match residues[..] {
        [0] => format!("{from} P-positions are the multiples of {period}."),
        _ => format!(
            "{from} P-positions are the heaps that leave {} on division by {period}.",
            series(&residues, "or")
        ),
    };
    let is_move = |take: u64| moves.binary_search_by_key(&take, |&m| m.into()).is_ok();
    let completes = moves.iter().all(|&take| period.checked_sub(take.into()).is_some_and(is_move));
    // Completing holds to the end if the last P-position has no move, or only moves that end play.
    let ends = |&last: &u64| last < moves[0].into() || (!is_p(0) && last < 2 * u64::from(moves[0]));
    if start == 0 && completes && residues.iter().all(ends) {
        let plan = format!(
            "complete each move to {period}: when the other player takes t, take {period} − t"
        );
        let first = moves.iter().find(|&&take| heap.checked_sub(take.into()).is_some_and(is_p));
        match first {
            Some(&take) if heap - u64::from(take) >= period => {
                text += &format!(" Take {take}, then {plan}.");
            }
            Some(take) => text += &format!(" Take {take}."),
            None if heap >= period => {
                let plan = plan.replacen("complete", "completing", 1);
                text += &format!(" The second player wins by {plan}.");
            }
            None => {}
        }
    }
    Some(text)
}
