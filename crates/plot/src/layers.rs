//! What a plot shows, in the coordinates of its data.
//!
//! A [`Chart`](crate::chart::Chart) notes each mark of its data here as it draws it. So another
//! program can draw the same figure, from rows that are reduced already.

use grundy_core::table::{Cell, Column, Field, Frame, Kind};
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, PlacedAxis, TickLabels};
use crate::geometry::{Point, Rect, Role, Symbol, role};
use crate::theme::Rgb;
use crate::words;

/// One thing in a layer. NaN is no number, and an infinite y is the lane above all values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Datum {
    pub at: Point,
    /// What its colour stands for.
    pub value: f64,
    pub colour: Rgb,
}

impl Datum {
    pub fn new(at: Point, colour: Rgb) -> Self {
        Self { at, value: f64::NAN, colour }
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        let bits = |item: &Self| [item.at.0, item.at.1, item.value].map(f64::to_bits);
        bits(self) == bits(other) && self.colour == other.colour
    }
}

/// How the items of a layer are drawn. Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Look {
    Points {
        symbol: Symbol,
        radius: f64,
    },
    /// A line through the items, with a gap at each that has no number.
    Line {
        width: f64,
    },
    /// A rectangle of the page for each item. It is filled, unless its outline has a width.
    Boxes {
        rects: Vec<Rect>,
        outline: f64,
    },
    /// Equal cells that fill the plot, row by row from the least y.
    Cells {
        columns: usize,
    },
    /// For each item, a text and the place of its middle on the page.
    Texts {
        texts: Vec<(String, Point)>,
        size: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    #[serde(deserialize_with = "role")]
    pub role: Role,
    pub form: Look,
    pub items: Vec<Datum>,
}

/// One entry of a legend: symbols drawn over one another, or none for a plain note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LegendKey {
    pub symbols: Vec<(Symbol, Rgb)>,
    pub text: String,
}

impl LegendKey {
    pub fn new(symbol: Symbol, colour: Rgb, text: impl Into<String>) -> Self {
        Self { symbols: vec![(symbol, colour)], text: text.into() }
    }

    pub fn note(text: impl Into<String>) -> Self {
        Self { symbols: Vec::new(), text: text.into() }
    }

    /// A note of `count` things that the figure does not show, and why; none if there are none.
    pub fn left_out(count: u64, thing: &str, why: &str) -> Option<Self> {
        (count > 0)
            .then(|| Self::note(format!("not shown: {} {why}", words::counted(count, thing))))
    }

    pub fn under(mut self, symbol: Symbol, colour: Rgb) -> Self {
        self.symbols.push((symbol, colour));
        self
    }

    /// From the start of the entry to its text.
    pub fn indent(&self, size: f64) -> f64 {
        if self.symbols.is_empty() { 0.0 } else { 1.3 * size }
    }
}

/// What explains a plot, or a page of several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Captioning {
    pub title: String,
    pub keys: Vec<LegendKey>,
    /// A colour bar's axis, and its colours in equal steps along it.
    pub bar: Option<(Axis, Vec<Rgb>)>,
}

/// A plot with two axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub caption: Captioning,
    /// Where the corner of its own page lies on the whole one. Its other places count from there.
    pub offset: Point,
    pub area: Rect,
    pub x: PlacedAxis,
    pub y: PlacedAxis,
    /// A unit has the same length on both axes.
    pub square: bool,
    /// From the back to the front.
    pub layers: Vec<Layer>,
}

impl Panel {
    /// Adds to the layer of `role`. `form` has what goes with this one item.
    pub fn note(&mut self, role: Role, form: Look, item: Datum) {
        let Some(layer) = self.layers.iter_mut().rfind(|layer| layer.role == role) else {
            return self.layers.push(Layer { role, form, items: vec![item] });
        };
        match (&mut layer.form, form) {
            (Look::Boxes { rects, .. }, Look::Boxes { rects: more, .. }) => rects.extend(more),
            (Look::Texts { texts, .. }, Look::Texts { texts: more, .. }) => texts.extend(more),
            (kept, form) if *kept == form => {}
            (_, form) => return self.layers.push(Layer { role, form, items: vec![item] }),
        }
        layer.items.push(item);
    }

    /// A layer's rows. For `drawing` they keep the lane's infinite y, and have colours as numbers.
    pub fn frame(&self, layer: &Layer, drawing: bool) -> Frame {
        let (x, y, items) = (&self.x, &self.y, &layer.items);
        let mut frame = Frame::default();
        let mut add = |name: &str, column: Column| {
            frame.fields.push(Field { name: name.into(), kind: column.kind() });
            frame.rows.columns.push(column);
        };
        add("x", numbers(items.iter().map(|item| x.axis.datum(item.at.0)), drawing));
        add("y", numbers(items.iter().map(|item| y.axis.datum(item.at.1)), drawing));
        for (i, (name, axis)) in [("x_name", &x.axis), ("y_name", &y.axis)].into_iter().enumerate()
        {
            if let TickLabels::Names(names) = &axis.labels {
                let places = items.iter().map(|item| [item.at.0, item.at.1][i]);
                let found = |place: f64| names.get(place as usize).filter(|_| place >= 0.0);
                add(name, texts(places.map(|place| found(place).map(|name| words::plain(name)))));
            }
        }
        if items.iter().any(|item| !item.value.is_nan()) {
            add("value", numbers(items.iter().map(|item| item.value), drawing));
        }
        match &layer.form {
            Look::Boxes { rects, .. } => {
                let sides = || rects.iter();
                add("left", numbers(sides().map(|rect| x.datum_at(rect.left)), drawing));
                add("right", numbers(sides().map(|rect| x.datum_at(rect.right)), drawing));
                add("bottom", numbers(sides().map(|rect| y.datum_at(rect.bottom)), drawing));
                add("top", numbers(sides().map(|rect| y.datum_at(rect.top)), drawing));
            }
            Look::Texts { texts: all, .. } => {
                add("text", texts(all.iter().map(|(text, _)| Some(words::plain(text)))));
            }
            _ => {}
        }
        let number = |[r, g, b]: Rgb| u32::from_be_bytes([0, r, g, b]).into();
        let colours = items.iter().map(|item| item.colour);
        match drawing {
            true => add("color", numbers(colours.map(number), drawing)),
            false => add("color", texts(colours.map(hex).map(Some))),
        }
        frame
    }
}

/// Integers, if all are whole and they are not for `drawing`.
fn numbers(numbers: impl Iterator<Item = f64>, drawing: bool) -> Column {
    let numbers = Vec::from_iter(numbers);
    let is_whole = |n: &f64| !n.is_finite() || (n.fract() == 0.0 && n.abs() < words::EXACT);
    let kind = if !drawing && numbers.iter().all(is_whole) { Kind::Int } else { Kind::Float };
    let cell = |number: f64| match kind {
        _ if !drawing && !number.is_finite() => Cell::Null,
        Kind::Int => Cell::Int(number as i64),
        _ => Cell::Float(number),
    };
    Column::of(kind, numbers.into_iter().map(cell))
}

fn texts(texts: impl Iterator<Item = Option<String>>) -> Column {
    let mut column = Column::new(Kind::Text);
    texts.for_each(|text| column.push(text.as_deref().map_or(Cell::Null, Cell::Text)));
    column
}

pub fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
