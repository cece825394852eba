//! The automaton of a theorem: a diagram if one can be read, and else a table of its transitions.
//!
//! `letters.rs` words the arrows, `places.rs` places the states, and `routes.rs` finds a way for each
//! arrow and its label. Nothing is left out of either form.

mod letters;
mod places;
mod routes;

use letters::Arrow;
pub use letters::{ShownAutomaton, TransitionTable};
use routes::{Diagram, Measures};

use grundy_core::words::series;

use super::prelude::*;
use crate::font::LEADING;
use crate::notation::variable;
use crate::theme::GUIDE;

/// No diagram is tried past so many states or arrows.
const MOST_STATES: usize = 30;
const MOST_ARROWS: usize = 90;
/// The widths that a diagram tries, as multiples of the usual one, unless the author has given one.
const WIDTHS: [f64; 2] = [1.0, 4.0 / 3.0];
/// The placings that are tried at each width.
const TRIES: u64 = 6;
/// The most height of a table, in widths, unless the author has given one.
const TALLEST: f64 = 1.6;

pub fn draw(automaton: &ShownAutomaton, settings: &PlotSettings) -> Result<Drawing> {
    let of_plots = ["x", "y", "color", "xlim", "ylim", "curve"];
    if let Some(name) = of_plots.into_iter().find(|name| settings.is_given(name)) {
        return Err(Error::input(format!("{} has no meaning for an automaton", argument(name))));
    }
    let widths = if settings.given.figsize.is_some() { &WIDTHS[..1] } else { &WIDTHS };
    let each = widths.iter().map(|share| {
        let mut wider = settings.clone();
        wider.size.width *= share;
        wider
    });
    let mut sizes = each.filter(|settings| settings.check().is_ok());
    let drawing = sizes.clone().find_map(|settings| diagram(automaton, &settings));
    drawing.or_else(|| sizes.find_map(|settings| table(automaton, &settings))).ok_or_else(|| {
        Error::limit(format!(
            "the theorem is proved, but its automaton of {} is too large for a figure of this \
             size; raise {}, or give {} a .json file for the certificate",
            words::counted(automaton.accepts.len(), "state"),
            argument("figsize"),
            argument("out"),
        ))
    })
}

/// A page with the title above the picture and the caption below it.
struct Page<'a> {
    settings: &'a PlotSettings,
    header: Header,
    caption: Vec<String>,
}

impl<'a> Page<'a> {
    /// The first of the `notes` joins the reading, and the others have lines of their own.
    fn new(automaton: &ShownAutomaton, notes: &[String], settings: &'a PlotSettings) -> Self {
        let names = Vec::from_iter(automaton.tracks.iter().map(|name| variable(name)));
        let letter = match names.len() {
            1 => String::new(),
            _ => format!(" A letter has one digit of each of {}.", series(&names, "and")),
        };
        let text = format!("{}{letter} {}", automaton.reading, notes.join("\n"));
        // The arrows cannot be read without the notes after the first.
        let text = if settings.given.no_legend { notes[1..].join("\n") } else { text };
        let caption = settings.lines(&text, settings.small(), settings.size.width - 2.0 * MARGIN);
        Self { settings, header: Header::new(settings, &automaton.title, &[]), caption }
    }

    fn text_height(&self) -> f64 {
        let caption = LEADING * self.settings.small() * self.caption.len() as f64;
        self.header.height() + self.settings.small() + caption + MARGIN
    }

    /// The most height of the picture.
    fn room(&self) -> f64 {
        let size = self.settings.size;
        size.height.unwrap_or(TALLEST * size.width) - self.text_height()
    }

    /// The page for a picture of this height, and where the picture's top is.
    fn open(&self, height: f64) -> (Drawing, f64) {
        let small = self.settings.small();
        let mut drawing = self.header.page(self.settings, self.text_height() + height);
        let spare = drawing.height - self.text_height() - height;
        let width = self.settings.font.widest(&self.caption, small);
        for (line, up) in self.caption.iter().zip((0..self.caption.len()).rev()) {
            let y = drawing.height - MARGIN - LEADING * small * (up as f64 + 0.5);
            let at = ((drawing.width - width) / 2.0, y);
            drawing.text("caption", BLACK, Text::new(line, at, small, Align::Start));
        }
        (drawing, self.header.height() + 0.3 * small + spare / 2.0)
    }
}

fn draw_state(drawing: &mut Drawing, name: Text, radius: f64, accepts: bool) {
    drawing.add("state", BLACK, Geometry::Ring(name.at, radius, 0.6));
    if accepts {
        drawing.add("accepting", BLACK, Geometry::Ring(name.at, 0.8 * radius, 0.6));
    }
    drawing.text("state-name", BLACK, name);
}

fn diagram(automaton: &ShownAutomaton, settings: &PlotSettings) -> Option<Drawing> {
    let states = Some(automaton.accepts.len()).filter(|&states| states <= MOST_STATES)?;
    let (arrows, notes) = automaton.arrows().filter(|(arrows, _)| arrows.len() <= MOST_ARROWS)?;
    let (page, small) = (Page::new(automaton, &notes, settings), settings.small());
    let size = small * if states > 12 { 0.875 } else { 1.0 };
    let label = |Arrow { lines, .. }: &Arrow| {
        (settings.font.widest(lines, size) + 0.3 * size, (1.1 * lines.len() as f64 + 0.1) * size)
    };
    let measures = Measures {
        radius: 1.15 * small,
        labels: arrows.iter().map(label).collect(),
        room: (settings.size.width - 2.0 * MARGIN, page.room()),
    };
    let tries = (0..TRIES).filter_map(|seed| Diagram::new(states, &arrows, &measures, seed));
    let diagram = tries.min_by(|a, b| a.clutter.total_cmp(&b.clutter))?;

    let (mut drawing, top) = page.open(diagram.bounds.height());
    let shift = (drawing.width / 2.0 - diagram.bounds.centre().0, top - diagram.bounds.top);
    let moved = |&(x, y): &Point| (x + shift.0, y + shift.1);
    let ink = settings.palette.data;
    drawing.arrow("start", BLACK, diagram.start.iter().map(moved).collect(), 0.8);
    for way in &diagram.ways {
        drawing.arrow("transition", ink, way.path.iter().map(moved).collect(), 0.75);
    }
    for (way, Arrow { lines, .. }) in diagram.ways.iter().zip(&arrows) {
        let (x, y) = moved(&way.label.centre());
        let ground = Rect::around((x, y), way.label.width(), way.label.height());
        drawing.add("halo", WHITE, Geometry::Box(ground));
        for (at, line) in lines.iter().enumerate() {
            let down = 1.1 * size * (at as f64 - (lines.len() - 1) as f64 / 2.0);
            drawing.text("letters", BLACK, Text::new(line, (x, y + down), size, Align::Middle));
        }
    }
    for (state, centre) in diagram.centres.iter().enumerate() {
        let name = Text::new(&state.to_string(), moved(centre), small, Align::Middle);
        draw_state(&mut drawing, name, measures.radius, automaton.accepts[state]);
    }
    Some(drawing)
}

/// A column a state and a row a letter, folded into panels.
fn table(automaton: &ShownAutomaton, settings: &PlotSettings) -> Option<Drawing> {
    let TransitionTable { letters, next } = automaton.table()?;
    let note = "The table gives the next state; a blank, or a letter with no row, rejects. State 0 is \
                the start, and those that accept are ringed.";
    let (page, small) = (Page::new(automaton, &[note.into()], settings), settings.small());
    let ring = settings.font.width(&next.len().to_string(), small).max(small) + 0.5 * small;
    let (cell, row) = (ring + 0.3 * small, LEADING * small);
    let side = settings.font.widest(letters.iter().map(String::as_str).chain(["state"]), small);
    let side = side + small;
    let most = ((settings.size.width - 2.0 * MARGIN - side) / cell) as usize;
    let panels = next.len().div_ceil(Some(most).filter(|&most| most > 0)?);
    let (columns, panel) = (next.len().div_ceil(panels), cell + row * letters.len() as f64 + small);
    let height = Some(panel * panels as f64 - small).filter(|&height| height <= page.room())?;

    let (mut drawing, top) = page.open(height);
    let left = (drawing.width - side - cell * columns as f64) / 2.0;
    for (state, targets) in next.iter().enumerate() {
        let top = top + panel * (state / columns) as f64;
        let x = left + side + cell * ((state % columns) as f64 + 0.5);
        let y = |letter: usize| top + cell + row * (letter as f64 + 0.6);
        let text = |text: &str, at: Point| Text::new(text, at, small, Align::Middle);
        if state % columns == 0 {
            let right = left + side + cell * columns.min(next.len() - state) as f64;
            drawing.line("rule", BLACK, (left, top + cell), (right, top + cell), 0.5);
            drawing.text("heading", MUTED, text("state", (left + side / 2.0, top + cell / 2.0)));
            for (at, letter) in letters.iter().enumerate() {
                let below = y(at) + row / 2.0;
                drawing.line("guide", GUIDE, (left, below), (right, below), 0.3);
                let letter = text(letter, (left + side / 2.0, y(at)));
                drawing.text("letters", settings.palette.data, letter);
            }
        }
        let name = text(&state.to_string(), (x, top + cell / 2.0));
        if automaton.accepts[state] {
            drawing.add("accepting", BLACK, Geometry::Ring(name.at, ring / 2.0, 0.6));
        }
        drawing.text("state-name", BLACK, name);
        for (at, to) in targets.iter().enumerate().filter_map(|(at, to)| Some((at, (*to)?))) {
            drawing.text("next", BLACK, text(&to.to_string(), (x, y(at))));
        }
    }
    Some(drawing)
}
