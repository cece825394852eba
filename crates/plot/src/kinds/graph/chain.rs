//! A graph as a row of positions, or a ring if it is long, with the winning moves as arcs on one
//! side and the others on the other.

use std::f64::consts::{PI, TAU};

use crate::geometry::{Point, Rect};

/// Nodes one after another, along a line or an arc.
pub struct NodeChain {
    /// Each node's place in the order.
    places: Vec<usize>,
    pitch: f64,
    /// Where the middle of the chain lies, and the radius of its ring if it is bent.
    middle: Point,
    ring: Option<f64>,
    /// The height of the longest move's arc, and its length in places.
    tallest: f64,
    longest: f64,
}

impl NodeChain {
    /// The point that lies `height` above the place `place`.
    fn at(&self, place: f64, height: f64) -> Point {
        let along = (place - (self.places.len() - 1) as f64 / 2.0) * self.pitch;
        let (x, y) = self.middle;
        self.ring.map_or((x + along, y - height), |radius| {
            let (sin, cos) = (along / radius).sin_cos();
            (x + (radius + height) * sin, y + radius - (radius + height) * cos)
        })
    }

    pub fn centres(&self) -> Vec<Point> {
        self.places.iter().map(|&place| self.at(place as f64, 0.0)).collect()
    }

    /// The arc of a move, above the chain if `side` is 1 and below if it is −1. A longer move is
    /// higher, and meets its nodes nearer to their middles.
    pub fn arc(&self, from: usize, to: usize, side: f64, (across, up): Point) -> Vec<Point> {
        let (a, b) = (self.places[from] as f64, self.places[to] as f64);
        let part = (b - a) / self.longest;
        let (sin, cos) = (0.85 * (1.0 - part)).sin_cos();
        let (inset, foot) = (1.04 * sin * across / self.pitch, 1.04 * cos * up);
        let point = |step: u32| {
            let (rise, run) = (PI * f64::from(step) / 48.0).sin_cos();
            let place = (a + b) / 2.0 - run * ((b - a) / 2.0 - inset);
            self.at(place, side * (foot + rise * self.tallest * (0.12 + 0.88 * part)))
        };
        (0..=48).map(point).collect()
    }
}

/// Lays the nodes out in `order`, in a row or, if it is `bent`, in a ring.
pub fn lay_out(
    order: Vec<usize>,
    moves: impl Iterator<Item = (usize, usize)>,
    radii: Point,
    room: Rect,
    bent: bool,
) -> Option<NodeChain> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
    let longest =
        moves.map(|(from, to)| places[to].abs_diff(places[from])).fold(1, usize::max) as f64;
    let (count, width, least) = (order.len() as f64, room.width(), 2.1 * radii.0);
    let (x, y) = room.centre();
    let (pitch, ring, tallest) = if bent {
        let reach = x.min(y) - radii.0 - 1.0;
        let tallest = (0.35 * longest * least).min(0.22 * reach);
        // Two empty places part the end from the start.
        let radius = (reach - tallest).min(1.4 * least * (count + 2.0) / TAU);
        (TAU * radius / (count + 2.0), Some(radius), tallest)
    } else {
        let pitch = (width / count).min(2.0 * least);
        (pitch, None, (0.6 * longest * pitch).min(0.3 * width).min(y - 1.1 * radii.1))
    };
    let middle = (x, y - ring.unwrap_or(0.0));
    (pitch >= least && tallest > 4.0).then_some(NodeChain {
        places,
        pitch,
        middle,
        ring,
        tallest,
        longest,
    })
}
