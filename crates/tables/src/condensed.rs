//! A table as people read it: what all rows share is said once, in its [`Caption`].

use std::collections::{BTreeMap, HashSet};

use grundy_core::expr::Tokens;
use grundy_core::table::{Batch, Cell, Column, Field, Kind, Naming, Sink, Source};
use grundy_core::unproved::{status_column, unproved};
use grundy_core::{Control, Result};

use crate::caption::{Caption, is_word, member, pieces};
use crate::names::{GAME, answer_place, is_coordinate};

/// The longest cell, and the longest rule, that a caption takes.
const LONGEST_CELL: usize = 60;
const LONGEST_RULE: usize = 1500;

pub struct Condensed<'a> {
    table: &'a dyn Source,
    /// The places of the columns that stay.
    kept: Vec<usize>,
    fields: Vec<Field>,
    /// The names that stand for rules in the column of games.
    names: BTreeMap<&'a str, &'a str>,
    pub caption: Caption,
}

/// What one pass over the rows finds.
#[derive(Default)]
struct Survey<'a> {
    rows: usize,
    first: Batch,
    /// For each column, whether it is the same in every row.
    is_constant: Vec<bool>,
    /// The family's rule, if it gives the game of every row, and the places of its variables.
    template: Option<(&'a str, Vec<usize>)>,
    /// The rules and the names that the column of games holds.
    games: HashSet<&'a str>,
    has_unproved: bool,
}

impl<'a> Survey<'a> {
    fn of(
        table: &dyn Source,
        game: Option<usize>,
        naming: &'a Naming,
        control: &Control,
    ) -> Result<Self> {
        let fields = table.fields();
        let template = naming.template.as_deref().zip(game).and_then(|(rule, _)| {
            let used = naming.variables.iter().filter(|name| pieces(rule).any(|own| own == *name));
            let places = used.map(|name| fields.iter().position(|field| field.name == *name));
            Some((rule, places.collect::<Option<Vec<_>>>()?))
        });
        let places = template.iter().flat_map(|(_, places)| places);
        let variables = Vec::from_iter(places.map(|&at| fields[at].name.clone()));
        let known = naming.names.iter().flat_map(|(rule, name)| [rule.as_str(), name]);
        let known: HashSet<&str> = known.collect();
        let (first, is_constant) = (Batch::new(fields), vec![true; fields.len()]);
        let mut found = Self { first, is_constant, template, ..Self::default() };
        let status = status_column(fields);
        table.scan(&Vec::from_iter(0..fields.len()), &mut |batch| {
            let rows = 0..batch.rows();
            found.first.append(&batch, 0..usize::from(found.rows == 0).min(rows.end));
            found.rows += rows.end;
            for (at, column) in batch.columns.iter().enumerate() {
                let is_first = |cell| cell == found.first.columns[at].cell(0);
                found.is_constant[at] = found.is_constant[at] && column.cells().all(is_first);
            }
            let mut statuses = status.iter().flat_map(|&at| batch.columns[at].cells());
            found.has_unproved |= statuses.any(|cell| unproved(cell).is_some());
            let Some(games) = game.map(|at| &batch.columns[at]) else { return control.check() };
            found.template.take_if(|(rule, places)| {
                let columns = Vec::from_iter(places.iter().map(|&at| &batch.columns[at]));
                let own = |row| member(rule, &variables, &columns, row);
                rows.clone().any(|row| games.cell(row) != Cell::Text(&own(row)))
            });
            found.games.extend(games.cells().filter_map(|cell| match cell {
                Cell::Text(game) => known.get(game),
                _ => None,
            }));
            control.check()
        })?;
        Ok(found)
    }
}

impl<'a> Condensed<'a> {
    /// Only the columns that `may_go` are left out, and a rule's text wherever the other columns
    /// give it, unless it `is_game_needed`.
    pub fn new(
        table: &'a dyn Source,
        naming: &'a Naming,
        may_go: &dyn Fn(&str) -> bool,
        is_game_needed: bool,
        control: &Control,
    ) -> Result<Self> {
        let all = table.fields();
        let game = all.iter().position(|field| field.name == GAME && field.kind == Kind::Text);
        let Survey { rows, first, is_constant, template, games, has_unproved } =
            Survey::of(table, game, naming, control)?;
        let cell = |at: usize| (rows > 0 && is_constant[at]).then(|| first.columns[at].cell(0));
        let is_short = |text: &str, most| {
            (1..=most).contains(&text.len()) && text.bytes().all(|b| (b' '..=b'~').contains(&b))
        };

        let mut caption = Caption::default();
        let stated = match (game.and_then(cell), template) {
            _ if is_game_needed || rows == 0 || all.len() == 1 => None,
            (_, Some((rule, places))) if is_short(rule, LONGEST_RULE) => {
                caption.variables = places.iter().map(|&at| all[at].name.clone()).collect();
                Some(rule)
            }
            (Some(Cell::Text(rule)), _) if Tokens::has_arrow(rule) => {
                is_short(rule, LONGEST_RULE).then_some(rule)
            }
            (Some(Cell::Text(game)), _) if rows > 1 && may_go(GAME) => {
                is_short(game, LONGEST_CELL).then_some(game)
            }
            _ => None,
        };
        // A name serves only if it can stand for nothing else.
        let mut uses = BTreeMap::<&str, usize>::new();
        naming.names.values().for_each(|name| *uses.entry(name).or_default() += 1);
        let names = naming.names.iter().map(|(rule, name)| (rule.as_str(), name.as_str()));
        let names: BTreeMap<_, _> = names
            .filter(|(rule, _)| stated.map_or(games.contains(rule), |stated| stated == *rule))
            .filter(|(_, name)| uses[name] == 1 && !games.contains(name) && !name.is_empty())
            .filter(|(_, name)| !name.contains('…') && name.chars().count() <= LONGEST_CELL)
            .collect();
        caption.rules = names.iter().map(|(&rule, &name)| (name.into(), rule.into())).collect();
        caption.game = stated.map(|game| names.get(game).unwrap_or(&game).to_string());

        let mut kept = Vec::from_iter(0..all.len());
        kept.retain(|&at| caption.game.is_none() || Some(at) != game);
        caption.order = all.iter().map(|field| field.name.clone()).collect();
        // From the right, so that the one column that must stay is a label.
        for at in kept.clone().into_iter().rev() {
            let name = &all[at].name;
            if kept.len() == 1 || !may_go(name) || !is_word(name) || name == GAME {
                continue;
            }
            match cell(at) {
                Some(Cell::Null) => caption.order[at] = format!("({name})"),
                // A position stays whole, and an unproved figure beside its label.
                _ if rows == 1
                    || is_coordinate(name)
                    || (has_unproved && answer_place(name).is_some()) =>
                {
                    continue;
                }
                Some(Cell::Int(n)) => caption.constants.insert(0, (name.clone(), n.to_string())),
                Some(Cell::Text(text)) if is_short(text, LONGEST_CELL) && !text.contains(';') => {
                    caption.constants.insert(0, (name.clone(), text.into()));
                }
                _ => continue,
            }
            kept.retain(|&other| other != at);
        }
        caption.order.retain(|_| kept.len() < all.len());

        if naming.coordinates.iter().all(|(_, own)| is_word(own)) {
            caption.renamed = naming.renamed(all);
        }
        let fields = kept.iter().map(|&at| all[at].clone()).collect();
        Ok(Self { table, kept, fields, names, caption })
    }
}

impl Source for Condensed<'_> {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let games = columns.iter().position(|&at| self.fields[at].name == GAME);
        let games = games.filter(|_| !self.names.is_empty());
        self.table.scan(
            &Vec::from_iter(columns.iter().map(|&at| self.kept[at])),
            &mut |mut batch| {
                if let Some(at) = games {
                    batch.columns[at] =
                        replaced(&batch.columns[at], |game| self.names.get(game).copied());
                }
                sink(batch)
            },
        )
    }
}

/// A column with other texts in place of some.
pub(crate) fn replaced<'a>(column: &Column, other: impl Fn(&str) -> Option<&'a str>) -> Column {
    let new = column.cells().map(|cell| match cell {
        Cell::Text(text) => Cell::Text(other(text).unwrap_or(text)),
        cell => cell,
    });
    Column::of(column.kind(), new)
}
