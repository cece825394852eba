"""`solve`, `table`, `grid`, `digits` and `games`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _arguments
from ._answers import Digits, Solution, answer_of, ask
from ._arguments import (
    Bounds,
    GameList,
    Number,
    PathLike,
    Variables,
    bounds,
    flag,
    integer,
    notation,
    optional_count,
    words,
)
from ._delivery import refuse
from ._families import Parts, playing
from ._files import Files, Layout
from ._own import lent, position_rules
from ._progress import Progress, Running
from ._rules import Game, Games
from ._tables import Stored, check_room

if TYPE_CHECKING:
    import polars as pl
    from typing_extensions import Unpack

    from . import _keywords


@overload
def solve(
    game: Game | list[tuple[Game, Any]],
    position: Any = None,
    *,
    explain: bool = False,
    counts: bool = False,
    moves: Number = 100,
    let: None = None,
    **keywords: Unpack[_keywords.Solve],
) -> Solution: ...
@overload
def solve(
    game: Games | list[tuple[Game, Any]],
    position: Any = None,
    *,
    let: Variables,
    out: None = None,
    **keywords: Unpack[_keywords.SolveFamily],
) -> pl.DataFrame: ...
@overload
def solve(
    game: Games | list[tuple[Game, Any]],
    position: Any = None,
    *,
    let: Variables,
    out: PathLike,
    **keywords: Unpack[_keywords.SolveFamily],
) -> Stored: ...
def solve(
    game: Games | list[tuple[Game, Any]],
    position: Any = None,
    *,
    misere: bool = False,
    explain: bool = False,
    counts: bool = False,
    moves: Number = 100,
    limit: Number | None = None,
    budget: Number | None = None,
    let: Variables | None = None,
    where: str | None = None,
    shard: tuple[int, int] | str | None = None,
    checkpoint: PathLike | None = None,
    client: object = None,
    shards: Number | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
    **layout: Unpack[Layout],
) -> Solution | pl.DataFrame | Stored:
    """Who wins a position, and by which moves.

    >>> grundy.solve("nim", [3, 5, 7]).winning_moves
    [[2, 5, 7], [3, 4, 7], [3, 5, 6]]
    >>> grundy.solve([("nim", [3, 5]), ("sub:1..4", 20)]).outcome
    'N'
    >>> grundy.solve("wythoff:k", (1, "k + 1"), let={"k": "1..3"})["outcome"].to_list()
    ['P', 'P', 'P']

    Args:
        game: A game or own rules; or a sum, as a list of (game, position) pairs of either kind
            or as the text "nim 3 5 + sub:1..4 20".
        position: Its numbers, such as heap sizes; for own rules, any position of theirs.
        misere: The player who moves last loses.
        explain: Say why, in `explanation`.
        counts: A Nimble position gives the coins on each square.
        moves: The most winning moves to list.
        limit: The most heaps to search for the period that gives a far heap's value.
        budget: The positions that a search may hold.
        let, where: Variables that the games and their numbers may use; see `sweep`. The answer is
            then a table with a row a member: `game`, the variables, `outcome` and `grundy`.
        shard, checkpoint, client, shards: For a family, as in `sweep`.
        out, plot: Files for a family's table and its figure.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    is_sum = isinstance(game, list | tuple) and position is None
    pairs: list[tuple[Any, Any]] = list(game) if is_sum else [(game, position)]  # type: ignore[arg-type]
    parts = Parts(shard, checkpoint, client, shards)
    asked: dict[str, Any] = {
        "misere": flag(misere),
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
    }
    if let is not None:
        refuse("with let=", explain=explain, counts=counts)
        first, typed = pairs[0][0], [word for pair in pairs for word in ["+", *_term(*pair)]]
        if len(pairs) > 1 and any(callable(name) for name, _ in pairs):
            raise ValueError("let= takes no sum with own rules")
        rules_of = partial(position_rules, position=0 if isinstance(position, str | int) else ())
        here = Running(threads, progress)
        with playing(first, let, where, None, rules_of, misere, budget, here) as (named, running):
            asked |= {"words": [named["game"], *typed[2:]], "let": named["let"], "where": where}
            return parts.tabulate("solve", asked, files, running)
    parts.refuse("without let=")
    refuse("without let=", where=where, out=out, plot=plot, **layout)
    # The engine reads a term of words as a command line, and takes own rules for one of none.
    terms = [
        [] if callable(name) else [notation(name), *([] if heaps is None else words(heaps))]
        for name, heaps in pairs
    ]
    if all(terms):
        terms = [[word for term in terms for word in ["+", *term]][1:]]
    else:
        refuse("with own rules", counts=counts, limit=None if any(terms) else limit)
    request = {
        "terms": terms,
        "counts": flag(counts),
        "explain": flag(explain),
        "moves": _arguments.count("moves", moves),
        **asked,
    }
    with ExitStack() as stack:
        own = {}
        for at, (name, start) in enumerate(pairs):
            if callable(name):
                if start is None:
                    raise ValueError("give a position to solve")
                rules = position_rules(name, start)
                own[at] = stack.enter_context(lent(rules, misere, budget, start))
        data, text = ask("solve", request, Running(threads, progress, [*own.values()]))

    def decoded(numbers: Any) -> Any:
        if len(pairs) == 1:
            return own[0].position(numbers)
        return [own[at].position(part) if at in own else part for at, part in enumerate(numbers)]

    if own:
        data["position"] = decoded(data["position"])
        data["winning_moves"] = [*map(decoded, data["winning_moves"])]
    return answer_of(Solution, data, text)


def _term(game: Games, position: Any) -> list[str]:
    """A game and its position as words, whose numbers may be expressions."""
    name = "" if callable(game) else notation(game)
    if position is None or isinstance(position, str):
        return [name] if position is None else [name, position]
    numbers = position if isinstance(position, Iterable) else [position]
    return [name, ", ".join(n if isinstance(n, str) else words(n)[0] for n in numbers)]


@overload
def table(
    game: Games | None = None,
    heaps: Number | None = None,
    max: Bounds | None = None,
    *,
    count: Literal[False] = False,
    out: None = None,
    **keywords: Unpack[_keywords.Table],
) -> pl.DataFrame: ...
@overload
def table(
    game: Games | None = None,
    heaps: Number | None = None,
    max: Bounds | None = None,
    *,
    count: Literal[False] = False,
    out: PathLike,
    **keywords: Unpack[_keywords.Table],
) -> Stored: ...
@overload
def table(
    game: Games | None = None,
    heaps: Number | None = None,
    max: Bounds | None = None,
    *,
    count: Literal[True],
    out: PathLike | None = None,
    **keywords: Unpack[_keywords.Table],
) -> Any: ...
def table(
    game: Games | None = None,
    heaps: Number | None = None,
    max: Bounds | None = None,
    *,
    min: Bounds = 0,
    misere: bool = False,
    all: bool = False,
    strategy: bool = False,
    sorted: bool = False,
    count: bool = False,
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
) -> pl.DataFrame | Stored | int:
    """The P-positions with coordinates from `min` to `max`, in the columns `h1`, `h2`, ….

    Where the order of the heaps does not matter, each position is listed once, sorted.

    >>> grundy.table("wythoff", heaps=2, max=7).rows()
    [(0, 0), (1, 2), (3, 5), (4, 7)]

    Args:
        game: A game, a family, or own rules on tuples.
        heaps: The number of coordinates, unless the game or the bounds fix it.
        max, min: One bound for all coordinates, or a list with one for each; order then matters.
        misere: The player who moves last loses.
        all: Every position, with its `outcome` and `grundy`.
        strategy: That, and the column `move`: the position after one winning move, or null.
        sorted: Where order matters, only the positions whose numbers never fall.
        count: Only the number of rows, as an int; for a family, a table with the column `count`.
        check: A conjecture over the columns, the variables and `is_p`. Only its counterexamples
            are given.
        let, where, games: A template's variables and condition, or a list of games; see `sweep`.
            The table then starts with `game` and the variables.
        limit: The most heaps to search for the period that gives a far heap's value.
        budget: The positions that a search may hold.
        shard, checkpoint, client, shards: For a family, as in `sweep`.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for the table's natural figure: .svg, .pdf or .png.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    if max is None:
        raise ValueError("give the largest heap with max=")
    request = {
        "heaps": optional_count("heaps", heaps),
        **bounds("min", min, "mins"),
        **bounds("max", max, "maxes"),
        "misere": flag(misere),
        "all": flag(all),
        "strategy": flag(strategy),
        "sorted": flag(sorted),
        "count": flag(count),
        "check": check,
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
    }
    if callable(game):
        refuse("with own rules", limit=limit)
        if heaps is None and not {"mins", "maxes"} & request.keys():
            raise ValueError("give the number of coordinates with heaps=")
    parts, here = Parts(shard, checkpoint, client, shards), Running(threads, progress)
    with playing(game, let, where, games, position_rules, misere, budget, here) as (named, running):
        request |= named
        if not count or ask("is_family", request, here)[0]:
            return parts.tabulate("table", request, files, running)
        refuse("with one game's count=", out=out, plot=plot, **vars(parts), **layout)
        # `int` alone refuses more than 4,300 digits.
        return int(Decimal(ask("count", request, running)[0]))


@overload
def grid(
    game: Games | None = None,
    size: Number | None = None,
    *,
    out: None = None,
    **keywords: Unpack[_keywords.Grid],
) -> pl.DataFrame: ...
@overload
def grid(
    game: Games | None = None,
    size: Number | None = None,
    *,
    out: PathLike,
    **keywords: Unpack[_keywords.Grid],
) -> Stored: ...
def grid(
    game: Games | None = None,
    size: Number | None = None,
    *,
    order: str = "rows",
    misere: bool = False,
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
    """The values of the positions 0 ≤ x, y < size, in the columns `x`, `y` and `grundy`.

    >>> grundy.grid("wythoff", size=3)["grundy"].to_list()
    [0, 1, 2, 1, 2, 0, 2, 0, 1]

    Args:
        game: A game on two coordinates, a family of them, or own rules on pairs.
        order: "antidiagonals" lists the cells with x + y < size as the OEIS does, with `index`.
        misere: Misère Grundy values.
        check: A conjecture over the columns, the variables and `is_p`. Only its counterexamples
            are given.
        let, where, games: A template's variables and condition, or a list of games; see `sweep`.
            The table then starts with `game` and the variables.
        limit: The most heaps to search for the period that gives a far heap's value.
        budget: The positions that a search may hold.
        shard, checkpoint, client, shards: For a family, as in `sweep`.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for a figure of the grid: .svg, .pdf or .png.
        **layout: The columns and the layout of `out`, as in `convert`.
    """
    files = Files(out, plot, layout)
    if size is None:
        raise ValueError("give the side of the grid with size=")
    if callable(game):
        refuse("with own rules", limit=limit)
    side = _arguments.count("size", size)
    if out is None and check is None:
        check_room(side * side, 3)
    request = {
        "size": side,
        "order": _arguments.choice("order", order, ("rows", "antidiagonals")),
        "check": check,
        "misere": flag(misere),
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
    }
    parts, here = Parts(shard, checkpoint, client, shards), Running(threads, progress)
    with playing(game, let, where, games, position_rules, misere, budget, here) as (named, running):
        return parts.tabulate("grid", request | named, files, running)


def digits(
    number: Number, base: int = -2, *, decode: bool = False, explain: bool = False
) -> Digits:
    """A number's code in base −2 or 2.

    >>> grundy.digits(10).digits
    '11110'

    Args:
        decode: `number` is a code, and the answer's `number` is what it stands for.
        explain: Show the explosions that make the code, in `explanation`.
    """
    typed = number if isinstance(number, str) else str(integer("number", number))
    request = [typed, integer("base", base), flag(decode), flag(explain)]
    return answer_of(Digits, *ask("digits", request, Running()))


def games() -> pl.DataFrame:
    """The catalogue, in the columns `game`, `position` (what its numbers are) and `rules`."""
    import polars as pl

    return pl.DataFrame(ask("games", None, Running())[0])
