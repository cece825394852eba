//! A graph with the names by which its user knows it and its vertices.

use std::f64::consts::TAU;

use grundy_core::expr::Expr;
use grundy_core::notation::GraphName;
use grundy_core::text::counted;
use grundy_core::words::listed;
use grundy_core::{Error, Result};

use crate::graph::{Cell, Graph};
use crate::shapes;

#[derive(Clone, Debug)]
pub struct NamedGraph {
    pub graph: Graph,
    /// Its notation, or its file.
    pub title: String,
    pub naming: GraphNaming,
    pub is_from_file: bool,
    /// Its vertices lie on so many rings, one after another, if that is how it is drawn.
    rings: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GraphNaming {
    /// From 0.
    Numbers,
    /// As in a spreadsheet: `a1` is at the top left.
    Squares,
    Given(Vec<String>),
}

/// a to z, and then aa.
pub fn column_name(column: i32) -> String {
    let before = if column < 26 { String::new() } else { column_name(column / 26 - 1) };
    format!("{before}{}", char::from(b'a' + (column % 26) as u8))
}

/// The rows of the rectangle that holds some `squares`, with `#` where one `is_left` and else `.`.
pub(crate) fn drawn(squares: &[Cell], is_left: impl Fn(Cell) -> bool) -> Vec<Vec<char>> {
    let (rows, columns) = squares.iter().fold((-1, -1), |(r, c), at| (at.0.max(r), at.1.max(c)));
    let mark = |square| if is_left(square) { '#' } else { '.' };
    (0..=rows).map(|row| (0..=columns).map(|column| mark((row, column))).collect()).collect()
}

impl NamedGraph {
    pub fn new(graph: Graph, title: impl Into<String>, naming: GraphNaming) -> Self {
        Self { graph, title: title.into(), naming, is_from_file: false, rings: 0 }
    }

    /// How many vertices and edges it has, in words.
    pub fn size(&self) -> String {
        let (vertices, edges) = (self.graph.vertices(), counted(self.graph.edge_count(), "edge"));
        format!("{vertices} {}, {edges}", if vertices == 1 { "vertex" } else { "vertices" })
    }

    /// The graph that `name` stands for with these values of its variables.
    pub fn of_name(name: &GraphName, values: &[i64]) -> Result<Self> {
        let title = name.text(&|expr: &Expr| {
            let mut numbers = Vec::new();
            match expr.extend(values, &mut numbers) {
                Ok(()) => listed(numbers, ", "),
                Err(_) => expr.text().to_owned(),
            }
        });
        let graph =
            built(name, values).map_err(|error| error.within(format_args!("{title:.60}")))?;
        let kind = if let GraphName::Named(kind, _) = name { kind } else { "" };
        let has_squares = graph.cells().is_some() && !["path", "distance"].contains(&kind);
        let rings = match kind {
            "cycle" | "complete" | "circulant" => 1,
            "petersen" => 2,
            _ => 0,
        };
        let naming = if has_squares { GraphNaming::Squares } else { GraphNaming::Numbers };
        Ok(Self { rings, ..Self::new(graph, title, naming) })
    }

    pub fn vertex_name(&self, vertex: usize) -> String {
        match (&self.naming, self.squares()) {
            (GraphNaming::Given(names), _) => names[vertex].clone(),
            (_, Some(squares)) => {
                format!("{}{}", column_name(squares[vertex].1), squares[vertex].0 + 1)
            }
            _ => vertex.to_string(),
        }
    }

    /// Whether all its vertices are named by integers.
    pub fn is_numbered(&self) -> bool {
        let is_number = |name: String| name.parse::<i64>().is_ok_and(|n| n.to_string() == name);
        (0..self.graph.vertices()).all(|vertex| is_number(self.vertex_name(vertex)))
    }

    /// Those of these vertices, with commas between them.
    pub fn listed(&self, vertices: &[usize]) -> String {
        Vec::from_iter(vertices.iter().map(|&vertex| self.vertex_name(vertex))).join(", ")
    }

    /// The row and the column of each vertex, if it is shown as a board.
    pub fn squares(&self) -> Option<&[Cell]> {
        self.graph.cells().filter(|_| self.naming == GraphNaming::Squares)
    }

    /// The usual place of each vertex in a drawing, if it has one.
    pub fn places(&self) -> Option<Vec<(f64, f64)>> {
        let each = self.graph.vertices().checked_div(self.rings)?;
        let place = |vertex: usize| {
            let radius =
                (each as f64 / TAU).max(1.0) * 1.3 + (self.rings - 1 - vertex / each) as f64 * 1.3;
            let (sin, cos) = (TAU * vertex as f64 / each as f64).sin_cos();
            (radius * sin, -radius * cos)
        };
        Some((0..self.graph.vertices()).map(place).collect())
    }
}

fn built(name: &GraphName, values: &[i64]) -> Result<Graph> {
    let (name, expressions) = match name {
        GraphName::Named(name, expressions) => (*name, expressions),
        GraphName::Product(factors) => {
            let factors = factors.iter().map(|factor| built(factor, values));
            return factors
                .reduce(|all, next| shapes::product(&all?, &next?))
                .expect("one is read");
        }
    };
    let mut numbers = Vec::new();
    expressions.iter().try_for_each(|expr| expr.extend(values, &mut numbers))?;
    let size = |&number: &i128| match number {
        ..0 => Err(Error::input("a graph's numbers cannot be negative")),
        _ => usize::try_from(number).map_err(|_| Error::limit(format!("{number} is too large"))),
    };
    match (name, &numbers.iter().map(size).collect::<Result<Vec<_>>>()?[..]) {
        ("grid", &[rows, columns]) => shapes::grid(rows, columns),
        ("path", &[n]) => shapes::path(n),
        ("cycle", &[n]) => shapes::cycle(n),
        ("complete", &[n]) => shapes::complete(n),
        ("hypercube", &[dimension]) => shapes::hypercube(dimension),
        ("cylinder", &[rows, columns]) => shapes::cylinder(rows, columns),
        ("torus", &[rows, columns]) => shapes::torus(rows, columns),
        ("queens", &[side]) => shapes::queens(side),
        ("kings", &[rows, columns]) => shapes::kings(rows, columns),
        ("knights", &[rows, columns]) => shapes::knights(rows, columns),
        ("petersen", &[n, step]) => shapes::petersen(n, step),
        ("spider", legs) => shapes::spider(legs),
        ("distance", [n, steps @ ..]) if !steps.is_empty() => shapes::distance(*n, steps),
        ("circulant", [n, steps @ ..]) if !steps.is_empty() => shapes::circulant(*n, steps),
        (_, given) => Err(Error::input(format!(
            "it has {}; write {}",
            counted(given.len(), "number"),
            GraphName::form(name)
        ))),
    }
}
