//! The typefaces, which are part of the program: their measures and their outlines.
//!
//! A variable is one of Unicode's italic letters, and is set as the plain letter of a slanted face.

use std::fmt::Write;
use std::sync::OnceLock;

use grundy_core::typeset::{formulas, is_variable, upright};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};
use rustybuzz::{Direction, ShapePlan, UnicodeBuffer, script};
use serde::{Deserialize, Serialize};

/// Heights, as parts of the font size.
pub const DIGIT_HEIGHT: f64 = 0.73;
pub const ASCENT: f64 = 0.78;
pub const DESCENT: f64 = 0.2;
/// From one baseline to the next.
pub const LEADING: f64 = 1.3;

/// A face's own units in one font size.
pub const UNITS: f64 = 2048.0;

const RELATIONS: [char; 3] = ['=', '⊆', '∈'];

crate::choice! {
    /// The typeface of a figure.
    #[derive(Serialize, Deserialize)]
    Font, "font" {
        /// DejaVu Sans Condensed.
        Sans = ["sans", "sans-serif"],
        /// DejaVu Serif Condensed.
        Serif = ["serif", "roman"],
    }
}

/// One style of a font.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    pub serif: bool,
    pub italic: bool,
}

/// It has the most characters, and stands in where another face lacks one.
const PLAIN: Face = Face { serif: false, italic: false };

/// A face that is ready for use. Planning costs more than shaping a short label, so plain text
/// shares one plan.
type Loaded = (rustybuzz::Face<'static>, ShapePlan);

static FACES: [OnceLock<Loaded>; 4] = [const { OnceLock::new() }; 4];

impl Face {
    pub fn number(self) -> usize {
        2 * usize::from(self.serif) + usize::from(self.italic)
    }

    pub fn bytes(self) -> &'static [u8] {
        match (self.serif, self.italic) {
            (false, false) => dejavu::sans_condensed::regular(),
            (false, true) => dejavu::sans_condensed::oblique(),
            (true, false) => dejavu::serif_condensed::regular(),
            (true, true) => dejavu::serif_condensed::italic(),
        }
    }

    fn loaded(self) -> &'static Loaded {
        FACES[self.number()].get_or_init(|| {
            let face = rustybuzz::Face::from_slice(self.bytes(), 0).expect("the font is whole");
            let plan =
                ShapePlan::new(&face, Direction::LeftToRight, Some(script::LATIN), None, &[]);
            (face, plan)
        })
    }

    fn has(self, c: char) -> bool {
        !c.is_control() && self.loaded().0.glyph_index(upright(c)).is_some()
    }

    /// The glyphs of `text`, each with its offsets right and up, and their width, in [`UNITS`].
    pub fn glyphs(self, text: &str) -> (Vec<(u16, i32, i32)>, i32) {
        let (face, latin) = self.loaded();
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        let shaped = if text.is_ascii() {
            buffer.set_script(script::LATIN);
            buffer.set_direction(Direction::LeftToRight);
            rustybuzz::shape_with_plan(face, latin, buffer)
        } else {
            rustybuzz::shape(face, &[], buffer)
        };
        let mut pen = 0;
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        let placed = glyphs.map(|(glyph, place)| {
            pen += place.x_advance;
            (glyph.glyph_id as u16, pen - place.x_advance + place.x_offset, place.y_offset)
        });
        (placed.collect(), pen)
    }

    /// A glyph's outline as SVG path data, in [`UNITS`] with y upwards.
    pub fn outline(self, glyph: u16) -> String {
        let mut path = Outline(String::new());
        self.loaded().0.outline_glyph(GlyphId(glyph), &mut path);
        path.0
    }
}

/// The first character of `text` that no font can show.
pub fn missing(text: &str) -> Option<char> {
    text.chars().find(|&c| !c.is_whitespace() && !PLAIN.has(c))
}

/// `text` on one line, with a stand-in for each character that the fonts lack.
pub fn printable(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.chars().map(|c| if PLAIN.has(c) { c } else { char::REPLACEMENT_CHARACTER }).collect()
}

impl Font {
    /// `text` as runs of one face each.
    pub(crate) fn runs(self, text: &str) -> Vec<(Face, String)> {
        let mut runs: Vec<(Face, String)> = Vec::new();
        for c in text.chars() {
            let face = Face { serif: self == Self::Serif, italic: is_variable(c) };
            let face = if c.is_ascii() || face.has(c) { face } else { PLAIN };
            match runs.last_mut() {
                Some((last, run)) if *last == face => run.push(upright(c)),
                _ => runs.push((face, upright(c).into())),
            }
        }
        runs
    }

    /// The width of `text`, in points.
    pub(crate) fn width(self, text: &str, size: f64) -> f64 {
        let units: i32 = self.runs(text).iter().map(|(face, run)| face.glyphs(run).1).sum();
        f64::from(units) * size / UNITS
    }

    /// The width of the widest of `texts`.
    pub(crate) fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref(), size)).fold(0.0, f64::max)
    }

    /// `text` broken into lines no wider than `room`, at spaces where it can be. With `math`, no
    /// formula is broken.
    pub(crate) fn wrap(self, text: &str, size: f64, room: f64, math: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let math = math && formulas(paragraph).is_some();
            let mut line = String::new();
            for c in printable(paragraph).chars() {
                line.push(c);
                if c == ' ' || line.chars().nth(1).is_none() || self.width(&line, size) <= room {
                    continue;
                }
                let last = line.len() - c.len_utf8();
                let after = |sign| line[..last].rmatch_indices(sign).map(|(at, _)| at + 1);
                // A set stays whole and with its letter, if a line can hold it.
                let is_between = |&cut: &usize| {
                    let (before, after) = line.split_at(cut);
                    before.matches('{').count() == before.matches('}').count()
                        && !before.trim_end().ends_with(RELATIONS)
                        && !after.starts_with(RELATIONS)
                };
                let spaces = after(' ').filter(is_between).chain(after(' '));
                let mut cuts = spaces.chain(after(',')).chain([last]);
                if let Some(cut) = cuts.find(|&cut| !math || formulas(&line[..cut]).is_some()) {
                    let rest = line.split_off(cut);
                    lines.push(line.trim_end().to_owned());
                    line = rest;
                }
            }
            lines.extend((!line.is_empty()).then_some(line));
        }
        lines
    }
}

struct Outline(String);

impl OutlineBuilder for Outline {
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
