//! A position as it would lie on the table, with a winning move.

use grundy_core::{Error, Result};

use crate::drawing::{Align, BLACK, Drawing, Point, Rect, Rgb, Shape, Symbol, Text, WHITE, curve};
use crate::page::{Head, Key, MARGIN};
use crate::theme::{SHADE, Theme};
use crate::{Options, font, words};

/// The most counters, lines, squares or boxes in one direction.
const MOST: i128 = 100;

/// How a position's numbers are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Board {
    /// Columns of counters.
    Heaps,
    /// Rows of lines, of which a move crosses some out and so may split the row. Numbers after
    /// the first `rows` are not heaps, and are not drawn.
    Lines { rows: usize },
    /// The squares of coins on a strip. If `open`, square 0 is off the strip.
    Strip { open: bool },
    /// The rows of a bar of chocolate.
    Bar,
    /// Each number's code in base 2 or −2, as dots in boxes. `parity` marks the odd columns.
    Dots { base: i8, parity: bool },
}

/// A solved position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    pub title: String,
    pub board: Board,
    pub position: Vec<i128>,
    /// Whether the next player wins.
    pub wins: bool,
    /// The position after a winning move. A split heap's parts take its place.
    pub after: Option<Vec<i128>>,
}

impl Scene {
    /// Whether the move puts a counter where there was none.
    fn adds(&self) -> bool {
        let mut pairs = self.position.iter().zip(self.after.iter().flatten());
        pairs.any(|(&before, &after)| match self.board {
            Board::Heaps => after > before,
            Board::Dots { base, .. } => {
                let [before, after] = [before, after].map(|pile| code(pile, base.into()));
                after.iter().enumerate().any(|(i, &dot)| dot && before.get(i) != Some(&true))
            }
            _ => false,
        })
    }
}

/// A page whose picture is measured in units, such as one square of a strip.
struct Sheet {
    drawing: Drawing,
    theme: &'static Theme,
    corner: Point,
    unit: f64,
    size: f64,
}

impl Sheet {
    /// A page for a picture of `units` across and down, beside labels `left` points wide.
    fn new(scene: &Scene, options: &Options, units: Point, left: f64, key: Symbol) -> Result<Self> {
        let verdict = match scene.wins {
            true => "N-position: the next player wins",
            false => "P-position: the next player loses",
        };
        let mut keys = vec![Key::note(verdict)];
        if let Some(after) = &scene.after {
            let after: Vec<_> = after.iter().map(|n| n.to_string().replace('-', "−")).collect();
            let text = format!("winning move, to ({})", after.join(", "));
            keys.push(Key::new(key, options.theme.accent, text));
            keys.extend(
                scene.adds().then(|| Key::new(Symbol::Ring, options.theme.accent, "put in")),
            );
        }
        let head = Head::new(options, &scene.title, &keys);
        let (page, top) = (options.size, head.height() + 2.0);
        let tallest = page.height.unwrap_or(0.9 * page.width) - top - MARGIN;
        let unit = ((page.width - 2.0 * MARGIN - left) / units.0).min(tallest / units.1);
        let unit = unit.min(2.4 * options.font_size);
        if unit < 0.3 * options.font_size {
            return Err(options.too_small());
        }
        let height = page.height.unwrap_or(top + unit * units.1 + MARGIN);
        let mut drawing = Drawing::blank(options, height);
        let start = (page.width - left - unit * units.0) / 2.0;
        head.draw_centred(&mut drawing);
        let size = options.small().min(0.85 * unit);
        Ok(Self { drawing, theme: options.theme, corner: (start + left, top), unit, size })
    }

    fn at(&self, (x, y): Point) -> Point {
        (self.corner.0 + x * self.unit, self.corner.1 + y * self.unit)
    }

    fn square(&mut self, role: &'static str, ground: Rgb, (x, y): Point, height: f64) {
        let rect = Rect::between(self.at((x, y)), self.at((x + 1.0, y + height)));
        self.drawing.add(role, ground, Shape::Box(rect));
        self.drawing.add("outline", BLACK, Shape::Frame(rect, 0.5));
    }

    fn symbol(&mut self, role: &'static str, colour: Rgb, symbol: Symbol, at: Point, radius: f64) {
        self.drawing.symbol(role, colour, symbol, self.at(at), radius * self.unit);
    }

    /// A counter that is there before the move, after it, or both.
    fn counter(&mut self, at: Point, radius: f64, before: bool, after: bool) {
        let Theme { data, accent, .. } = *self.theme;
        match (before, after) {
            (true, true) => self.symbol("counter", data, Symbol::Dot, at, radius),
            (true, false) => {
                self.symbol("counter", data.map(|part| 170 + part / 3), Symbol::Dot, at, radius);
                self.symbol("taken", accent, Symbol::Cross, at, radius);
            }
            (false, true) => self.symbol("added", accent, Symbol::Ring, at, 0.92 * radius),
            (false, false) => {}
        }
    }

    /// Writes `texts` under or over columns, each in `room` units; the smaller, the longer they are.
    fn numbers(&mut self, texts: &[(Point, String)], room: f64) {
        let widest = font::widest(texts.iter().map(|(_, text)| text), 1.0);
        let size = self.size.min(0.88 * room * self.unit / widest);
        for (at, text) in texts {
            self.drawing.text("number", BLACK, Text::new(text, self.at(*at), size, Align::Middle));
        }
    }

    /// Writes `text` to the left of the row at `y`.
    fn row_label(&mut self, text: &str, y: f64) {
        let (x, y) = self.at((0.0, y));
        self.drawing.text("number", BLACK, Text::new(text, (x - 4.0, y), self.size, Align::End));
    }
}

pub fn draw(scene: &Scene, options: &Options) -> Result<Drawing> {
    options.check()?;
    if scene.position.is_empty() {
        return Err(Error::input("the position is empty, so there is nothing to draw"));
    }
    let after = scene.after.as_deref().unwrap_or(&scene.position);
    let numbers = || scene.position.iter().chain(after);
    let sized = !matches!(scene.board, Board::Dots { .. });
    if scene.position.len() as i128 > MOST || (sized && numbers().any(|&n| n > MOST)) {
        return Err(Error::limit(format!(
            "a drawn position has at most {MOST} numbers, of at most {MOST} unless they are dots"
        )));
    }
    if numbers().any(|&n| n < 0) && !matches!(scene.board, Board::Dots { base: -2, .. }) {
        return Err(Error::input("a negative pile can only be drawn as dots in base -2"));
    }
    if after.len() != scene.position.len()
        && !matches!(scene.board, Board::Lines { .. } | Board::Bar)
    {
        return Err(Error::input("the winning move splits a heap, which only lines can show"));
    }
    let changes = || scene.position.iter().zip(after).filter(|(before, after)| before != after);
    let one_shrinks = after.len() > scene.position.len()
        || (changes().count() <= 1 && changes().all(|(before, after)| after < before));
    if matches!(scene.board, Board::Lines { rows: 2.. } | Board::Strip { .. }) && !one_shrinks {
        return Err(Error::input("the winning move changes several heaps, so draw them as heaps"));
    }
    let sheet = match scene.board {
        Board::Heaps => heaps(scene, after, options),
        Board::Lines { rows } => lines(scene, after, rows, options),
        Board::Strip { open } => strip(scene, after, open, options),
        Board::Bar => bar(scene, after, options),
        Board::Dots { base, parity } => dots(scene, after, base.into(), parity, options),
    };
    Ok(sheet?.drawing)
}

fn largest(scene: &Scene, after: &[i128]) -> i128 {
    scene.position.iter().chain(after).copied().max().unwrap_or(0)
}

/// "7", or "7 → 2" if the move changes it.
fn change(before: i128, after: i128) -> String {
    match before == after {
        true => words::whole(before),
        false => format!("{} → {}", words::whole(before), words::whole(after)),
    }
}

fn heaps(scene: &Scene, after: &[i128], options: &Options) -> Result<Sheet> {
    const STEP: f64 = 0.56;
    let floor = STEP * largest(scene, after) as f64 + 0.1;
    // A tall heap makes the units small, but its number must stay legible.
    let (pitch, foot) = (1.6 + floor / 7.0, 0.9 + floor / 16.0);
    let width = pitch * after.len() as f64;
    let mut sheet = Sheet::new(scene, options, (width, floor + foot), 0.0, Symbol::Cross)?;
    sheet.size = options.small().min(0.8 * foot * sheet.unit);
    sheet.drawing.line("floor", BLACK, sheet.at((0.0, floor)), sheet.at((width, floor)), 0.5);
    let mut labels = Vec::new();
    for (i, (&before, &after)) in scene.position.iter().zip(after).enumerate() {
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

fn lines(scene: &Scene, after: &[i128], rows: usize, options: &Options) -> Result<Sheet> {
    const STEP: f64 = 0.5;
    let [rows, after] = [&scene.position, after].map(|all| &all[..rows.min(all.len())]);
    let units = (STEP * (largest(scene, after) + 1) as f64, 1.2 * rows.len() as f64);
    let left = font::widest(rows.iter().map(|&row| words::whole(row)), options.small()) + 4.0;
    let mut sheet = Sheet::new(scene, options, units, left, Symbol::Dash)?;
    let Theme { data, accent, .. } = *options.theme;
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

fn strip(scene: &Scene, after: &[i128], open: bool, options: &Options) -> Result<Sheet> {
    const STEP: f64 = 0.62;
    let coins = |position: &[i128], square: i128| position.iter().filter(|&&c| c == square).count();
    let squares = 0..=largest(scene, after).max(2) + 1;
    let most = |square| coins(&scene.position, square).max(coins(after, square));
    let depth = 0.38 + STEP * squares.clone().map(most).max().unwrap_or(0).max(1) as f64;
    let length = *squares.end() as f64 + 1.0;
    let sky = if scene.after.is_some() { 0.7 + length / 25.0 } else { 0.1 };
    let mut sheet = Sheet::new(scene, options, (length, sky + depth + 0.85), 0.0, Symbol::Dash)?;
    let Theme { data, accent, .. } = *options.theme;
    let (mut labels, mut from, mut to) = (Vec::new(), None, None);
    for square in squares {
        let (x, off) = (square as f64, open && square == 0);
        if !off {
            sheet.square("square", WHITE, (x, sky), depth);
        }
        labels.push((
            (x + 0.5, sky + depth + 0.45),
            if off { "off".into() } else { words::whole(square) },
        ));
        let (before, after) = (coins(&scene.position, square), coins(after, square));
        for coin in 0..before.max(after) {
            let at = (x + 0.5, sky + depth - 0.5 - STEP * coin as f64);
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
        let apex = (sky - 0.25 - 0.1 * (from.0 - to.0).abs()).max(0.1);
        let pull = ((from.0 + to.0) / 2.0, 2.0 * apex - (from.1 + to.1) / 2.0);
        let path = curve(sheet.at(from), sheet.at(pull), sheet.at(to));
        sheet.drawing.arrow("move", accent, path, (0.05 * sheet.unit).max(0.5));
    }
    Ok(sheet)
}

fn bar(scene: &Scene, after: &[i128], options: &Options) -> Result<Sheet> {
    let units = (largest(scene, after).max(1) as f64, scene.position.len() as f64);
    let mut sheet = Sheet::new(scene, options, units, 0.0, Symbol::Cross)?;
    for (i, &row) in scene.position.iter().enumerate() {
        for square in 0..row {
            let (x, y) = (square as f64, i as f64);
            let eaten = square >= after.get(i).copied().unwrap_or(0);
            sheet.square("square", if eaten { WHITE } else { SHADE }, (x, y), 1.0);
            if eaten {
                sheet.symbol(
                    "taken",
                    options.theme.accent,
                    Symbol::Cross,
                    (x + 0.5, y + 0.5),
                    0.26,
                );
            }
        }
    }
    let poison = Text::new("☠", sheet.at((0.5, 0.5)), 0.7 * sheet.unit, Align::Middle);
    sheet.drawing.text("poison", BLACK, poison);
    Ok(sheet)
}

/// The digits of `number`, from the units up.
fn code(mut number: i128, base: i128) -> Vec<bool> {
    let mut digits = Vec::new();
    while number != 0 {
        digits.push(number & 1 == 1);
        number = (number >> 1) * base.signum();
    }
    digits
}

fn dots(
    scene: &Scene,
    after: &[i128],
    base: i128,
    parity: bool,
    options: &Options,
) -> Result<Sheet> {
    let piles = || scene.position.iter().copied().zip(after.iter().copied());
    let codes: Vec<_> = piles().map(|(a, b)| (code(a, base), code(b, base))).collect();
    let boxes = codes.iter().map(|(a, b)| a.len().max(b.len())).max().unwrap_or(0).max(1);
    let labels: Vec<_> = piles().map(|(before, after)| change(before, after)).collect();
    let left = font::widest(&labels, options.small()) + 4.0;
    let units = (boxes as f64, 0.8 + 1.15 * codes.len() as f64 + if parity { 0.7 } else { 0.0 });
    let mut sheet = Sheet::new(scene, options, units, left, Symbol::Cross)?;
    let has = |code: &[bool], place: usize| code.get(place).is_some_and(|&dot| dot);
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
            sheet.square(
                if odd { "odd-box" } else { "box" },
                if odd { SHADE } else { WHITE },
                (x, y),
                1.0,
            );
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
