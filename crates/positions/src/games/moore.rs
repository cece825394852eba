//! Moore's Nim_k: take from at most k heaps at once.
//!
//! A position is P just when each column of its heaps in binary has a multiple of k + 1 dots
//! (E. H. Moore, 1910). Winning moves are built column by column from the left. A heap that has
//! lost a dot is free in all later columns, and any choice that frees at most k heaps can be
//! finished, so the walk meets no dead end.

use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::{Dots, tallies};
use grundy_core::{Control, Result};

use super::nim::Bouton;

pub struct Moore {
    /// At least 1.
    pub k: usize,
}

impl Definition for Moore {
    fn name(&self) -> String {
        format!("moore:{}", self.k)
    }

    fn shape(&self) -> Shape {
        Shape::LINKED
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let mut option = position.to_vec();
        // The places of the heaps that the move reduces, in order.
        let mut moved: Vec<usize> = Vec::new();
        // Of equal neighbours, the later is reduced only with the earlier, and no further.
        let least = |at: usize, option: &[i128]| match at.checked_sub(1) {
            Some(before) if position[before] == position[at] => option[before],
            _ => 0,
        };
        let mut from = 0;
        loop {
            let more = (from..position.len()).take_while(|_| moved.len() < self.k);
            if let Some(at) = { more }.find(|&at| option[at] > least(at, &option)) {
                moved.push(at);
            } else if let Some(&at) = moved.last() {
                if option[at] == least(at, &option) {
                    option[at] = position[at];
                    moved.pop();
                    from = at + 1;
                    continue;
                }
            } else {
                return Ok(());
            }
            let (first, last) = (moved[0], moved[moved.len() - 1]);
            option[last] -= 1;
            from = last + 1;
            moves.edit(first..from, &option[first..from])?;
        }
    }

    fn rule_text(&self) -> Option<String> {
        Some(format!(
            "*h -> g for s in subsets(places(h), size=min({}, len(h))) for g in lower(h, s)",
            self.k
        ))
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let (gone, new) = difference(from, to);
        let allowed = (1..=self.k).contains(&gone.len())
            && gone.len() == new.len()
            && gone.iter().zip(&new).all(|(old, new)| new < old);
        Some(allowed)
    }

    fn is_idle(&self, heap: i128) -> bool {
        heap == 0
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        match (question.play, question.need) {
            (play, _) if self.k == 1 => shortcut(Bouton { disguise: Disguise::NIM, play }),
            (Play::Normal, Need::Outcome) => {
                shortcut(ColumnSums { k: self.k, control: allowance.control.clone() })
            }
            _ => Ok(None),
        }
    }
}

impl Presentation for Moore {
    fn summary(&self) -> String {
        format!("Take any numbers from at most {} of the heaps at once.", self.k)
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

struct ColumnSums {
    k: usize,
    control: Control,
}

/// The dots in a column.
fn dots(heaps: &[i128], place: u32) -> usize {
    heaps.iter().filter(|&&heap| heap >> place & 1 == 1).count()
}

/// The columns that hold any dot are those below this.
fn width(heaps: &[i128]) -> u32 {
    i128::BITS - heaps.iter().fold(0, |bits, heap| bits | heap).leading_zeros()
}

/// Visits each way to pick `count` of `places`, up to swaps of places with the same `likeness`.
fn choose(
    places: &[usize],
    likeness: &[i128],
    count: usize,
    visit: &mut dyn FnMut(&[usize]) -> Result<()>,
) -> Result<()> {
    if count == 0 {
        return visit(&[]);
    }
    let mut places = places.to_vec();
    places.sort_by_key(|&at| likeness[at]);
    let mut picks: Vec<usize> = (0..count).collect();
    loop {
        visit(&picks.iter().map(|&pick| places[pick]).collect::<Vec<_>>())?;
        // The last pick that can move on to unlike places, with room for those after it.
        let next = (0..count).rev().find_map(|slot| {
            let like = likeness[places[picks[slot]]];
            let unlike = places.partition_point(|&at| likeness[at] <= like);
            (unlike + count - slot <= places.len()).then_some((slot, unlike))
        });
        let Some((slot, unlike)) = next else { return Ok(()) };
        picks[slot..].iter_mut().zip(unlike..).for_each(|(pick, next)| *pick = next);
    }
}

impl ColumnSums {
    /// Settles the columns below `places`. In `heaps`, the `free` ones have no dots there yet.
    fn settle(
        &self,
        heaps: &mut [i128],
        free: &mut Vec<usize>,
        places: u32,
        visit: &mut Visit,
    ) -> Result<()> {
        self.control.check()?;
        let Some(place) = places.checked_sub(1) else {
            let (Some(&first), Some(&last)) = (free.iter().min(), free.iter().max()) else {
                return Ok(());
            };
            return visit(first..last + 1, &heaps[first..=last]);
        };
        let dotted: Vec<usize> =
            (0..heaps.len()).filter(|&at| heaps[at] >> place & 1 == 1).collect();
        let (before, was_free) = (heaps.to_vec(), free.clone());
        for freed in 0..=dotted.len().min(self.k - was_free.len()) {
            let added = (self.k + 1 - (dotted.len() - freed) % (self.k + 1)) % (self.k + 1);
            if added > was_free.len() {
                continue;
            }
            choose(&dotted, &before, freed, &mut |losing| {
                choose(&was_free, &before, added, &mut |gaining| {
                    losing.iter().for_each(|&at| heaps[at] = before[at] >> places << places);
                    gaining.iter().for_each(|&at| heaps[at] |= 1 << place);
                    free.extend(losing);
                    self.settle(heaps, free, place, visit)?;
                    free.truncate(was_free.len());
                    losing.iter().chain(gaining).for_each(|&at| heaps[at] = before[at]);
                    Ok(())
                })
            })?;
        }
        Ok(())
    }
}

impl Strategy for ColumnSums {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let uneven = |place| !dots(position, place).is_multiple_of(self.k + 1);
        Ok((0..width(position)).any(uneven).into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn moves_to(&self, position: &[i128], _: u128, visit: &mut Visit) -> Result<bool> {
        self.settle(&mut position.to_vec(), &mut Vec::new(), width(position), visit).map(|()| true)
    }

    fn completion(&self, others: &[i128]) -> Completion {
        Completion::AtMost((0..width(others)).try_fold(0, |heap, place| {
            match dots(others, place) % (self.k + 1) {
                0 => Some(heap),
                short => (short == self.k).then_some(heap | 1 << place),
            }
        }))
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let modulus = self.k + 1;
        let uneven = (0..width(position)).filter(|&at| !dots(position, at).is_multiple_of(modulus));
        let uneven = uneven.fold(0, |bits, place| bits | 1 << place);
        let mut stack = Dots::new(2, position.iter().fold(0, |bits, &heap| bits | heap as u128));
        stack.stack(position, |heap| heap as u128, None);
        if uneven != 0 {
            stack.marks("", uneven);
        }
        Ok(vec![
            format!(
                "Write each heap in binary. A position is P just when the number of dots in every \
                 column is a multiple of {modulus}. Here {}:",
                if uneven == 0 { "it is" } else { "the marked columns are not" }
            ),
            stack.text(),
        ])
    }
}
