//! The variables of a template or a function, which run through nested ranges.

use std::borrow::Cow;

use super::columns::{is_column_name, with_values};
use super::members::{MAX_MEMBERS, too_many_members};
use super::subsets;
use crate::expr::{FUNCTIONS, Scope, Token, Tokens, bare, set_code};
use crate::notation::{SetItem, SetKind, SubsetsPattern, items};
use crate::text::{grouped, suggestion};
use crate::{Error, Result, argument};

const MAX_VARIABLES: usize = 32;
/// The most combinations of all variables but the last. They are walked once to count the family,
/// so this bounds the time that a refusal takes.
const MAX_ROWS: u64 = 10_000_000;
/// Rows between two entries of the index: fewer make a seek faster and the index larger.
const INDEX_STEP: u64 = 256;

/// One `--let` clause.
pub struct Variable {
    /// As a [`Scope`] takes it, with a star before that of a set.
    pub name: String,
    values: RangeValues,
}

enum RangeValues {
    Numbers(Vec<SetItem>),
    /// A cursor counts through their ranks, and all others see each one's [`set_code`].
    Sets(Box<SubsetsPattern>),
}

impl Variable {
    /// The first and the last number of an item, if there is such an item.
    fn ends(&self, item: usize, earlier: &[i64]) -> Result<Option<(i64, i64)>> {
        match &self.values {
            RangeValues::Numbers(items) if let Some(item) = items.get(item) => {
                let (first, last) = item.ends(earlier)?;
                // The least 64-bit number marks a null in a sweep's cells.
                let fit = |end: i128| i64::try_from(end).ok().filter(|&end| end > i64::MIN);
                let overflow = || item.error("overflow: a variable must fit in 64 bits".into());
                fit(first).zip(fit(last)).ok_or_else(overflow).map(Some)
            }
            RangeValues::Sets(sets) if item == 0 => {
                Ok(Some((0, subsets::count(&sets.subsets(earlier)?)? as i64 - 1)))
            }
            _ => Ok(None),
        }
    }
}

/// Reads `--let` clauses, each of which may use the variables before it.
pub fn variables(lets: &[String]) -> Result<Vec<Variable>> {
    if lets.len() > MAX_VARIABLES {
        return Err(Error::limit(format!("a template has at most {MAX_VARIABLES} variables")));
    }
    let mut variables: Vec<Variable> = Vec::new();
    for clause in lets {
        let earlier: Vec<&str> = variables.iter().map(|v| v.name.as_str()).collect();
        let variable = variable(clause, &earlier).map_err(|e| e.within(argument("let")))?;
        variables.push(variable);
    }
    Ok(variables)
}

fn variable(clause: &str, earlier: &[&str]) -> Result<Variable> {
    let mut tokens = Tokens::new(clause, 0)?;
    let Token::Name(name) = tokens.peek() else {
        return Err(tokens.unexpected("a variable's name, as in a=1..10"));
    };
    let is = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let clash = match () {
        () if is_column_name(name) => Some("is the name of a column"),
        () if is(&FUNCTIONS) => Some("is the name of a function"),
        () if earlier.iter().any(|known| bare(known) == name) => Some("is given twice"),
        () => None,
    };
    if let Some(clash) = clash {
        return Err(tokens.error(format!("the variable '{name}' {clash}"), tokens.span()));
    }
    tokens.take();
    tokens.expect("=")?;
    tokens.unwrap_brackets();
    if let [Token::Number(a), Token::Sign("-"), Token::Number(b), Token::End] =
        [0, 1, 2, 3].map(|i| tokens.ahead(i))
    {
        let message = format!("a dash subtracts in a template; write the range as {a}..{b}");
        return Err(tokens.error(message, tokens.span().start..clause.len()));
    }
    let mut scope = Scope::new(clause, earlier);
    scope.advise = |name, earlier| match suggestion(name, earlier.iter().copied().chain(FUNCTIONS))
    {
        hint if hint.is_empty() => "; a range may use only the variables before it".to_owned(),
        hint => hint,
    };
    if tokens.peek() == Token::Name("subsets") && !earlier.contains(&"subsets") {
        tokens.take();
        let sets = SubsetsPattern::parse(SetKind::Subtraction, &scope, &mut tokens, false)?;
        tokens.finish()?;
        return Ok(Variable {
            name: format!("*{name}"),
            values: RangeValues::Sets(Box::new(sets)),
        });
    }
    let items = items(&scope, &mut tokens, false)?;
    tokens.finish()?;
    // A range that depends on a variable may be empty for some of its values; a fixed one may not.
    for item in &items {
        if item.expressions().all(|end| end.variables().next().is_none()) {
            item.range(&[])?;
        }
    }
    Ok(Variable { name: name.to_owned(), values: RangeValues::Numbers(items) })
}

/// A place among the combinations of the variables' values.
struct Combination<'a> {
    variables: &'a [Variable],
    values: Vec<i64>,
    /// For each variable, its current item and that item's last value.
    ends: Vec<(usize, i64)>,
}

impl<'a> Combination<'a> {
    fn new(variables: &'a [Variable]) -> Self {
        Self { variables, values: Vec::new(), ends: Vec::new() }
    }

    /// The variables' values, with its code in place of each set's rank.
    #[inline]
    fn cells(&self) -> Result<Cow<'_, [i64]>> {
        let mut cells = Cow::from(&self.values[..]);
        for (at, variable) in self.variables[..cells.len()].iter().enumerate() {
            let RangeValues::Sets(sets) = &variable.values else { continue };
            let sets = sets.subsets(&cells[..at])?;
            let places = subsets::unrank(&sets, cells[at] as u64);
            let code = set_code::encode(places.iter().rev().map(|&at| sets.ground[at].into()));
            cells.to_mut()[at] = code.ok_or_else(|| {
                Error::limit(format!(
                    "{}: a set of {} is too large; a variable holds any subset of 1..40, five \
                     numbers up to 200, three up to 3,000 or two up to 65,000",
                    argument("let"),
                    bare(&variable.name)
                ))
            })?;
        }
        Ok(cells)
    }

    /// Gives the next variable the first value of its first non-empty item from `from` on.
    fn open(&mut self, from: usize) -> Result<bool> {
        let variable = &self.variables[self.values.len()];
        for index in from.. {
            let (names, cells) = (self.variables.iter().map(|v| v.name.as_str()), self.cells()?);
            let ends = variable.ends(index, &cells);
            let ends = ends.map_err(|e| with_values(names, &cells, e).within(argument("let")))?;
            let Some((first, last)) = ends else { break };
            if first <= last {
                self.values.push(first);
                self.ends.push((index, last));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the start of the next row: a run in which only variable `depth − 1` changes.
    /// A new cursor moves to the first.
    fn next_row(&mut self, depth: usize) -> Result<bool> {
        let mut opened = match self.ends.pop() {
            None => self.open(0)?,
            Some((item, _)) => {
                self.values.pop();
                self.open(item + 1)?
            }
        };
        while !opened || self.values.len() < depth {
            opened = match (opened, self.values.last_mut(), self.ends.last()) {
                (true, ..) => self.open(0)?,
                (false, Some(value), Some(&(_, last))) if *value < last => {
                    *value += 1;
                    true
                }
                (false, Some(_), Some(&(item, _))) => {
                    self.values.pop();
                    self.ends.pop();
                    self.open(item + 1)?
                }
                _ => return Ok(false),
            };
        }
        Ok(true)
    }

    /// The combinations left in this row, with the current one.
    fn left_in_row(&self) -> u64 {
        let last = self.values.len() - 1;
        self.ends[last].1.abs_diff(self.values[last]) + 1
    }

    /// Moves `count` combinations on; there must be that many.
    #[inline]
    fn skip(&mut self, mut count: u64) -> Result<()> {
        while count >= self.left_in_row() {
            count -= self.left_in_row();
            self.next_row(self.variables.len())?;
        }
        self.values[self.variables.len() - 1] += count as i64;
        Ok(())
    }
}

/// A cursor at rest, at the start of a row.
struct Bookmark {
    slot: u64,
    values: Vec<i64>,
    ends: Vec<(usize, i64)>,
}

/// The combinations of some variables' values, a slot each.
#[derive(Default)]
pub struct Ranges {
    variables: Vec<Variable>,
    index: Vec<Bookmark>,
    slots: u64,
}

impl Ranges {
    pub fn new(variables: Vec<Variable>) -> Result<Self> {
        let (mut index, mut slots) = (Vec::new(), 0u64);
        // Counting one depth at a time finds a huge outer loop without running the loops inside it.
        let mut outer = 0;
        for depth in 1..=variables.len() {
            let is_last = depth == variables.len();
            let (mut cursor, mut rows) = (Combination::new(&variables), 0u64);
            slots = 0;
            while cursor.next_row(depth)? {
                if is_last && rows.is_multiple_of(INDEX_STEP) {
                    let (values, ends) = (cursor.values.clone(), cursor.ends.clone());
                    index.push(Bookmark { slot: slots, values, ends });
                }
                rows += 1;
                slots = slots.saturating_add(cursor.left_in_row());
                if slots > MAX_MEMBERS {
                    return Err(too_many_members());
                }
                if !is_last && outer + slots > MAX_ROWS {
                    return Err(Error::limit(format!(
                        "the family is too large: the variables before the last may take at most \
                         {} combinations of values; give the widest range last",
                        grouped(MAX_ROWS)
                    )));
                }
            }
            outer += slots;
        }
        if slots == 0 {
            return Err(Error::input(format!(
                "the family is empty: a {} range is always reversed",
                argument("let")
            )));
        }
        Ok(Self { variables, index, slots })
    }

    pub fn slots(&self) -> u64 {
        self.slots
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    pub fn fingerprint(&self) -> String {
        let key = |values: &RangeValues| match values {
            RangeValues::Numbers(items) => SetItem::key(items),
            RangeValues::Sets(sets) => sets.key(),
        };
        self.variables.iter().map(|v| format!(" let {}={}", v.name, key(&v.values))).collect()
    }

    fn seek(&self, slot: u64) -> Result<Combination<'_>> {
        let mark = &self.index[self.index.partition_point(|mark| mark.slot <= slot) - 1];
        let (values, ends) = (mark.values.clone(), mark.ends.clone());
        let mut cursor = Combination { values, ends, ..Combination::new(&self.variables) };
        cursor.skip(slot - mark.slot)?;
        Ok(cursor)
    }

    /// Visits the first combination of every `step`, and the last of all.
    pub fn sample(&self, step: u64, mut visit: impl FnMut(&[i64]) -> Result<()>) -> Result<()> {
        let (mut cursor, mut left) = (self.seek(0)?, self.slots - 1);
        loop {
            visit(&cursor.cells()?)?;
            if left == 0 {
                return Ok(());
            }
            cursor.skip(step.min(left))?;
            left -= step.min(left);
        }
    }

    /// Visits the combinations from `slot` on, while `visit` asks for the next.
    #[inline]
    pub fn walk(&self, slot: u64, mut visit: impl FnMut(&[i64]) -> Result<bool>) -> Result<()> {
        let mut cursor = self.seek(slot)?;
        while visit(&cursor.cells()?)? {
            cursor.skip(1)?;
        }
        Ok(())
    }
}
