//! The P-positions of an infinite subtraction set, without the values.
//!
//! A heap is a P-position unless it lies a move above one (D. Eppstein, "Faster evaluation of
//! subtraction games"). The heaps are sieved a segment at a time, in the way that suits how many
//! moves and P-positions the set has.

use std::mem::replace;
use std::ops::Range;
use std::path::Path;

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Control, Error, HeapGame, Result, memory};
use rayon::prelude::*;

use super::primes::{self, OddPrimes, ValueClass, or_shifted};
use crate::bits::{insert, ones};
use crate::checkpoint::{Checkpoint, title};

/// The last heap that the sieve accepts.
const LAST_HEAP: u64 = 100_000_000_000;
/// Heaps in a segment of the sieve by pairs. More spreads the cost of starting each move, but
/// sends more marks past the cache.
const PAIRS_SEGMENT: usize = 1 << 18;
/// Heaps in a segment of the sieve by bitmaps. More makes more moves short, and so slow.
const BITMAP_SEGMENT: usize = 1 << 12;
/// P-positions that are worth passing on together.
const BATCH: usize = 1 << 12;

/// Visits the P-positions among the heaps `0..=to`, in increasing batches.
pub fn p_positions(
    set: InfiniteSet,
    play: Play,
    to: u64,
    checkpoint: Option<&Path>,
    control: &Control,
    visit: &mut dyn FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    if to > LAST_HEAP {
        let (to, last) = (grouped(to), grouped(LAST_HEAP));
        return Err(Error::limit(format!("heap {to} is past the sieve's last heap, {last}")));
    }
    let bytes = match (set, checkpoint) {
        (InfiniteSet::Squares, _) => to / 32,
        (_, None) => to / 8,
        (_, Some(_)) => to,
    };
    memory::require(bytes.into(), 0, || format!("a sieve to heap {}", grouped(to)))?;
    control.begin(to + 1, "heaps");
    let end = usize::try_from(to + 1).map_err(|_| Error::limit("the sieve needs 64-bit memory"))?;

    // A checkpoint holds the gaps between the P-positions.
    let (title, mut gaps) = (title(&HeapGame::Infinite(set), play), Values::default());
    let title = format!("the P-positions of {title}");
    let open = |path| Checkpoint::open(path, &title, u64::MAX, control, &mut gaps);
    let mut checkpoint = checkpoint.map(open).transpose()?;
    let known = gaps.clone();
    let known = || {
        let sums = known.iter().scan(0, |heap, gap| Some(*heap + gap).inspect(|sum| *heap = *sum));
        sums.map(|heap| heap as usize).take_while(|&heap| heap < end)
    };
    let mut last = gaps.iter().sum::<u64>();
    let mut replayed = known().map(|heap| heap as u64);
    while let batch = Vec::from_iter(replayed.by_ref().take(BATCH))
        && !batch.is_empty()
    {
        control.check()?;
        visit(&batch)?;
    }
    if last > to {
        return Ok(());
    }

    // In misère play the heaps with no move are N-positions, and nothing else changes.
    let least_move = set.members(u64::MAX).next().unwrap_or(0) as usize;
    let stuck = if play == Play::Misere { least_move } else { 0 };
    let heaps = if gaps.is_empty() { stuck } else { last as usize + 1 }..end;
    let emit = &mut |found: &[u64], done: usize| {
        let found = &found[..found.partition_point(|&heap| heap <= to)];
        let stop = control.check();
        if let Some(checkpoint) = &mut checkpoint {
            found.iter().for_each(|&heap| gaps.push((heap - replace(&mut last, heap)) as u32));
            if checkpoint.is_due() || done >= end || stop.is_err() {
                checkpoint.save(&gaps)?;
            }
        }
        control.reach(done.min(end) as u64);
        stop.and_then(|()| if found.is_empty() { Ok(()) } else { visit(found) })
    };
    let moves = || set.members(to).map(|take| take as usize).collect::<Vec<_>>();
    match set {
        InfiniteSet::Squares => by_pairs(&moves(), &mut known(), heaps, emit),
        InfiniteSet::Primes => by_primes(&mut known(), heaps, emit),
        _ => by_bitmaps(&moves(), &mut known(), heaps, emit),
    }
}

/// The P-positions below the heaps that are to be sieved.
type Earlier<'a> = &'a mut dyn Iterator<Item = usize>;

/// Takes the next P-positions, and the heap below which all are now found.
type Emit<'a> = dyn FnMut(&[u64], usize) -> Result<()> + 'a;

/// For many moves and few P-positions: mark each sum of the two. Each move remembers which
/// P-position it has come to, and threads share the moves.
fn by_pairs(moves: &[usize], known: Earlier, heaps: Range<usize>, emit: &mut Emit) -> Result<()> {
    let segment = PAIRS_SEGMENT.min(heaps.end);
    let mut found: Vec<u64> = known.map(|heap| heap as u64).collect();
    let threads = if heaps.len() > segment { rayon::current_num_threads() } else { 1 };
    let resume =
        |&take: &usize| (take, found.partition_point(|&p| p as usize + take < heaps.start));
    let share = |thread| moves.iter().skip(thread).step_by(threads).map(resume).collect::<Vec<_>>();
    let mut shares: Vec<_> =
        (0..threads).map(|thread| (share(thread), vec![0u8; segment])).collect();
    for start in heaps.step_by(segment) {
        shares.par_iter_mut().for_each(|(moves, marks)| {
            marks.fill(0);
            for (take, next) in moves.iter_mut().take_while(|(take, _)| *take < start + segment) {
                let offset = take.wrapping_sub(start);
                let sum = |heap: u64| (heap as usize).wrapping_add(offset);
                let (marks, mut rest) = (&mut marks[..], &found[*next..]);
                while let Some((eight, more)) = rest.split_first_chunk::<8>()
                    && sum(eight[7]) < segment
                {
                    eight.map(sum).into_iter().for_each(|sum| marks[sum] = 1);
                    rest = more;
                }
                let last = rest.iter().map_while(|&heap| marks.get_mut(sum(heap)).map(|m| *m = 1));
                *next = found.len() - rest.len() + last.count();
            }
        });
        let ((_, marks), others) = shares.split_first_mut().expect("there is a thread");
        for (_, other) in others {
            marks.iter_mut().zip(other).for_each(|(mark, other)| *mark |= *other);
        }
        let before = found.len();
        for at in 0..segment {
            if marks[at] == 0 {
                found.push((start + at) as u64);
                let near = moves.iter().take_while(|&&take| at + take < segment);
                near.for_each(|take| marks[at + take] = 1);
            }
        }
        // The new P-positions have just marked this segment themselves.
        for (take, next) in shares.iter_mut().flat_map(|(moves, _)| moves).filter(|m| m.0 < segment)
        {
            *next +=
                found[*next..].partition_point(|&heap| heap as usize + *take < start + segment);
        }
        emit(&found[before..], start + segment)?;
    }
    Ok(())
}

/// For few moves and many P-positions: OR in the bitmap of the P-positions, shifted by each move.
fn by_bitmaps(moves: &[usize], known: Earlier, heaps: Range<usize>, emit: &mut Emit) -> Result<()> {
    const SEGMENT: usize = BITMAP_SEGMENT;
    // The bitmap has an empty segment before heap 0, and one after the last.
    let mut bitmap = vec![0u64; (heaps.end + 3 * SEGMENT) / 64];
    known.for_each(|heap| insert(&mut bitmap, SEGMENT + heap));
    let short = moves.iter().take_while(|&&take| take < 64).fold(0u64, |all, take| all | 1 << take);
    let mut found = Vec::new();
    for start in (heaps.start / 64 * 64..heaps.end).step_by(SEGMENT) {
        let mut wins = [0u64; SEGMENT / 64];
        wins[0] = (1 << heaps.start.saturating_sub(start)) - 1;
        for take in moves.iter().take_while(|&&take| take < start + SEGMENT) {
            or_shifted(&mut wins, &bitmap, SEGMENT + start - take);
        }
        for word in 0..wins.len() {
            // Find the word's P-positions, then pass them on to the rest of the segment together.
            let mut losses = 0u64;
            while wins[word] | losses != u64::MAX {
                let bit = (wins[word] | losses).trailing_ones();
                losses |= 1 << bit;
                wins[word] |= short << bit;
                found.push((start + 64 * word) as u64 + u64::from(bit));
            }
            bitmap[(SEGMENT + start) / 64 + word] |= losses;
            for take in moves.iter().take_while(|&&take| 64 * word + take < SEGMENT) {
                let (at, moved) = (word + take / 64, u128::from(losses) << (take % 64));
                wins[at] |= moved as u64;
                wins.get_mut(at + 1).into_iter().for_each(|next| *next |= (moved >> 64) as u64);
            }
        }
        if found.len() >= BATCH
            || (start / SEGMENT).is_multiple_of(64)
            || start + SEGMENT >= heaps.end
        {
            emit(&found, start + SEGMENT)?;
            found.clear();
        }
    }
    Ok(())
}

/// For the primes: the method that gives their values, for the value 0 alone.
fn by_primes(known: Earlier, heaps: Range<usize>, emit: &mut Emit) -> Result<()> {
    let (mut odd_primes, mut classes) = (OddPrimes::default(), <[ValueClass; 2]>::default());
    let (mut known, mut found) = (known.peekable(), Vec::new());
    for start in
        (heaps.start / primes::SEGMENT * primes::SEGMENT..heaps.end).step_by(primes::SEGMENT)
    {
        while let Some(heap) = known.next_if(|&heap| heap < start) {
            classes[heap & 1].push(heap);
        }
        odd_primes.grow(start + primes::SEGMENT);
        classes[0].begin(start + 1, &odd_primes);
        classes[1].begin(start, &odd_primes);
        known.by_ref().for_each(|heap| classes[heap & 1].push(heap));
        found.clear();
        for word in 0..primes::WORDS {
            let open = !(classes[0].reached[word] & classes[1].reached[word]);
            let evens = ones(open).map(|bit| start + 128 * word + 2 * bit);
            for heap in evens.flat_map(|even| [even, even + 1]).filter(|&heap| heap >= heaps.start)
            {
                let by_two = classes[heap & 1].last.is_some_and(|last| last + 2 == heap);
                if !by_two && !classes[!heap & 1].is_reached_by(heap, &odd_primes) {
                    classes[heap & 1].push(heap);
                    found.push(heap as u64);
                }
            }
        }
        emit(&found, start + primes::SEGMENT)?;
    }
    Ok(())
}
