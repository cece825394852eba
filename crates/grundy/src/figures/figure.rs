//! A finished figure, and the file that it goes to.

use std::fmt;
use std::path::Path;

use grundy_core::claims::{Purpose, draft};
use grundy_core::durable::AtomicFile;
use grundy_core::table::{Field, Source, find_field};
use grundy_plot::{Drawing, FigureTable, PlotSettings};

use super::{FigureOptions, HeapTheory};
use crate::{Control, Error, Result, Rows};

/// A finished figure. The same request always gives the same bytes.
#[derive(Clone)]
pub struct Figure(#[doc(hidden)] pub Drawing);

impl Figure {
    /// The figure as SVG, which needs no font.
    pub fn svg(&self) -> Result<String> {
        self.0.svg()
    }

    /// The figure as a one-page PDF with its font embedded.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        self.0.pdf()
    }

    /// The figure as a PNG, at the resolution that was asked for.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.0.png()
    }

    /// Writes the figure, whole or not at all, as the extension says: `.svg`, `.pdf`, `.png` or
    /// `.tikz`. The dense layers of `a.tikz` go beside it, as `a-layer1.png` and so on.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        FigureFile::open(path.as_ref())?.write(self, &Control::new())
    }

    /// The width and the height, in points.
    pub fn size(&self) -> (f64, f64) {
        (self.0.width, self.0.height)
    }

    /// What is drawn, as a table for each layer, such as `point`, `record` or `density`. The rows
    /// are those left after binning, in the coordinates of the axes. A figure without axes has none.
    pub fn data(&self) -> Vec<(String, Rows)> {
        self.0.data().into_iter().map(|(name, frame)| (name, Rows::from_frame(frame))).collect()
    }

    /// The figure that was packed as these bytes, for Python's `pickle`.
    #[doc(hidden)]
    pub fn unpacked(bytes: &[u8]) -> Result<Self> {
        Drawing::unpacked(bytes).map(Self)
    }

    /// Fails unless a figure can be written to `path`.
    #[doc(hidden)]
    pub fn check_path(path: &Path) -> Result<()> {
        FigureFile::open(path).map(drop)
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("size", &self.size()).finish_non_exhaustive()
    }
}

/// A figure's file, opened before the work so that a bad path is found at once.
pub(super) struct FigureFile {
    file: AtomicFile,
    encode: Encode,
}

/// Gives the bytes of the file at a path, and writes any files that go beside it.
type Encode = fn(&Figure, &Path) -> Result<Vec<u8>>;

impl FigureFile {
    pub fn open(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let encode: Encode = match extension.to_str() {
            Some("svg") => |figure, _| figure.svg().map(String::into_bytes),
            Some("pdf") => |figure, _| figure.pdf(),
            Some("png") => |figure, _| figure.png(),
            Some("tikz") => tikz,
            _ => {
                return Err(Error::input(format!(
                    "cannot tell a figure's format from the name {}: it must end in .svg, .pdf or \
                     .png, or in .tikz for LaTeX",
                    path.display()
                )));
            }
        };
        Ok(Self { file: draft(path, Purpose::Figure)?, encode })
    }

    pub fn write(self, figure: &Figure, control: &Control) -> Result<()> {
        control.check()?;
        let bytes = (self.encode)(figure, self.file.path())?;
        control.check()?;
        self.file.commit_bytes(&bytes)
    }
}

fn tikz(figure: &Figure, path: &Path) -> Result<Vec<u8>> {
    let picture = figure.0.tikz(&path.file_stem().unwrap_or_default().to_string_lossy())?;
    let open = |(name, _): &(String, _)| draft(&path.with_file_name(name), Purpose::Figure);
    let files: Vec<_> = picture.images.iter().map(open).collect::<Result<_>>()?;
    for (file, (_, png)) in files.into_iter().zip(&picture.images) {
        file.commit_bytes(png)?;
    }
    Ok(picture.source.into_bytes())
}

/// A job's natural figure, between the check of its path and its drawing.
pub(crate) struct PendingFigure {
    file: FigureFile,
    settings: PlotSettings,
}

impl PendingFigure {
    /// Checks the extension, the options and that the path can be written.
    pub fn open(path: &Path, settings: &FigureOptions) -> Result<Self> {
        Ok(Self { settings: PlotSettings::new(settings)?, file: FigureFile::open(path)? })
    }

    /// Checks that a table with these fields will have the columns that the options name.
    pub fn expecting(self, fields: &[Field]) -> Result<Self> {
        let FigureOptions { x, y, color, .. } = &self.settings.given;
        for name in [x, y, color].into_iter().flatten() {
            find_field(fields, name)?;
        }
        Ok(self)
    }

    /// Draws the table's natural figure and gives the file its name.
    pub fn draw(self, source: &dyn Source, control: &Control) -> Result<()> {
        let renamed = &crate::naming::naming(source).renamed(source.fields());
        let table = FigureTable { source, renamed, theory: &HeapTheory, control };
        self.write(|settings| grundy_plot::draw_result(table, settings), control)
    }

    /// The same for any other drawing.
    pub fn write(
        self,
        draw: impl FnOnce(&PlotSettings) -> Result<Drawing>,
        control: &Control,
    ) -> Result<()> {
        self.file.write(&Figure(draw(&self.settings)?), control)
    }
}
