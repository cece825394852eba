"""`plot`, and the figures that it returns."""

import json
import os
from contextlib import ExitStack
from typing import Any

from . import _native
from ._arguments import (
    Line,
    Number,
    PathLike,
    Variables,
    clauses,
    flag,
    integer,
    line,
    notation,
    optional_count,
    optional_path,
    path_of,
    words,
)
from ._own import lent, position_rules
from ._progress import Progress, Running
from ._rules import Game, Options, Rules
from ._tables import Source, as_file

# Jupyter shows a figure half as large again as in print: pixels of its page to the point.
SCREEN_SCALE = 2
# What a figure of own rules covers unless told otherwise.
OWN_HEAPS = 200
OWN_SIZE = 32
EXTENSIONS = (".svg", ".pdf", ".png")
# What each kind can draw besides a stored table.
SOURCES = dict(_native.figure_sources())


class Figure:
    """A finished figure. It shows itself in Jupyter."""

    def __init__(self, drawing: _native.Figure) -> None:
        self._drawing = drawing

    def save(self, path: PathLike) -> None:
        """Writes the figure, whole or not at all, as .svg, .pdf or .png."""
        self._drawing.save(path_of(path))

    def svg(self) -> str:
        """The figure as SVG, which needs no font."""
        return self._drawing.svg()

    def pdf(self) -> bytes:
        """The figure as a PDF of one page, with its font embedded."""
        return self._drawing.pdf()

    def png(self) -> bytes:
        """The figure as a PNG, at the `dpi` that it was drawn with."""
        return self._drawing.png()

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height, in points."""
        return self._drawing.size()

    def __repr__(self) -> str:
        width, height = (side / 72 * 25.4 for side in self.size)
        return f"<grundy.Figure, {width:.0f} × {height:.0f} mm>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(SCREEN_SCALE * self.size[0])}


def check_path(path: PathLike) -> None:
    """Finds a figure's path that cannot be written before the work starts."""
    if not path_of(path).lower().endswith(EXTENSIONS):
        raise ValueError(
            f"cannot tell a figure's format from the name {os.fspath(path)}: "
            "it must end in .svg, .pdf or .png"
        )
    _native.check_writable(path_of(path))


def plot(
    kind: str,
    source: "Game | Source",
    position: Any = None,
    *,
    out: PathLike | None = None,
    at: Line | None = None,
    to: Number | None = None,
    start: Number | None = None,
    let: Variables | None = None,
    where: str | None = None,
    with_: Variables | None = None,
    limit: Number | None = None,
    misere: bool = False,
    p_positions: bool = False,
    width: Number | None = None,
    periods: Number | None = None,
    size: Number | None = None,
    heaps: Number | None = None,
    max: Number | None = None,
    counts: bool = False,
    board: str | None = None,
    x: str | None = None,
    y: str | None = None,
    color: str | None = None,
    xscale: str | None = None,
    yscale: str | None = None,
    scale: str | None = None,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    color_label: str | None = None,
    figsize: str | tuple[float, float] | None = None,
    dpi: Number | None = None,
    font_size: float | None = None,
    theme: str | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> Figure:
    """Draws a figure of a game, a family, a table or own rules.

    >>> grundy.plot("sequence", "kayles", to=120, figsize="85x60mm")
    <grundy.Figure, 85 × 60 mm>

    Args:
        kind: One that `grundy plot --help` lists, such as "sequence", "heatmap" or "graph"; or
            "auto", for the one that suits the source.
        source: A game or family, a DataFrame, a stored table, or own rules.
        position: What "position" shows, and where "graph" starts.
        out: A file to write: .svg, .pdf or .png. For "wrap" also a table, such as .tex or .md.
        at, to, start, let, where, limit, misere, p_positions: As in `values` and `sweep`.
        with_: Derived columns, such as {"r": "b % (2*a)"}. `where` also chooses a table's rows.
        width: The heaps in a row of "wrap".
        periods: The longest candidate of "periodicity".
        size: The side of a "grid".
        heaps, max: For a "grid" of P-positions, as in `table`.
        counts: A Nimble position gives the coins on each square.
        board: How a position is laid out: "heaps", "lines", "strip" or "dots".
        x, y, color: The columns to show, if not the kind's own choice.
        xscale, yscale, scale: "linear" or "log"; `scale`, for colours, may be "categorical".
        title, xlabel, ylabel, color_label: Text; "" leaves it out.
        figsize: "85x60mm", "3.3x2.5in", a width alone, "one-column" or "two-column"; or a pair
            of numbers in inches, as in matplotlib.
        dpi: The resolution of a PNG and of dense layers.
        font_size: In points.
        theme: "color" or "gray".
    """
    if isinstance(figsize, tuple | list):
        figsize = "x".join(map(str, figsize)) + "in"
    look = {
        "x": x,
        "y": y,
        "color": color,
        "xscale": xscale,
        "yscale": yscale,
        "scale": scale,
        "title": title,
        "xlabel": xlabel,
        "ylabel": ylabel,
        "color_label": color_label,
        "figsize": figsize,
        "dpi": optional_count("dpi", dpi),
        "font_size": None if font_size is None else float(font_size),
        "theme": theme,
    }
    request: dict[str, Any] = {
        "kind": kind,
        "out": optional_path(out),
        "options": look,
        "where": where,
        "with": clauses(with_),
        "p_positions": flag(p_positions),
        "width": optional_count("width", width),
        "periods": optional_count("periods", periods),
    }
    scope = {"to": to, "from": start, "limit": limit, "size": size, "heaps": heaps, "max": max}
    own = []
    with ExitStack() as stack:
        if callable(source):
            if out is not None:
                _native.check_writable(path_of(out))
            if "graph" in SOURCES.get(kind, []):
                if position is None:
                    raise ValueError("give the position at which the graph starts")
                rules = position_rules(source, position)
                own.append(stack.enter_context(lent(rules, misere, None, position)))
                request["misere"] = flag(misere)
            else:
                table = _own_table(kind, source, at, scope, flag(misere), progress)
                request["source"] = stack.enter_context(as_file(table))
        else:
            if isinstance(source, str | float):
                request["source"] = path_of(notation(source))
            else:
                # A path is never taken for a game, whatever its name.
                request["source"] = os.path.abspath(stack.enter_context(as_file(source)))
            request |= {name: optional_count(name, value) for name, value in scope.items()}
            request |= {
                **line(at),
                "let": clauses(let),
                "misere": flag(misere),
                "position": None if position is None else " ".join(words(position)),
                "counts": flag(counts),
                "board": board,
            }
        return Figure(Running(threads, progress, own).call(_native.plot, json.dumps(request)))


def _own_table(
    kind: str,
    game: Rules | Options,
    at: Line | None,
    scope: dict[str, Number | None],
    misere: bool,
    progress: Progress,
) -> Source:
    from . import grid, table, values
    from ._quotient import orders

    given = {name: integer(name, value) for name, value in scope.items() if value is not None}
    sources = SOURCES.get(kind, [])
    if at is None and "positions" in sources and ("values" not in sources or type(game) is Rules):
        if "max" in given:
            return table(
                game, given.get("heaps", 2), given["max"], misere=misere, progress=progress
            )
        return grid(game, given.get("size", OWN_SIZE), misere=misere, progress=progress)
    if "quotient" in sources:
        return orders(game, given.get("to"), progress)
    if "values" not in sources:
        offered = {"values", "positions", "graph", "quotient"}
        *most, last = (name for name in SOURCES if name != "auto" and offered & {*SOURCES[name]})
        raise ValueError(
            f"own rules have no figure '{kind}'; they have {', '.join(most)} and {last}"
        )
    first = given.get("from", 0)
    to = given.get("to", first + OWN_HEAPS)
    return values(game, to, at=at, start=first, misere=misere, progress=progress)
