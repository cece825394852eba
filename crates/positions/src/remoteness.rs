//! Steinhaus's remoteness: how many moves a game lasts if the winner hurries and the loser delays.
//!
//! The heaps are solved in order while their options are smaller heaps. Anything else is searched.

use std::ops::RangeInclusive;

use grundy_core::game::{Allowance, Game, Strategy};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, HeapGame, Result, memory};
use grundy_search::{GameSearch, refuse_split, remoteness_of};

/// The last heap, at four bytes each.
const MAX_HEAP: u64 = 1_000_000_000;

/// The remoteness of each of `heaps`, or of those places on the game's line.
pub fn of_heaps(
    game: &Game,
    play: Play,
    heaps: RangeInclusive<u64>,
    allowance: Allowance<'_>,
) -> Result<Vec<u32>> {
    let ((from, to), control) = (heaps.into_inner(), allowance.control);
    game.require_plain("remoteness")?;
    if to > MAX_HEAP {
        return Err(Error::limit(format!("remoteness reaches heap {}", grouped(MAX_HEAP))));
    }
    let (moved, quiet) = (game.played(), control.quiet());
    let search = GameSearch::of_remoteness(moved, play, Allowance { control: &quiet, ..allowance });
    control.begin(to + 1, "heaps");
    if let Some(line) = game.line() {
        let mut walker = line.walker();
        let solve = |n| {
            control.reach(n);
            control.check()?;
            search.renew();
            Ok(search.value(walker.position(n)?)? as u32)
        };
        return (from..=to).map(solve).collect();
    }
    let mut all = match game.heap_game() {
        Some(HeapGame::Subtraction(_) | HeapGame::Infinite(_) | HeapGame::AllBut(_)) => {
            by_subtraction(game, play, to as usize, control)?
        }
        Some(HeapGame::Code(_) | HeapGame::Named(_)) | None => {
            in_order(game, play, to as usize, &search, control)?
        }
    };
    all.drain(..from as usize);
    Ok(all)
}

/// Room for the heaps up to `to`.
fn room(to: usize) -> Result<Vec<u32>> {
    let mut all = Vec::new();
    memory::reserve(&mut all, to as u128 + 1, || {
        format!("the remoteness of {} heaps", grouped(to + 1))
    })?;
    Ok(all)
}

/// Each P-position tells the heaps that move to it, so only the P-positions read their options.
fn by_subtraction(game: &Game, play: Play, to: usize, control: &Control) -> Result<Vec<u32>> {
    const UNTOLD: u32 = u32::MAX;
    let (mut all, mut takes) = (room(to)?, Vec::new());
    game.options(&[to as i128], &mut |_, rest| {
        if takes.len() == takes.capacity() {
            let count = (2 * takes.len()).min(to) + 1;
            memory::reserve(&mut takes, count as u128, || "the list of moves".into())?;
        }
        takes.push(to as u32 - rest.first().map_or(0, |&heap| heap as u32));
        control.check()
    })?;
    takes.sort_unstable();
    memory::fill(&mut all, to + 1, UNTOLD, control)?;
    for heap in 0..=to {
        if all[heap] != UNTOLD {
            continue;
        }
        control.reach(heap as u64);
        control.check()?;
        let within =
            |most: usize| takes.iter().map(|&t| t as usize).take_while(move |&t| t <= most);
        let longest = within(heap).map(|take| all[heap - take]).max();
        all[heap] = longest.map_or(0, |longest| longest + 1);
        // In misère play a heap with no move is won.
        if longest.is_some() || play == Play::Normal {
            let told = all[heap] + 1;
            within(to - heap).for_each(|take| all[heap + take] = all[heap + take].min(told));
        }
    }
    Ok(all)
}

fn in_order(
    game: &Game,
    play: Play,
    to: usize,
    search: &GameSearch,
    control: &Control,
) -> Result<Vec<u32>> {
    let (mut all, mut options) = (room(to)?, Vec::new());
    game.foresee_moves(&[to as i128])?;
    for heap in 0..=to as i128 {
        control.reach(heap as u64);
        control.check()?;
        options.clear();
        game.options(&[heap], &mut |_, option| {
            options.push(match *option {
                [] => 0,
                [smaller] if smaller < heap => all[smaller as usize],
                _ => match *unsplit(game, &[heap], option.to_vec())? {
                    [] => 0,
                    [smaller] if smaller < heap => all[smaller as usize],
                    ref other => {
                        search.renew();
                        search.value(other)? as u32
                    }
                },
            });
            Ok(())
        })?;
        all.push(remoteness_of(&options, play));
    }
    Ok(all)
}

/// `option` in the form that the search remembers, unless the move to it splits `position`.
fn unsplit(game: &Game, position: &[i128], mut option: Vec<i128>) -> Result<Vec<i128>> {
    game.reduce(&mut option);
    refuse_split(game, position, &option).map(|()| option)
}
