//! Subtraction and all-but sets: lists, ranges, templates and `subsets(…)`.

use std::ops::RangeInclusive;

use super::code::CodePattern;
use super::names::squashed;
use crate::expr::{Expr, FUNCTIONS, NAMED_SETS, Scope, Token, Tokens, bare};
use crate::heap::{InfiniteSet, MAX_MOVE};
use crate::text::{grouped, suggestion};
use crate::{Error, HeapGame, Result};

/// The most moves in one set.
const MAX_MOVES: usize = 1_000_000;

const SET_NAMES: [&str; 7] =
    ["squares", "cubes", "primes", "fibonacci", "factorials", "powers", "subsets"];

/// What a piece of notation stands for.
pub enum Notation {
    Game(HeapGame),
    /// A code with at least one `?`.
    Codes(CodePattern),
    Subsets(Subsets),
    Template(SetPattern),
}

/// Whether a set lists the moves or the numbers that are not moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    Subtraction,
    AllBut,
}

impl SetKind {
    pub fn fingerprint(self) -> &'static str {
        match self {
            Self::Subtraction => "Subtraction",
            Self::AllBut => "AllBut",
        }
    }

    pub fn game(self, set: Vec<u32>) -> HeapGame {
        match self {
            Self::Subtraction => HeapGame::Subtraction(set),
            Self::AllBut => HeapGame::AllBut(set),
        }
    }
}

/// One entry of a list: a number, or a range with both its ends.
/// In a template it may also be a variable that is a set.
#[derive(Clone, Debug)]
pub struct SetItem {
    pub first: Expr,
    pub last: Option<Expr>,
}

/// A set whose entries may depend on variables.
#[derive(Clone, Debug)]
pub struct SetPattern {
    pub kind: SetKind,
    pub items: Vec<SetItem>,
}

/// The subsets of `ground` whose size is in `sizes`.
#[derive(Clone, Debug)]
pub struct Subsets {
    pub kind: SetKind,
    pub ground: Vec<u32>,
    pub sizes: RangeInclusive<usize>,
}

impl SetItem {
    /// The two ends, which a template may leave reversed.
    #[inline]
    pub fn ends(&self, variables: &[i64]) -> Result<(i128, i128)> {
        if self.first.tree.is_list() {
            return Err(self.error("expected a number, found a set".into()));
        }
        let first = self.first.eval(variables)?;
        Ok((first, self.last.as_ref().map_or(Ok(first), |last| last.eval(variables))?))
    }

    /// The two ends, refused if reversed.
    #[inline]
    pub fn range(&self, variables: &[i64]) -> Result<(i128, i128)> {
        match self.ends(variables)? {
            (first, last) if first <= last => Ok((first, last)),
            (first, last) => Err(self.error(format!("the range {first}..{last} is reversed"))),
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.first).chain(&self.last)
    }

    /// A list of them in a checkpoint's key.
    pub fn key(items: &[Self]) -> String {
        let key =
            |item: &Self| Vec::from_iter(item.expressions().map(Expr::fingerprint)).join("..");
        Vec::from_iter(items.iter().map(key)).join(",")
    }

    pub fn error(&self, message: String) -> Error {
        self.first.error_through(self.last.as_ref().unwrap_or(&self.first), message)
    }
}

impl SetPattern {
    /// Fills `runs` with the set as disjoint increasing ranges, and returns its size.
    pub fn runs(&self, variables: &[i64], runs: &mut Vec<(u32, u32)>) -> Result<usize> {
        runs.clear();
        let mut add = |item: &SetItem, (first, last): (i128, i128)| {
            if first < 1 {
                return Err(item.first.error(format!("a move must be at least 1, not {first}")));
            }
            if last > MAX_MOVE.into() {
                let most = grouped(MAX_MOVE);
                let message = format!("the move {last} is too large: the limit is {most}");
                return Err(item.last.as_ref().unwrap_or(&item.first).error(message));
            }
            runs.push((first as u32, last as u32));
            Ok(())
        };
        for item in &self.items {
            if item.first.tree.is_list() {
                let mut members = Vec::new();
                item.first.extend(variables, &mut members)?;
                members.into_iter().try_for_each(|member| add(item, (member, member)))?;
            } else {
                add(item, item.range(variables)?)?;
            }
        }
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let overlaps = next.0 <= run.1;
            if overlaps {
                run.1 = run.1.max(next.1);
            }
            overlaps
        });
        let size = runs.iter().map(|(first, last)| (last - first + 1) as usize).sum();
        if size > MAX_MOVES {
            let (size, most) = (grouped(size), grouped(MAX_MOVES));
            return Err(
                self.items[0].error(format!("the set has {size} moves: the limit is {most}"))
            );
        }
        Ok(size)
    }

    /// The set in increasing order. `runs` is scratch space.
    pub fn set(&self, variables: &[i64], runs: &mut Vec<(u32, u32)>) -> Result<Vec<u32>> {
        let mut set = Vec::with_capacity(self.runs(variables, runs)?);
        runs.iter().for_each(|&(first, last)| set.extend(first..last + 1));
        Ok(set)
    }
}

/// The kind of set that `text` is, and where its members start.
pub(super) fn start(text: &str) -> Option<(SetKind, usize)> {
    let end = text.find(|c: char| !c.is_alphabetic() && c != '-' && c != '_').unwrap_or(text.len());
    let kind = match squashed(&text[..end]).as_str() {
        "" if text.starts_with('{') => SetKind::Subtraction,
        "s" | "sub" | "subtract" | "subtraction" => SetKind::Subtraction,
        "allbut" => SetKind::AllBut,
        "all" if text.get(end..end + 4)?.eq_ignore_ascii_case(" but") => {
            return Some((SetKind::AllBut, after_colon(text, end + 4)));
        }
        _ => return None,
    };
    Some((kind, after_colon(text, end)))
}

fn after_colon(text: &str, from: usize) -> usize {
    let rest = text[from..].trim_start();
    text.len() - rest.strip_prefix([':', '=', '：']).unwrap_or(rest).len()
}

pub(super) fn parse(
    kind: SetKind,
    text: &str,
    start: usize,
    variables: &[&str],
) -> Result<Notation> {
    let mut tokens = Tokens::new(text, start)?;
    tokens.unwrap_brackets();
    let mut scope = Scope::new(text, variables);
    scope.advise = |name, variables| {
        let known = variables.iter().copied().chain(SET_NAMES).chain(FUNCTIONS);
        match suggestion(name, known) {
            _ if SET_NAMES.contains(&name) => format!(" in a list; {name} stands alone"),
            hint if hint.is_empty() || name.len() == 1 => {
                let clause = crate::setting("let", format!("{name:.40}=1..10"));
                format!("; give a variable its values with {clause}")
            }
            hint => hint,
        }
    };
    if let Token::Name(name) = tokens.peek()
        && !variables.iter().any(|variable| bare(variable) == name)
        && let Some(pattern) = named_set(kind, name, &mut tokens)?
    {
        tokens.finish()?;
        return Ok(pattern);
    }
    let set = SetPattern { kind, items: items(&scope, &mut tokens, variables.is_empty())? };
    tokens.finish()?;
    Ok(match variables {
        [] => Notation::Game(kind.game(set.set(&[], &mut Vec::new())?)),
        _ => Notation::Template(set),
    })
}

/// An infinite set or `subsets(…)`, if `name` (the next token) starts one.
fn named_set(kind: SetKind, name: &str, tokens: &mut Tokens) -> Result<Option<Notation>> {
    let name = name.to_ascii_lowercase();
    let Some(name) =
        SET_NAMES.into_iter().find(|n| *n == name || n.strip_suffix('s') == Some(&name))
    else {
        return Ok(None);
    };
    let span = tokens.span();
    tokens.take();
    let mut scope = Scope::new(tokens.source, &[]);
    scope.advise = |name, _| match suggestion(name, ["size"]) {
        hint if hint.is_empty() => "; only numbers may stand here".to_owned(),
        hint => hint,
    };
    let set = match name {
        "subsets" => {
            let sets = SubsetsPattern::parse(kind, &scope, tokens, true)?;
            return sets.subsets(&[]).map(|sets| Some(Notation::Subsets(sets)));
        }
        _ if kind == SetKind::AllBut => {
            return Err(tokens.error("an all-but set must be finite", span));
        }
        _ if let Some((_, set)) = NAMED_SETS.into_iter().find(|set| set.0 == name) => set,
        _ => {
            tokens.expect("(")?;
            let base = scope.arithmetic(tokens, false)?;
            tokens.expect(")")?;
            let value = u64::try_from(base.eval(&[])?).ok().filter(|&b| b >= 2);
            InfiniteSet::Powers(
                value.ok_or_else(|| base.error("the base must be from 2 to 2^64 - 1"))?,
            )
        }
    };
    Ok(Some(Notation::Game(HeapGame::Infinite(set))))
}

/// `subsets(…)`, whose numbers may depend on variables.
#[derive(Clone, Debug)]
pub struct SubsetsPattern {
    ground: SetPattern,
    size: Option<SetItem>,
}

impl SubsetsPattern {
    /// Reads what follows the word.
    pub fn parse(
        kind: SetKind,
        scope: &Scope,
        tokens: &mut Tokens,
        dash_ranges: bool,
    ) -> Result<Self> {
        tokens.expect("(")?;
        let braced = tokens.accept("{");
        let (ground, mut size) =
            (SetPattern { kind, items: items(scope, tokens, dash_ranges)? }, None);
        if braced {
            tokens.expect("}")?;
            tokens.accept(",");
        }
        if at_size(tokens) {
            tokens.take();
            tokens.expect("=")?;
            size = Some(item(scope, tokens, dash_ranges)?);
        }
        tokens.expect(")").map(|()| Self { ground, size })
    }

    pub fn subsets(&self, variables: &[i64]) -> Result<Subsets> {
        let ground = self.ground.set(variables, &mut Vec::new())?;
        let mut sizes = 1..=ground.len();
        if let Some(size) = &self.size {
            let (least, most) = size.range(variables)?;
            if least < 1 || least > ground.len() as i128 {
                return Err(size.error(format!("the size must be from 1 to {}", ground.len())));
            }
            sizes = least as usize..=most.min(ground.len() as i128) as usize;
        }
        Ok(Subsets { kind: self.ground.kind, ground, sizes })
    }

    /// Its part of a checkpoint's key.
    pub fn key(&self) -> String {
        let [ground, size] = [&self.ground.items[..], self.size.as_slice()].map(SetItem::key);
        format!("subsets({ground}; {size})")
    }
}

fn at_size(tokens: &Tokens) -> bool {
    matches!(tokens.peek(), Token::Name(name) if name.eq_ignore_ascii_case("size"))
}

/// A list, parted by commas or spaces. `dash_ranges` reads `1-4` as `1..4`.
pub fn items(scope: &Scope, tokens: &mut Tokens, dash_ranges: bool) -> Result<Vec<SetItem>> {
    let mut items = Vec::new();
    while !matches!(tokens.peek(), Token::End | Token::Sign(")" | "}")) && !at_size(tokens) {
        if tokens.peek() == Token::Sign("..") {
            return Err(
                tokens.error("write a range with both its ends, as in 1..10", tokens.span())
            );
        }
        let item = item(scope, tokens, dash_ranges)?;
        let text = item.first.text();
        if !items.is_empty()
            && text.len() == 3
            && text.starts_with('0')
            && text.parse::<u8>().is_ok()
        {
            return Err(item.first.error("a comma parts two numbers; write thousands without one"));
        }
        if dash_ranges && item.expressions().any(|end| end.tree.rounds()) {
            return Err(item.error("this is not a whole number".into()));
        }
        items.push(item);
        tokens.accept(",");
    }
    if items.is_empty() {
        return Err(tokens.error("the set is empty", tokens.span()));
    }
    Ok(items)
}

fn item(scope: &Scope, tokens: &mut Tokens, dash_ranges: bool) -> Result<SetItem> {
    if matches!(tokens.peek(), Token::Name(name) if scope.is_list(name))
        && matches!(tokens.ahead(1), Token::End | Token::Sign("," | ")" | "}"))
    {
        return Ok(SetItem { first: scope.value(tokens)?, last: None });
    }
    let first = scope.arithmetic(tokens, dash_ranges)?;
    let (spaced, dash) = (!tokens.touches(), tokens.span());
    if dash_ranges && tokens.accept("-") {
        if spaced && tokens.touches() {
            let message = "a move cannot be negative; for a range, write 1..4 or 1-4";
            return Err(tokens.error(message, dash.start..tokens.span().end));
        }
    } else if !tokens.accept("..") {
        return Ok(SetItem { first, last: None });
    }
    Ok(SetItem { first, last: Some(scope.arithmetic(tokens, dash_ranges)?) })
}
