//! The one typeface, which is part of the program: its measures and its outlines.

use std::fmt::Write;
use std::sync::LazyLock;

use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};
use rustybuzz::{Direction, Face, ShapePlan, UnicodeBuffer, script};

/// Heights, as parts of the font size.
pub const DIGIT_HEIGHT: f64 = 0.73;
pub const ASCENT: f64 = 0.78;
pub const DESCENT: f64 = 0.2;
/// From one baseline to the next.
pub const LEADING: f64 = 1.3;

/// The font's own units in one font size.
pub const UNITS: f64 = 2048.0;

pub fn bytes() -> &'static [u8] {
    dejavu::sans_condensed::regular()
}

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::from_slice(bytes(), 0).expect("the built-in font is whole"));

/// Planning costs more than shaping a short label, so plain text shares one plan.
static LATIN: LazyLock<ShapePlan> =
    LazyLock::new(|| ShapePlan::new(&FACE, Direction::LeftToRight, Some(script::LATIN), None, &[]));

/// The first character of `text` that the font cannot show.
pub fn missing(text: &str) -> Option<char> {
    text.chars().find(|&c| !c.is_whitespace() && !has(c))
}

fn has(c: char) -> bool {
    !c.is_control() && FACE.glyph_index(c).is_some()
}

/// `text` on one line, with a stand-in for each character that the font lacks.
pub fn printable(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.chars().map(|c| if has(c) { c } else { char::REPLACEMENT_CHARACTER }).collect()
}

/// The glyphs of `text`, each with its offsets right and up, and their width, in [`UNITS`].
pub fn glyphs(text: &str) -> (Vec<(u16, i32, i32)>, i32) {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    let shaped = if text.is_ascii() {
        buffer.set_script(script::LATIN);
        buffer.set_direction(Direction::LeftToRight);
        rustybuzz::shape_with_plan(&FACE, &LATIN, buffer)
    } else {
        rustybuzz::shape(&FACE, &[], buffer)
    };
    let mut pen = 0;
    let placed = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, place)| {
        pen += place.x_advance;
        (glyph.glyph_id as u16, pen - place.x_advance + place.x_offset, place.y_offset)
    });
    (placed.collect(), pen)
}

/// The width of `text`, in points.
pub fn width(text: &str, size: f64) -> f64 {
    f64::from(glyphs(text).1) * size / UNITS
}

/// The width of the widest of `texts`.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// `text` broken into lines no wider than `room`, at spaces where it can be.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for c in printable(paragraph).chars() {
            line.push(c);
            if c != ' ' && line.chars().nth(1).is_some() && width(&line, size) > room {
                let last = line.len() - c.len_utf8();
                let gap = line[..last].rfind(' ').or_else(|| line[..last].rfind(','));
                let rest = line.split_off(gap.map_or(last, |at| at + 1));
                lines.push(line.trim_end().to_owned());
                line = rest;
            }
        }
        lines.extend((!line.is_empty()).then_some(line));
    }
    lines
}

/// A glyph's outline as SVG path data, in [`UNITS`] with y upwards.
pub fn outline(glyph: u16) -> String {
    struct Path(String);
    impl OutlineBuilder for Path {
        fn move_to(&mut self, x: f32, y: f32) {
            write!(self.0, "M{x} {y}").ok();
        }
        fn line_to(&mut self, x: f32, y: f32) {
            write!(self.0, "L{x} {y}").ok();
        }
        fn quad_to(&mut self, a: f32, b: f32, x: f32, y: f32) {
            write!(self.0, "Q{a} {b} {x} {y}").ok();
        }
        fn curve_to(&mut self, a: f32, b: f32, c: f32, d: f32, x: f32, y: f32) {
            write!(self.0, "C{a} {b} {c} {d} {x} {y}").ok();
        }
        fn close(&mut self) {
            self.0.push('Z');
        }
    }
    let mut path = Path(String::new());
    FACE.outline_glyph(GlyphId(glyph), &mut path);
    path.0
}
