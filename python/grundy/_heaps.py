"""`values` and `period`."""

from __future__ import annotations

import json
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._answers import Period, answer_of
from ._arguments import (
    GameList,
    Line,
    Number,
    PathLike,
    Variables,
    choice,
    count,
    flag,
    integer,
    line,
    notation,
    optional_count,
    optional_path,
)
from ._delivery import deliver, refuse
from ._families import Parts, playing
from ._files import Files, Layout
from ._own import DEFAULT_LIMIT, lent, sequence_rules
from ._positions import table
from ._progress import Progress, Running
from ._research import Sequence, as_argument
from ._rules import Game, Games, Rules
from ._tables import Stored, check_room, metadata, remember, room

if TYPE_CHECKING:
    import polars as pl
    from typing_extensions import Unpack

    from . import _keywords


@overload
def values(
    game: Games | None = None,
    to: Number | None = None,
    *,
    out: None = None,
    **keywords: Unpack[_keywords.Values],
) -> pl.DataFrame: ...
@overload
def values(
    game: Games | None = None,
    to: Number | None = None,
    *,
    out: PathLike,
    **keywords: Unpack[_keywords.Values],
) -> Stored: ...
def values(
    game: Games | None = None,
    to: Number | None = None,
    *,
    at: Line | None = None,
    start: Number = 0,
    misere: bool = False,
    p_positions: bool = False,
    histogram: bool = False,
    genus: bool = False,
    of: str = "grundy",
    check: str | None = None,
    let: Variables | None = None,
    where: str | None = None,
    games: GameList | None = None,
    limit: Number | None = None,
    budget: Number | None = None,
    shard: tuple[int, int] | str | None = None,
    checkpoint: PathLike | None = None,
    client: object = None,
    shards: Number | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
    **layout: Unpack[Layout],
) -> pl.DataFrame | Stored:
    """The Grundy values of the heaps `start` to `to`, in the columns `heap` and `grundy`.

    >>> grundy.values("kayles", to=6)["grundy"].to_list()
    [0, 1, 2, 3, 1, 4, 3]

    Args:
        game: A heap game, or any game with `at`; a family, which adds the column `game`; or own
            rules.
        to: The last heap.
        at: A line of positions, such as "(5, n)" or "2*n", whose n stands for the heap.
        start: The first heap. A far one, up to 10**18, is reached through the period.
        misere: The player who moves last loses.
        p_positions: Only the heaps of value 0.
        histogram: How many heaps have each value, in the columns `grundy` and `count`.
        genus: Adds each heap's misère `genus`, such as "4^146", and whether it is `tame` (1 or 0).
        of: "remoteness" gives that column in place of `grundy`: how many moves the heap lasts.
        check: A conjecture over the columns, the variables and `is_p`. Only its counterexamples
            are given.
        let, where, games: A template's variables and condition, or a list of games; see `sweep`.
            The table then starts with `game` and the variables.
        limit: The most heaps to search for the period that reaches a far `start`.
        budget: For own rules, the positions that the search may visit.
        checkpoint: A file from which the same call goes on after it was stopped.
        shard, client, shards: For a family, as in `sweep`.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for the table's natural figure: .svg, .pdf or .png.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    if to is None:
        raise ValueError("give the last heap with to=")
    switches = {"misere": misere, "p_positions": p_positions, "histogram": histogram}
    asked: dict[str, Any] = {name: flag(switch) for name, switch in switches.items()} | line(at)
    of, parts = choice("of", of, ("grundy", "remoteness")), Parts(shard, checkpoint, client, shards)
    is_plain = of == "grundy" and check is None and not let and not flag(genus)
    if not callable(game):
        refuse("without own rules", budget=budget)
    else:
        refuse("with own rules", games=games, limit=limit)
        first, last = integer("start", start), integer("to", to)
        if first > last:
            raise ValueError(f"the range is reversed: start {first} is past to {last}")
        if is_plain and at is None and (first != 0 or (p_positions and histogram)):
            parts.refuse("with own rules")
            refuse("without let=", where=where)
            rules = sequence_rules(game, at)
            asked |= {"game": rules.name, "from": first, "to": last}
            return deliver(lambda: _some_values(rules, asked, budget, progress), files)
    first, last = count("start", start), count("to", to)
    if out is None and not p_positions and not histogram and check is None:
        check_room(last - first + 1, 2)
    asked |= {"from": first, "to": last, "of": of, "check": check, "genus": flag(genus)}
    asked["limit"] = optional_count("limit", limit)
    rules_of, running = partial(sequence_rules, at=at), Running(threads, progress)
    with playing(game, let, where, games, rules_of, misere, budget, running) as (named, running):
        return parts.tabulate("values", named | asked, files, running)


def _some_values(
    rules: Rules, asked: dict[str, Any], budget: Number | None, progress: Progress
) -> pl.DataFrame:
    """Own heaps may be negative, or have no rules below the first, so each is solved by itself."""
    first, last, misere = asked["from"], asked["to"], asked["misere"]
    rows = table(
        rules, 1, last, min=first, misere=misere, all=True, budget=budget, progress=progress
    )
    about = metadata(rows) or {}
    about["request"] = {"command": "values", "own_rules": True, **asked}
    rows = rows.select(heap="h1", grundy="grundy")
    if asked["p_positions"]:
        rows = rows.filter(grundy=0)
    if asked["histogram"]:
        rows = rows["grundy"].value_counts().sort("grundy").cast({"count": int})
    return remember(rows, about | {"summary": {"game": rules.name, "of": "grundy"}})


def period(
    game: Game | None = None,
    *,
    of_values: Sequence | None = None,
    p_positions: bool = False,
    at: Line | None = None,
    of: str | None = None,
    limit: Number | None = None,
    misere: bool = False,
    budget: Number | None = None,
    checkpoint: PathLike | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
    **layout: Unpack[Layout],
) -> Period:
    """A heap game's least period and preperiod, and whether a theorem proves them.

    >>> answer = grundy.period("kayles")
    >>> answer.status, answer.preperiod, answer.period
    ('proved', 71, 12)

    Args:
        game: A heap game, or any game with `at`. The period of own rules is at best conjectured.
        of_values: In place of a game, a bare sequence as for `identify`. Its period is conjectured.
        p_positions: The terms of `of_values` are P-positions, so the period is of the outcomes.
        at: A line of positions, such as "(5, n)" or "2*n", whose n stands for the heap.
        of: "grundy" (the default) for the values, or "outcome" for who wins.
        limit: The most heaps to read, if not the game's default (2,000 for own rules).
        misere: The player who moves last loses.
        budget: For own rules, the positions that the search may visit.
        checkpoint: A file from which the same call goes on, also under a higher limit.
        out: A file for the answer as a table of one row.
        plot: A file for a figure of the sequence with its period marked.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    request: dict[str, Any] = {
        **line(at),
        "of": None if of is None else choice("of", of, ("grundy", "outcome")),
        "p_positions": flag(p_positions),
        "limit": optional_count("limit", limit),
        "misere": flag(misere),
        "checkpoint": optional_path(checkpoint),
    }
    output = files.native(room())
    if (game is None) == (of_values is None):
        raise ValueError("give either a game, or a bare sequence with of_values=")
    with ExitStack() as stack:
        if of_values is not None:
            refuse("without own rules", budget=budget)
            request["of_values"] = stack.enter_context(as_argument(of_values))
            running = Running(threads, progress)
        elif callable(game):
            refuse("with own rules", checkpoint=checkpoint)
            own = stack.enter_context(lent(sequence_rules(game, at), misere, budget))
            request |= {"game": own.name} | (
                {"limit": DEFAULT_LIMIT} if limit is None and at is None else {}
            )
            running = Running(None, progress, [own])
        else:
            refuse("without own rules", budget=budget)
            request["game"], running = notation(game), Running(threads, progress)
        _, _, about, text = running.call(_native.tabulate, "period", json.dumps(request), output)
    return answer_of(Period, json.loads(about)["summary"], text)
