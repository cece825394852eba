//! A family's grids or tables as small multiples: a panel a game.

use std::collections::HashMap;
use std::iter::repeat_n;

use grundy_core::table::{Cell, Generated, Sink, Source};

use super::prelude::*;
use super::values::{fill, numbers, shading};
use crate::axis::PlacedAxis;
use crate::declaration::FromTable;
use crate::layers::Panel;
use crate::notation;
use crate::settings::Size;

const MOST_PANELS: usize = 36;
/// The least width of a panel in font sizes: one that shares its legend, and one with its own.
const NARROWEST: (f64, f64) = (8.5, 15.0);
const BAR_WIDTH: f64 = 7.0;

/// The games of a table, in the order of their first rows.
pub struct Panels {
    /// Of the first games.
    titles: Vec<String>,
    games: usize,
    /// Runs of rows: their game, and their number.
    runs: Vec<(usize, usize)>,
}

impl Panels {
    /// `None` unless the table has positions of several games. Their variables stand between `game` and the
    /// first coordinate.
    pub fn of(table: FigureTable) -> Result<Option<Self>> {
        // In a table with a row a game, these names would be those of variables.
        let has = |name| table.find(name).is_some();
        let first = table.find("h1").or(table.find("x").filter(|_| !has("outcome")));
        let first = first.filter(|_| !["status", "heap", "count"].into_iter().any(has));
        let Some((game, first)) = table.find("game").zip(first) else { return Ok(None) };
        let columns = Vec::from_iter(game..first.max(game + 1));
        let (mut places, mut last) = (HashMap::<String, usize>::new(), None);
        let (mut titles, mut runs) = (Vec::new(), Vec::<(usize, usize)>::new());
        table.source.scan(&columns, &mut |batch| {
            table.control.check()?;
            for row in 0..batch.rows() {
                let name =
                    if let Cell::Text(name) = batch.columns[0].cell(row) { name } else { "" };
                if let Some(run) = runs.last_mut().filter(|_| last.as_deref() == Some(name)) {
                    run.1 += 1;
                    continue;
                }
                let known = places.len();
                let place = *places.entry(last.insert(name.to_owned()).clone()).or_insert(known);
                runs.push((place, 1));
                if place == known && place < MOST_PANELS {
                    let variable = |at: usize| match batch.columns[at].cell(row) {
                        Cell::Int(value) => Some(format!(
                            "{} = {value}",
                            notation::variable(table.name(columns[at]))
                        )),
                        _ => None,
                    };
                    let values: Vec<_> = (1..columns.len()).filter_map(variable).collect();
                    let is_named = values.is_empty() || table.find("largest").is_some();
                    let name = || words::shortened(&notation::game(name), 40);
                    titles.push(if is_named { name() } else { values.join(", ") });
                }
            }
            Ok(())
        })?;
        Ok((places.len() > 1).then_some(Self { titles, games: places.len(), runs }))
    }

    /// The game of each row.
    fn rows(&self) -> impl Iterator<Item = usize> + Send {
        self.runs.iter().flat_map(|&(game, rows)| repeat_n(game, rows))
    }

    /// Lattices with the same axes and colours, which the third column of `rows` gives.
    pub fn draw_lattices(
        &self,
        table: FigureTable,
        rows: &PackedRows<3>,
        (x, y): (Axis, Axis),
        settings: &PlotSettings,
    ) -> Result<Drawing> {
        let shades = shading(rows, settings)?.1;
        let bar = shades.as_ref().and_then(Shades::bar).map(|bar| Bar::new(bar, settings));
        let gallery =
            Gallery::new(self, NARROWEST.0, bar.as_ref().map_or(0.0, Bar::width), settings);
        let lattices = |panel: &PlotSettings| {
            let blank = || Lattice::new(x.clone(), y.clone(), true, panel);
            Vec::from_iter(std::iter::repeat_with(blank).take(gallery.count))
        };
        let mut keys = shades.as_ref().map_or(Vec::new(), |shades| shades.keys(settings));
        keys.push(LegendKey::new(Symbol::Square, settings.palette.accent, "P-position"));
        // A further line of legend may lower the panels a little, but merges no cells.
        let mut lattices = lattices(&gallery.panel(&gallery.header(table, &keys)));
        keys.extend(lattices[0].is_merged().then(|| {
            LegendKey::note("a cell covers several positions, and shows any P-position among them")
        }));
        let header = gallery.header(table, &keys);

        let mut games = self.rows();
        fill(rows, &mut lattices, || games.next(), settings)?;
        let numbers = numbers(rows, &shades);
        let panel = PlotSettings { has_legend: false, ..gallery.panel(&header) };
        let draw = |(lattice, title): (&Lattice, &String)| {
            lattice.draw(title.clone(), numbers, Vec::new(), &panel)
        };
        let panels = lattices.iter().zip(&self.titles).map(draw).collect::<Result<_>>()?;
        let mut drawing = gallery.joined(&header, panels)?;
        let frame = drawing.marks.iter().find_map(|mark| match mark.geometry {
            Geometry::Frame(rect, _) if mark.role == "frame" => Some(rect),
            _ => None,
        });
        if let (Some(bar), Some(shades), Some(frame)) = (bar, shades, frame) {
            bar.draw(&mut drawing, &shades, frame, settings);
        }
        Ok(drawing)
    }

    /// Each game as `draw` would show it alone.
    pub fn draw_each(
        &self,
        table: FigureTable,
        draw: FromTable,
        settings: &PlotSettings,
    ) -> Result<Drawing> {
        let gallery = Gallery::new(self, NARROWEST.1, 0.0, settings);
        let header = gallery.header(table, &[]);
        let mut panel = gallery.panel(&header);
        let one = |(game, title): (usize, &String)| {
            panel.given.title = Some(title.clone());
            draw(FigureTable { source: &self.one_game(table.source, game), ..table }, &panel)
        };
        let panels = self.titles[..gallery.count].iter().enumerate().map(one);
        gallery.joined(&header, panels.collect::<Result<_>>()?)
    }

    /// The rows of one panel.
    fn one_game<'a>(&'a self, table: &'a dyn Source, game: usize) -> Generated<'a> {
        let scan = move |columns: &[usize], sink: &mut Sink<'_>| {
            let mut games = self.rows();
            table.scan(columns, &mut |batch| {
                let own = Vec::from_iter((0..batch.rows()).filter(|_| games.next() == Some(game)));
                if own.is_empty() { Ok(()) } else { sink(batch.picked(&own)) }
            })
        };
        let (fields, metadata) = (table.fields().to_vec(), table.metadata().cloned());
        Generated { fields, metadata, scan: Box::new(scan) }
    }
}

/// Where the panels stand.
struct Gallery<'a> {
    settings: &'a PlotSettings,
    /// The panels that are shown, and the games that are not.
    count: usize,
    left_out: usize,
    columns: usize,
    width: f64,
}

impl<'a> Gallery<'a> {
    /// `beside` is kept free at the right.
    fn new(panels: &Panels, narrowest: f64, beside: f64, settings: &'a PlotSettings) -> Self {
        let room = settings.size.width - beside;
        let most = ((room / (narrowest * settings.font_size)) as usize).max(1);
        let count = panels.titles.len().min(most * (most + 2));
        let wanted = if count <= 3 { count } else { (count as f64).sqrt().ceil() as usize };
        let columns = wanted.min(most);
        let (left_out, width) = (panels.games - count, room / columns as f64);
        Self { settings, count, left_out, columns, width }
    }

    fn header(&self, table: FigureTable, keys: &[LegendKey]) -> Header {
        let note = LegendKey::left_out(self.left_out as u64, "game", "for lack of room");
        Header::new(
            self.settings,
            &table.title(),
            &Vec::from_iter(keys.iter().cloned().chain(note)),
        )
    }

    fn panel(&self, header: &Header) -> PlotSettings {
        let rows = self.count.div_ceil(self.columns) as f64;
        let height = self.settings.size.height.map(|all| (all - header.height()) / rows);
        let mut panel = self.settings.clone();
        (panel.size, panel.given.title) = (Size { width: self.width, height }, None);
        panel.font_size *= 8.0 / 9.0;
        panel
    }

    fn joined(&self, header: &Header, panels: Vec<Drawing>) -> Result<Drawing> {
        let tallest = panels.iter().map(|panel| panel.height).fold(0.0, f64::max);
        let height = header.height() + tallest * self.count.div_ceil(self.columns) as f64;
        let size = Size { height: Some(height), ..self.settings.size };
        PlotSettings { size, ..self.settings.clone() }.check()?;
        let mut drawing = header.page(self.settings, height);
        // Dense layers must stay on the page's pixels.
        let snap = |place: f64| (place / self.settings.pixel()).floor() * self.settings.pixel();
        for (at, panel) in panels.into_iter().enumerate() {
            let (row, column) = ((at / self.columns) as f64, (at % self.columns) as f64);
            let top = header.height() + (row + 1.0) * tallest - panel.height;
            let by = (snap(column * self.width), snap(top));
            drawing.marks.extend(panel.marks.into_iter().map(|mark| moved(mark, by)));
            drawing
                .panels
                .extend(panel.panels.into_iter().map(|plot| Panel { offset: by, ..plot }));
        }
        Ok(drawing)
    }
}

fn moved(mut mark: Mark, (right, down): Point) -> Mark {
    let shift = |point: &mut Point| *point = (point.0 + right, point.1 + down);
    match &mut mark.geometry {
        Geometry::Box(rect) | Geometry::Frame(rect, _) | Geometry::Image(Image { rect, .. }) => {
            let corners = [(rect.left, rect.top), (rect.right, rect.bottom)];
            let [a, b] = corners.map(|(x, y)| (x + right, y + down));
            *rect = Rect::between(a, b);
        }
        Geometry::Disc(at, _) | Geometry::Ring(at, ..) | Geometry::Text(Text { at, .. }) => {
            shift(at);
        }
        Geometry::Line(path, _) | Geometry::Polygon(path) => path.iter_mut().for_each(shift),
    }
    mark
}

/// The one colour bar of all panels, beside their first row.
struct Bar {
    axis: Axis,
    /// The room for the text of its ticks.
    reach: f64,
    size: f64,
}

impl Bar {
    fn new(mut axis: Axis, settings: &PlotSettings) -> Self {
        axis.label = settings.given.color_label.clone().unwrap_or(axis.label);
        let size = settings.small() * 8.0 / 9.0;
        let ticks = axis.ticks(settings.size.width, settings.font, size, false);
        let reach = settings.font.widest(ticks.iter().filter_map(|tick| tick.1.as_ref()), size);
        Self { axis, reach, size }
    }

    fn width(&self) -> f64 {
        2.0 * BAR_WIDTH + self.reach + 2.0 * self.size + MARGIN
    }

    /// It is as tall as `frame`.
    fn draw(self, drawing: &mut Drawing, shades: &Shades, frame: Rect, settings: &PlotSettings) {
        let left = drawing.width - self.width() + MARGIN;
        let rect = Rect { left, right: left + BAR_WIDTH, ..frame };
        let placed = PlacedAxis::new(self.axis.clone(), rect.bottom, rect.top);
        drawing.caption.bar = Some((self.axis.clone(), shades.steps()));
        shades.draw_bar(drawing, rect, &placed);
        drawing.add("bar-frame", BLACK, Geometry::Frame(rect, 0.5));
        for (value, text) in self.axis.ticks(rect.height(), settings.font, self.size, false) {
            let Some(text) = text else { continue };
            let y = placed.at(value);
            drawing.line("tick", BLACK, (rect.right, y), (rect.right + 2.6, y), 0.5);
            let text = Text::new(&text, (rect.right + 4.6, y), self.size, Align::Start);
            drawing.text("bar-tick", BLACK, text);
        }
        let half = settings.font.width(&self.axis.label, settings.small()) / 2.0;
        let at = (drawing.width - MARGIN - 0.6 * self.size, rect.centre().1.max(rect.top + half));
        let label = Text::new(&self.axis.label, at, settings.small(), Align::Middle);
        drawing.text("bar-label", BLACK, Text { turned: true, ..label });
    }
}
