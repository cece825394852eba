//! Moore's minimisation. Two states stay in one class while their diagrams, with classes in place of
//! states, are the same diagram.

use super::diagram::{Automaton, Interner, Link, STATE, state_of};
use crate::stop::{Step, StepMeter};

impl Automaton {
    /// Every state must be reachable. Classes are numbered by their first states, so the start stays.
    pub(super) fn minimized(self, meter: &StepMeter) -> Step<Self> {
        let width = self.radix + 1;
        let mut classes: Vec<u32> =
            self.accepts.iter().map(|&own| u32::from(own != self.accepts[0])).collect();
        let mut count = 1 + usize::from(classes.contains(&1));
        let (mut nodes, mut kinds) = (Interner::new(width), Interner::new(2));
        let (mut links, mut node) =
            (Vec::<Link>::with_capacity(self.nodes.len() / width), vec![0; width]);
        while count < self.states() {
            meter.spend(self.nodes.len() / width + self.states())?;
            let merged = |links: &[Link], link: Link| {
                state_of(link).map_or_else(|| links[link as usize], |state| STATE | classes[state])
            };
            for old in self.nodes.chunks_exact(width) {
                node[0] = old[0];
                node[1..]
                    .iter_mut()
                    .zip(&old[1..])
                    .for_each(|(new, &old)| *new = merged(&links, old));
                links.push(nodes.link(&node));
            }
            let kind = |(&class, &root)| kinds.number(&[class, merged(&links, root)]);
            let finer: Vec<u32> = classes.iter().zip(&self.roots).map(kind).collect();
            if kinds.len() == count {
                let mut accepts = vec![false; count];
                classes
                    .iter()
                    .zip(&self.accepts)
                    .for_each(|(&class, &own)| accepts[class as usize] = own);
                let roots = kinds.all.iter().skip(1).step_by(2).copied().collect();
                return Ok(Self { accepts, roots, nodes: nodes.all, ..self });
            }
            (classes, count) = (finer, kinds.len());
            links.clear();
            nodes.clear();
            kinds.clear();
        }
        Ok(self)
    }
}
