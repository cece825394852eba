//! A table with a [`Caption`], as it was before it was condensed.

use std::collections::HashMap;
use std::path::Path;

use grundy_core::table::{Batch, Cell, Column, Field, Kind, Metadata, Naming, Sink, Source, Texts};
use grundy_core::{Control, Error, Result};

use crate::caption::{Caption, member};
use crate::condensed::replaced;
use crate::names::{GAME, answer_place, corner, is_coordinate};
use crate::text::as_read_from_latex;
use crate::unfolded;

/// Where the cells of a column come from.
#[derive(Clone)]
enum CellOrigin {
    Shown(usize),
    /// The same text or number in every row, or null.
    Constant(Option<String>),
    /// The family's rule, with the cells of its variables put in.
    Member(String),
}

struct Restored {
    table: Box<dyn Source>,
    fields: Vec<Field>,
    origins: Vec<CellOrigin>,
    /// The places of the rule's variables.
    variables: Vec<usize>,
    /// The rules, by their names.
    rules: HashMap<String, String>,
    /// It has the names, for the next table that is printed.
    metadata: Metadata,
}

/// The place of a column among those of Grundy's tables.
fn rank(name: &str) -> usize {
    match answer_place(name) {
        Some(place) => 3 + place,
        None if is_coordinate(name) => 2,
        None => usize::from(name != GAME),
    }
}

pub(crate) fn restored(
    table: Box<dyn Source>,
    caption: Caption,
    path: &Path,
    control: &Control,
) -> Result<Box<dyn Source>> {
    if caption == Caption::default() {
        return Ok(table);
    }
    let refusal = |fault: String| Error::input(format!("{}: {fault}", path.display()));
    let table = unfolded(Box::new(Restored::renamed(table, &caption)), false, control)?;
    let mut whole = Restored::renamed(table, &Caption::default());
    for (name, rule) in &caption.rules {
        whole
            .rules
            .extend([name.clone(), as_read_from_latex(name)].map(|name| (name, rule.clone())));
    }
    let game = caption.game.map(|game| whole.rules.get(&game).cloned().unwrap_or(game));

    let constant = |(name, cell): (String, String)| {
        let kind = if cell.parse::<i64>().is_ok() { Kind::Int } else { Kind::Text };
        (Field { name, kind }, CellOrigin::Constant(Some(cell)))
    };
    let nulls = caption.order.iter().filter_map(|name| name.strip_prefix('(')?.strip_suffix(')'));
    let added = (caption.constants.into_iter().map(constant))
        .chain(nulls.map(|name| (Field::int(name), CellOrigin::Constant(None))))
        .chain(game.clone().map(|game| (Field::text(GAME), CellOrigin::Member(game))));
    let mut columns = Vec::from_iter(whole.fields.drain(..).zip(whole.origins.drain(..)));
    for (field, origin) in added {
        if columns.iter().any(|(known, _)| known.name == field.name) {
            return Err(refusal(format!("'{}' is both a column and in the caption", field.name)));
        }
        let later = columns.iter().position(|(known, _)| rank(&known.name) > rank(&field.name));
        columns.insert(later.unwrap_or(columns.len()), (field, origin));
    }
    let place = |field: &Field| {
        caption.order.iter().position(|name| name.trim_matches(['(', ')']) == field.name)
    };
    if columns.iter().all(|(field, _)| place(field).is_some() || field.name == "misere") {
        columns.sort_by_key(|(field, _)| place(field));
    }
    (whole.fields, whole.origins) = columns.into_iter().unzip();

    for name in &caption.variables {
        let place = whole.fields.iter().position(|field| field.name == *name && name != GAME);
        let missing = || refusal(format!("the game has the variable '{name}', but no column has"));
        whole.variables.push(place.ok_or_else(missing)?);
    }
    whole.metadata.naming = Some(Naming {
        coordinates: caption.renamed,
        template: game.filter(|_| !caption.variables.is_empty()),
        variables: caption.variables,
        names: caption.rules.into_iter().map(|(name, rule)| (rule, name)).collect(),
    });
    Ok(Box::new(whole))
}

impl Restored {
    /// With the stored names of the coordinates, also in the corner of a matrix.
    fn renamed(table: Box<dyn Source>, caption: &Caption) -> Self {
        let stored = |name: &str| caption.stored(name).to_owned();
        let mut fields = table.fields().to_vec();
        for Field { name, .. } in &mut fields {
            *name = match corner(name) {
                Some(names) => {
                    let value = names.value.map_or(String::new(), |value| stored(value) + ": ");
                    format!("{value}{} \\ {}", stored(names.down), stored(names.across))
                }
                None => stored(name),
            };
        }
        let origins = (0..fields.len()).map(CellOrigin::Shown).collect();
        let (variables, rules, metadata) = Default::default();
        Self { table, fields, origins, variables, rules, metadata }
    }

    /// The column `at`, where `shown` has the table's columns `read`.
    fn column(&self, at: usize, shown: &Batch, read: &[usize]) -> Column {
        let (Field { name, kind }, rows) = (&self.fields[at], 0..shown.rows());
        match &self.origins[at] {
            CellOrigin::Shown(place) => {
                let own = &shown.columns[read.partition_point(|other| other < place)];
                let rule = |game: &str| self.rules.get(game).map(String::as_str);
                if name == GAME { replaced(own, rule) } else { own.clone() }
            }
            CellOrigin::Constant(text) => {
                let cell = |text| str::parse(text).map_or(Cell::Text(text), Cell::Int);
                Column::of(*kind, rows.map(|_| text.as_deref().map_or(Cell::Null, cell)))
            }
            CellOrigin::Member(rule) => {
                let places = self.variables.iter();
                let names = Vec::from_iter(places.clone().map(|&at| self.fields[at].name.clone()));
                let cells = Vec::from_iter(places.map(|&at| self.column(at, shown, read)));
                let cells = Vec::from_iter(&cells);
                let mut games = Texts::default();
                rows.for_each(|row| games.push(&member(rule, &names, &cells, row)));
                games.into()
            }
        }
    }
}

impl Source for Restored {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        Some(&self.metadata)
    }

    fn check_name(&self, column: usize) -> Result<()> {
        if let CellOrigin::Shown(place) = self.origins[column] {
            self.table.check_name(place)
        } else {
            Ok(())
        }
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let place = |&at: &usize| {
            if let CellOrigin::Shown(place) = self.origins[at] { Some(place) } else { None }
        };
        // The first column gives the number of rows, if no other does.
        let mut read = Vec::from_iter(columns.iter().chain(&self.variables).filter_map(place));
        read.extend(read.is_empty().then_some(0));
        read.sort_unstable();
        read.dedup();
        self.table.scan(&read, &mut |shown| {
            sink(Batch {
                columns: columns.iter().map(|&at| self.column(at, &shown, &read)).collect(),
            })
        })
    }
}
