//! The look of a figure, for `plot` and for the figures of other jobs.

use grundy_core::text::{shortened, suggestion};
use grundy_plot::{Options, Scale, Size, Theme};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The look of a figure. `None` leaves the choice to the figure, and empty text is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FigureOptions {
    /// `85x60mm`, `3.3x2.5in`, a width alone, `one-column` or `two-column`. The default is `120mm`.
    pub figsize: Option<String>,
    /// Pixels to the inch, of a PNG and of the dense layers in every format. The default is 300.
    pub dpi: Option<u64>,
    /// The size of labels in points. The default is 9.
    pub font_size: Option<f64>,
    /// `color` or `gray`.
    pub theme: Option<String>,
    /// The title.
    pub title: Option<String>,
    /// The label of the horizontal axis.
    pub xlabel: Option<String>,
    /// The label of the vertical axis.
    pub ylabel: Option<String>,
    /// The label of the colour bar.
    pub color_label: Option<String>,
    /// The column along the horizontal axis.
    pub x: Option<String>,
    /// The column along the vertical axis.
    pub y: Option<String>,
    /// The column that colours show.
    pub color: Option<String>,
    /// `linear` or `log`, for the horizontal axis.
    pub xscale: Option<String>,
    /// `linear` or `log`, for the vertical axis.
    pub yscale: Option<String>,
    /// `linear`, `log` or `categorical`, for the colours.
    pub scale: Option<String>,
}

impl FigureOptions {
    pub(super) fn resolve(&self) -> Result<Options> {
        let usual = Options::default();
        let themes = [
            ("color", &Theme::COLOUR),
            ("gray", &Theme::GREY),
            ("colour", &Theme::COLOUR),
            ("grey", &Theme::GREY),
            ("grayscale", &Theme::GREY),
            ("greyscale", &Theme::GREY),
        ];
        let theme = self.theme.as_ref().map(|name| choice("theme", name, &themes, 2));
        let scales =
            [("linear", Scale::Linear), ("log", Scale::Log), ("categorical", Scale::Categorical)];
        let scale = |name: &Option<String>| {
            name.as_ref().map(|name| choice("scale", name, &scales, scales.len())).transpose()
        };
        let options = Options {
            size: self.figsize.as_deref().map_or(Ok(usual.size), Size::parse)?,
            dpi: self.dpi.map_or(usual.dpi, |dpi| dpi.try_into().unwrap_or(u32::MAX)),
            font_size: self.font_size.unwrap_or(usual.font_size),
            theme: theme.transpose()?.unwrap_or(usual.theme),
            title: self.title.clone(),
            x_label: self.xlabel.clone(),
            y_label: self.ylabel.clone(),
            colour_label: self.color_label.clone(),
            x: self.x.clone(),
            y: self.y.clone(),
            colour: self.color.clone(),
            x_scale: scale(&self.xscale)?,
            y_scale: scale(&self.yscale)?,
            colour_scale: scale(&self.scale)?,
            ..usual
        };
        options.check()?;
        Ok(options)
    }
}

/// The one of `known` that `typed` names. An error lists the first `listed`; the rest are aliases.
pub(super) fn choice<T: Copy>(
    what: &str,
    typed: &str,
    known: &[(&str, T)],
    listed: usize,
) -> Result<T> {
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = known[..listed].iter().map(|&(name, _)| name).collect();
        let (shown, all) = (shortened(typed, 60), names.join(", "));
        let hint = suggestion(typed, names);
        Error::input(format!("there is no {what} '{shown}' (the {what}s are {all}){hint}"))
    })
}
