//! The kinds of figure, a file each. A new one declares its `KIND`, and joins the list below.

pub mod auto;
pub mod automaton;
mod cube;
pub mod graph;
mod grid;
mod growth;
mod heatmap;
mod histogram;
mod multiples;
mod p_positions;
mod periodicity;
pub mod position;
mod prelude;
mod quotient;
mod scatter;
mod sequence;
mod strips;
mod values;
pub mod wrap;

use crate::Declaration;

macro_rules! kinds {
    ($($member:ident = $file:ident,)*) => {
        crate::choice! {
            /// A kind of figure. It can stand for its name in a request.
            FigureKind, "kind" {
                $(#[doc = concat!("`", stringify!($file), "`")] $member = [stringify!($file)],)*
            }
        }

        const DECLARATIONS: &[Declaration] = &[$($file::KIND),*];
    };
}

kinds! {
    Sequence = sequence,
    Wrap = wrap,
    Periodicity = periodicity,
    Histogram = histogram,
    Strips = strips,
    Heatmap = heatmap,
    Growth = growth,
    Scatter = scatter,
    Grid = grid,
    Position = position,
    Graph = graph,
    Auto = auto,
    Quotient = quotient,
}

impl FigureKind {
    #[doc(hidden)]
    pub fn declaration(self) -> &'static Declaration {
        &DECLARATIONS[self as usize]
    }

    /// The kinds that pass `test`, as in "sequence, strips and grid". `auto` only stands for them.
    #[doc(hidden)]
    pub fn listed(test: impl Fn(&Declaration) -> bool) -> String {
        let kinds =
            Self::ALL.iter().filter(|&&kind| kind != Self::Auto && test(kind.declaration()));
        grundy_core::words::series(&Vec::from_iter(kinds.map(|kind| kind.name())), "and")
    }
}
