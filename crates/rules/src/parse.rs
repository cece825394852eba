//! From the tokens of a line to its clauses.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::expr::{FUNCTIONS, MORE_FUNCTIONS, Scope, Token, Tokens};
use grundy_core::text::{counted, suggestion};
use grundy_core::{Result, setting};

use crate::canonical::is_function;
use crate::syntax::NAMED_SETS;
use crate::{
    Clause, ForItem, MAX_COORDINATES, NamedSet, Node, Position, Qualifier, RuleLine, Target, Tree,
};

/// The most qualifiers in a row, and the most `for` variables of a clause.
const MAX_QUALIFIERS: usize = 64;

/// The clauses of a line. `coordinates` is set by the rule's first head, and binds the others.
/// `coins` is set by the clause of that name.
pub(crate) fn clauses(
    line: &Arc<RuleLine>,
    variables: &[&str],
    coordinates: &mut Option<usize>,
    coins: &mut bool,
) -> Result<Vec<Clause>> {
    let mut tokens = Tokens::of_rule(&line.text)?;
    let mut scope = Scope::new(&line.text, &[]);
    scope.advise = advise;
    let mut clauses = Vec::new();
    while tokens.peek() != Token::End {
        if tokens.accept(";") {
            continue;
        }
        if tokens.peek() == Token::Name("coins")
            && matches!(tokens.ahead(1), Token::End | Token::Sign(";"))
        {
            tokens.take();
            *coins = true;
            continue;
        }
        let mut names = head(&mut tokens, variables, coordinates)?;
        let coordinates = names.len();
        names.extend(variables);
        let given = names.len();
        add_for_variables(&tokens, &mut names)?;
        let scope = scope.with_names(&names);
        let mut parser = Parser { tokens: &mut tokens, scope, names: &names, coordinates };
        let (options, qualifiers) = parser.body(given)?;
        let names = names.iter().map(|&name| name.to_owned()).collect();
        clauses.push(Clause { names, options, qualifiers, line: line.clone() });
    }
    Ok(clauses)
}

fn advise(name: &str, names: &[&str]) -> String {
    let functions = FUNCTIONS
        .into_iter()
        .chain(MORE_FUNCTIONS)
        .chain(["divisors"])
        .chain(NAMED_SETS.map(|set| set.0));
    match suggestion(name, names.iter().copied().chain(functions)) {
        _ if ["divisors", "powers"].contains(&name)
            || NAMED_SETS.iter().any(|set| set.0 == name) =>
        {
            "; it stands alone after 'in', as in for d in divisors(n) or for p in primes".to_owned()
        }
        _ if name == "triangular" => {
            "; write the moves by a formula, as in n - t*(t + 1)/2 for t in 1..".to_owned()
        }
        _ if is_function(name) => format!("; it is a function, as in {name}(…)"),
        hint if hint.is_empty() || name.len() < 3 => format!(
            "; give it values with 'for {name:.40} in 1..3', or make a family with {}",
            setting("let", format_args!("{name:.40}=1..3"))
        ),
        hint => hint,
    }
}

/// The names before the arrow, and the arrow.
fn head<'t>(
    tokens: &mut Tokens<'t>,
    variables: &[&str],
    coordinates: &mut Option<usize>,
) -> Result<Vec<&'t str>> {
    let (start, in_brackets) = (tokens.span().start, tokens.accept("("));
    let mut names = Vec::new();
    loop {
        let span = tokens.span();
        let name = new_name(tokens, "a name for the position, as in n -> or (x, y) ->")?;
        if names.contains(&name) || variables.contains(&name) {
            return Err(tokens.error(taken(name), span));
        }
        if names.len() == MAX_COORDINATES {
            let message = format!("a position has at most {MAX_COORDINATES} coordinates");
            return Err(tokens.error(message, span));
        }
        names.push(name);
        if !(in_brackets && tokens.accept(",")) {
            break;
        }
    }
    if in_brackets {
        tokens.expect(")")?;
    } else if tokens.peek() == Token::Sign(",") {
        return Err(tokens.error("put the coordinates in brackets, as in (x, y)", tokens.span()));
    }
    let wanted = *coordinates.get_or_insert(names.len());
    if names.len() != wanted {
        let found = counted(names.len(), "coordinate");
        let message = format!("this position has {found}, but the first clause's has {wanted}");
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
fn add_for_variables<'t>(tokens: &Tokens<'t>, names: &mut Vec<&'t str>) -> Result<()> {
    let most = names.len() + MAX_QUALIFIERS;
    let rest = (0..).take_while(|&at| !matches!(tokens.ahead(at), Token::End | Token::Sign(";")));
    for at in rest.filter(|&at| tokens.ahead(at) == Token::Sign("for")) {
        match tokens.ahead(at + 1) {
            Token::Name(_) if names.len() == most => {
                let message = format!("a clause has at most {MAX_QUALIFIERS} 'for' variables");
                return Err(tokens.error(message, tokens.span()));
            }
            Token::Name(name) if !names.contains(&name) => names.push(name),
            _ => {}
        }
    }
    Ok(())
}

struct Parser<'p, 't> {
    tokens: &'p mut Tokens<'t>,
    scope: Scope<'p>,
    names: &'p [&'p str],
    coordinates: usize,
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
        let position = if self.opens_list() {
            self.tokens.take();
            let position = self.list(Self::expression)?;
            self.tokens.expect(")")?;
            position
        } else {
            vec![self.expression()?]
        };
        if position.len() == self.coordinates {
            return Ok(position);
        }
        let (found, wanted) = (counted(position.len(), "coordinate"), self.coordinates);
        let advice = if wanted == 1 { "; a sum of heaps is written [a, b]" } else { "" };
        let message = format!("this option has {found}, but a position has {wanted}{advice}");
        Err(self.tokens.error(message, start..self.tokens.taken_to()))
    }

    /// Whether a round bracket comes next that holds a list, as `(x - 1, y)` does and `(n - 1)/2`
    /// does not.
    fn opens_list(&self) -> bool {
        let mut depth = 0;
        for at in 0.. {
            match self.tokens.ahead(at) {
                Token::Sign("(") => depth += 1,
                Token::Sign(")") if depth > 1 => depth -= 1,
                Token::Sign("," | "..") if depth == 1 => return true,
                Token::Sign(")" | ";") | Token::End => break,
                _ if depth == 0 => break,
                _ => {}
            }
        }
        false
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

    /// What follows `for`. The items may stand in brackets, as a set does in a paper.
    fn for_values(&mut self) -> Result<Qualifier> {
        let name = new_name(self.tokens, "a name, as in for t in 1..3")?;
        let slot = self.names.iter().position(|known| *known == name).expect("looked ahead for");
        self.tokens.expect("in")?;
        let close = match self.tokens.peek() {
            Token::Sign("{") => Some("}"),
            Token::Sign("[") => Some("]"),
            _ => self.opens_list().then_some(")"),
        };
        if close.is_some() {
            self.tokens.take();
        }
        let items = self.list(Self::item)?;
        close.map_or(Ok(()), |close| self.tokens.expect(close))?;
        Ok(Qualifier::For { slot, items })
    }

    fn item(&mut self) -> Result<ForItem> {
        let span = self.tokens.span();
        match self.tokens.peek() {
            // A variable hides the set of its name.
            Token::Name(name) if self.names.contains(&name) => {}
            Token::Name(name) if let Some(set) = NAMED_SETS.iter().find(|set| set.0 == name) => {
                self.tokens.take();
                return Ok(ForItem::Set(NamedSet::Named(set.1, span)));
            }
            Token::Name("powers") => {
                return self.argument().map(|base| ForItem::Set(NamedSet::Powers(base)));
            }
            Token::Name(name) if name.eq_ignore_ascii_case("divisors") => {
                return self.argument().map(ForItem::Divisors);
            }
            _ => {}
        }
        let first = self.expression()?;
        if !self.tokens.accept("..") {
            return Ok(ForItem::One(first));
        }
        Ok(match self.tokens.peek() {
            Token::End | Token::Sign("," | ";" | "for" | "if" | ")" | "]" | "}") => {
                ForItem::From(first)
            }
            _ => ForItem::Range(first, self.expression()?),
        })
    }

    /// Takes a name, and gives the expression in the brackets after it.
    fn argument(&mut self) -> Result<Tree> {
        self.tokens.take();
        self.tokens.expect("(")?;
        let number = self.expression()?;
        self.tokens.expect(")").map(|()| number)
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
                    return Err(self.tokens.error(taken(self.names[*slot]), span.clone()));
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
        let name = self.names[*slot];
        let message = format!(
            "'{name:.40}' has no value here: its 'for' must come before this, and not in the \
             square brackets of another option"
        );
        Err(self.tokens.error(message, span.clone()))
    }
}
