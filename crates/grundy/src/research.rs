//! Tools that start from data: `identify` and `fit`.

use grundy_core::notation::NAMED_GAMES;
use grundy_positions::catalogue;
pub use grundy_research::{
    FitAnswer, FitForm, FitRequest, IdentifyAnswer, IdentifyMatch, IdentifyRequest, Polynomial,
};
use grundy_rules::NAMED_RULES;

use crate::naming::naming;
use crate::stored::{open_for_meaning, open_table};
use crate::threads::on_pool;
use crate::{Control, Result};

/// Finds the games whose Grundy values start as given, among the named games and rules, small
/// subtraction and all-but sets, and codes of up to three digits.
///
/// A game is left out if it differs from a simpler match only in moves too large for these heaps.
///
/// ```
/// use grundy::{Control, IdentifyRequest, identify};
///
/// let request = IdentifyRequest::new([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
/// assert_eq!(identify(&request, &Control::new())?.matches[0].game, "0.77");
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn identify(request: &IdentifyRequest, control: &Control) -> Result<IdentifyAnswer> {
    let games = NAMED_GAMES.iter().map(|game| (game.name, game.notation));
    let all = games.chain(NAMED_RULES.iter().map(|rule| (rule.name, rule.name)));
    let named =
        all.map(|(name, text)| Ok((name, catalogue::game(text)?))).collect::<Result<_>>()?;
    on_pool(control, || grundy_research::identify(request, named, open_for_meaning, control))
}

/// Conjectures a formula for one column of a table in others. It is found in exact arithmetic, and
/// tested on rows that it was not fitted to.
///
/// ```no_run
/// use grundy::{Control, FitRequest, fit};
///
/// let mut request = FitRequest::new("pairs.parquet", "period", "a,b");
/// request.filter = Some("b % (2*a) != a".into());
/// println!("{}", fit(&request, &Control::new())?);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn fit(request: &FitRequest, control: &Control) -> Result<FitAnswer> {
    on_pool(control, || grundy_research::fit(request, open_table, naming, control))
}
