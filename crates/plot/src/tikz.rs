//! From a drawing to a TikZ picture, whose text the paper's own LaTeX sets.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use grundy_core::Result;
use grundy_core::typeset::{Setter, typeset};

use crate::drawing::Drawing;
use crate::geometry::{Align, Geometry, Mark, Point, Rect, Text};
use crate::theme::Rgb;

/// The most shapes and text nodes of a picture, past which its longest runs go in images: TeX takes
/// a millisecond for each, and its memory holds only some tens of thousands.
const MOST_MARKS: usize = 2000;
/// Fewer than this are not worth an image.
const FEWEST_PAINTED: usize = 20;

/// The sizes of LaTeX's own fonts. It warns of any other.
const SIZES: [f64; 12] = [5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 10.95, 12.0, 14.4, 17.28, 20.74, 24.88];

/// A picture, and the images that it includes.
pub struct Tikz {
    pub source: String,
    /// The name and the bytes of each PNG, which belongs in the picture's folder.
    pub images: Vec<(String, Vec<u8>)>,
}

/// Marks that follow one another.
struct MarkRun<'a> {
    marks: &'a [Mark],
    /// Whether its shapes go in an image, and whether its text does.
    is_painted: [bool; 2],
}

impl Drawing {
    /// The names of the images start with `stem`.
    pub fn tikz(&self, stem: &str) -> Result<Tikz> {
        // LaTeX reads any other character of a name as a command, or not at all.
        let spell = |c: char| match c.is_ascii_alphanumeric() || "-_".contains(c) {
            true => c.to_string(),
            false => format!("_{:x}", u32::from(c)),
        };
        let stem: String = stem.chars().map(spell).collect();
        let (mut body, mut images, mut colours) = (String::new(), Vec::new(), BTreeSet::new());
        let mut include = |body: &mut String, rect: Rect, png: Vec<u8>| {
            let name = format!("{stem}-layer{}.png", images.len() + 1);
            let (width, height) = (length(rect.width()), length(rect.height()));
            let at = place((rect.left, rect.top));
            writeln!(
                body,
                "\\node[anchor=north west] at {at} \
                 {{\\includegraphics[width={width}bp,height={height}bp]{{{name}}}}};"
            )
            .ok();
            images.push((name, png));
        };
        for MarkRun { marks, is_painted } in self.runs() {
            let (painted, written): (Vec<Mark>, Vec<Mark>) =
                marks.iter().cloned().partition(|mark| is_painted[usize::from(!mark.is_shape())]);
            if !painted.is_empty() {
                let image = self.painted(&painted)?;
                include(&mut body, image.rect, image.png(self.dpi, png::Compression::Default)?);
            }
            for mark in &written {
                if let Geometry::Image(image) = &mark.geometry {
                    include(&mut body, image.rect, image.png(self.dpi, png::Compression::Default)?);
                } else {
                    colours.insert(mark.colour);
                    self.command(mark, &mut body);
                }
            }
        }

        let mut source = String::from(
            "% A figure by Grundy. It needs \\usepackage{tikz}.\n\
             \\begin{tikzpicture}[x=1bp,y=-1bp,line join=round,\
             every node/.style={inner sep=0pt,outer sep=0pt}]\n",
        );
        if !images.is_empty() {
            source += "% The images lie beside this file.\n\
                       \\ifdefined\\CurrentFilePath\\ifx\\CurrentFilePath\\empty\\else\
                       \\graphicspath{{\\CurrentFilePath/}}\\fi\\fi\n";
        }
        for colour @ [r, g, b] in colours {
            writeln!(source, "\\definecolor{{{}}}{{RGB}}{{{r},{g},{b}}}", name(colour)).ok();
        }
        let corner = place((self.width, self.height));
        writeln!(source, "\\useasboundingbox (0,0) rectangle {corner};").ok();
        Ok(Tikz { source: source + &body + "\\end{tikzpicture}%\n", images })
    }

    /// The marks in runs. Shapes go in images before any text does, which is LaTeX's to set.
    fn runs(&self) -> Vec<MarkRun<'_>> {
        // Legends, frames, titles and the labels of axes never go in an image.
        let is_data = |mark: &Mark| match mark.is_shape() {
            true => !matches!(mark.role, "key" | "frame"),
            false => matches!(mark.role, "number" | "node"),
        };
        let runs = self.marks.chunk_by(|a, b| is_data(a) && is_data(b));
        let mut runs = Vec::from_iter(runs.map(|marks| MarkRun { marks, is_painted: [false; 2] }));
        let mut left = self.marks.len();
        for (part, is_shape) in [true, false].into_iter().enumerate() {
            let count =
                |run: &MarkRun| run.marks.iter().filter(|m| m.is_shape() == is_shape).count();
            let mut longest = Vec::from_iter(runs.iter_mut().map(|run| (count(run), run)));
            longest.sort_by_key(|(count, _)| Reverse(*count));
            for (count, run) in longest {
                if left > MOST_MARKS && count >= FEWEST_PAINTED {
                    left -= count;
                    // An image lies under what is written, so text takes its shapes along.
                    run.is_painted[..=part].fill(true);
                }
            }
        }
        runs
    }

    fn command(&self, mark: &Mark, out: &mut String) {
        let ink = name(mark.colour);
        let fill = format!("\\fill[{ink}]");
        let draw = |width: f64| format!("\\draw[{ink},line width={}bp]", length(width));
        let rectangle = |r: &Rect| {
            format!("{} rectangle {}", place((r.left, r.top)), place((r.right, r.bottom)))
        };
        let circle = |at: Point, r: f64| format!("{} circle[radius={}bp]", place(at), length(r));
        let path = |points: &[Point]| {
            let mut places: Vec<_> = points.iter().copied().map(place).collect();
            places.dedup();
            Vec::from_iter(places.chunks(6).map(|line| line.join("--"))).join("\n  --")
        };
        let (verb, object) = match &mark.geometry {
            Geometry::Box(rect) => (fill, rectangle(rect)),
            Geometry::Frame(rect, width) => (draw(*width), rectangle(rect)),
            Geometry::Disc(at, r) => (fill, circle(*at, *r)),
            Geometry::Ring(at, r, width) => (draw(*width), circle(*at, *r)),
            Geometry::Line(points, width) => (draw(*width), path(points)),
            Geometry::Polygon(points) => (fill, path(points) + "--cycle"),
            Geometry::Text(text) => self.node(text, &ink),
            Geometry::Image(_) => return,
        };
        writeln!(out, "{verb} {object};").ok();
    }

    fn node(&self, text: &Text, ink: &str) -> (String, String) {
        let anchor = match text.align {
            Align::Start => "base west",
            Align::Middle => "base",
            Align::End => "base east",
        };
        let turn = if text.turned { ",rotate=90" } else { "" };
        let gap = |size: &f64| (size - text.size).abs();
        let nearest = SIZES.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let size = nearest.filter(|size| gap(size) < 0.12 * size).unwrap_or(length(text.size));
        let font = format!("\\fontsize{{{size}}}{{{size}}}\\selectfont");
        let words = typeset(&text.styled, self.math, Setter::Latex);
        (
            format!("\\node[text={ink},anchor={anchor}{turn},font={font}]"),
            format!("at {} {{{words}}}", place(text.base())),
        )
    }
}

fn name([r, g, b]: Rgb) -> String {
    format!("c{r:02X}{g:02X}{b:02X}")
}

fn length(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

fn place((x, y): Point) -> String {
    format!("({},{})", length(x), length(y))
}
