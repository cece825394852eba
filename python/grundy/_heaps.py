"""`values` and `period`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, overload

from . import _figures, _native
from ._answers import Period, answer_of
from ._arguments import (
    GameList,
    Number,
    PathLike,
    Variables,
    choice,
    count,
    family,
    flag,
    integer,
    notation,
    optional_count,
    optional_path,
)
from ._delivery import check_paths, deliver, refuse
from ._own import DEFAULT_LIMIT, Own, heap_rules
from ._progress import Progress, Running
from ._rules import Game
from ._tables import Stored, check_room, room, tabulate, write

if TYPE_CHECKING:
    import polars as pl
    from typing_extensions import Unpack

    from . import _keywords


@overload
def values(
    game: Game | None = None,
    to: Number | None = None,
    *,
    out: None = None,
    **keywords: Unpack[_keywords.Values],
) -> pl.DataFrame: ...
@overload
def values(
    game: Game | None = None,
    to: Number | None = None,
    *,
    out: PathLike,
    **keywords: Unpack[_keywords.Values],
) -> Stored: ...
def values(
    game: Game | None = None,
    to: Number | None = None,
    *,
    start: Number = 0,
    misere: bool = False,
    p_positions: bool = False,
    histogram: bool = False,
    let: Variables | None = None,
    where: str | None = None,
    games: GameList | None = None,
    limit: Number | None = None,
    budget: Number | None = None,
    checkpoint: PathLike | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> pl.DataFrame | Stored:
    """The Grundy values of the heaps `start` to `to`, in the columns `heap` and `grundy`.

    >>> grundy.values("kayles", to=6)["grundy"].to_list()
    [0, 1, 2, 3, 1, 4, 3]

    Args:
        game: A heap game; a family, which adds the column `game`; or own rules.
        to: The last heap.
        start: The first heap. A far one, up to 10**18, is reached through the period.
        misere: The player who moves last loses.
        p_positions: Only the heaps of value 0.
        histogram: How many heaps have each value, in the columns `grundy` and `count`.
        let, where, games: A template's variables and condition, or a list of games; see `sweep`.
        limit: The most heaps to search for the period that reaches a far `start`.
        budget: For own rules, the positions that the search may visit.
        checkpoint: A file from which the same call goes on after it was stopped.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for the table's natural figure: .svg, .pdf or .png.
    """
    if to is None:
        raise ValueError("give the last heap with to=")
    if callable(game):
        refuse(
            "with own rules", let=let, where=where, games=games, limit=limit, checkpoint=checkpoint
        )
        heaps = range(integer("start", start), integer("to", to) + 1)
        own = Own(heap_rules(game), flag(misere), budget, progress)
        return deliver(lambda: own.values(heaps, flag(p_positions), histogram), out, plot)
    refuse("without own rules", budget=budget)
    first, last = count("start", start), count("to", to)
    if out is None and not p_positions and not histogram:
        check_room(last - first + 1, 2)
    with family(game, let, where, games, "game") as request:
        request |= {
            "from": first,
            "to": last,
            "misere": flag(misere),
            "p_positions": flag(p_positions),
            "histogram": flag(histogram),
            "limit": optional_count("limit", limit),
            "checkpoint": optional_path(checkpoint),
        }
        return tabulate("values", request, out, plot, Running(threads, progress))


def period(
    game: Game,
    *,
    of: str = "grundy",
    limit: Number | None = None,
    misere: bool = False,
    budget: Number | None = None,
    checkpoint: PathLike | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> Period:
    """A heap game's least period and preperiod, and whether a theorem proves them.

    >>> answer = grundy.period("kayles")
    >>> answer.status, answer.preperiod, answer.period
    ('proved', 71, 12)

    Args:
        game: A heap game, or own rules, whose period is at best conjectured.
        of: "grundy" for the values, or "outcome" for who wins.
        limit: The most heaps to read, if not the game's default (2,000 for own rules).
        misere: The player who moves last loses.
        budget: For own rules, the positions that the search may visit.
        checkpoint: A file from which the same call goes on, also under a higher limit.
        out: A file for the answer as a table of one row.
        plot: A file for a figure of the sequence with its period marked.
    """
    of, heaps = choice("of", of, ("grundy", "outcome")), optional_count("limit", limit)
    if callable(game):
        refuse("with own rules", checkpoint=checkpoint)
        if heaps == 0:
            raise ValueError("limit must be at least 1")
        check_paths(out, plot)
        own = Own(heap_rules(game), flag(misere), budget, progress)
        answer, sequence = own.period(of, heaps or DEFAULT_LIMIT)
        if out is not None:
            write(own.period_row(answer), out)
        if plot is not None:
            _figures.plot("sequence", own.period_table(answer, sequence), out=plot)
        return answer
    refuse("without own rules", budget=budget)
    request = {
        "game": notation(game),
        "of": of,
        "limit": heaps,
        "misere": flag(misere),
        "checkpoint": optional_path(checkpoint),
    }
    output = (optional_path(out), optional_path(plot), room())
    running = Running(threads, progress)
    _, _, about, text = running.call(_native.tabulate, "period", json.dumps(request), output)
    return answer_of(Period, json.loads(about)["summary"], text)
