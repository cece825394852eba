//! A table seen with derived columns and a choice of rows, as `with` and `where` ask.

use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::expr::{Expr, FUNCTIONS, Number, Token, Tokens, Tree};
use grundy_core::table::{Batch, Cell, Field, Kind, Metadata, Naming, Sink, Source, find_field};
use grundy_core::unproved::{STATUSES, check_statuses, status_column};
use grundy_core::{Error, Result, argument};

/// The name by which an expression reads the number of a kept row, from 0, unless a column has it.
const ROW: &str = "row";
/// The longest text that derived columns may expand to.
const MAX_EXPANDED: usize = 100_000;

/// Expressions read numbered slots: slot 0 is the row's number, and slot i + 1 is column i.
pub struct View<'a> {
    table: &'a dyn Source,
    /// The table's columns, and then the derived ones.
    fields: Vec<Field>,
    derived: Vec<Derived>,
    /// The condition on the rows.
    pub filter: Option<Expr>,
    /// The condition's first slot past the columns. From there on are the names of the statuses.
    first_status: usize,
    undecided: AtomicU64,
    /// The stored names of coordinates, each with the rule's own.
    coordinates: Vec<(String, String)>,
}

struct Derived {
    expr: Expr,
    is_real: bool,
    /// An expression of integers in the table's own columns.
    expanded: String,
}

impl<'a> View<'a> {
    /// Each of `with` is `name=expression`, and may use those before it. `filter` may use all.
    /// Any expression may call the coordinates by their `naming`, unless one of its names is taken.
    pub fn new(
        table: &'a dyn Source,
        naming: &Naming,
        with: &[String],
        filter: Option<&str>,
    ) -> Result<Self> {
        let fields = table.fields().to_vec();
        let mut coordinates = naming.renamed(&fields);
        if coordinates.iter().any(|(_, own)| own == ROW || mentions_derived(own, with)) {
            coordinates.clear();
        }
        let (derived, undecided) = (vec![], 0.into());
        let mut view =
            Self { table, fields, derived, filter: None, first_status: 0, undecided, coordinates };
        for clause in with {
            view.define(&view.stored(clause)).map_err(|error| error.within(argument("with")))?;
        }
        view.first_status = 1 + view.fields.len();
        let filter = filter.map(|text| view.condition(&view.stored(text))).transpose();
        view.filter = filter.map_err(|error| error.within(argument("where")))?;
        Ok(view)
    }

    /// The place of the column `text`. An expression becomes a new column, named by its text.
    pub fn column(&mut self, text: &str) -> Result<usize> {
        let is_column = !is_name(text) && find_field(&self.fields, text).is_ok();
        let text = &if is_column { text.trim().into() } else { self.stored(text.trim()) };
        match find_field(&self.fields, text) {
            Err(_) if text == ROW || !is_name(text) => {
                self.derive(text, Tokens::with_decimals(text)?)?;
                Ok(self.fields.len() - 1)
            }
            found => found,
        }
    }

    /// A name or an expression, with the stored names of the coordinates.
    pub fn stored(&self, text: &str) -> String {
        renamed(text, self.coordinates.iter().map(|(stored, own)| [own, stored]))
    }

    /// The same with the rule's own names, for people.
    pub fn shown(&self, text: &str) -> String {
        renamed(text, self.coordinates.iter().map(|(stored, own)| [stored, own]))
    }

    /// The same for a request to read: as it is, unless a stored name would be taken for the rule's.
    pub fn for_requests(&self, text: String) -> String {
        if self.stored(&text) == text { text } else { self.shown(&text) }
    }

    /// The names of the slots.
    pub fn names(&self) -> Vec<&str> {
        let names = self.fields.iter().map(|field| field.name.as_str());
        let row = if names.clone().any(|name| name == ROW) { "" } else { ROW };
        std::iter::once(row).chain(names).collect()
    }

    /// The names of the slots that the condition reads.
    pub fn filter_names(&self) -> Vec<&str> {
        let statuses = self.status().into_iter().flat_map(|_| STATUSES.map(|status| status.name()));
        self.names().into_iter().take(self.first_status).chain(statuses).collect()
    }

    /// The slot of a column of statuses.
    fn status(&self) -> Option<usize> {
        status_column(&self.fields).map(|column| column + 1)
    }

    /// The slots of the columns that the condition reads.
    fn filter_slots(&self) -> impl Iterator<Item = usize> {
        self.filter.iter().flat_map(Expr::variables).filter(|&slot| slot < self.first_status)
    }

    /// The expression that defines a column, if it is derived.
    pub fn definition(&self, column: usize) -> Option<&Expr> {
        self.derived_at(column + 1).map(|derived| &derived.expr)
    }

    /// A column as a factor in an expression that knows only the table's own columns.
    pub fn factor(&self, column: usize) -> String {
        match self.derived_at(column + 1) {
            Some(Derived { expanded, .. }) if is_name(expanded) => expanded.clone(),
            Some(Derived { expanded, .. }) => format!("({expanded})"),
            None => self.fields[column].name.clone(),
        }
    }

    /// The text of `expr`, with each derived column replaced by its definition.
    pub fn expanded(&self, expr: &Expr) -> Result<String> {
        let text = expr.text();
        let (mut expanded, mut copied) = (String::new(), 0);
        for (token, span) in Tokens::new(text, 0)?.rest() {
            if let Some(column) = self.fields.iter().position(|f| *token == Token::Name(&f.name)) {
                expanded.extend([&text[copied..span.start], &self.factor(column)]);
                copied = span.end;
            }
            if expanded.len() > MAX_EXPANDED {
                return Err(expr.error("the expression is too long once it is written out"));
            }
        }
        Ok(expanded + &text[copied..])
    }

    /// The columns that `columns` and the condition rest on, themselves among them.
    pub fn used(&self, columns: &[usize]) -> impl Iterator<Item = usize> {
        let slots = columns.iter().map(|column| column + 1);
        let slots = self.needed(slots.chain(self.filter_slots()));
        slots.into_iter().filter_map(|slot| slot.checked_sub(1))
    }

    /// How many rows the last scan left out because the condition met a null.
    pub fn undecided(&self) -> u64 {
        self.undecided.load(Ordering::Relaxed)
    }

    fn define(&mut self, clause: &str) -> Result<()> {
        let mut tokens = Tokens::with_decimals(clause)?;
        let span = tokens.span();
        let (Token::Name(name), Token::Sign("=")) = (tokens.take(), tokens.take()) else {
            return Err(tokens.error("expected a name and its value, as in r=b%(2*a)", span));
        };
        let is_function = FUNCTIONS.iter().any(|function| function.eq_ignore_ascii_case(name));
        if is_function || self.names().contains(&name) {
            return Err(tokens.error(format!("the name '{name:.40}' is taken"), span));
        }
        self.derive(name, tokens)
    }

    /// Adds the column that the rest of `tokens` defines. A decimal point makes it real, and so does
    /// a real column that it reads.
    fn derive(&mut self, name: &str, tokens: Tokens) -> Result<()> {
        let has_decimal = tokens.decimal.is_some();
        let expr = Expr::of_rest(tokens, &self.names())?;
        let is_real = |&slot: &usize| slot > 0 && self.fields[slot - 1].kind == Kind::Float;
        self.check_integers(expr.variables().filter(|slot| !is_real(slot)))?;
        let (kind, derived) = if has_decimal || expr.variables().any(|slot| is_real(&slot)) {
            if expr.text().contains("//") {
                return Err(expr.error(
                    "nothing rounds down in a real expression; make the quotient with // a column \
                     of its own",
                ));
            }
            (Kind::Float, Derived { is_real: true, expanded: String::new(), expr })
        } else {
            let expr = expr.without_fractions()?;
            (Kind::Int, Derived { is_real: false, expanded: self.expanded(&expr)?, expr })
        };
        self.derived.push(derived);
        self.fields.push(Field { name: name.into(), kind });
        Ok(())
    }

    fn condition(&self, text: &str) -> Result<Expr> {
        let expr = Expr::condition(text, &self.filter_names())?;
        let is_status = |slot| Some(slot) == self.status() || slot >= self.first_status;
        check_statuses(&expr, &is_status)?;
        let numbers = || expr.variables().filter(|&slot| !is_status(slot));
        self.check_integers(numbers())?;
        if self.needed(numbers()).contains(&0) {
            return Err(expr.error("row numbers the rows that are kept, so it cannot choose them"));
        }
        Ok(expr)
    }

    fn check_integers(&self, slots: impl Iterator<Item = usize>) -> Result<()> {
        let mut read = slots.filter_map(|slot| self.fields.get(slot.checked_sub(1)?));
        read.try_for_each(|field| check_integers(field, "an expression"))
    }

    fn derived_at(&self, slot: usize) -> Option<&Derived> {
        self.derived.get(slot.checked_sub(1 + self.table.fields().len())?)
    }

    /// `slots` and those that they are derived from, in increasing order.
    fn needed(&self, slots: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut is_needed = vec![false; 1 + self.fields.len()];
        slots.for_each(|slot| is_needed[slot] = true);
        for slot in (0..is_needed.len()).rev() {
            if let Some(derived) = self.derived_at(slot).filter(|_| is_needed[slot]) {
                derived.expr.variables().for_each(|read| is_needed[read] = true);
            }
        }
        (0..is_needed.len()).filter(|&slot| is_needed[slot]).collect()
    }
}

/// `text` with the second of each pair of names for the first, unless one is a loop's variable.
fn renamed<'n>(text: &str, pairs: impl Iterator<Item = [&'n String; 2]> + Clone) -> String {
    let Ok(tokens) = Tokens::with_decimals(text) else { return text.to_owned() };
    let is_bound = |name: &String| {
        let is_loop = |two: &[(Token, _)]| [two[0].0, two[1].0] == ["for", name].map(Token::Name);
        tokens.rest().windows(2).any(is_loop)
    };
    let (mut new, mut copied) = (String::new(), 0);
    for (token, span) in tokens.rest() {
        let is_meant = |pair: &[&String; 2]| {
            *token == Token::Name(pair[0]) && !pair.iter().copied().any(is_bound)
        };
        if let Some([_, name]) = pairs.clone().find(is_meant) {
            new.extend([&text[copied..span.start], name]);
            copied = span.end;
        }
    }
    new + &text[copied..]
}

/// Fails unless `field` holds integers, which `reader` needs.
pub fn check_integers(field: &Field, reader: &str) -> Result<()> {
    let held = match field.kind {
        Kind::Int => return Ok(()),
        Kind::Float => "floating-point numbers",
        Kind::Text => "text",
    };
    let name = &field.name;
    Err(Error::input(format!("{reader} needs integers, but the column '{name}' holds {held}")))
}

/// Whether `text` is one name, and no more of an expression.
pub fn is_name(text: &str) -> bool {
    Tokens::new(text, 0).is_ok_and(|tokens| {
        matches!((tokens.peek(), tokens.ahead(1)), (Token::Name(_), Token::End))
    })
}

/// Whether the expression `text` names a column that one of `with` derives.
pub fn mentions_derived(text: &str, with: &[String]) -> bool {
    let Ok(tokens) = Tokens::new(text, 0) else { return false };
    let names = || with.iter().filter_map(|clause| Some(clause.split_once('=')?.0.trim()));
    tokens.rest().iter().any(|(token, _)| names().any(|name| *token == Token::Name(name)))
}

fn status_code(word: &str) -> Cell<'static> {
    let place = STATUSES.iter().position(|status| status.name().eq_ignore_ascii_case(word));
    place.map_or(Cell::Null, |place| Cell::Int(place as i64))
}

/// The slots of one row.
struct Slots {
    values: Vec<i64>,
    /// Those of the slots that hold a real number.
    reals: Vec<Option<f64>>,
    is_null: Vec<bool>,
}

impl Slots {
    fn new(count: usize) -> Self {
        let (values, reals, is_null) = (vec![0; count], vec![None; count], vec![false; count]);
        Self { values, reals, is_null }
    }

    fn reads_null(&self, expr: &Expr) -> bool {
        expr.variables().any(|slot| self.is_null[slot])
    }

    fn set(&mut self, slot: usize, cell: Cell) {
        self.is_null[slot] = !matches!(cell, Cell::Int(_) | Cell::Float(_));
        match cell {
            Cell::Int(value) => self.values[slot] = value,
            Cell::Float(value) => self.reals[slot] = Some(value),
            _ => {}
        }
    }

    fn cell(&self, slot: usize) -> Cell<'static> {
        match self.is_null[slot] {
            true => Cell::Null,
            false => self.reals[slot].map_or(Cell::Int(self.values[slot]), Cell::Float),
        }
    }

    fn derive(&mut self, derived: &[(usize, &Derived)]) -> Result<()> {
        for &(slot, Derived { expr, is_real, .. }) in derived {
            let cell = match is_real {
                _ if self.reads_null(expr) => Cell::Null,
                true => Cell::Float(self.real(&expr.tree).ok_or_else(|| {
                    expr.error(
                        "there is no real value: division by zero, overflow, or a fraction where \
                         an integer is needed",
                    )
                })?),
                false => {
                    let value = expr.eval(&self.values)?.try_into();
                    Cell::Int(value.map_err(|_| expr.error("the value does not fit in 64 bits"))?)
                }
            };
            self.set(slot, cell);
        }
        Ok(())
    }

    fn real(&self, tree: &Tree) -> Option<f64> {
        let variable = |slot: usize| {
            self.reals[slot].map_or(Number::Whole(self.values[slot].into()), Number::Real)
        };
        Some(tree.real(&variable, &|_| false).real()).filter(|value| value.is_finite())
    }
}

impl Source for View<'_> {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.table.metadata()
    }

    fn has_header(&self) -> bool {
        self.table.has_header()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let stored = self.table.fields().len();
        if self.filter.is_none() && columns.iter().all(|&column| column < stored) {
            return self.table.scan(columns, sink);
        }
        let (mut read, derived): (Vec<usize>, Vec<usize>) =
            self.used(columns).partition(|&column| column < stored);
        // A batch with no column would have no rows.
        if read.is_empty() {
            read.push(0);
        }
        // The rest wait for the condition, which may be what keeps them from dividing by zero.
        let for_filter = self.needed(self.filter_slots());
        let (early, late): (Vec<_>, Vec<_>) = (derived.iter())
            .map(|&column| (column + 1, &self.derived[column - stored]))
            .partition(|(slot, _)| for_filter.contains(slot));

        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let places: Vec<Option<usize>> =
            columns.iter().map(|column| read.binary_search(column).ok()).collect();
        let (mut slots, status) =
            (Slots::new(1 + self.fields.len() + STATUSES.len()), self.status());
        let (mut seen, mut undecided) = (0u64, 0);
        self.table.scan(&read, &mut |batch| {
            let mut kept = Batch::new(&fields);
            for row in 0..batch.rows() {
                seen += 1;
                let in_row = |error: Error| error.within(format_args!("in row {seen}"));
                for (column, cells) in read.iter().zip(&batch.columns) {
                    let value = match cells.cell(row) {
                        Cell::Text(word) if status == Some(column + 1) => status_code(word),
                        cell => cell,
                    };
                    slots.set(column + 1, value);
                }
                slots.derive(&early).map_err(in_row)?;
                if let Some(filter) = &self.filter {
                    // Columns that were derived after the condition share these slots.
                    (0..STATUSES.len())
                        .for_each(|i| slots.set(self.first_status + i, Cell::Int(i as i64)));
                    let holds = (!slots.reads_null(filter)).then(|| filter.eval(&slots.values));
                    let holds = holds.transpose().map_err(in_row)?;
                    undecided += u64::from(holds.is_none());
                    if holds.unwrap_or(0) == 0 {
                        continue;
                    }
                }
                slots.derive(&late).map_err(in_row)?;
                for ((cells, place), column) in kept.columns.iter_mut().zip(&places).zip(columns) {
                    cells.push(match place {
                        Some(place) => batch.columns[*place].cell(row),
                        None => slots.cell(column + 1),
                    });
                }
                slots.values[0] += 1;
            }
            if kept.rows() > 0 { sink(kept) } else { Ok(()) }
        })?;
        self.undecided.store(undecided, Ordering::Relaxed);
        Ok(())
    }
}
