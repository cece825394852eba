//! An automaton as it is stored.

use hashbrown::HashTable;

/// Tracks are read in the order of their numbers.
pub type Track = u32;

/// A node by its place, or with the top bit set, a state.
pub(super) type Link = u32;
pub(super) const STATE: Link = 1 << 31;

pub(super) fn state_of(link: Link) -> Option<usize> {
    (link & STATE != 0).then_some((link ^ STATE) as usize)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    /// Rising. It need not look at all of them.
    pub(super) tracks: Vec<Track>,
    pub(super) radix: usize,
    pub(super) accepts: Vec<bool>,
    /// Each state's diagram.
    pub(super) roots: Vec<Link>,
    /// Each node is its track and a link for each digit. It comes after the nodes that it links to.
    pub(super) nodes: Vec<u32>,
}

impl Automaton {
    /// The automaton of no track, which accepts all or nothing.
    pub fn constant(radix: usize, accepts: bool) -> Self {
        Self {
            tracks: Vec::new(),
            radix,
            accepts: vec![accepts],
            roots: vec![STATE],
            nodes: Vec::new(),
        }
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Where a track stands among them.
    pub fn place(&self, track: Track) -> usize {
        self.tracks.partition_point(|&own| own < track)
    }

    pub fn states(&self) -> usize {
        self.roots.len()
    }

    /// The states without the one from which nothing is accepted, as papers count them.
    pub fn live_states(&self) -> usize {
        self.states() - usize::from(self.sink(false).is_some())
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// The state that is never left, and that `accepts` or not.
    pub(super) fn sink(&self, accepts: bool) -> Option<Link> {
        let mut states = (0..).zip(&self.roots).zip(&self.accepts);
        states
            .find(|&((state, &root), &own)| root == STATE | state && own == accepts)
            .map(|((state, _), _)| STATE | state)
    }

    /// A node's track and links.
    #[inline]
    pub(super) fn node(&self, link: Link) -> (Track, &[Link]) {
        let node = &self.nodes[link as usize * (self.radix + 1)..][..self.radix + 1];
        (node[0], &node[1..])
    }

    /// The track that a link looks at. A state comes after all tracks.
    #[inline]
    pub(super) fn track(&self, link: Link) -> Track {
        if link & STATE == 0 { self.nodes[link as usize * (self.radix + 1)] } else { Track::MAX }
    }

    /// Where a link leads if `track`, which is no later than its own, has this digit.
    #[inline]
    pub(super) fn follow(&self, link: Link, track: Track, digit: usize) -> Link {
        if self.track(link) == track {
            self.nodes[link as usize * (self.radix + 1) + 1 + digit]
        } else {
            link
        }
    }

    /// The state after one letter.
    pub fn after(&self, state: usize, digit: impl Fn(Track) -> usize) -> usize {
        let mut link = self.roots[state];
        while link & STATE == 0 {
            let (track, links) = self.node(link);
            link = links[digit(track)];
        }
        (link ^ STATE) as usize
    }

    /// The same automaton on other tracks, which must be in the same order.
    pub fn renamed(&self, name: impl Fn(Track) -> Track) -> Self {
        let mut own = self.clone();
        own.tracks
            .iter_mut()
            .chain(own.nodes.iter_mut().step_by(self.radix + 1))
            .for_each(|track| *track = name(*track));
        assert!(own.tracks.is_sorted_by(|a, b| a < b), "the tracks keep their order");
        own
    }

    /// Whether leading zeros change nothing. One that comes from outside must be asked.
    pub fn is_padded(&self) -> bool {
        self.after(0, |_| 0) == 0
    }
}

/// Lists of one length, each stored once and numbered.
pub(super) struct Interner {
    width: usize,
    pub all: Vec<u32>,
    numbers: HashTable<u32>,
}

#[inline]
pub(super) fn hash(list: &[u32]) -> u64 {
    let sum = list.iter().fold(0u64, |sum, &own| {
        (sum.rotate_left(23) ^ u64::from(own)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    sum ^ sum >> 29
}

impl Interner {
    pub fn new(width: usize) -> Self {
        Self { width, all: Vec::new(), numbers: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.numbers.clear();
    }

    #[inline]
    pub fn number(&mut self, list: &[u32]) -> u32 {
        let Self { width, all, numbers } = self;
        let (at, next) =
            (|number: &u32| &all[*number as usize * *width..][..*width], numbers.len() as u32);
        let is_same = |own: &u32| at(own).iter().zip(list).all(|(a, b)| a == b);
        let number = *numbers.entry(hash(list), is_same, |own| hash(at(own))).or_insert(next).get();
        if number == next {
            all.extend_from_slice(list);
        }
        number
    }

    /// The link to a node, or past it if its digit does not matter.
    #[inline]
    pub fn link(&mut self, node: &[u32]) -> Link {
        if node[2..].iter().all(|&link| link == node[1]) { node[1] } else { self.number(node) }
    }
}
