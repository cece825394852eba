//! From expressions to automata.

mod beatty;
mod faults;
mod form;
mod linear;
mod sets;
mod terms;
mod translate;

pub use form::LinearForm;
pub use sets::Logic;
pub use terms::Term;
pub use translate::{Binding, Translator, as_square};
