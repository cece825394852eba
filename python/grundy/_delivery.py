"""`out=` and `plot=` for tables that are made in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _figures, _native
from ._arguments import path_of
from ._files import Files
from ._tables import Stored, write

if TYPE_CHECKING:
    import polars as pl


def deliver(make: Callable[[], pl.DataFrame], files: Files) -> pl.DataFrame | Stored:
    out, plot = files.out, files.plot
    if out is None:
        refuse("without out=", **files.layout)
    # A path that cannot be written is found before the work starts.
    if out is not None:
        _native.check_writable(path_of(out))
    if plot is not None:
        _native.check_figure_path(path_of(plot))
    table = make()
    result = table if out is None else write(table, out, **files.layout)
    if plot is not None:
        _figures.plot("auto", table, out=plot)
    return result


def refuse(context: str, **arguments: object) -> None:
    """Refuses those of `arguments` that were given, since they mean nothing in this context."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise ValueError(f"{name}= cannot be used {context}")
