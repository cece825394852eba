//! One key for all parts that are the same tree: its brackets, from its centre, with the children
//! of each vertex in order.

use super::set::Set;
use crate::graph::Graph;

/// The neighbours of each bit.
pub struct Trees(Vec<Vec<u16>>);

#[derive(Clone, Copy, Default)]
struct Vertex {
    degree: u16,
    /// The exclusive or of the neighbours that are not cut off: at a leaf, its parent.
    near: u16,
    /// The last branch that was cut off from it, counted from 1.
    branch: u16,
}

/// A subtree: a path of `stem` vertices, with `crown` on the last of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Subtree<const W: usize> {
    stem: usize,
    crown_length: usize,
    crown: [u64; W],
}

impl<const W: usize> Subtree<W> {
    fn length(&self) -> usize {
        2 * self.stem + self.crown_length
    }

    fn brackets(&self) -> Set<W> {
        Set([u64::MAX; W]) >> (64 * W - self.stem) | Set(self.crown) << self.stem
    }
}

/// Each subtree that was cut off, and the one before it on the same vertex.
struct Branches<const W: usize>(Vec<(Subtree<W>, u16)>);

impl<const W: usize> Branches<W> {
    /// Makes one branch of a vertex and all that hangs on it, and gives its number.
    fn close(&mut self, last: u16) -> u16 {
        let index = |branch: u16| usize::from(branch).checked_sub(1);
        if let Some((shape, 0)) = index(last).map(|only| &mut self.0[only]) {
            shape.stem += 1;
            return last;
        }
        let children = std::iter::successors(index(last), |&child| index(self.0[child].1));
        let mut children: Vec<_> = children.map(|child| &self.0[child].0).collect();
        children.sort_unstable();
        let (crown_length, crown) =
            children.iter().fold((0, Set::EMPTY), |(length, crown), child| {
                (length + child.length(), crown | child.brackets() << length)
            });
        self.0.push((Subtree { stem: 1, crown_length, crown: crown.0 }, 0));
        self.0.len() as u16
    }
}

impl Trees {
    pub fn new(graph: &Graph, bits: &[usize]) -> Self {
        let mut lists = vec![Vec::new(); bits.len()];
        for (vertex, &bit) in bits.iter().enumerate() {
            lists[bit] = graph.neighbours(vertex).map(|near| bits[near] as u16).collect();
        }
        Self(lists)
    }

    /// The brackets of a connected part, if it is a tree. Leaves are cut off in rounds.
    #[inline(never)]
    pub fn brackets<const W: usize>(&self, part: Set<W>) -> Option<Set<W>> {
        let mut vertices = vec![Vertex::default(); self.0.len()];
        let (mut leaves, mut size, mut ends) = (Vec::with_capacity(self.0.len()), 0, 0);
        part.for_each(|bit| {
            let near = self.0[bit].iter().filter(|&&near| part.has(near.into()));
            let (degree, near) = near.fold((0, 0), |(degree, all), near| (degree + 1, all ^ near));
            vertices[bit] = Vertex { degree, near, branch: 0 };
            leaves.extend((degree == 1).then_some(bit));
            (size, ends) = (size + 1, ends + usize::from(degree));
        });
        if ends >= 2 * size {
            return None;
        }
        let (mut branches, mut cut) = (Branches::<W>(Vec::new()), 0);
        while size - cut > 2 {
            let round_end = leaves.len();
            while cut < round_end {
                let (leaf, bit) = (vertices[leaves[cut]], leaves[cut] as u16);
                let (branch, parent) =
                    (branches.close(leaf.branch), &mut vertices[usize::from(leaf.near)]);
                branches.0[usize::from(branch) - 1].1 =
                    std::mem::replace(&mut parent.branch, branch);
                (parent.degree, parent.near, cut) = (parent.degree - 1, parent.near ^ bit, cut + 1);
                leaves.extend((parent.degree == 1).then_some(usize::from(leaf.near)));
            }
        }
        // Of two centres, the lesser hangs on the other.
        let centres = leaves[cut..].iter().map(|&bit| {
            let branch = branches.close(vertices[bit].branch);
            branches.0[usize::from(branch) - 1].0
        });
        Some(match centres.collect::<Vec<_>>()[..] {
            [a, b] => {
                let (root, child, opening) = (a.max(b), a.min(b), Set::single(0));
                opening | child.brackets() << 1 | (root.brackets() - opening) << child.length()
            }
            ref centres => centres.first()?.brackets(),
        })
    }
}
