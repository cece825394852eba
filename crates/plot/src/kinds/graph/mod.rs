//! A small position's game graph, with P and N marked and the winning moves picked out.
//!
//! Positions stand in layers by the length of the longest play from them. Each is pulled towards
//! its neighbours to save crossings, and each move bends just enough to miss the other positions.
//! Layers of one or two positions, as a single heap has, make a `chain`.

mod chain;

use std::f64::consts::TAU;

use chain::NodeChain;

use super::prelude::*;
use crate::Font;
use crate::geometry::{DRAW, UNSETTLED};
use crate::theme::{UNKNOWN, ink_on};

pub const KIND: Declaration = Declaration {
    summary: "A small position's game graph",
    takes: &["blank"],
    input: Input::Graph(draw),
};

/// The most positions in a graph; more would not be read.
pub const MOST_NODES: usize = 80;

const OTHER_MOVE: [u8; 3] = [165; 3];

/// One position of a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphNode {
    pub label: String,
    pub outcome: OutcomeClass,
    /// The places of its options in the list of nodes, and of those that winning moves reach.
    pub options: Vec<usize>,
    pub winning: Vec<usize>,
}

/// Where the nodes stand. All are ellipses of one size.
struct Placement {
    centres: Vec<Point>,
    radii: Point,
    /// Where a move may pass.
    room: Rect,
    chain: Option<NodeChain>,
}

impl Placement {
    /// How far `point` is from a node's centre, with 1 on its edge.
    fn distance(&self, node: usize, (x, y): Point) -> f64 {
        let centre = self.centres[node];
        ((x - centre.0) / self.radii.0).hypot((y - centre.1) / self.radii.1)
    }

    /// The path of a move, from edge to edge; it bends to the side `side` if either would do.
    fn route(&self, from: usize, to: usize, side: f64) -> Vec<Point> {
        if from == to {
            let ((x, y), (across, up)) = (self.centres[from], self.radii);
            let turns = (-20..=20).map(|step| f64::from(step) * TAU / 56.0);
            return turns
                .map(|turn| (x + 0.5 * across * turn.sin(), y - up * (1.3 + 0.62 * turn.cos())))
                .collect();
        }
        if let Some(chain) = &self.chain {
            return chain.arc(from, to, side, self.radii);
        }
        let (a, b) = (self.centres[from], self.centres[to]);
        let path = |bend: f64| {
            let middle = ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
            curve(a, (middle.0 + bend * (b.1 - a.1), middle.1 - bend * (b.0 - a.0)), b)
        };
        let cost = |&bend: &f64| {
            let others = || (0..self.centres.len()).filter(|&node| node != from && node != to);
            let hits = |point: &Point| {
                let near = others().map(|node| (1.45 - self.distance(node, *point)).max(0.0));
                let outside = !self.room.encloses(&Rect::between(*point, *point));
                near.sum::<f64>() + if outside { 100.0 } else { 0.0 }
            };
            let wrong_side = if bend * side < 0.0 { 0.03 } else { 0.0 };
            path(bend).iter().map(hits).sum::<f64>() + bend.abs() + wrong_side
        };
        let bends = (-16..=16).map(|step| f64::from(step) * 0.06).map(|bend| (cost(&bend), bend));
        let best = bends.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, bend)| bend);
        let mut path = path(best);
        for node in [from, to] {
            // Cuts the path where it leaves the node, then turns it round for the other end.
            let out = path.iter().position(|&p| self.distance(node, p) > 1.04).unwrap_or(1).max(1);
            let (inner, outer) = (path[out - 1], path[out.min(path.len() - 1)]);
            let (near, far) = (self.distance(node, inner), self.distance(node, outer));
            let t = ((1.04 - near) / (far - near)).clamp(0.0, 1.0);
            let edge = (inner.0 + t * (outer.0 - inner.0), inner.1 + t * (outer.1 - inner.1));
            path.splice(..out, [edge]);
            path.reverse();
        }
        path
    }
}

/// Each move, as the places of its two nodes.
fn moves(nodes: &[GraphNode]) -> impl Iterator<Item = (usize, usize)> {
    nodes.iter().zip(0..).flat_map(|(node, from)| node.options.iter().map(move |&to| (from, to)))
}

/// Sets the length of the longest play from a node and from those that it leads to. A move back to
/// one that is being measured does not count.
fn measure(nodes: &[GraphNode], node: usize, depth: &mut [usize], is_met: &mut [bool]) {
    if !std::mem::replace(&mut is_met[node], true) {
        nodes[node].options.iter().for_each(|&option| measure(nodes, option, depth, is_met));
        depth[node] = nodes[node]
            .options
            .iter()
            .map(|&option| depth[option].wrapping_add(1))
            .max()
            .unwrap_or(0);
    }
}

/// The nodes by layer, from the start of play to its end.
fn layers(nodes: &[GraphNode]) -> Vec<Vec<usize>> {
    let (mut depth, mut is_met) = (vec![usize::MAX; nodes.len()], vec![false; nodes.len()]);
    (0..nodes.len()).for_each(|node| measure(nodes, node, &mut depth, &mut is_met));
    let layer = |d: usize| (0..nodes.len()).filter(|&i| depth[i] == d).collect();
    let mut layers: Vec<Vec<usize>> = (0..nodes.len()).rev().map(layer).collect();
    layers.retain(|layer| !layer.is_empty());
    let mut offset = vec![0.0; nodes.len()];
    for pass in 0..12 {
        for layer in &mut layers {
            let pull = |&i: &usize| {
                let linked =
                    |j: &usize| nodes[i].options.contains(j) || nodes[*j].options.contains(&i);
                let weight = |j: usize| (depth[i].abs_diff(depth[j]).max(1) as f64).powi(-2);
                let add = |(sum, all), j| (sum + weight(j) * offset[j], all + weight(j));
                let (sum, all) = (0..nodes.len()).filter(linked).fold((0.0, 1e-9), add);
                sum / all
            };
            if pass > 0 {
                layer.sort_by(|a, b| f64::total_cmp(&pull(a), &pull(b)));
            }
            let middle = (layer.len() - 1) as f64 / 2.0;
            layer.iter().enumerate().for_each(|(place, &i)| offset[i] = place as f64 - middle);
        }
    }
    layers
}

/// The ways to lay out a graph, from the best to the last resort.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Row,
    Ring,
    /// Layers from left to right if they fit so, and else from the top down.
    Layers,
}

fn lay_out(
    nodes: &[GraphNode],
    way: Way,
    (font, size): (Font, f64),
    width: f64,
    height: Option<f64>,
) -> Option<Placement> {
    let label = font.widest(nodes.iter().map(|node| &node.label), size);
    let radii = ((0.55 * label + 0.35 * size).max(0.85 * size), 0.85 * size);
    let layers = layers(nodes);
    let (deep, wide) = (layers.len() as f64, layers.iter().map(Vec::len).max()? as f64);
    if way != Way::Layers {
        let place = |node| layers.iter().position(|layer| layer.contains(&node));
        moves(nodes).all(|(from, to)| place(from) < place(to)).then_some(())?;
        let is_chain = deep >= 4.0 && (wide == 1.0 || (wide == 2.0 && deep > 8.0));
        let radii = ((0.5 * label + 0.25 * size).max(radii.1), radii.1);
        let room = Rect::between((0.0, 0.0), (width, height.unwrap_or(width)));
        let chain = chain::lay_out(layers.concat(), moves(nodes), radii, room, way == Way::Ring)?;
        return is_chain.then(|| Placement {
            centres: chain.centres(),
            radii,
            room,
            chain: Some(chain),
        });
    }
    [true, false].into_iter().find_map(|sideways| {
        let tall = if sideways { (wide + 0.6) * 5.2 * size } else { deep * 4.6 * size };
        let room = Rect::between((0.0, 0.0), (width, height.unwrap_or(tall.min(1.1 * width))));
        let (columns, rows) = if sideways { (deep, wide) } else { (wide, deep) };
        let pitch = ((width / columns).min(2.0 * radii.0 + 5.0 * size), room.height() / rows);
        let gaps = (pitch.0 - 2.0 * radii.0, pitch.1 - 2.0 * radii.1);
        let (along, across) = if sideways { gaps } else { (gaps.1, gaps.0) };
        let mut centres = vec![room.centre(); nodes.len()];
        for (d, layer) in layers.iter().enumerate() {
            for (place, &i) in layer.iter().enumerate() {
                let step =
                    (d as f64 - (deep - 1.0) / 2.0, place as f64 - (layer.len() - 1) as f64 / 2.0);
                let (x, y) = if sideways { step } else { (step.1, step.0) };
                centres[i] = (centres[i].0 + x * pitch.0, centres[i].1 + y * pitch.1);
            }
        }
        (along >= size && across >= 0.3 * size).then_some(Placement {
            centres,
            radii,
            room,
            chain: None,
        })
    })
}

pub fn draw(title: &str, nodes: &[GraphNode], settings: &PlotSettings) -> Result<Drawing> {
    if nodes.len() > MOST_NODES {
        return Err(Error::limit(format!("a drawn graph has at most {MOST_NODES} positions")));
    }
    if nodes.is_empty() || moves(nodes).any(|(_, to)| to >= nodes.len()) {
        return Err(Error::input("a graph needs a node for its start and for every option"));
    }
    let accent = settings.palette.accent;
    let mut keys = vec![
        LegendKey::new(Symbol::Square, accent, "P-position"),
        LegendKey::new(Symbol::Frame, BLACK, "N-position"),
    ];
    let others = [
        (OutcomeClass::Draw, settings.palette.drawn(), DRAW),
        (OutcomeClass::Unknown, UNKNOWN, UNSETTLED),
    ];
    let shown = others.iter().filter(|other| nodes.iter().any(|node| node.outcome == other.0));
    keys.extend(shown.map(|&(_, colour, (name, sign))| {
        LegendKey::new(Symbol::Square, colour, name).under(sign, ink_on(colour))
    }));
    keys.push(LegendKey::new(Symbol::Dash, BLACK, "winning move"));
    keys.push(LegendKey::new(Symbol::Dash, OTHER_MOVE, "other move"));
    let header = Header::new(settings, title, if settings.blank { &[] } else { &keys });
    let page = settings.size;
    let room = (page.width - 2.0 * MARGIN, page.height.map(|all| all - header.height() - MARGIN));
    let sizes = [1.0, 0.85, 0.7].map(|part| part * settings.small());
    let ways = [Way::Row, Way::Ring, Way::Layers];
    let found =
        ways.into_iter().flat_map(|way| sizes.map(|size| (way, size))).find_map(|(way, size)| {
            Some((size, lay_out(nodes, way, (settings.font, size), room.0, room.1)?))
        });
    let (size, layout) = found.ok_or_else(too_small)?;

    let route = |(from, to): (usize, usize)| {
        let wins = nodes[from].winning.contains(&to) && !settings.blank;
        (wins, layout.route(from, to, if wins { 1.0 } else { -1.0 }))
    };
    let mut moves = Vec::from_iter(moves(nodes).map(route));
    moves.sort_by_key(|&(wins, _)| wins);
    let rims = layout.centres.iter().flat_map(|c| [c.1 - layout.radii.1, c.1 + layout.radii.1]);
    let heights = moves.iter().flat_map(|(_, path)| path.iter().map(|point| point.1)).chain(rims);
    let (top, bottom) = heights.fold((f64::MAX, f64::MIN), |(a, b), y| (a.min(y), b.max(y)));
    let drop = header.height() + if page.height.is_some() { 0.0 } else { 2.0 - top };
    let mut drawing = header.page(settings, drop + bottom + MARGIN + 1.0);
    let placed = |(x, y): Point| (x + MARGIN, y + drop);
    for (wins, path) in moves {
        let other = if settings.blank { MUTED } else { OTHER_MOVE };
        let (role, colour, width) =
            if wins { ("winning-move", BLACK, 0.8) } else { ("move", other, 0.4) };
        drawing.arrow(role, colour, path.into_iter().map(placed).collect(), width);
    }
    for (node, &centre) in nodes.iter().zip(&layout.centres) {
        let ((x, y), (across, up)) = (placed(centre), layout.radii);
        let turns = (0..=49).map(|i| f64::from(i) * TAU / 48.0);
        let rim: Vec<_> =
            turns.map(|turn| (x + across * turn.cos(), y + up * turn.sin())).collect();
        let other = others.iter().find(|other| other.0 == node.outcome && !settings.blank);
        let (role, ground, ink) = match other {
            Some(&(_, colour, (name, _))) => (name, colour, ink_on(colour)),
            _ if node.outcome == OutcomeClass::P && !settings.blank => {
                ("p-position", accent, WHITE)
            }
            _ => ("n-position", WHITE, BLACK),
        };
        drawing.add(role, ground, Geometry::Polygon(rim.clone()));
        drawing.add("outline", BLACK, Geometry::Line(rim, 0.5));
        drawing.text("node", ink, Text::new(&node.label, (x, y), size, Align::Middle));
        if let Some(&(.., (_, sign))) = other {
            let at = (x + 0.8 * across, y - 0.7 * up);
            drawing.symbol("halo", WHITE, Symbol::Dot, at, 0.33 * size);
            drawing.symbol("sign", BLACK, sign, at, 0.22 * size);
        }
    }
    Ok(drawing)
}
