//! Bouton's strategy, for Nim and for the games that are Nim in disguise.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::Dots;
use grundy_misere::tame::Tame;

pub struct Bouton {
    pub disguise: Disguise,
    pub play: Play,
}

/// What Bouton's rule needs to know of some heaps.
#[derive(Clone, Copy, Default)]
pub struct NimTally {
    sum: u128,
    /// The heaps above 1, or those of a tame game that are firm.
    large: usize,
}

impl NimTally {
    pub fn with(self, heap: u128) -> Self {
        self.with_tame(Tame::nim_heap(heap))
    }

    #[inline]
    pub fn with_tame(self, heap: Tame) -> Self {
        Self { sum: self.sum ^ heap.value, large: self.large + usize::from(heap.firm) }
    }

    pub fn without(self, heap: u128) -> Self {
        self.without_tame(Tame::nim_heap(heap))
    }

    pub fn without_tame(self, heap: Tame) -> Self {
        Self { sum: self.sum ^ heap.value, large: self.large - usize::from(heap.firm) }
    }

    /// The nim-sum, except that misère play swaps 0 and 1 when no heap is above 1.
    pub fn value(self, play: Play) -> u128 {
        self.sum ^ u128::from(play == Play::Misere && self.large == 0)
    }

    /// The heap that gives these the value `target`.
    pub fn completion(self, target: u128, play: Play) -> u128 {
        let heap = self.sum ^ target;
        heap ^ u128::from(play == Play::Misere && self.large == 0 && heap <= 1)
    }
}

impl Bouton {
    /// The strategy of a game that is Nim.
    pub fn of(game: &Game, play: Play) -> Option<Self> {
        game.disguise().map(|disguise| Self { disguise, play })
    }

    /// Adds `position` to a tally of other heaps.
    pub fn tally(&self, others: NimTally, position: &[i128]) -> NimTally {
        position.iter().fold(others, |tally, &heap| tally.with((self.disguise.code)(heap)))
    }

    /// Visits the moves in `position` that give the value `target` to the heaps of `all`.
    pub fn moves(
        &self,
        all: NimTally,
        position: &[i128],
        target: u128,
        visit: &mut Visit,
    ) -> Result<()> {
        for (at, heap) in distinct(position) {
            let heap = (self.disguise.code)(heap);
            let left = all.without(heap).completion(target, self.play);
            if left < heap {
                visit(at..at + 1, &[(self.disguise.number)(left)])?;
            }
        }
        Ok(())
    }

    /// The first number with a dot in the leftmost odd column.
    fn changing(&self, position: &[i128], sum: u128) -> Option<usize> {
        let place = sum.checked_ilog2()?;
        position.iter().position(|&heap| (self.disguise.code)(heap) >> place & 1 == 1)
    }

    fn widest(&self, position: &[i128]) -> u128 {
        position.iter().fold(0, |bits, &heap| bits | (self.disguise.code)(heap))
    }

    /// The misère rule, and what it says of these heaps.
    pub fn misere_rule(all: NimTally, noun: &str) -> String {
        let (subject, large, ones, settle) = match noun {
            "square" => {
                ("coin", "beyond square 1", "coins on square 1", "move it to square 1 or off")
            }
            "pile" => (noun, "other than 0 and 1", "1s", "make it 0 or 1"),
            _ => (noun, "above 1", "1s", "make it 0 or 1"),
        };
        let parity = if all.sum & 1 == 1 { "odd" } else { "even" };
        let here = match all.large {
            0 => format!("Here none is, and the number of {ones} is {parity}."),
            1 => format!("Here just one is: {settle}, to leave an odd number of {ones}."),
            more => format!("Here {more} are, so the nim-sum, {}, decides.", all.sum),
        };
        format!(
            "Bouton's misère rule: play as usual while two or more {subject}s are {large}. When \
             none is, a position is P just if it has an odd number of {ones}. {here}"
        )
    }
}

impl Strategy for Bouton {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(self.tally(NimTally::default(), position).value(self.play))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        self.moves(self.tally(NimTally::default(), position), position, target, visit)
            .map(|()| true)
    }

    fn completion(&self, others: &[i128]) -> Completion {
        let heap = self.tally(NimTally::default(), others).completion(0, self.play);
        Completion::AtMost(Some((self.disguise.number)(heap)))
    }

    fn is_additive(&self) -> bool {
        self.play == Play::Normal
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let Disguise { noun, base, code, .. } = self.disguise;
        let all = self.tally(NimTally::default(), position);
        let mut text = Vec::new();
        if self.play == Play::Misere {
            text.push(Self::misere_rule(all, noun));
            if all.large < 2 {
                return Ok(text);
            }
        }
        text.push(match noun {
            "square" => {
                "A coin on square n is a Nim heap of n. Write each coin's square in binary, \
                         as dots in boxes, and count each column:"
                    .into()
            }
            _ if base == 2 => {
                format!("Write each {noun} in binary, as dots in boxes, and count each column:")
            }
            _ => format!("Lay out each {noun} in base −2, and count the dots of each column:"),
        });
        let mut dots = Dots::new(base, self.widest(position));
        dots.stack(position, code, self.changing(position, all.sum));
        if all.sum != 0 {
            dots.marks("odd", all.sum);
        }
        text.push(dots.text());
        text.push(match all.sum {
            0 => "Every column is even, so the nim-sum is 0.".into(),
            sum => format!("The odd columns, read in binary, give the nim-sum: {sum}."),
        });
        Ok(text)
    }

    fn advise(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let all = self.tally(NimTally::default(), position);
        if (self.play == Play::Misere && all.large < 2) || self.widest(position) == 0 {
            return Ok(Vec::new());
        }
        let why = "A move changes one row, so it leaves an odd column, and the other player can \
                   make every column even again.";
        let mut text = match self.changing(position, all.sum) {
            Some(at) => self.flipping(position, at, all.sum),
            None => vec![why.into()],
        };
        if self.play == Play::Normal {
            (self.disguise.advise)(position, &mut text);
        }
        Ok(text)
    }
}

impl Bouton {
    /// How to cancel the nim-sum `sum` in the number at `at`.
    fn flipping(&self, position: &[i128], at: usize, sum: u128) -> Vec<String> {
        let Disguise { base, code, number, .. } = self.disguise;
        let (old, new) = (position[at], number(code(position[at]) ^ sum));
        let mut dots = Dots::new(base, self.widest(position));
        dots.row(old, code(old), "");
        dots.row(format!("→ {new}"), code(new), "");
        let how = format!(
            "The leftmost odd column is the box worth {}. Take a row with a dot there, and flip \
             its box in every odd column. That leaves every column even:",
            base.pow(sum.ilog2())
        );
        vec![how, dots.text()]
    }
}
