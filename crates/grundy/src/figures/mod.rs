//! Figures: `plot`, and the natural figure of any other job's table.

mod figure;
mod options;
mod play;
mod subject;
mod view;

use std::path::{Path, PathBuf};

use grundy_core::table::Source;
use grundy_plot::{Kind, Options, graph};
use grundy_tables::{Format, Writer};
use serde::{Deserialize, Serialize};

pub use figure::Figure;
pub(crate) use figure::PendingFigure;
pub use options::FigureOptions;

use crate::{Control, Error, Result, Rows, threads};
use figure::FigureFile;
use options::choice;

/// What [`plot`] draws. The fields from `to` on are for the kinds that have a use for them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlotRequest {
    /// `sequence`, `wrap`, `periodicity`, `histogram`, `strips`, `heatmap`, `growth`, `grid`,
    /// `position` or `graph`; or `auto`, for the kind that suits the source.
    pub kind: String,
    /// A game, a family, or the path of a stored table.
    pub source: String,
    /// A table in memory, to draw in place of `source`.
    #[serde(skip)]
    pub rows: Option<Rows>,
    /// Where to write the figure: `.svg`, `.pdf` or `.png`. `wrap` also writes its rows as a table,
    /// such as `.tex`, `.md` or `.csv`.
    pub out: Option<PathBuf>,
    /// The figure's look.
    pub options: FigureOptions,
    /// The last heap.
    pub to: Option<u64>,
    /// The first heap.
    pub from: Option<u64>,
    /// A template's variables, each as `name=range`.
    #[serde(rename = "let")]
    pub lets: Vec<String>,
    /// A condition on the variables.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// The most heaps in a search for a period.
    pub limit: Option<u64>,
    /// The player who moves last loses.
    pub misere: bool,
    /// Shows only the P-positions.
    pub p_positions: bool,
    /// The heaps in a row of `wrap`.
    pub width: Option<u64>,
    /// The longest candidate of `periodicity`.
    pub periods: Option<u64>,
    /// The side of a `grid`.
    pub size: Option<u64>,
    /// The number of heaps, for the `grid` of a table of P-positions.
    pub heaps: Option<u64>,
    /// The largest heap of that table.
    pub max: Option<u64>,
    /// The numbers of a `position`, or of the start of a `graph`, such as `"1 4 4 5"`.
    pub position: Option<String>,
    /// A Nimble position gives the coins on each square.
    pub counts: bool,
    /// How a `position` is laid out: `heaps`, `lines`, `strip` or `dots`.
    pub board: Option<String>,
}

impl PlotRequest {
    /// A figure of `kind` from a game, a family or a stored table.
    pub fn new(kind: impl Into<String>, source: impl Into<String>) -> Self {
        Self { kind: kind.into(), source: source.into(), ..Self::default() }
    }

    /// Fails if a field that says what to compute is set, though `what` has no use for it.
    fn takes(&self, what: &str, fields: &[&str]) -> Result<()> {
        let given = [
            ("to", self.to.is_some()),
            ("from", self.from.is_some()),
            ("let", !self.lets.is_empty()),
            ("where", self.filter.is_some()),
            ("limit", self.limit.is_some()),
            ("misere", self.misere),
            ("size", self.size.is_some()),
            ("heaps", self.heaps.is_some()),
            ("max", self.max.is_some()),
            ("counts", self.counts),
            ("board", self.board.is_some()),
        ];
        if let Some(numbers) = self.position.as_ref().filter(|_| !fields.contains(&"position")) {
            return Err(Error::input(format!(
                "'{numbers:.40}' follows the game, but only position and graph take numbers there"
            )));
        }
        match given.iter().find(|(field, given)| *given && !fields.contains(field)) {
            Some((field, _)) => Err(Error::input(format!("--{field} has no meaning for {what}"))),
            None => Ok(()),
        }
    }

    /// The look of the figure, with the fields that only some kinds use.
    fn resolve(&self, subject: Subject) -> Result<Options> {
        let is = |kinds: &[Kind]| match subject {
            Subject::Table(kind) => kind.is_none_or(|kind| kinds.contains(&kind)),
            _ => false,
        };
        let zeros = [Kind::Sequence, Kind::Strips, Kind::Grid];
        let misplaced = [
            (
                self.width.is_some() && !is(&[Kind::Wrap]),
                "--width is for wrap; --figsize sets the size",
            ),
            (self.periods.is_some() && !is(&[Kind::Periodicity]), "--periods is for periodicity"),
            (self.p_positions && !is(&zeros), "--p-positions is for sequence, strips and grid"),
        ];
        if let Some((_, message)) = misplaced.into_iter().find(|(wrong, _)| *wrong) {
            return Err(Error::input(message));
        }
        let (width, periods, p_positions) = (self.width, self.periods, self.p_positions);
        let options = Options { width, periods, p_positions, ..self.options.resolve()? };
        options.check()?;
        Ok(options)
    }
}

/// What a kind's name asks for.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// A figure of a table: of this kind, or of the natural one.
    Table(Option<Kind>),
    Position,
    Graph,
}

const KINDS: [(&str, Subject); 11] = [
    ("sequence", Subject::Table(Some(Kind::Sequence))),
    ("wrap", Subject::Table(Some(Kind::Wrap))),
    ("periodicity", Subject::Table(Some(Kind::Periodicity))),
    ("histogram", Subject::Table(Some(Kind::Histogram))),
    ("strips", Subject::Table(Some(Kind::Strips))),
    ("heatmap", Subject::Table(Some(Kind::Heatmap))),
    ("growth", Subject::Table(Some(Kind::Growth))),
    ("grid", Subject::Table(Some(Kind::Grid))),
    ("position", Subject::Position),
    ("graph", Subject::Graph),
    ("auto", Subject::Table(None)),
];

/// Draws a figure, and writes it if the request says where.
///
/// ```
/// let request = grundy::PlotRequest::new("sequence", "kayles");
/// let figure = grundy::plot(&request, &grundy::Control::new())?;
/// assert!(figure.svg()?.contains("period 12 (proved)"));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn plot(request: &PlotRequest, control: &Control) -> Result<Figure> {
    let subject = choice("kind", &request.kind, &KINDS, KINDS.len())?;
    let options = request.resolve(subject)?;
    let out = request.out.as_deref();
    let as_table = out.filter(|path| Format::of(path).is_ok());
    if as_table.is_some() && subject != Subject::Table(Some(Kind::Wrap)) {
        let message = "only wrap can be written as a table; a figure is .svg, .pdf or .png";
        return Err(Error::input(message));
    }
    if out.and_then(|path| path.canonicalize().ok()).is_some_and(|path| {
        Path::new(&request.source).canonicalize().is_ok_and(|source| source == path)
    }) {
        return Err(Error::input(format!("{} is both the table and the output", request.source)));
    }
    // A table's columns are not known yet, but whether its path can be written is.
    as_table.map(grundy_core::durable::AtomicFile::create).transpose()?;
    let file = out.filter(|_| as_table.is_none()).map(FigureFile::open).transpose()?;

    threads::on_pool(control, || {
        let figure = Figure(match subject {
            Subject::Position => play::board(request, &options, control)?,
            Subject::Graph => play::graph(request, &options, control)?,
            Subject::Table(kind) => subject::with_table(request, kind, control, |table| {
                let kind = kind.unwrap_or_else(|| Kind::natural(table));
                let drawing = grundy_plot::draw(kind, table, &options, control)?;
                as_table.map(|path| write_wrapped(table, path, &options, control)).transpose()?;
                Ok(drawing)
            })?,
        });
        file.map(|file| file.write(&figure, control)).transpose()?;
        Ok(figure)
    })
}

/// Draws the graph of a game whose rules are the caller's own, for the project's own front ends.
/// Each node is a label, whether it is a P-position, and its options. Not part of the interface.
#[doc(hidden)]
pub fn plot_graph(
    request: &PlotRequest,
    title: &str,
    nodes: Vec<(String, bool, Vec<usize>)>,
    control: &Control,
) -> Result<Figure> {
    let options = request.resolve(Subject::Graph)?;
    let file = request.out.as_deref().map(FigureFile::open).transpose()?;
    let node = |(label, is_p, options)| graph::Node { label, is_p, options };
    let figure =
        Figure(graph::draw(title, &nodes.into_iter().map(node).collect::<Vec<_>>(), &options)?);
    file.map(|file| file.write(&figure, control)).transpose()?;
    Ok(figure)
}

fn write_wrapped(
    table: &dyn Source,
    path: &Path,
    options: &Options,
    control: &Control,
) -> Result<()> {
    let wrapped = grundy_plot::wrapped_table(table, options, control)?;
    let mut metadata = wrapped.metadata.unwrap_or_default();
    let mut writer = Writer::create(path, &wrapped.fields)?;
    writer.decorate(&metadata);
    writer.write(wrapped.rows)?;
    metadata["format_version"] = grundy_tables::FORMAT_VERSION.into();
    writer.finish(&metadata)
}
