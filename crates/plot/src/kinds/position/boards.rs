//! Each way to lay out a position and its move.

use super::sheet::Tabletop;
use super::solved::{SolvedPosition, change, code};
use crate::kinds::prelude::*;

pub fn heaps(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Tabletop> {
    const STEP: f64 = 0.56;
    let floor = STEP * solved.largest() as f64 + 0.1;
    // A tall heap makes the units small, but its number must stay legible.
    let (pitch, foot) = (1.6 + floor / 7.0, 0.9 + floor / 16.0);
    let width = pitch * solved.position.len() as f64;
    let mut sheet = Tabletop::new(solved, settings, (width, floor + foot), 0.0, Symbol::Cross)?;
    sheet.size = settings.small().min(0.8 * foot * sheet.unit);
    sheet.drawing.line("floor", BLACK, sheet.at((0.0, floor)), sheet.at((width, floor)), 0.5);
    let mut labels = Vec::new();
    for (i, (before, after)) in solved.pairs().enumerate() {
        let x = pitch * (i as f64 + 0.5);
        for counter in 0..before.max(after) {
            let y = floor - 0.04 - STEP * (counter as f64 + 0.5);
            sheet.counter((x, y), 0.45 * STEP, counter < before, counter < after);
        }
        labels.push(((x, floor + 0.52 * foot), change(before, after)));
    }
    sheet.numbers(&labels, pitch);
    Ok(sheet)
}

pub fn lines(solved: &SolvedPosition, rows: usize, settings: &PlotSettings) -> Result<Tabletop> {
    const STEP: f64 = 0.5;
    let [rows, after] = [&solved.position, solved.end()].map(|all| &all[..rows.min(all.len())]);
    let units = (STEP * (solved.largest() + 1) as f64, 1.2 * rows.len() as f64);
    let left =
        settings.font.widest(rows.iter().map(|&row| words::whole(row)), settings.small()) + 4.0;
    let mut sheet = Tabletop::new(solved, settings, units, left, Symbol::Dash)?;
    let Palette { data, accent, .. } = *settings.palette;
    let moved = rows.iter().zip(after).position(|(before, after)| before != after);
    for (i, &row) in rows.iter().enumerate() {
        let y = 1.2 * (i as f64 + 0.5);
        sheet.row_label(&words::whole(row), y);
        // The first part stays at the left; then come the lines that go, and the other parts.
        let count = (after.len() + 1).saturating_sub(rows.len());
        let parts = if moved == Some(i) { &after[i..i + count] } else { &rows[i..=i] };
        let start = parts.first().copied().unwrap_or(0);
        let gone = start..start + row - parts.iter().sum::<i128>();
        let x = |line: f64| STEP * (line + 1.0);
        for line in 0..row {
            let ends = [-0.4, 0.4].map(|end| sheet.at((x(line as f64), y + end)));
            let colour = if gone.contains(&line) { data.map(|part| 140 + part / 3) } else { data };
            sheet.drawing.line("line", colour, ends[0], ends[1], 0.1 * sheet.unit);
        }
        if !gone.is_empty() {
            let from = sheet.at((x(gone.start as f64 - 0.45), y + 0.12));
            let to = sheet.at((x(gone.end as f64 - 0.55), y - 0.12));
            sheet.drawing.line("taken", accent, from, to, 0.075 * sheet.unit);
        }
        let mut end = gone.end;
        for (k, part) in parts.iter().enumerate().skip(1) {
            if k > 1 || gone.is_empty() {
                let ends = [-0.56, 0.56].map(|tip| sheet.at((x(end as f64 - 0.5), y + tip)));
                sheet.drawing.line("split", accent, ends[0], ends[1], 0.05 * sheet.unit);
            }
            end += part;
        }
    }
    Ok(sheet)
}

pub fn strip(solved: &SolvedPosition, open: bool, settings: &PlotSettings) -> Result<Tabletop> {
    const STEP: f64 = 0.62;
    let coins = |position: &[i128], square: i128| position.iter().filter(|&&c| c == square).count();
    let squares = 0..=solved.largest().max(2) + 1;
    let most = |square| coins(&solved.position, square).max(coins(solved.end(), square));
    let depth = 0.38 + STEP * squares.clone().map(most).max().unwrap_or(0).max(1) as f64;
    let length = *squares.end() as f64 + 1.0;
    let above = if solved.after.is_some() { 0.7 + length / 25.0 } else { 0.1 };
    let mut sheet =
        Tabletop::new(solved, settings, (length, above + depth + 0.85), 0.0, Symbol::Dash)?;
    let Palette { data, accent, .. } = *settings.palette;
    let (mut labels, mut from, mut to) = (Vec::new(), None, None);
    for square in squares {
        let (x, off) = (square as f64, open && square == 0);
        if !off {
            sheet.square("square", WHITE, (x, above), depth);
        }
        let label = if off { "off".into() } else { words::whole(square) };
        labels.push(((x + 0.5, above + depth + 0.45), label));
        let (before, after) = (coins(&solved.position, square), coins(solved.end(), square));
        for coin in 0..before.max(after) {
            let at = (x + 0.5, above + depth - 0.5 - STEP * coin as f64);
            if coin >= before {
                sheet.counter(at, 0.28, false, true);
                to = Some(at);
            } else {
                let moves = coin >= after;
                sheet.symbol("coin", if moves { accent } else { data }, Symbol::Dot, at, 0.28);
                from = if moves { Some(at) } else { from };
            }
        }
    }
    sheet.numbers(&labels, 1.0);
    if let (Some(from), Some(to)) = (from, to) {
        let (from, to) = ((from.0 - 0.04, from.1 - 0.28), (to.0 + 0.04, to.1 - 0.32));
        let apex = (above - 0.25 - 0.1 * (from.0 - to.0).abs()).max(0.1);
        let pull = ((from.0 + to.0) / 2.0, 2.0 * apex - (from.1 + to.1) / 2.0);
        let path = curve(sheet.at(from), sheet.at(pull), sheet.at(to));
        sheet.drawing.arrow("move", accent, path, (0.05 * sheet.unit).max(0.5));
    }
    Ok(sheet)
}

pub fn bar(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Tabletop> {
    let units = (solved.largest().max(1) as f64, solved.position.len() as f64);
    let mut sheet = Tabletop::new(solved, settings, units, 0.0, Symbol::Cross)?;
    for (i, &row) in solved.position.iter().enumerate() {
        for square in 0..row {
            let (x, y) = (square as f64, i as f64);
            let eaten = square >= solved.end().get(i).copied().unwrap_or(0);
            sheet.cell((x, y), eaten);
        }
    }
    let poison = Text::new("☠", sheet.at((0.5, 0.5)), 0.7 * sheet.unit, Align::Middle);
    sheet.drawing.text("poison", BLACK, poison);
    Ok(sheet)
}

pub fn dots(
    solved: &SolvedPosition,
    base: i8,
    parity: bool,
    settings: &PlotSettings,
) -> Result<Tabletop> {
    let codes: Vec<_> = solved.pairs().map(|(a, b)| (code(a, base), code(b, base))).collect();
    let boxes = codes.iter().fold(1, |all, (a, b)| all | a | b).ilog2() + 1;
    let labels: Vec<_> = solved.pairs().map(|(before, after)| change(before, after)).collect();
    let left = settings.font.widest(&labels, settings.small()) + 4.0;
    let units = (boxes as f64, 0.8 + 1.15 * codes.len() as f64 + if parity { 0.7 } else { 0.0 });
    let mut sheet = Tabletop::new(solved, settings, units, left, Symbol::Cross)?;
    let has = |code: &u128, place: u32| code >> place & 1 == 1;
    let (mut heads, mut feet) = (Vec::new(), Vec::new());
    for place in 0..boxes {
        let x = (boxes - 1 - place) as f64;
        let sign = if base < 0 && place % 2 == 1 { "−" } else { "" };
        let value = if boxes <= 11 { (1u32 << place).to_string() } else { words::power(2, place) };
        heads.push(((x + 0.5, 0.4), format!("{sign}{value}")));
        let odd = parity && codes.iter().filter(|(before, _)| has(before, place)).count() % 2 == 1;
        feet.push(((x + 0.5, units.1 - 0.4), if odd { "odd" } else { "even" }.to_owned()));
        for (row, (before, after)) in codes.iter().enumerate() {
            let y = 0.8 + 1.15 * row as f64;
            let (role, ground) = if odd { ("odd-box", SHADE) } else { ("box", WHITE) };
            sheet.square(role, ground, (x, y), 1.0);
            sheet.counter((x + 0.5, y + 0.5), 0.24, has(before, place), has(after, place));
        }
    }
    sheet.numbers(&heads, 1.0);
    for (row, label) in labels.iter().enumerate() {
        sheet.row_label(label, 1.3 + 1.15 * row as f64);
    }
    if parity {
        sheet.numbers(&feet, 1.0);
    }
    Ok(sheet)
}
