//! From the tokens of a line to its clauses.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::expr::{
    FUNCTIONS, LIST_FUNCTIONS, ListNode, MORE_FUNCTIONS, NAMED_SETS, Scope, Token, Tokens, bare,
};
use grundy_core::game::Manner;
use grundy_core::text::{counted, suggestion};
use grundy_core::{Error, Result, setting};

use crate::canonical::is_function;
use crate::{
    Clause, ForItem, MAX_COORDINATES, Node, Position, Qualifier, Rule, RuleLine, Target, Tree,
};

/// The most qualifiers in a row, and the most `for` variables of a clause.
const MAX_QUALIFIERS: usize = 64;

/// Adds the clauses of a line to `rule`. Its first head says what a position is, and binds the others.
pub(crate) fn clauses(line: &Arc<RuleLine>, rule: &mut Rule) -> Result<()> {
    let mut tokens = Tokens::of_rule(&line.text)?;
    let mut scope = Scope::new(&line.text, &[]);
    scope.advise = advise;
    while tokens.peek() != Token::End {
        if tokens.accept(";") || of_play(&mut tokens, &scope, rule)? {
            continue;
        }
        let mut names = head(&mut tokens, rule)?;
        names.extend(rule.variables.iter().cloned());
        let given = names.len();
        add_for_variables(&tokens, &mut names, &rule.variables)?;
        let known = &Vec::from_iter(names.iter().map(String::as_str));
        let coordinates = (!rule.is_list).then_some(rule.coordinates);
        let scope = scope.with_names(known);
        let lacks_star = coordinates == Some(1) && is_used_as_list(&tokens, known[0]);
        let advised = |error: Error| match lacks_star {
            true => error.within(format_args!(
                "{0:.40} is a number, since a list needs the head *{0:.40}",
                known[0]
            )),
            false => error,
        };
        let mut parser = Parser { tokens: &mut tokens, scope, names: known, coordinates };
        let (options, qualifiers) = parser.body(given).map_err(advised)?;
        let has_lists = rule.is_list
            || qualifiers.iter().any(Qualifier::has_lists)
            || options.iter().any(Target::has_lists);
        rule.clauses.push(Clause { names, options, qualifiers, has_lists, line: line.clone() });
    }
    Ok(())
}

/// Whether the rest of a clause has `name` where a list would stand.
fn is_used_as_list(tokens: &Tokens, name: &str) -> bool {
    let mut places =
        (0..).take_while(|&at| !matches!(tokens.ahead(at), Token::End | Token::Sign(";")));
    places.any(|at| match [0, 1, 2, 3].map(|on| tokens.ahead(at + on)) {
        [Token::Name(own), Token::Sign("["), ..] => own == name,
        [
            Token::Sign("in"),
            Token::Name(own),
            Token::End | Token::Sign("if" | "for" | ")" | ";"),
            _,
        ] => own == name,
        [Token::Name("lower"), Token::Sign("("), Token::Name(own), _] => own == name,
        [
            Token::Name("places" | "len" | "sum" | "sorted" | "reversed" | "max" | "min"),
            Token::Sign("("),
            Token::Name(own),
            Token::Sign(")"),
        ] => own == name,
        _ => false,
    })
}

/// Takes a clause that changes the play, if one comes next.
fn of_play(tokens: &mut Tokens, scope: &Scope, rule: &mut Rule) -> Result<bool> {
    let (span, is_alone) =
        (tokens.span(), matches!(tokens.ahead(1), Token::End | Token::Sign(";")));
    let manner = match tokens.peek() {
        Token::Name("coins") if is_alone => {
            (_, rule.coins) = (tokens.take(), true);
            return Ok(true);
        }
        Token::Name("loopy") if is_alone => (tokens.take(), Manner::Loopy).1,
        Token::Name("block") if tokens.ahead(1) != Token::Sign("->") => {
            tokens.take();
            let names = &Vec::from_iter(rule.variables.iter().map(String::as_str));
            let count = scope.with_names(names).expression(tokens)?;
            if !matches!(tokens.peek(), Token::End | Token::Sign(";")) {
                return Err(tokens.unexpected("';'"));
            }
            let value = if count.variables().next().is_some() { 1 } else { count.eval(&[])? };
            match u32::try_from(value) {
                Ok(0) => return Ok(true),
                Ok(count) => Manner::Blocking(count),
                Err(_) => return Err(count.error("the blocked options are from 0 to 2^32 - 1")),
            }
        }
        _ => return Ok(false),
    };
    if ![Manner::Plain, manner].contains(&std::mem::replace(&mut rule.manner, manner)) {
        return Err(tokens.error("a rule may have one clause 'block' or 'loopy', not two", span));
    }
    Ok(true)
}

fn advise(name: &str, names: &[&str]) -> String {
    let functions = FUNCTIONS
        .into_iter()
        .chain(MORE_FUNCTIONS)
        .chain(["divisors"])
        .chain(LIST_FUNCTIONS)
        .chain(NAMED_SETS.map(|set| set.0));
    match suggestion(name, names.iter().map(|name| bare(name)).chain(functions)) {
        _ if ["divisors", "powers"].contains(&name)
            || NAMED_SETS.iter().any(|set| set.0 == name) =>
        {
            "; it stands alone after 'in', as in for d in divisors(n) or for p in primes".to_owned()
        }
        _ if name == "triangular" => {
            "; write the moves by a formula, as in n - t*(t + 1)/2 for t in 1..".to_owned()
        }
        _ if is_function(name) || LIST_FUNCTIONS.contains(&name) => {
            format!("; it is a function, as in {name}(…)")
        }
        hint if hint.is_empty() || name.len() < 3 => format!(
            "; {}give it values with 'for {name:.40} in 1..3', or make a family with {}",
            if name.len() < 3 { "" } else { "it is no function or set, so " },
            setting("let", format_args!("{name:.40}=1..3"))
        ),
        hint => hint,
    }
}

/// The names before the arrow, and the arrow.
fn head(tokens: &mut Tokens, rule: &mut Rule) -> Result<Vec<String>> {
    let (start, in_brackets, is_list) =
        (tokens.span().start, tokens.accept("("), tokens.accept("*"));
    let mut names = Vec::new();
    loop {
        let span = tokens.span();
        let name = new_name(tokens, "a name for the position, as in n ->, (x, y) -> or *h ->")?;
        if names.iter().chain(&rule.variables).any(|known: &String| bare(known) == name) {
            return Err(tokens.error(taken(name), span));
        }
        if names.len() == MAX_COORDINATES {
            let message = format!("a position has at most {MAX_COORDINATES} coordinates");
            return Err(tokens.error(message, span));
        }
        names.push(format!("{}{name}", if is_list { "*" } else { "" }));
        if is_list || !(in_brackets && tokens.accept(",")) {
            break;
        }
    }
    if in_brackets {
        tokens.expect(")")?;
    } else if tokens.peek() == Token::Sign(",") {
        return Err(tokens.error("put the coordinates in brackets, as in (x, y)", tokens.span()));
    }
    if rule.clauses.is_empty() {
        (rule.coordinates, rule.is_list) = (names.len(), is_list);
    }
    if (names.len(), is_list) != (rule.coordinates, rule.is_list) {
        let found = if is_list {
            "is a list".into()
        } else {
            format!("has {}", counted(names.len(), "coordinate"))
        };
        let wanted =
            if rule.is_list { "is a list".into() } else { format!("has {}", rule.coordinates) };
        let message = format!("this position {found}, but the first clause's {wanted}");
        return Err(tokens.error(message, start..tokens.taken_to()));
    }
    tokens.expect("->")?;
    Ok(names)
}

/// Takes a name for a variable.
fn new_name<'t>(tokens: &mut Tokens<'t>, wanted: &str) -> Result<&'t str> {
    match tokens.peek() {
        Token::Name(name) if is_reserved(name) => Err(tokens.error(reserved(name), tokens.span())),
        Token::Name(name) => {
            tokens.take();
            Ok(name)
        }
        _ => Err(tokens.unexpected(wanted)),
    }
}

/// Whether no variable of a rule can have this name.
pub(crate) fn is_reserved(name: &str) -> bool {
    is_function(name) || name == "primes"
}

pub(crate) fn reserved(name: &str) -> String {
    format!("'{name}' has a meaning of its own in a rule, so choose another name")
}

fn taken(name: &str) -> String {
    format!("'{name:.40}' is a variable already, so choose another name")
}

/// Looks ahead for the clause's `for` variables, since its options read them before they are named.
/// Those in round brackets belong to a list alone.
fn add_for_variables(tokens: &Tokens, names: &mut Vec<String>, family: &[String]) -> Result<()> {
    let (most, mut depth) = (names.len() + MAX_QUALIFIERS, 0);
    let is_among = |names: &[String], name| names.iter().any(|known| bare(known) == name);
    for at in (0..).take_while(|&at| !matches!(tokens.ahead(at), Token::End | Token::Sign(";"))) {
        match [0, 1, 3, 4].map(|on| tokens.ahead(at + on)) {
            [Token::Sign("("), ..] => depth += 1,
            [Token::Sign(")"), ..] => depth -= 1,
            [Token::Sign("for"), Token::Name(name), ..] if is_among(family, name) => {
                return Err(tokens.error(taken(name), tokens.rest()[at + 1].1.clone()));
            }
            [Token::Sign("for"), ..] if depth > 0 => {}
            [Token::Sign("for"), Token::Name(_), ..] if names.len() == most => {
                let message = format!("a clause has at most {MAX_QUALIFIERS} 'for' variables");
                return Err(tokens.error(message, tokens.span()));
            }
            [Token::Sign("for"), Token::Name(name), source, after] if !is_among(names, name) => {
                let is_list = matches!(source, Token::Name(word @ ("subsets" | "partitions" | "lower"))
                    if after == Token::Sign("(") && !is_among(names, word));
                names.push(format!("{}{name}", if is_list { "*" } else { "" }));
            }
            _ => {}
        }
    }
    Ok(())
}

struct Parser<'p, 't> {
    tokens: &'p mut Tokens<'t>,
    scope: Scope<'p>,
    names: &'p [&'p str],
    /// A list has none.
    coordinates: Option<usize>,
}

/// Qualifiers, and the bytes of the token after each one's `for` or `if`.
type Qualifiers = (Vec<Qualifier>, Vec<Range<usize>>);

impl Parser<'_, '_> {
    /// What follows the arrow. The first `given` slots have values from the start.
    fn body(&mut self, given: usize) -> Result<(Vec<Target>, Vec<Qualifier>)> {
        let options = self.list(Self::option)?;
        let (qualifiers, spans) = self.qualifiers()?;
        if !matches!(self.tokens.peek(), Token::End | Token::Sign(";")) {
            return Err(self.tokens.unexpected(match qualifiers.is_empty() {
                true => "',', 'for', 'if' or ';'",
                false => "'for', 'if' or ';'",
            }));
        }
        let mut known: Vec<bool> = (0..self.names.len()).map(|slot| slot < given).collect();
        self.check_qualifiers(&qualifiers, &spans, &mut known)?;
        for (option, spans) in &options {
            let mut known = known.clone();
            let (parts, own) = option.written();
            self.check_qualifiers(own, spans, &mut known)?;
            parts.iter().flatten().try_for_each(|tree| self.check_reads(tree, &known))?;
        }
        Ok((options.into_iter().map(|(option, _)| option).collect(), qualifiers))
    }

    /// One or more, with commas between them.
    fn list<T>(&mut self, one: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut list = vec![one(self)?];
        while self.tokens.accept(",") {
            list.push(one(self)?);
        }
        Ok(list)
    }

    /// An option, and the spans of its own qualifiers.
    fn option(&mut self) -> Result<(Target, Vec<Range<usize>>)> {
        if !self.tokens.accept("[") {
            return Ok((Target::Position(self.position()?), Vec::new()));
        }
        if self.tokens.accept("]") {
            return Ok((Target::Sum(Vec::new()), Vec::new()));
        }
        let mut parts = self.list(Self::position)?;
        let (qualifiers, spans) =
            if parts.len() == 1 { self.qualifiers()? } else { <_>::default() };
        self.tokens.expect("]")?;
        Ok(match qualifiers.is_empty() {
            true => (Target::Sum(parts), spans),
            false => (Target::SumOver(parts.remove(0), qualifiers), spans),
        })
    }

    fn position(&mut self) -> Result<Position> {
        let start = self.tokens.span().start;
        let position = match self.scope.value(self.tokens)?.tree {
            ref whole if let Some(ListNode::Written(entries)) = whole.list() => entries.clone(),
            one if one.is_list() || self.coordinates.is_some() => vec![one],
            one => {
                let message = "this option is a number, but a position is a list; write (e,) for a list of one";
                return Err(self.tokens.error(message, one.span));
            }
        };
        if let Some(long) = position.iter().find(|tree| !tree.is_short()) {
            return Err(self.tokens.error("the expression is too long", long.span.clone()));
        }
        let (found, wanted) = match (position.iter().any(Tree::is_list), self.coordinates) {
            (true, Some(1)) => ("is a list".to_owned(), 1),
            (false, Some(wanted)) if position.len() != wanted => {
                (format!("has {}", counted(position.len(), "coordinate")), wanted)
            }
            _ => return Ok(position),
        };
        let advice =
            if wanted == 1 { "; a sum of heaps is written [a, b] or [x for x in p]" } else { "" };
        let message = format!("this option {found}, but a position has {wanted}{advice}");
        Err(self.tokens.error(message, start..self.tokens.taken_to()))
    }

    fn expression(&mut self) -> Result<Tree> {
        let expr = self.scope.expression(self.tokens)?;
        expr.short()?;
        Ok(expr.tree)
    }

    fn qualifiers(&mut self) -> Result<Qualifiers> {
        let (mut qualifiers, mut spans) = Qualifiers::default();
        while let Token::Sign(word @ ("for" | "if")) = self.tokens.peek() {
            if qualifiers.len() == MAX_QUALIFIERS {
                let message = format!("at most {MAX_QUALIFIERS} of 'for' and 'if' may nest");
                return Err(self.tokens.error(message, self.tokens.span()));
            }
            self.tokens.take();
            spans.push(self.tokens.span());
            qualifiers.push(match word {
                "if" => Qualifier::If(self.expression()?),
                _ => self.for_values()?,
            });
        }
        Ok((qualifiers, spans))
    }

    /// What follows `for`.
    fn for_values(&mut self) -> Result<Qualifier> {
        let span = self.tokens.span();
        let name = new_name(self.tokens, "a name, as in for t in 1..3")?;
        let slot = self.names.iter().position(|known| bare(known) == name);
        let slot =
            slot.ok_or_else(|| self.tokens.error("a bracket is not closed", span.clone()))?;
        self.tokens.expect("in")?;
        let items = self.scope.items(self.tokens)?;
        if items.iter().any(ForItem::gives_lists) != self.scope.is_list(name) {
            return Err(self.tokens.error(taken(name), span));
        }
        Ok(Qualifier::For { slot, items })
    }

    /// Checks what the qualifiers read, and marks the slots that they give values to.
    fn check_qualifiers(
        &self,
        qualifiers: &[Qualifier],
        spans: &[Range<usize>],
        known: &mut [bool],
    ) -> Result<()> {
        for (qualifier, span) in qualifiers.iter().zip(spans) {
            match qualifier {
                Qualifier::If(condition) => self.check_reads(condition, known)?,
                Qualifier::For { slot, .. } if known[*slot] => {
                    return Err(self.tokens.error(taken(bare(self.names[*slot])), span.clone()));
                }
                Qualifier::For { slot, items } => {
                    let mut trees = items.iter().flat_map(ForItem::expressions);
                    trees.try_for_each(|tree| self.check_reads(tree, known))?;
                    known[*slot] = true;
                }
            }
        }
        Ok(())
    }

    fn check_reads(&self, tree: &Tree, known: &[bool]) -> Result<()> {
        let Some(Tree { node: Node::Variable(slot), span }) = tree.find_variable(&|s| !known[s])
        else {
            return Ok(());
        };
        let name = bare(self.names[*slot]);
        let message = format!(
            "'{name:.40}' has no value here: its 'for' must come before this, and not in the \
             square brackets of another option"
        );
        Err(self.tokens.error(message, span.clone()))
    }
}
