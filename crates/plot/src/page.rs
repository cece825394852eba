//! The top of every figure: its title and its legend.

use crate::PlotSettings;
use crate::drawing::Drawing;
use crate::font::LEADING;
use crate::geometry::{Align, Symbol, Text};
use crate::layers::{Captioning, LegendKey};
use crate::theme::BLACK;

/// Free points at the page's edges.
pub const MARGIN: f64 = 2.5;

/// A title and a legend, broken into lines. They stand above the plot, so they hide nothing.
pub struct Header {
    /// The same, unbroken.
    pub caption: Captioning,
    title: Vec<String>,
    /// Each line's entries, with their distances from its start.
    lines: Vec<Vec<(f64, LegendKey)>>,
    width: f64,
    sizes: (f64, f64),
}

impl Header {
    /// `title` is used unless the options have one.
    pub fn new(settings: &PlotSettings, title: &str, keys: &[LegendKey]) -> Self {
        let room = settings.size.width - 2.0 * MARGIN;
        let (large, small) = (settings.font_size, settings.small());
        let keys = if settings.given.no_legend { &[] } else { keys };
        let title = settings.given.title.as_deref().unwrap_or(title);
        let caption = Captioning { title: title.into(), keys: keys.into(), bar: None };
        let title = settings.lines(title, large, room);
        let mut width = settings.font.widest(&title, large);
        let mut lines: Vec<Vec<(f64, LegendKey)>> = Vec::new();
        let mut used = f64::INFINITY;
        for key in keys {
            let indent = key.indent(small);
            for (i, text) in settings.lines(&key.text, small, room - indent).into_iter().enumerate()
            {
                let length = indent + settings.font.width(&text, small);
                if i > 0 || used + length > room {
                    lines.push(Vec::new());
                    used = 0.0;
                }
                let entry = match i {
                    0 => (used, LegendKey { text, ..key.clone() }),
                    _ => (indent, LegendKey::note(text)),
                };
                lines.iter_mut().last().into_iter().zip([entry]).for_each(|(l, e)| l.push(e));
                width = width.max(used + length);
                used += length + 1.2 * small;
            }
        }
        Self { caption, title, lines, width, sizes: (large, small) }
    }

    /// From the top of the page to where the plot may start.
    pub fn height(&self) -> f64 {
        let (large, small) = self.sizes;
        let text = LEADING * (self.title.len() as f64 * large + self.lines.len() as f64 * small);
        let gaps = [self.title.is_empty(), self.lines.is_empty()].map(|none| f64::from(!none));
        MARGIN + text + 0.3 * large * (gaps[0] + gaps[1])
    }

    /// A page with this at its top, for a picture that has no axes to line up with.
    pub fn page(&self, settings: &PlotSettings, height: f64) -> Drawing {
        let mut drawing = Drawing::blank(settings, height);
        drawing.caption = self.caption.clone();
        self.draw(&mut drawing, (settings.size.width - self.width) / 2.0);
        drawing
    }

    /// Draws from `left` on, or as near to it as the page allows.
    pub fn draw(&self, drawing: &mut Drawing, left: f64) {
        let (large, small) = self.sizes;
        let left = left.min(drawing.width - MARGIN - self.width).max(MARGIN);
        let mut top = MARGIN;
        for line in &self.title {
            let text = Text::new(line, (left, top + 0.55 * large), large, Align::Start);
            drawing.text("title", BLACK, text);
            top += LEADING * large;
        }
        top += if self.title.is_empty() { 0.0 } else { 0.3 * large };
        for line in &self.lines {
            let y = top + 0.55 * small;
            for (offset, key) in line {
                for &(symbol, colour) in &key.symbols {
                    let reach = match symbol {
                        Symbol::Square | Symbol::Frame => 0.44,
                        Symbol::Dot => 0.2,
                        Symbol::Dash => 0.38,
                        _ => 0.28,
                    };
                    let at = (left + offset + 0.45 * small, y);
                    drawing.symbol("key", colour, symbol, at, reach * small);
                }
                let at = (left + offset + key.indent(small), y);
                drawing.text("legend", BLACK, Text::new(&key.text, at, small, Align::Start));
            }
            top += LEADING * small;
        }
    }
}
