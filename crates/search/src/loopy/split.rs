//! The labels of parts whose moves may leave a sum, in normal play. No sum is a position here, so
//! parts may multiply for ever.
//!
//! A part gets the mex m of its options that have a value, once each other option has an option
//! with the value m. A sum has a value once all its parts have, and can reach one in a move if just
//! one part has none. A part past the bound never gets one, so every value is certain.
//!
//! To tell draws, a *wide* pass finds what may be P, N or finite, if a part past the bound may be all.

use grundy_core::game::{BEYOND, LoopyValue, OutcomeClass};
use grundy_core::oracle::mex;
use grundy_core::{Control, Result};

use super::label::Label;

/// The labels of the wide pass.
const P: u8 = 1;
const N: u8 = 2;
const FINITE: u8 = 4;
const TO_FINITE: u8 = 8;

/// A part's options: the numbers of their parts, and where each option ends among those.
#[derive(Default)]
pub struct OptionSums {
    pub parts: Vec<u32>,
    pub ends: Vec<u32>,
}

impl OptionSums {
    fn each(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.parts[start as usize..end as usize])
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Known {
    value: Option<u64>,
    /// How many parts got a value before it.
    time: u32,
    /// While it has none, those of its options, rising.
    options: Vec<u64>,
    /// Whether play from it can pass the bound, and whether it must end.
    is_open: bool,
    ends: bool,
    /// It counts only if the part is open.
    wide: u8,
}

pub struct SplitLabelling {
    moves: Vec<OptionSums>,
    known: Vec<Known>,
    beyond: Known,
}

impl SplitLabelling {
    /// It is quickest if moves mostly lead to parts that come earlier in `order`.
    pub fn new(moves: Vec<OptionSums>, mut order: Vec<u32>, control: &Control) -> Result<Self> {
        let beyond = Known { is_open: true, wide: P | N | FINITE | TO_FINITE, ..Known::default() };
        let mut own = Self { known: vec![Known::default(); moves.len()], moves, beyond };
        let mut time = 0;
        own.settle(&mut order, control, |own, options, old| {
            let parts = || options.parts.iter().map(|&part| own.part(part));
            let (is_open, ends) = (parts().any(|part| part.is_open), parts().all(|part| part.ends));
            let mut new = Known { is_open, ends, ..old.clone() };
            if old.value.is_none() {
                new.options = options.each().filter_map(|sum| own.value(sum)).collect();
                new.options.sort_unstable();
                new.options.dedup();
                let least = mex(&new.options);
                if options.each().all(|sum| own.value(sum).is_some() || own.reaches(sum, least)) {
                    (new.value, new.time, new.options) = (Some(least), time, Vec::new());
                    time += 1;
                }
            }
            new
        })?;
        if !own.is_closed() {
            own.settle(&mut order, control, |own, options, old| {
                let (mut all, mut any, mut answered) = (N, 0, true);
                for wide in options.each().map(|sum| own.wide(sum)) {
                    (all, any) = (all & wide, any | wide);
                    answered &= wide & (FINITE | TO_FINITE) != 0;
                }
                let outcomes = (u8::from(all != 0) * P) | (u8::from(any & P != 0) * N);
                let finite = u8::from(answered && outcomes != 0) * FINITE;
                let wide = outcomes | finite | (u8::from(any & FINITE != 0) * TO_FINITE);
                Known { wide, ..old.clone() }
            })?;
        }
        Ok(own)
    }

    /// Gives each part what `rule` finds from its options, until nothing changes.
    fn settle(
        &mut self,
        order: &mut [u32],
        control: &Control,
        mut rule: impl FnMut(&Self, &OptionSums, &Known) -> Known,
    ) -> Result<()> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for part in order.iter().map(|&part| part as usize) {
                control.check()?;
                let new = rule(self, &self.moves[part], &self.known[part]);
                has_changed |= new != self.known[part];
                self.known[part] = new;
            }
            order.reverse();
        }
        Ok(())
    }

    fn part(&self, part: u32) -> &Known {
        if part == BEYOND { &self.beyond } else { &self.known[part as usize] }
    }

    fn value(&self, sum: &[u32]) -> Option<u64> {
        sum.iter().try_fold(0, |value, &part| Some(value ^ self.part(part).value?))
    }

    /// The one part of a sum that has no value, and the value of the rest.
    fn lone(&self, sum: &[u32]) -> Option<(&Known, u64)> {
        let parts = || sum.iter().map(|&part| self.part(part));
        let mut others = parts().filter(|part| part.value.is_none());
        let lone = others.next().filter(|_| others.next().is_none())?;
        Some((lone, parts().filter_map(|part| part.value).fold(0, |a, b| a ^ b)))
    }

    /// Whether a sum with no value has an option with this one.
    fn reaches(&self, sum: &[u32], value: u64) -> bool {
        self.lone(sum).is_some_and(|(lone, rest)| lone.options.contains(&(value ^ rest)))
    }

    fn wide(&self, sum: &[u32]) -> u8 {
        if let Some(value) = self.value(sum) {
            return FINITE | if value == 0 { P } else { N };
        }
        let of_closed = |part: &Known| u8::from(!part.options.is_empty()) * TO_FINITE;
        let unvalued = sum.iter().map(|&part| self.part(part)).filter(|part| part.value.is_none());
        let mut infinite = unvalued
            .map(|part| if part.is_open { part.wide } else { of_closed(part) })
            .filter(|wide| wide & FINITE == 0);
        match (self.lone(sum), infinite.next(), infinite.next()) {
            (Some((lone, _)), ..) if !lone.is_open => {
                (u8::from(self.reaches(sum, 0)) * N) | of_closed(lone)
            }
            (Some((lone, 0)), ..) => lone.wide,
            (_, None, _) => self.beyond.wide,
            (_, Some(wide), None) if wide & TO_FINITE != 0 => N | TO_FINITE,
            _ => 0,
        }
    }

    /// Whether no move passes the bound.
    pub fn is_closed(&self) -> bool {
        !self.known.iter().any(|part| part.is_open)
    }

    pub fn label(&self, sum: &[u32]) -> Label {
        if self.value(sum) == Some(0) {
            return LoopyValue::Finite(0).into();
        }
        let of_part = |&part: &u32| match self.part(part) {
            Known { value: Some(0), .. } => LoopyValue::Finite(0).into(),
            Known { is_open: true, wide, .. } if wide & (P | N) == 0 => {
                Label { outcome: OutcomeClass::Draw, may_be_p: false, value: None }
            }
            Known { is_open: true, .. } => Label::UNKNOWN,
            &Known { value: Some(value), .. } => LoopyValue::Finite(value.into()).into(),
            Known { options, .. } => {
                LoopyValue::Infinite(options.iter().map(|&value| value.into()).collect()).into()
            }
        };
        let added = Label::of_sum(sum.iter().map(of_part));
        let outcome = match self.wide(sum) {
            _ if added.value.is_some() => return added,
            _ if self.value(sum).is_some() || self.reaches(sum, 0) => OutcomeClass::N,
            wide if wide & (P | N) == 0 => OutcomeClass::Draw,
            wide => return Label { may_be_p: wide & P != 0, ..Label::UNKNOWN },
        };
        Label { outcome, may_be_p: false, value: None }
    }

    /// When a part got its value. From a P-position, any move has an answer to a P-position in
    /// which parts have given way to earlier ones.
    pub fn time(&self, part: u32) -> u32 {
        self.part(part).time
    }

    /// Whether all play from a part ends.
    pub fn ends(&self, part: u32) -> bool {
        self.part(part).ends
    }

    /// A part that play can turn into itself and more, so that there is no end to its sums.
    pub fn multiplying(&self, control: &Control) -> Result<Option<u32>> {
        let mut seen = vec![BEYOND; self.moves.len()];
        for (own, options) in (0..).zip(&self.moves) {
            control.check()?;
            let split = options.each().filter(|sum| sum.len() > 1 && !sum.contains(&BEYOND));
            let mut waiting: Vec<u32> = split.flatten().copied().collect();
            while let Some(part) = waiting.pop() {
                if part == own {
                    return Ok(Some(own));
                }
                if !self.ends(part) && std::mem::replace(&mut seen[part as usize], own) != own {
                    let within = self.moves[part as usize].each();
                    waiting.extend(within.filter(|sum| !sum.contains(&BEYOND)).flatten());
                }
            }
        }
        Ok(None)
    }
}
