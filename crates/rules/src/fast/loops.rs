//! The branches whose options are tried one by one.

use super::branch::Branch;
use super::run::OptionRun;
use crate::analysis::linear::{Linear, ends};
use crate::{ForItem, Qualifier, Target};

/// A loop that is never longer than this is not worth spreading.
const SHORT_LOOP: i128 = 8;

type TargetRuns = Vec<(usize, OptionRun)>;

/// Options with the qualifiers that they share.
pub struct Loops {
    pub qualifiers: Vec<Qualifier>,
    pub targets: Vec<Target>,
    /// The slot of the loop to spread at a single position.
    pub spread: Option<usize>,
    /// If that loop is the innermost and makes runs of every target, those with their targets'
    /// places, and the slot of the loop to spread then.
    pub runs: Option<(TargetRuns, Option<usize>)>,
}

impl Loops {
    pub fn add(all: &mut Vec<Self>, branch: Branch, slots: usize) {
        let is_short = |items: &[ForItem]| {
            let (first, last) = ends(items)?;
            let length = Linear::of(last?)?.plus(-1, &Linear::of(first)?)?;
            Some(length.terms.is_empty() && length.constant < SHORT_LOOP)
        };
        let is_list = |items: &[ForItem]| items.iter().all(|item| matches!(item, ForItem::One(_)));
        let is_long =
            |own: &&Qualifier| !is_list(own.items()) && is_short(own.items()) != Some(true);
        let mut long = branch.qualifiers.iter().rev().filter(is_long).filter_map(Qualifier::slot);
        let (spread, outer) = (long.next(), long.next());
        let runs = OptionRun::all_of(&branch, slots).filter(|runs| Some(runs[0].slot) == spread);
        let Branch { qualifiers, target, .. } = branch;
        if all.last().is_none_or(|last| {
            last.qualifiers != qualifiers || last.runs.is_some() != runs.is_some()
        }) {
            all.push(Self {
                qualifiers,
                targets: Vec::new(),
                spread,
                runs: runs.as_ref().map(|_| (Vec::new(), outer)),
            });
        }
        let Self { targets, runs: known, .. } =
            all.last_mut().expect("one was there, or was added");
        if let Some(((known, _), runs)) = known.as_mut().zip(runs) {
            known.extend(runs.into_iter().map(|run| (targets.len(), run)));
        }
        targets.push(target);
    }

    /// What a walk takes.
    pub fn all(&self) -> (&[Qualifier], &[Target]) {
        (&self.qualifiers, &self.targets)
    }
}
