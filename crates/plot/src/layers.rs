//! What a plot shows, in the coordinates of its data.
//!
//! A [`Chart`](crate::chart::Chart) notes each mark of its data here as it draws it. So another
//! program can draw the same figure, from rows that are reduced already.

use grundy_core::table::{Batch, Cell, Field, Frame, Kind};
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, Labels, PlacedAxis};
use crate::drawing::{Drawing, Point, Rect, Rgb, Role, Symbol, role};
use crate::page::LegendKey;
use crate::words;

/// Layers that only make others easier to read.
const ORNAMENTS: [&str; 6] = ["halo", "gutter", "stem", "cross", "outline", "lane"];

/// One thing in a layer. NaN is no number, and an infinite y is the lane above all values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Item {
    pub at: Point,
    /// What its colour stands for.
    pub value: f64,
    pub colour: Rgb,
}

impl Item {
    pub fn new(at: Point, colour: Rgb) -> Self {
        Self { at, value: f64::NAN, colour }
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        let bits = |item: &Self| [item.at.0, item.at.1, item.value].map(f64::to_bits);
        bits(self) == bits(other) && self.colour == other.colour
    }
}

/// How the items of a layer are drawn. Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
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
    pub form: Form,
    pub items: Vec<Item>,
}

/// What explains a plot, or a page of several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub title: String,
    pub keys: Vec<LegendKey>,
    /// A colour bar's axis, and its colours in equal steps along it.
    pub bar: Option<(Axis, Vec<Rgb>)>,
}

/// A plot with two axes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub caption: Caption,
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
    pub fn note(&mut self, role: Role, form: Form, item: Item) {
        let Some(layer) = self.layers.iter_mut().rfind(|layer| layer.role == role) else {
            return self.layers.push(Layer { role, form, items: vec![item] });
        };
        match (&mut layer.form, form) {
            (Form::Boxes { rects, .. }, Form::Boxes { rects: more, .. }) => rects.extend(more),
            (Form::Texts { texts, .. }, Form::Texts { texts: more, .. }) => texts.extend(more),
            (kept, form) if *kept == form => {}
            (_, form) => return self.layers.push(Layer { role, form, items: vec![item] }),
        }
        layer.items.push(item);
    }

    /// A layer's rows. For `drawing` they keep the lane's infinite y, and have colours as numbers.
    pub fn frame(&self, layer: &Layer, drawing: bool) -> Frame {
        let (x, y, items) = (&self.x, &self.y, &layer.items);
        let mut table = Columns { frame: Frame::default(), drawing };
        table.numbers("x", items.iter().map(|item| x.axis.datum(item.at.0)));
        table.numbers("y", items.iter().map(|item| y.axis.datum(item.at.1)));
        for (i, (name, axis)) in [("x_name", &x.axis), ("y_name", &y.axis)].into_iter().enumerate()
        {
            if let Labels::Names(names) = &axis.labels {
                let places = items.iter().map(|item| [item.at.0, item.at.1][i]);
                let found = |place: f64| names.get(place as usize).filter(|_| place >= 0.0);
                table.texts(name, places.map(|place| found(place).map(|name| words::plain(name))));
            }
        }
        if items.iter().any(|item| !item.value.is_nan()) {
            table.numbers("value", items.iter().map(|item| item.value));
        }
        match &layer.form {
            Form::Boxes { rects, .. } => {
                let sides = || rects.iter();
                table.numbers("left", sides().map(|rect| x.datum_at(rect.left)));
                table.numbers("right", sides().map(|rect| x.datum_at(rect.right)));
                table.numbers("bottom", sides().map(|rect| y.datum_at(rect.bottom)));
                table.numbers("top", sides().map(|rect| y.datum_at(rect.top)));
            }
            Form::Texts { texts, .. } => {
                table.texts("text", texts.iter().map(|(text, _)| Some(words::plain(text))));
            }
            _ => {}
        }
        let number = |[r, g, b]: Rgb| u32::from_be_bytes([0, r, g, b]);
        match drawing {
            true => table.numbers("color", items.iter().map(|item| number(item.colour).into())),
            false => table.texts("color", items.iter().map(|item| Some(hex(item.colour)))),
        }
        table.frame
    }
}

struct Columns {
    frame: Frame,
    drawing: bool,
}

impl Columns {
    fn add(&mut self, name: &str, kind: Kind) -> &mut grundy_core::table::Column {
        let field = Field { name: name.into(), kind };
        self.frame.rows.columns.append(&mut Batch::new(std::slice::from_ref(&field)).columns);
        self.frame.fields.push(field);
        self.frame.rows.columns.last_mut().expect("a column was added")
    }

    /// Integers, if all are whole.
    fn numbers(&mut self, name: &str, numbers: impl Iterator<Item = f64> + Clone) {
        let drawing = self.drawing;
        let is_whole = |n: f64| !n.is_finite() || (n.fract() == 0.0 && n.abs() < words::EXACT);
        let whole = !drawing && numbers.clone().all(is_whole);
        let column = self.add(name, if whole { Kind::Int } else { Kind::Float });
        numbers.for_each(|number| {
            column.push(match number {
                _ if !drawing && !number.is_finite() => Cell::Null,
                _ if whole => Cell::Int(number as i64),
                _ => Cell::Float(number),
            });
        });
    }

    fn texts(&mut self, name: &str, texts: impl Iterator<Item = Option<String>>) {
        let column = self.add(name, Kind::Text);
        texts.for_each(|text| column.push(text.as_deref().map_or(Cell::Null, Cell::Text)));
    }
}

pub fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

impl Drawing {
    /// The layers that hold data, by name. In a figure of several plots, the name starts with the
    /// plot's number.
    pub fn data(&self) -> Vec<(String, Frame)> {
        let mut tables = Vec::new();
        for (number, panel) in (1..).zip(&self.panels) {
            for layer in panel.layers.iter().filter(|layer| !ORNAMENTS.contains(&layer.role)) {
                let place = if self.panels.len() > 1 { format!("{number}/") } else { "".into() };
                tables.push((format!("{place}{}", layer.role), panel.frame(layer, false)));
            }
        }
        tables
    }
}
