//! Sequences that several codes share, which are computed for only a few of them.
//!
//! Let some codes have the same values. A code with all moves of one of them has an option of each
//! lower value. If it has no move that they all lack, it has none of the same value. So it has these
//! values too.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::sequence::{Play, Sequence};
use grundy_core::{Game, HeapGame, Result};
use grundy_sequencer::Analyst;

/// By the number of heaps.
#[derive(Default)]
pub(super) struct Sequences(Mutex<HashMap<u64, Vec<Shared>>>);

struct Shared {
    sequence: Arc<Sequence>,
    /// The moves of each code that it was computed for.
    codes: Vec<u64>,
}

/// A bit for each move of a short code.
fn moves(game: &Game) -> Option<u64> {
    let HeapGame::Code(code) = game.heap_game().filter(|_| game.rule().is_none())? else {
        return None;
    };
    let is_short = code.repeating().is_empty() && code.digits().len() <= 16;
    is_short.then(|| code.digits().iter().rfold(0, |bits, &digit| bits << 4 | u64::from(digit)))
}

impl Sequences {
    /// The values of the first `heaps` of `game`. No period is sought past them.
    pub fn of(&self, game: &Game, heaps: u64, analyst: Analyst) -> Result<Arc<Sequence>> {
        let analyst = Analyst { limit: Some(heaps), ..analyst };
        let compute = || analyst.values(game, heaps - 1, heaps - 1).map(Arc::new);
        let Some(own) = moves(game).filter(|_| analyst.play == Play::Normal) else {
            return compute();
        };
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_between = |Shared { codes, .. }: &&Shared| {
            codes.iter().any(|code| code & !own == 0)
                && codes.iter().fold(own, |left, code| left & !code) == 0
        };
        if let Some(shared) = all().entry(heaps).or_default().iter().find(is_between) {
            return Ok(shared.sequence.clone());
        }
        let (sequence, mut all) = (compute()?, all());
        let known = all.entry(heaps).or_default();
        let is_same = |other: &Sequence| (0..heaps).all(|n| other.get(n) == sequence.get(n));
        match known.iter_mut().find(|shared| is_same(&shared.sequence)) {
            Some(shared) => shared.codes.push(own),
            None => known.push(Shared { sequence: sequence.clone(), codes: vec![own] }),
        }
        Ok(sequence)
    }
}
