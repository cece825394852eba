//! The P-positions of a cube, from a game's automata. No proof rests on anything here.
//!
//! Positions are taken by rank. One that has not been marked is P, and marks all that have a move to it.
//! That costs the moves into P-positions alone, whatever the rule's text looks like.

use std::mem::replace;
use std::ops::ControlFlow;

use grundy_core::expr::Relation;
use grundy_core::sequence::Play;

use crate::arena::Arena;
use crate::automaton::{Automaton, Track};
use crate::learn::Sample;
use crate::logic::Logic;
use crate::ranks::Rank;
use crate::stop::Step;
use crate::subject::{each_tuple, fits};
use crate::tracks::{self, is_copy};

impl Arena {
    /// The side of a cube that holds all play from the one of this `side`.
    fn room(&self, side: i128, logic: &Logic) -> Step<Option<i128>> {
        let is = |&track: &Track, relation| logic.bound(track, relation, side);
        let position = tracks::coordinates(self.width, 0);
        let inside = logic.all(position.iter().map(|track| is(track, Relation::Less)))?;
        for moves in &self.moves {
            let outside = logic
                .any(moves.parts.iter().flatten().map(|track| is(track, Relation::AtLeast)))?;
            if logic.and(&moves.relation, &inside)?.meets(&outside, logic.meter)? {
                return Ok(match self.ranks.first() {
                    Some(Rank::Sum(weights)) if !weights.contains(&0) => {
                        Some(side * weights.iter().sum::<i128>())
                    }
                    _ => None,
                });
            }
        }
        Ok(Some(side))
    }

    /// It is `None` if that takes more than `most` cells. No move may split a position.
    pub fn mark(&self, side: i128, most: u128, logic: &Logic) -> Step<Option<Sample>> {
        let (width, numeration) = (self.width, &logic.numeration);
        let most = most.min(u32::MAX.into());
        let is_plain = self.moves.iter().all(|own| own.parts.len() == 1)
            && self.blocked < usize::from(u8::MAX);
        let Some(room) =
            self.room(side, logic)?.filter(|&room| fits(room, width, most) && is_plain)
        else {
            return Ok(None);
        };
        let (own, length) =
            (tracks::coordinates(width, 0), numeration.digits(room as u128 - 1).len());
        logic.meter.spend(4 * (room as usize).pow(width as u32))?;
        let mut order: Vec<(u64, u32)> = Vec::new();
        each_tuple(width, room, |position| {
            order.push((Rank::key(&self.ranks, position, room), order.len() as u32));
            Ok(())
        })?;
        order.sort_unstable();
        let relations = self
            .moves
            .iter()
            .map(|moves| logic.valid(logic.valid(moves.relation.clone(), &own)?, &moves.parts[0]));
        let relations: Vec<Automaton> = relations.collect::<Step<_>>()?;
        let mut losing = self.legal.clone();
        if self.play == Play::Misere {
            let movable = logic.any(relations.iter().map(|own| logic.exists(own, is_copy)))?;
            losing = logic.and(&losing, &movable)?;
        }
        // For each cell, the P-positions among its options, and the last of them.
        let (mut seen, mut points) = (vec![0u8; order.len()], Vec::new());
        let mut last = vec![0; if self.blocked > 0 { order.len() } else { 0 }];
        for (turn, (_, cell)) in (1u32..).zip(order) {
            if usize::from(seen[cell as usize]) > self.blocked {
                continue;
            }
            let position: Vec<i128> = (0..width as u32)
                .rev()
                .map(|place| i128::from(cell) / room.pow(place) % room)
                .collect();
            if !losing.holds(&position, numeration) {
                continue;
            }
            if position.iter().all(|&own| own < side) {
                points.extend(position.iter().map(|&own| own as u32));
            }
            for (relation, moves) in relations.iter().zip(&self.moves) {
                let given =
                    |track| moves.parts[0].contains(&track).then(|| position[tracks::place(track)]);
                let mut marked = relation.states();
                let _ = relation.each_member(&given, length, numeration, &mut |numbers| {
                    let numbers = relation.tracks().iter().zip(numbers);
                    let mut from = numbers.filter(|(track, _)| !is_copy(**track));
                    let from = from.try_fold(0, |cell, (_, &own)| {
                        (own < room).then(|| cell * room as usize + own as usize)
                    });
                    if let Some(from) = from
                        && last.get_mut(from).is_none_or(|last| replace(last, turn) != turn)
                    {
                        seen[from] = seen[from].saturating_add(1);
                    }
                    marked += 2;
                    ControlFlow::<()>::Continue(())
                });
                logic.meter.spend(marked)?;
            }
        }
        Ok(Some(Sample { width, side: side as u128, points }))
    }
}
