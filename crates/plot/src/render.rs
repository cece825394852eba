//! From a drawing to the bytes of an SVG, a PDF or a PNG.
//!
//! plotters writes the shapes as SVG. Text and images, which its backend cannot place exactly or
//! embed, are put between them here. The PDF and the PNG are conversions of that SVG.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use grundy_core::{Error, Result};
use plotters::prelude::{
    Circle, Color, IntoDrawingArea, PathElement, Polygon, RGBColor, Rectangle, SVGBackend,
};
use resvg::{tiny_skia, usvg};

use crate::drawing::Drawing;
use crate::font::{self, Face};
use crate::geometry::{Geometry, Image, Mark, Point, Rect, Text};
use crate::pdf_order;

/// plotters has whole coordinates only, so it draws in hundredths of a point.
const FINE: f64 = 100.0;

/// How text is written into the SVG.
#[derive(Clone, Copy, PartialEq)]
enum Letters {
    /// As outlines, which need no font, under invisible text that can be searched and copied.
    Outlines,
    /// As text, for the PDF to embed the font.
    Font,
}

impl Drawing {
    /// An SVG that needs no font.
    pub fn svg(&self) -> Result<String> {
        self.markup(&self.marks, Letters::Outlines, true)
    }

    /// A one-page PDF with the font embedded.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let tree = self.tree(&self.markup(&self.marks, Letters::Font, true)?, Letters::Font)?;
        let page = svg2pdf::PageOptions { dpi: 72.0 };
        let pdf = svg2pdf::to_pdf(&tree, Default::default(), page).map_err(failed)?;
        let mut pdf = pdf_order::ordered(&pdf).ok_or_else(|| failed("the PDF is malformed"))?;
        // Nothing here is newer than PDF 1.5, and pdfLaTeX warns of any later version.
        if pdf.starts_with(b"%PDF-1.7") {
            pdf[7] = b'5';
        }
        Ok(pdf)
    }

    /// A PNG that records its resolution, so that it prints at the figure's size.
    pub fn png(&self) -> Result<Vec<u8>> {
        let page = self.pixmap(&self.markup(&self.marks, Letters::Outlines, true)?)?;
        let size = (page.width(), page.height());
        // The page's last pixels may be partly clear, and white lies under them.
        let on_white = |p: &[u8]| [p[0], p[1], p[2]].map(|part| part.saturating_add(255 - p[3]));
        let rgb: Vec<[u8; 3]> = page.data().chunks_exact(4).map(on_white).collect();
        encode(rgb.as_flattened(), size, png::ColorType::Rgb, self.dpi, png::Compression::Default)
    }

    /// Some of the marks, on a clear page.
    pub(crate) fn painted(&self, marks: &[Mark]) -> Result<Image> {
        let page = self.pixmap(&self.markup(marks, Letters::Outlines, false)?)?;
        let (columns, rows) = (page.width() as usize, page.height() as usize);
        let corner = (columns as f64 * self.pixel(), rows as f64 * self.pixel());
        let colours = page.pixels().iter().map(|pixel| pixel.demultiply());
        let pixels = colours.map(|c| [c.red(), c.green(), c.blue(), c.alpha()]).collect();
        Ok(Image { rect: Rect::between((0.0, 0.0), corner), columns, rows, pixels })
    }

    fn pixmap(&self, svg: &str) -> Result<tiny_skia::Pixmap> {
        let scale = 1.0 / self.pixel();
        let size = ((self.width * scale).round() as u32, (self.height * scale).round() as u32);
        let mut page = tiny_skia::Pixmap::new(size.0, size.1).ok_or_else(|| failed("no pixels"))?;
        let zoom = tiny_skia::Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&self.tree(svg, Letters::Outlines)?, zoom, &mut page.as_mut());
        Ok(page)
    }

    fn tree(&self, svg: &str, letters: Letters) -> Result<usvg::Tree> {
        let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
        // Dense layers have the very pixels of a PNG, which smoothing would only blur.
        options.image_rendering = usvg::ImageRendering::OptimizeSpeed;
        if letters == Letters::Font {
            let fonts = options.fontdb_mut();
            for (serif, italic) in [(false, false), (false, true), (true, false), (true, true)] {
                let bytes = std::sync::Arc::new(Face { serif, italic }.bytes());
                let loaded = fonts.load_font_source(usvg::fontdb::Source::Binary(bytes));
                let face = loaded.first().and_then(|&id| fonts.face(id));
                let family = face.map(|face| face.families[0].0.clone()).unwrap_or_default();
                if serif {
                    fonts.set_serif_family(family)
                } else {
                    fonts.set_sans_serif_family(family)
                }
            }
        }
        usvg::Tree::from_str(svg, &options).map_err(failed)
    }

    /// The SVG of `marks`, on a white page if it is `opaque`.
    fn markup(&self, marks: &[Mark], letters: Letters, opaque: bool) -> Result<String> {
        let (width, height) = fine((self.width, self.height));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{}pt\" height=\"{}pt\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" stroke-linejoin=\"round\">\n",
            f64::from(width) / FINE,
            f64::from(height) / FINE,
        );
        if opaque {
            writeln!(svg, "<rect width=\"{width}\" height=\"{height}\" fill=\"#FFFFFF\"/>").ok();
        }
        let mut glyphs = BTreeSet::new();
        let mut body = String::new();
        for run in marks.chunk_by(|a, b| a.is_shape() && b.is_shape()) {
            match &run[0].geometry {
                Geometry::Text(text) => lettering(&mut body, text, &run[0], letters, &mut glyphs),
                Geometry::Image(image) => body += &self.picture(image, letters)?,
                _ => body += &shapes(run, (width as u32, height as u32))?,
            }
        }
        svg += "<defs>\n";
        for (face, glyph) in glyphs {
            let (name, path) = (glyph_name(face, glyph), face.outline(glyph));
            writeln!(svg, "<path id=\"{name}\" d=\"{path}\"/>").ok();
        }
        Ok(svg + "</defs>\n" + &body + "</svg>\n")
    }

    fn picture(&self, image: &Image, letters: Letters) -> Result<String> {
        // The PDF packs the pixels again, so effort here would be lost.
        let effort = match letters {
            Letters::Outlines => png::Compression::Default,
            Letters::Font => png::Compression::Fast,
        };
        let png = image.png(self.dpi, effort)?;
        let [x, y, width, height] =
            [image.rect.left, image.rect.top, image.rect.width(), image.rect.height()]
                .map(|length| length * FINE);
        Ok(format!(
            "<image x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" \
             preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{}\"/>\n",
            BASE64_STANDARD.encode(png)
        ))
    }
}

impl Image {
    pub(crate) fn png(&self, dpi: u32, effort: png::Compression) -> Result<Vec<u8>> {
        let size = (self.columns as u32, self.rows as u32);
        encode(self.pixels.as_flattened(), size, png::ColorType::Rgba, dpi, effort)
    }
}

fn failed(cause: impl Display) -> Error {
    Error::input(format!("cannot draw the figure: {cause}"))
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

/// The SVG elements of marks that are neither text nor images.
fn shapes(marks: &[Mark], size: (u32, u32)) -> Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let length = |points: f64| (points * FINE).round() as u32;
    let corners = |r: &Rect| [fine((r.left, r.top)), fine((r.right, r.bottom))];
    let path = |points: &[Point]| points.iter().copied().map(fine).collect::<Vec<_>>();
    for Mark { colour: [r, g, b], geometry, .. } in marks {
        let ink = RGBColor(*r, *g, *b);
        let pen = |width: &f64| ink.stroke_width(length(*width));
        match geometry {
            Geometry::Box(rect) => page.draw(&Rectangle::new(corners(rect), ink.filled())),
            Geometry::Frame(rect, width) => {
                // The backend ignores the width of a rectangle's outline.
                let [(left, top), (right, bottom)] = corners(rect);
                let lap = [(left, top), (right, top), (right, bottom), (left, bottom)];
                page.draw(&PathElement::new([&lap[..], &lap[..2]].concat(), pen(width)))
            }
            Geometry::Disc(at, r) => page.draw(&Circle::new(fine(*at), length(*r), ink.filled())),
            Geometry::Ring(at, r, w) => page.draw(&Circle::new(fine(*at), length(*r), pen(w))),
            Geometry::Line(points, width) => page.draw(&PathElement::new(path(points), pen(width))),
            Geometry::Polygon(points) => page.draw(&Polygon::new(path(points), ink.filled())),
            Geometry::Text(_) | Geometry::Image(_) => Ok(()),
        }
        .map_err(failed)?;
    }
    page.present().map_err(failed)?;
    drop(page);
    let inside = svg.split_once('\n').and_then(|(_, rest)| rest.strip_suffix("</svg>\n"));
    Ok(inside.ok_or_else(|| failed("the shapes are not an SVG"))?.replace(" opacity=\"1\"", ""))
}

fn glyph_name(face: Face, glyph: u16) -> String {
    format!("dejavu{}-{glyph}", face.number())
}

type Glyphs = BTreeSet<(Face, u16)>;

fn lettering(svg: &mut String, text: &Text, mark: &Mark, how: Letters, used: &mut Glyphs) {
    let (x, y) = fine(text.origin());
    let turn = if text.turned { " rotate(-90)" } else { "" };
    let [r, g, b] = mark.colour;
    let (size, scale) = (text.size * FINE, text.size * FINE / font::UNITS);
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (mut letters, mut pen) = (String::new(), 0);
    for (face, run) in text.font.runs(&text.styled) {
        let (glyphs, width) = face.glyphs(&run);
        if how == Letters::Font {
            let family = if face.serif { "serif" } else { "sans-serif" };
            let style = if face.italic { "italic" } else { "normal" };
            let (x, run) = (f64::from(pen) * scale, escaped(&run));
            write!(
                letters,
                "<text x=\"{x:.0}\" font-size=\"{size:.0}\" font-family=\"{family}\" \
                 font-style=\"{style}\" xml:space=\"preserve\">{run}</text>"
            )
            .ok();
        }
        for (glyph, x, y) in glyphs.into_iter().filter(|_| how == Letters::Outlines) {
            used.insert((face, glyph));
            let (name, x) = (glyph_name(face, glyph), pen + x);
            write!(letters, "<use xlink:href=\"#{name}\" x=\"{x}\" y=\"{y}\"/>").ok();
        }
        pen += width;
    }
    if how == Letters::Outlines {
        let (role, width, words) = (mark.role, f64::from(pen) * scale, escaped(&text.text));
        letters = format!(
            "<g transform=\"scale({scale:.5} -{scale:.5})\">{letters}</g><text class=\"{role}\" \
             font-size=\"{size:.0}\" fill-opacity=\"0\" textLength=\"{width:.0}\">{words}</text>"
        );
    }
    let fill = format!("#{r:02X}{g:02X}{b:02X}");
    writeln!(svg, "<g transform=\"translate({x} {y}){turn}\" fill=\"{fill}\">{letters}</g>").ok();
}

fn encode(
    samples: &[u8],
    (columns, rows): (u32, u32),
    colours: png::ColorType,
    dpi: u32,
    effort: png::Compression,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns, rows);
    encoder.set_color(colours);
    encoder.set_compression(effort);
    encoder.set_filter(png::FilterType::Up);
    let per_metre = (f64::from(dpi) / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(samples).map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(bytes)
}
