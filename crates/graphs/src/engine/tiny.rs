//! Node and Arc Kayles on a graph so small that a list of all its subsets beats any table.

use grundy_core::numbers::ones;

use crate::graph::Graph;

pub const MOST_VERTICES: usize = 12;

struct TinySubsets {
    takes_edges: bool,
    neighbours: [u64; MOST_VERTICES],
    /// Each value plus 1.
    values: [u8; 1 << MOST_VERTICES],
}

pub fn value(takes_edges: bool, graph: &Graph, left: &[usize]) -> u32 {
    let row = |vertex| if vertex < graph.vertices() { graph.row(vertex)[0] } else { 0 };
    let mut subsets =
        TinySubsets { takes_edges, neighbours: std::array::from_fn(row), values: [0; _] };
    subsets.value(left.iter().fold(0, |set, vertex| set | 1 << vertex))
}

impl TinySubsets {
    fn value(&mut self, set: u64) -> u32 {
        if let Some(value) = self.values[set as usize].checked_sub(1) {
            return value.into();
        }
        let mut seen = 0_u64;
        for vertex in ones(set) {
            let (rest, near) = (set & !(1 << vertex), self.neighbours[vertex]);
            if self.takes_edges {
                ones(rest & near & !0 << vertex)
                    .for_each(|end| seen |= 1 << self.value(rest & !(1 << end)));
            } else {
                seen |= 1 << self.value(rest & !near);
            }
        }
        self.values[set as usize] = seen.trailing_ones() as u8 + 1;
        seen.trailing_ones()
    }
}
