//! From what a user types to games and families. This is the one place that opens a `.game` file,
//! so a name that comes from a table must go to [`stored_game`] or [`stored_family`].

use std::path::Path;
use std::sync::Arc;

use grundy_core::Game;
use grundy_core::claims::{Purpose, claim};
use grundy_core::family::{Family, Function, heap_template, variable_names};
use grundy_core::notation::{is_rule_file, unquoted};
use grundy_positions::catalogue;
use grundy_rules::{Rule, Template};

use crate::Result;
use crate::family::Admit;

/// The rule that `text` is, names, or names the file of.
fn rule(text: &str, variables: &[&str]) -> Option<Result<Rule>> {
    match is_rule_file(text) {
        true => Some(rule_in(Path::new(unquoted(text)), variables)),
        false => Rule::find(text, variables).map(|rule| rule?.as_typed()),
    }
}

fn rule_in(path: &Path, variables: &[&str]) -> Result<Rule> {
    claim(path, Purpose::Rule)?;
    let text = grundy_tables::short_text(path, grundy_rules::MAX_BYTES)?;
    Rule::of_file(&path.display().to_string(), &text, variables)?.as_typed()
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

/// The family that a user names, with each game of a rule or on positions as `admit` gives it.
pub(crate) fn family(
    text: &str,
    lets: &[String],
    filter: Option<&str>,
    admit: Admit,
) -> Result<Family> {
    family_by(rule, text, lets, filter, admit)
}

fn family_by(
    rule: fn(&str, &[&str]) -> Option<Result<Rule>>,
    text: &str,
    lets: &[String],
    filter: Option<&str>,
    admit: Admit,
) -> Result<Family> {
    let Some(rule) = with_variables(lets, |variables| rule(text, variables).transpose())? else {
        if !grundy_positions::is_position_game(text) {
            let family = Family::parse(text, lets, filter);
            return family.map_err(|refusal| catalogue::misspelt(text).unwrap_or(refusal));
        }
        if lets.is_empty() {
            return Family::of_one(admit(catalogue::game(text)?)?, lets, filter);
        }
        let (game, text) = with_variables(lets, |variables| template(text, variables))?;
        let member = move |values: &[i64]| admit(game(values)?);
        return Ok(Family::of_function(Arc::new(member), lets, filter)?.of_rule(text, None));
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

/// That family for a job that may itself read the variables, so that its game need not.
pub(crate) fn any_family(text: &str, lets: &[String], filter: Option<&str>) -> Result<Family> {
    match game(text) {
        Ok(game) if is_rule(text) => {
            let (text, given_name) =
                (game.name(), game.presentation().given_name().map(str::to_owned));
            Ok(Family::of_same(game, lets, filter)?.of_rule(text, given_name))
        }
        // One game's notation is lenient, and would read wythoff:k2 as wythoff:2.
        Ok(game) if !grundy_positions::is_position_game(text) => {
            Family::of_same(game, lets, filter)
        }
        _ => family(text, lets, filter, Ok),
    }
}

/// The games that `text` stands for as its `variables` vary, and the same text without a file.
pub(crate) fn template(text: &str, variables: &[&str]) -> Result<(Function, String)> {
    if let Some(rule) = rule(text, variables).transpose()? {
        let text = rule.text.clone();
        return Ok((Arc::new(move |values| Ok(rule.bind(values)?.game())), text));
    }
    let games = catalogue::template(text, variables);
    Ok((games.unwrap_or_else(|| heap_template(text, variables))?, unquoted(text).to_owned()))
}

/// The family that a table names.
pub(crate) fn stored_family(text: &str, lets: &[String]) -> Result<Family> {
    if is_rule_file(text) {
        Err(catalogue::no_file(text))
    } else {
        family_by(Rule::find, text, lets, None, Ok)
    }
}

/// The words of a position that a table names, none of which may name a file.
pub(crate) fn without_files(words: &[String]) -> Result<&[String]> {
    match words.iter().find(|word| word.to_lowercase().contains(".game")) {
        Some(word) => Err(catalogue::no_file(word)),
        None => Ok(words),
    }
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

/// How many members a family has before its condition thins them. Not part of the interface.
#[doc(hidden)]
pub fn family_slots(text: &str, lets: &[String], filter: Option<&str>) -> Result<u64> {
    Ok(any_family(text, lets, filter)?.slots())
}
