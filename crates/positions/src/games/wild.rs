//! Misère sums of wild heaps: by their product in the quotient, or else by search.

use grundy_core::game::*;
use grundy_core::period::Period;
use grundy_core::text::grouped;
use grundy_core::words::{SHOWN, columns, joined};
use grundy_core::{Control, Result};
use grundy_misere::MisereMethod;
use grundy_misere::monoid::IDENTITY;
use grundy_misere::quotient::Quotient;
use num_bigint::BigInt;

use super::tame::TameHeaps;
use crate::count;

/// An explanation lists the relations and the P-portion, if there are at most this many of each.
const LISTED: usize = 40;

/// The misère strategy of a game on heaps.
pub fn strategy(game: &Game, question: Question, allowance: Allowance) -> Result<Shortcut> {
    if let Some(heaps) = TameHeaps::subtraction(game, question.reach, allowance)? {
        return Ok(Box::new(heaps));
    }
    let control = allowance.control.clone();
    Ok(match grundy_misere::choose(game, question, allowance)? {
        MisereMethod::Quotient(quotient) if quotient.is_tame() => {
            Box::new(TameHeaps::Quotient(quotient, game.clone(), control))
        }
        MisereMethod::Quotient(quotient) => {
            Box::new(Products { game: game.clone(), quotient, need: question.need, control })
        }
        MisereMethod::Search(search) => search,
    })
}

struct Products {
    game: Game,
    quotient: Quotient,
    need: Need,
    control: Control,
}

impl Products {
    #[inline]
    fn element(&self, heaps: &[i128]) -> u32 {
        self.quotient.sum(heaps.iter().map(|&heap| heap as u64))
    }
}

impl Strategy for Products {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(self.quotient.monoid.value(self.element(position)).into())
    }

    fn has_values(&self) -> bool {
        self.need == Need::Value
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let Self { game, quotient, control, .. } = self;
        let with = |sum, &heap: &i128| quotient.monoid.product(sum, quotient.element(heap as u64));
        // The products of the heaps before each place, and of those from it on.
        let (mut before, mut after) = (vec![IDENTITY], vec![IDENTITY]);
        for (first, last) in position.iter().zip(position.iter().rev()) {
            before.push(with(before[before.len() - 1], first));
            after.push(with(after[after.len() - 1], last));
        }
        after.reverse();
        distinct(position).try_for_each(|(at, heap)| {
            let others = quotient.monoid.product(before[at], after[at + 1]);
            let hits = |parts: &[i128]| {
                u128::from(quotient.monoid.value(parts.iter().fold(others, with))) == target
            };
            quotient.options(game, heap as u64, &hits, control, &mut |with| visit(at..at + 1, with))
        })?;
        Ok(true)
    }

    fn count(
        &self,
        heaps: usize,
        each: &[(i128, i128)],
        control: &Control,
    ) -> Option<Result<BigInt>> {
        count::misere::in_quotient(&self.quotient, heaps, each, control).transpose()
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let (quotient, monoid) = (&self.quotient, &self.quotient.monoid);
        let reach = match quotient.period {
            Some(Period { preperiod, period, .. }) => format!(
                "It is proved for all heaps, whose elements repeat with period {period} from heap \
                 {preperiod}."
            ),
            None => format!("It is that of the heaps up to {}.", grouped(quotient.last_heap())),
        };
        let mut text = vec![format!(
            "Each heap stands for an element of the misère quotient, a monoid of order {}, and a \
             sum for their product. {reach}",
            grouped(monoid.order())
        )];
        let relations = monoid.relations();
        if relations.len() <= LISTED {
            text.push(format!("Its relations are {}.", relations.join(", ")));
        }
        let heaps: Vec<i128> = position.iter().copied().filter(|&heap| heap > 0).collect();
        let words: Vec<String> =
            heaps.iter().map(|&heap| monoid.word(self.element(&[heap]))).collect();
        let row = |name: &str, cells: Vec<String>| {
            let more = (heaps.len() > SHOWN).then(|| "…".to_owned());
            [name.to_owned()].into_iter().chain(cells.into_iter().take(SHOWN)).chain(more).collect()
        };
        let sizes = heaps.iter().take(SHOWN).map(i128::to_string).collect();
        text.push(columns(&[row("heap", sizes), row("element", words.clone())], "<>"));

        let product = self.element(position);
        let factors = if words.len() > 1 { joined(&words, " · ") + " = " } else { String::new() };
        let not = if monoid.is_p(product) { "" } else { "not " };
        let portion: Vec<String> = monoid.p_portion().map(|element| monoid.word(element)).collect();
        let portion = match portion.len() {
            ..=LISTED => format!(" {{{}}}", portion.join(", ")),
            _ => String::new(),
        };
        text.push(format!(
            "The product is {factors}{}, which is {not}in the P-portion{portion}.",
            monoid.word(product)
        ));
        Ok(text)
    }
}
