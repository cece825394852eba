"""Draws a figure's layers on a matplotlib Axes.

The engine has chosen every point, colour and word. This module only knows which artist shows
which form of layer.
"""

import io
import json
from collections.abc import Iterator
from typing import Any, TypeAlias

import polars as pl

from . import _native

try:
    import matplotlib as mpl
    import numpy as np
    from matplotlib import colors, ticker
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import PolyCollection
    from matplotlib.font_manager import FontProperties
    from matplotlib.image import imread
    from matplotlib.lines import Line2D

    from ._views import View, is_shared, symlog
except ImportError as error:
    raise ImportError("ax= needs matplotlib: pip install 'grundy[matplotlib]'") from error

# A part of the engine's description of a figure.
About: TypeAlias = dict[str, Any]

# Each symbol's marker, its size for a radius of one point, and whether it is filled.
MARKERS = {
    "Dot": ("o", 2.0, True),
    "Ring": ("o", 2.0, False),
    "Diamond": ("D", 1.85, True),
    "Lozenge": ("D", 1.85, False),
    "Cross": ("x", 1.8, True),
    "Triangle": ("^", 2.1, False),
    "Square": ("s", 2.0, True),
    "Frame": ("s", 2.0, False),
}
# A layer with more boxes than this is an image in a vector file.
MOST_VECTOR_BOXES = 5000
# The height in the Axes of the lane for points that have no y.
LANE = 0.97


def prepare(ax: Axes, request: About) -> None:
    """Fits a request to the size and the type of `ax`."""
    if not isinstance(ax, Axes):
        raise TypeError(f"ax= must be one matplotlib Axes, not {type(ax).__name__}")
    look = request["options"]
    given = {"out": request["out"], "figsize": look["figsize"], "font": look["font"]}
    for name, value in given.items():
        if value is not None:
            raise ValueError(f"{name}= has no meaning with ax=, whose figure is matplotlib's")
    request["area"] = [float(side * 72 / ax.figure.dpi) for side in ax.bbox.size]
    if look["font_size"] is None:
        size = FontProperties(size=mpl.rcParams["axes.labelsize"]).get_size_in_points()
        look["font_size"] = min(max(size, 4), 48)


def draw(drawing: _native.Figure, ax: Axes, look: About) -> Axes:
    scene, tables = drawing.scene(mpl.rcParams["text.usetex"])
    page, layers = json.loads(scene), map(pl.DataFrame, tables)
    if len(page["panels"]) == 1:
        _panel(ax, page["panels"][0], layers, look)
        return ax
    ax.set_axis_off()
    if not page["panels"]:
        # An image sets the limits to its pixels.
        own = ax.inset_axes((0, 0, 1, 1)) if is_shared(ax) else ax
        own.set_axis_off()
        own.imshow(imread(io.BytesIO(drawing.png())))
        return ax
    for panel in page["panels"]:
        inset = ax.inset_axes(panel["place"])
        _panel(inset, panel, layers, look)
        inset.tick_params(labelsize="x-small")
        inset.title.set_fontsize("small")
    _caption(ax, page["caption"])
    return ax


def _panel(ax: Axes, panel: About, layers: Iterator[pl.DataFrame], look: About) -> None:
    views = [View(ax, "x", panel["x"]), View(ax, "y", panel["y"])]
    for view in views:
        view.scale(look[f"{view.name}scale"] is not None)
    for depth, layer in enumerate(panel["layers"]):
        # Above the grid and below what the author adds.
        style = {"gid": layer["role"], "zorder": 0.6 + depth / (3 * len(panel["layers"]))}
        FORMS[layer["form"]](ax, panel, layer, next(layers), style)
    for view in views:
        _ticks(view.axis, view.about)
        view.widen()
    if panel["square"]:
        ax.set_aspect("equal")
    _caption(ax, panel["caption"])


def _rgb(rows: pl.DataFrame) -> Any:
    packed = rows["color"].to_numpy().astype(np.uint32)
    return (packed[:, None] >> np.array([16, 8, 0]) & 255) / 255


def _points(ax: Axes, _: About, layer: About, rows: pl.DataFrame, style: About) -> None:
    marker, size, filled = MARKERS[layer["symbol"]]
    style |= {"marker": marker, "s": (size * layer["radius"]) ** 2}
    style["linewidths"] = 0 if filled and marker != "x" else 0.6

    def scatter(rows: pl.DataFrame, **more: Any) -> None:
        ink: About = {"c": _rgb(rows)} if filled else {"c": "none", "edgecolors": _rgb(rows)}
        ax.scatter(rows["x"].to_numpy(), rows["y"].to_numpy(), **ink, **style, **more)

    if len(placed := rows.filter(pl.col("y").is_finite())):
        scatter(placed)
    if len(lane := rows.filter(pl.col("y").is_infinite())):
        scatter(lane.with_columns(y=LANE), transform=ax.get_xaxis_transform())
        ax.plot([0, 1], [2 * LANE - 1] * 2, transform=ax.transAxes, color="0.45", linewidth=0.4)


def _line(ax: Axes, _: About, layer: About, rows: pl.DataFrame, style: About) -> None:
    x, y = rows["x"].to_numpy(), rows["y"].to_numpy()
    ax.plot(x, y, color=tuple(_rgb(rows)[0]), linewidth=layer["width"], marker="", **style)


def _boxes(ax: Axes, _: About, layer: About, rows: pl.DataFrame, style: About) -> None:
    sides = rows.select("left", "right", "bottom", "top").to_numpy()
    # A band, which has no y, is as high as the Axes.
    if rows["y"].is_nan().all():
        sides = np.column_stack([sides[:, :2], np.zeros(len(rows)), np.ones(len(rows))])
        style["transform"] = ax.get_xaxis_transform()
    corners: Any = sides[:, [0, 2, 1, 2, 1, 3, 0, 3]].reshape(-1, 4, 2)
    face, edge = ("none", _rgb(rows)) if layer["outline"] else (_rgb(rows), "none")
    dense = len(rows) > MOST_VECTOR_BOXES
    style |= {"linewidths": layer["outline"], "rasterized": dense, "antialiased": not dense}
    boxes = PolyCollection(corners, facecolors=face, edgecolors=edge, snap=False, **style)
    ax.add_collection(boxes, autolim=False)


def _cells(ax: Axes, panel: About, layer: About, rows: pl.DataFrame, style: About) -> None:
    (left, right), (bottom, top) = panel["x"]["ends"], panel["y"]["ends"]
    pixels = _rgb(rows).reshape(-1, layer["columns"], 3)
    extent = (left, right, min(bottom, top), max(bottom, top))
    ax.imshow(pixels, extent=extent, origin="lower", aspect="auto", interpolation="none", **style)


def _texts(ax: Axes, _: About, layer: About, rows: pl.DataFrame, style: About) -> None:
    style |= {"fontsize": layer["size"], "ha": "center", "va": "center_baseline"}
    places = rows.select("x", "y").iter_rows()
    for (text, *offset), at, ink in zip(layer["texts"], places, _rgb(rows), strict=True):
        ax.annotate(text, at, tuple(offset), textcoords="offset points", color=ink, **style)


FORMS = {"points": _points, "line": _line, "boxes": _boxes, "cells": _cells, "texts": _texts}


def _ticks(on: Axis, axis: About) -> None:
    on.set_label_text(axis["label"])
    if axis["ticks"] is not None:
        on.set_ticks([at for at, _ in axis["ticks"]], [text for _, text in axis["ticks"]])
        if on.get_tick_space() < len(axis["ticks"]) and on is on.axes.xaxis:
            on.set_tick_params(labelrotation=90)
    elif axis["percent"]:
        on.set_major_formatter(lambda share, _: _percent(share))
    elif axis["whole"] and not axis["log"]:
        on.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def _percent(share: float) -> str:
    return f"{100 * share:g}" + (r"\%" if mpl.rcParams["text.usetex"] else "%")


def _colour_bar(ax: Axes, bar: About) -> None:
    lo, hi = bar["ends"]
    if bar["linear_below"]:
        norm: colors.Normalize = colors.SymLogNorm(vmin=lo, vmax=hi, **symlog(bar))
    else:
        norm = colors.LogNorm(lo, hi) if bar["log"] else colors.Normalize(lo, hi)
    shades = ScalarMappable(norm, colors.ListedColormap(bar["colors"]))
    _ticks(ax.figure.colorbar(shades, ax=ax).ax.yaxis, bar)


def _handle(symbols: list[list[str]]) -> Line2D:
    """A legend's sign: a line, a marker, or both."""
    handle = Line2D([], [], linestyle="none", linewidth=0.8, markeredgewidth=0.6)
    for symbol, ink in symbols:
        if symbol == "Dash":
            handle.set(linestyle="-", color=ink)
            continue
        marker, _, filled = MARKERS[symbol]
        ground = handle.get_markerfacecolor() if handle.get_marker() == "s" else None
        # One marker cannot be a cross on a square, so the cross takes the square's colour.
        edge = ground if ground and marker == "x" and ink == "#ffffff" else ink
        face = edge if filled else ground or "none"
        size = 6 if marker == "s" else 3.5
        handle.set(marker=marker, markersize=size, markerfacecolor=face, markeredgecolor=edge)
    return handle


def _caption(ax: Axes, caption: About) -> None:
    """The legend stands above the Axes, where it hides nothing, and the title above that."""
    if caption["bar"]:
        _colour_bar(ax, caption["bar"])
    title, keys, height = caption["title"], caption["keys"], 0.0
    for key in keys:
        # An empty line, so that the author's own call of `legend` finds it too.
        if key["text"] not in ax.get_legend_handles_labels()[1]:
            ax.add_line(_handle(key["symbols"])).set_label(key["text"])
    style: About = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False}
    style |= {"fontsize": "small", "borderaxespad": 0.2, "borderpad": 0.1, "labelspacing": 0.25}
    style |= {"handlelength": 1.2, "handletextpad": 0.4, "columnspacing": 1.0}
    for columns in range(len(keys), 0, -1):
        box = ax.legend(ncols=columns, **style).get_window_extent()
        height = box.height * 72 / ax.figure.dpi
        if box.width <= ax.bbox.width:
            break
    if title:
        ax.set_title(title, pad=mpl.rcParams["axes.titlepad"] + height)
