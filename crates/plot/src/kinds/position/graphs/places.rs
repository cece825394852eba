//! Where the vertices of a graph go: as far apart on the page as they are along its edges, by
//! stress majorisation (Gansner, Koren and North, 2004).

use std::collections::VecDeque;
use std::f64::consts::TAU;

use crate::geometry::{Point, distance};

/// Rounds of the descent, and the pairs that all rounds of all starts may look at. More starts find
/// fewer crossings.
const ROUNDS: usize = 150;
const PAIRS: usize = 30_000_000;
const MOST_STARTS: usize = 24;

/// The length of a shortest path between each two vertices. Components lie just beyond each other.
fn distances(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<f64>> {
    let mut neighbours = vec![Vec::new(); count];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let from = |start: usize| {
        let (mut steps, mut waiting) = (vec![None; count], VecDeque::from([(start, 0.0)]));
        while let Some((vertex, step)) = waiting.pop_front() {
            if steps[vertex].is_none() {
                steps[vertex] = Some(step);
                waiting.extend(neighbours[vertex].iter().map(|&next| (next, step + 1.0)));
            }
        }
        steps
    };
    let all: Vec<_> = (0..count).map(from).collect();
    let beyond =
        1.5 + all.iter().flatten().flatten().fold(0.0, |most: f64, &step| most.max(step)) / 2.0;
    all.iter().map(|steps| steps.iter().map(|step| step.unwrap_or(beyond)).collect()).collect()
}

/// Moves each vertex in turn to where the others would have it, and gives the stress before that.
fn relax(places: &mut [Point], distances: &[Vec<f64>]) -> f64 {
    let mut stress = 0.0;
    for (vertex, wanted) in distances.iter().enumerate() {
        let (own, mut sum, mut weights) = (places[vertex], (0.0, 0.0), 0.0);
        for (&other, &wanted) in places.iter().zip(wanted).filter(|(_, wanted)| **wanted > 0.0) {
            let (weight, now) = (wanted.powi(-2), distance(own, other).max(1e-9));
            sum.0 += weight * (other.0 + (own.0 - other.0) * wanted / now);
            sum.1 += weight * (other.1 + (own.1 - other.1) * wanted / now);
            weights += weight;
            stress += weight * (now - wanted).powi(2);
        }
        if weights > 0.0 {
            places[vertex] = (sum.0 / weights, sum.1 / weights);
        }
    }
    stress
}

/// A place for each vertex, with the longest way across the page. They depend on the graph alone.
pub fn places(count: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let distances = distances(count, edges);
    let furthest =
        |from: &dyn Fn(usize) -> f64| (0..count).max_by(|&a, &b| from(a).total_cmp(&from(b)));
    let settled = |start: usize| {
        // The distances from two far vertices and from a third unfold a long graph.
        let one = furthest(&|vertex| distances[start % count][vertex]).unwrap_or(0);
        let two = furthest(&|vertex| distances[one][vertex]).unwrap_or(0);
        let three =
            furthest(&|vertex| distances[one][vertex].min(distances[two][vertex])).unwrap_or(0);
        let place = |vertex: usize| {
            let (turn, [a, b, c]) = (
                TAU * 0.618_034 * (vertex * (start + 1)) as f64,
                [one, two, three].map(|end| distances[end][vertex]),
            );
            let shake = 0.2 + 0.3 * start as f64;
            ((a - b) / 2.0 + shake * turn.cos(), c - (a + b) / 2.0 + shake * turn.sin())
        };
        let mut places: Vec<Point> = (0..count).map(place).collect();
        ((0..ROUNDS).fold(0.0, |_, _| relax(&mut places, &distances)), places)
    };
    let starts = (PAIRS / ROUNDS / (count * count).max(1)).clamp(1, MOST_STARTS).min(count * count);
    let best = (0..starts).map(settled).min_by(|a, b| a.0.total_cmp(&b.0));
    let places = best.map_or(Vec::new(), |(_, places)| places);
    let mean = |of: &dyn Fn(&Point) -> f64| places.iter().map(of).sum::<f64>() / count as f64;
    let (x, y) = (mean(&|p| p.0), mean(&|p| p.1));
    let spread = mean(&|p| (p.0 - x).powi(2) - (p.1 - y).powi(2));
    let (sin, cos) = ((2.0 * mean(&|p| (p.0 - x) * (p.1 - y))).atan2(spread) / 2.0).sin_cos();
    places.iter().map(|p| (p.0 * cos + p.1 * sin, p.1 * cos - p.0 * sin)).collect()
}
