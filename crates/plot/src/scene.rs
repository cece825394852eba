//! A figure as matplotlib is told of it: JSON, and a table for each layer.

use grundy_core::table::Frame;
use grundy_core::typeset::{Setter, typeset};
use serde_json::{Value, json};

use crate::axis::{Axis, TickLabels};
use crate::drawing::Drawing;
use crate::font;
use crate::geometry::{Point, Rect};
use crate::layers::{Captioning, Datum, Layer, LegendKey, Look, Panel, hex};

impl Drawing {
    /// The page and its panels, and the rows of their layers in order. The text is for LaTeX if
    /// `latex`, and else for mathtext.
    pub fn scene(&self, latex: bool) -> (Value, Vec<Frame>) {
        let scene =
            Scene { drawing: self, setter: if latex { Setter::Latex } else { Setter::Mathtext } };
        let page = Rect::between((0.0, 0.0), (self.width, self.height));
        let panels = Vec::from_iter(self.panels.iter().map(|panel| scene.panel(panel)));
        let frames = |panel: &Panel| {
            Vec::from_iter(panel.layers.iter().map(|layer| panel.frame(layer, true)))
        };
        let about = json!({ "caption": scene.caption(&self.caption, page), "panels": panels });
        (about, self.panels.iter().flat_map(frames).collect())
    }
}

struct Scene<'a> {
    drawing: &'a Drawing,
    setter: Setter,
}

impl Scene<'_> {
    fn text(&self, text: &str) -> String {
        typeset(&font::printable(text), self.drawing.math, self.setter)
    }

    fn lines(&self, text: &str, size: f64, room: f64) -> String {
        let lines = self.drawing.font.wrap(text, size, room, self.drawing.math);
        Vec::from_iter(lines.iter().map(|line| self.text(line))).join("\n")
    }

    /// Its ticks are left to matplotlib, unless they are names or rows.
    fn axis(&self, axis: &Axis, ends: [f64; 2], length: f64) -> Value {
        let ticks =
            (!matches!(axis.labels, TickLabels::Numbers | TickLabels::Percent)).then(|| {
                let ticks =
                    axis.ticks(length, self.drawing.font, self.drawing.small, false).into_iter();
                Vec::from_iter(
                    ticks.filter_map(|(at, text)| Some((axis.datum(at), self.text(&text?)))),
                )
            });
        json!({
            "label": self.text(&axis.label),
            "ends": ends,
            "fixed": axis.fixed,
            "log": axis.log,
            "linear_below": axis.zero.then_some(axis.lo),
            "whole": axis.whole,
            "percent": axis.labels == TickLabels::Percent,
            "ticks": ticks,
        })
    }

    fn caption(&self, caption: &Captioning, area: Rect) -> Value {
        let small = self.drawing.small;
        let key = |key: &LegendKey| {
            let symbols = key.symbols.iter().map(|&(symbol, ink)| json!([symbol, hex(ink)]));
            let text = self.lines(&key.text, small, area.width() - 1.5 * small);
            json!({ "symbols": Vec::from_iter(symbols), "text": text })
        };
        let bar = caption.bar.as_ref().map(|(bar, colours)| {
            let mut about = self.axis(bar, [bar.least(), bar.hi], area.height());
            about["colors"] = colours.iter().copied().map(hex).collect();
            about
        });
        let title = self.lines(&caption.title, small, area.width());
        json!({ "title": title, "keys": Vec::from_iter(caption.keys.iter().map(key)), "bar": bar })
    }

    fn panel(&self, panel: &Panel) -> Value {
        let Panel { area, x, y, offset, .. } = panel;
        let Drawing { width, height, .. } = *self.drawing;
        let corner = ((offset.0 + area.left) / width, 1.0 - (offset.1 + area.bottom) / height);
        json!({
            "caption": self.caption(&panel.caption, *area),
            "place": [corner.0, corner.1, area.width() / width, area.height() / height],
            "x": self.axis(&x.axis, x.ends(area.left, area.right), area.width()),
            "y": self.axis(&y.axis, y.ends(area.bottom, area.top), area.height()),
            "square": panel.square,
            "layers": Vec::from_iter(panel.layers.iter().map(|layer| self.layer(panel, layer))),
        })
    }

    fn layer(&self, Panel { x, y, .. }: &Panel, layer: &Layer) -> Value {
        let mut about = match &layer.form {
            Look::Points { symbol, radius } => {
                json!({ "form": "points", "symbol": symbol, "radius": radius })
            }
            Look::Line { width } => json!({ "form": "line", "width": width }),
            Look::Boxes { outline, .. } => json!({ "form": "boxes", "outline": outline }),
            Look::Cells { columns } => json!({ "form": "cells", "columns": columns }),
            Look::Texts { texts, size } => {
                // Each with its distance in points from its item, right and up.
                let text = |((text, at), item): (&(String, Point), &Datum)| {
                    json!([self.text(text), at.0 - x.at(item.at.0), y.at(item.at.1) - at.1])
                };
                let texts = Vec::from_iter(texts.iter().zip(&layer.items).map(text));
                json!({ "form": "texts", "texts": texts, "size": size })
            }
        };
        about["role"] = layer.role.into();
        about
    }
}
