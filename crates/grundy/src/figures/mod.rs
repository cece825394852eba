//! Figures: `plot`, and the natural figure of any other job's table.

mod figure;
mod graphs;
mod play;
mod request;
mod subject;
mod theory;

use std::path::Path;

pub use figure::Figure;
use figure::FigureFile;
pub(crate) use figure::PendingFigure;
use grundy_core::claims::{Purpose, draft};
use grundy_core::table::{Frame, Source};
pub use grundy_plot::{FigureKind, FigureOptions, Font, Scale, Theme};
use grundy_plot::{FigureTable, Input};
use grundy_tables::{Format, Writer};
pub use play::BoardStyle;
pub use request::PlotRequest;
pub use theory::HeapTheory;

use crate::{Control, Error, Result, threads};

/// Draws a figure, and writes it if the request says where.
///
/// ```
/// let request = grundy::PlotRequest::new(grundy::FigureKind::Sequence, "kayles");
/// let figure = grundy::plot(&request, &grundy::Control::new())?;
/// assert!(figure.svg()?.contains("period 12 (proved)"));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn plot(request: &PlotRequest, control: &Control) -> Result<Figure> {
    let kind = request.kind.parse::<FigureKind>()?;
    let settings = request.resolve(kind)?;
    let out = request.out.as_deref();
    let as_table = out.filter(|path| Format::of(path).is_ok());
    if as_table.is_some() && kind != FigureKind::Wrap {
        let message = "only wrap can be written as a table; a figure is .svg, .pdf, .png or .tikz";
        return Err(Error::input(message));
    }
    threads::on_pool(control, || {
        if let Some(path) = as_table {
            // A table's columns are not known yet, but whether its path can be written is.
            draft(path, Purpose::Output)?;
        }
        let file = out.filter(|_| as_table.is_none()).map(FigureFile::open).transpose()?;
        let draw_table = |source: &dyn Source| {
            let renamed = &crate::naming::naming(source).renamed(source.fields());
            let table = FigureTable { source, renamed, theory: &HeapTheory, control };
            let drawing = kind.draw(table, &settings)?;
            if let Some(path) = as_table {
                write_table(grundy_plot::wrap::tabulate(table, &settings)?, path)?;
            }
            Ok(drawing)
        };
        let figure = Figure(match kind.declaration().input {
            Input::Position(draw) => play::board(request, &settings, control, draw)?,
            Input::Graph(draw) => {
                let (title, nodes) = play::graph(request, control)?;
                draw(&title, &nodes, &settings)?
            }
            Input::Table(tables, _) => {
                subject::with_table(request, tables, &settings, control, draw_table)?
            }
        });
        file.map(|file| file.write(&figure, control)).transpose()?;
        Ok(figure)
    })
}

fn write_table(table: Frame, path: &Path) -> Result<()> {
    let mut metadata = table.metadata.unwrap_or_default();
    let mut writer = Writer::create(path, &table.fields)?;
    writer.print(grundy_tables::Print::of(&metadata));
    writer.write(table.rows)?;
    metadata.format_version = Some(grundy_tables::FORMAT_VERSION);
    writer.finish(&metadata)
}
