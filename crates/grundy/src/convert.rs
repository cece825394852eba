//! A stored table in another format.

use std::fmt;
use std::path::PathBuf;

use grundy_core::table::{Metadata, Source};
use grundy_core::text::counted;
use grundy_core::unproved::{status_column, unlabelled};
use grundy_sweep::{Destination, stored_sequence};
use grundy_tables::view::View;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::delivery::Delivery;
use crate::heaps::records_of_a_shard;
use crate::naming::naming;
use crate::spool::bare_metadata;
use crate::threads::on_pool;
use crate::{Control, Error, Output, Report, Result, open_table};

/// The keys of a summary that count unproved games.
const UNPROVED: [&str; 2] = ["conjectured", "open"];

/// What [`convert`] is asked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvertRequest {
    /// A stored table, or a folder of shards.
    pub file: PathBuf,
    /// A condition on the columns. Only the rows that meet it are kept.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// Columns to add, each as `name=expression`.
    pub with: Vec<String>,
}

impl ConvertRequest {
    /// All of the table `file`.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }
}

/// What [`convert`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ConvertSummary {
    /// The rows that were kept.
    pub rows: u64,
    /// The rows that were left out because the condition met a null.
    pub undecided: u64,
}

impl fmt::Display for ConvertSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.undecided {
            0 => Ok(()),
            rows => write!(f, "The condition met a null in {}, left out", counted(rows, "row")),
        }
    }
}

/// Sends a stored table to `output`. The shards of a sweep with `top` are merged into the records
/// of the whole family.
pub fn convert(
    request: &ConvertRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<ConvertSummary>> {
    on_pool(control, || {
        let table = open_table(&request.file, control)?;
        let naming = naming(&*table);
        let view = View::new(&*table, &naming, &request.with, request.filter.as_deref())?;
        let mut metadata = table.metadata().cloned().unwrap_or_default();
        if metadata.format_version.is_none() && metadata.request.is_null() {
            let Metadata { format_version, version, .. } = bare_metadata();
            metadata = Metadata { format_version, version, ..metadata };
        }
        if output.is_bfile() {
            check_certain(&*table, &metadata)?;
        }
        if let (rows @ 1.., Some(_)) = (unlabelled(&*table), &output.file) {
            return Err(Error::input(format!(
                "{} has {}, and no column says which; make it again, and it will have a status",
                crate::stored::shown(&request.file),
                counted(rows, "unproved row")
            )));
        }
        if request.filter.is_some() {
            // The summary counted rows that are now gone, but an unproved game may still hold a record.
            let has_records = !metadata.request["top"].is_null();
            let counts = UNPROVED.map(|key| (key, metadata.summary[key].clone()));
            metadata.summary = if has_records { Value::from_iter(counts) } else { Value::Null };
        }
        output.table_options.use_stored_names(&naming.renamed(view.fields()));
        let (bfile, name) = (stored_sequence(&*table), metadata.given_name.as_deref());
        let mut delivery = Delivery::open(output, view.fields(), bfile, name)?;
        control.begin(0, "rows");
        view.scan(&Vec::from_iter(0..view.fields().len()), &mut |batch| {
            control.check()?;
            control.advance(batch.rows() as u64);
            delivery.write(batch)
        })?;
        let summary = ConvertSummary { rows: delivery.rows(), undecided: view.undecided() };
        delivery.finish_with(metadata, summary, control)
    })
}

/// Refuses the uncertain terms that only the metadata show. The b-file's writer reads each `status`.
fn check_certain(table: &dyn Source, Metadata { request, summary, .. }: &Metadata) -> Result<()> {
    let has_records = !request["top"].is_null();
    if has_records && !request["shard"].is_null() {
        return Err(records_of_a_shard());
    }
    let unproved = UNPROVED.iter().filter_map(|key| summary[key].as_u64());
    let cause = match unproved.fold(0, u64::saturating_add) {
        0 => return Ok(()),
        games if has_records => format!("{} may hold a record", counted(games, "unproved game")),
        _ if status_column(table.fields()).is_some() => return Ok(()),
        games => {
            format!("its sweep had {}, and no column says which", counted(games, "unproved game"))
        }
    };
    Err(Error::input(format!(
        "a b-file (.txt) holds only certain terms, but {cause}; prove every game, or use .csv"
    )))
}
