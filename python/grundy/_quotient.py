"""`quotient`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _native
from ._answers import Quotient, answer_of
from ._arguments import Number, PathLike, notation, optional_count, optional_path
from ._delivery import refuse
from ._files import Files, Layout
from ._own import heap_rules, lent
from ._progress import Progress, Running
from ._rules import Game
from ._tables import room, tabulate

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._tables import Source


def quotient(
    game: Game,
    to: Number | None = None,
    *,
    budget: Number | None = None,
    checkpoint: PathLike | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
    **layout: Unpack[Layout],
) -> Quotient:
    """A heap game's misère quotient: the monoid, its P-portion and the element of each heap.

    >>> kayles = grundy.quotient("kayles")
    >>> kayles.status, kayles.order, kayles.preperiod, kayles.period
    ('proved', 40, 71, 12)

    Args:
        game: A heap game, a rule on one coordinate or own rules, whose moves lower the heap.
        to: The last heap. By default a game that a theorem covers runs to its proof, and any other
            to heap 100.
        budget: The steps that the run may take, 10**7 by default. A run that spends them gives the
            last partial quotient, and says so in `stopped`.
        checkpoint: A file from which a call for the same game goes on, also to a later heap.
        out: A file for a table of `heap`, `element` and `order`; or a .tex file for the quotient as
            the literature prints it.
        plot: A file for a figure of the order against the heap.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    if callable(game):
        refuse("with own rules", checkpoint=checkpoint)
    output = files.native(room())
    with _prepared(game, threads, progress) as (name, running):
        request = {
            "game": name,
            "to": optional_count("to", to),
            "budget": optional_count("budget", budget),
            "checkpoint": optional_path(checkpoint),
        }
        _, _, about, text = running.call(_native.tabulate, "quotient", json.dumps(request), output)
    return answer_of(Quotient, json.loads(about)["summary"], text)


def orders(game: Game, to: int | None, progress: Progress) -> Source:
    """The table of `quotient`, for a figure."""
    with _prepared(game, None, progress) as (name, running):
        request = {"game": name, "to": optional_count("to", to)}
        return tabulate("quotient", request, Files(), running)


@contextmanager
def _prepared(
    game: Game, threads: Number | None, progress: Progress
) -> Iterator[tuple[str, Running]]:
    if callable(game):
        with lent(heap_rules(game), True, None) as own:
            yield own.name, Running(None, progress, [own])
    else:
        yield notation(game), Running(threads, progress)
