//! From what a user types to games and families. This is the one place that opens a `.game` file,
//! so a name that comes from a table must go to [`stored_game`] or [`stored_family`].

use std::path::Path;
use std::sync::Arc;

use grundy_core::Game;
use grundy_core::family::{Family, variable_names};
use grundy_core::notation::{is_rule_file, unquoted};
use grundy_positions::catalogue;
use grundy_rules::{Rule, Template};

use crate::Result;
use crate::family::Admit;

/// The rule that `text` is, names, or names the file of.
fn rule(text: &str, variables: &[&str]) -> Option<Result<Rule>> {
    match is_rule_file(text) {
        true => Some(rule_in(Path::new(unquoted(text)), variables)),
        false => Rule::find(text, variables),
    }
}

fn rule_in(path: &Path, variables: &[&str]) -> Result<Rule> {
    let text = grundy_tables::short_text(path, grundy_rules::MAX_BYTES)?;
    Rule::of_file(&path.display().to_string(), &text, variables)
}

/// The game that a user names.
pub(crate) fn game(text: &str) -> Result<Game> {
    rule(text, &[]).map_or_else(|| catalogue::game(text), |rule| Ok(rule?.game()))
}

/// Whether `text` is a rule or names one, right or wrong.
pub(crate) fn is_rule(text: &str) -> bool {
    is_rule_file(text) || grundy_rules::is_rule(text) || Rule::find(text, &[]).is_some()
}

/// The game that a table names, for the oracle: a rule's moves come from the plain evaluator.
pub(crate) fn stored_game(text: &str) -> Result<Game> {
    Rule::find(text, &[]).map_or_else(|| catalogue::game(text), |rule| Ok(rule?.oracle_game()))
}

/// The family that a user names, with each game of a rule as `admit` gives it.
pub(crate) fn family(
    text: &str,
    lets: &[String],
    filter: Option<&str>,
    admit: Admit,
) -> Result<Family> {
    let Some(rule) = with_variables(lets, |variables| rule(text, variables).transpose())? else {
        return Family::parse(text, lets, filter);
    };
    let (text, given_name) = (rule.text.clone(), rule.title.clone());
    let family = match rule.variables[..] {
        [] => Family::of_one(admit(rule.game())?, lets, filter),
        _ => {
            let template = Template::new(rule)?;
            let member = move |values: &[i64]| admit(template.game(values)?);
            Family::of_function(Arc::new(member), lets, filter)
        }
    };
    Ok(family?.of_rule(text, given_name))
}

/// The family that a table names.
pub(crate) fn stored_family(text: &str, lets: &[String]) -> Result<Family> {
    if is_rule_file(text) { Err(catalogue::no_file(text)) } else { family(text, lets, None, Ok) }
}

fn with_variables<T>(lets: &[String], read: impl FnOnce(&[&str]) -> Result<T>) -> Result<T> {
    read(&variable_names(lets)?.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The same family in a text that needs no file, for another machine. Not part of the interface.
#[doc(hidden)]
pub fn without_file(text: &str, lets: &[String]) -> Result<String> {
    if !is_rule_file(text) {
        return Ok(text.to_owned());
    }
    let rule = with_variables(lets, |variables| rule_in(Path::new(unquoted(text)), variables))?;
    Ok(rule.title.map_or(String::new(), |title| format!("name: {title}\n")) + &rule.text)
}

/// The rule in a file that `list` names: one beside the list, or else in the current folder.
pub(crate) fn listed_rule(list: &Path, file: &str) -> Result<String> {
    let file = Path::new(unquoted(file));
    let beside = list.parent().map(|folder| folder.join(file)).filter(|path| path.exists());
    Ok(rule_in(beside.as_deref().unwrap_or(file), &[])?.text)
}
