"""`solve`, `table`, `grid`, `digits` and `games`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _arguments
from ._answers import Digits, Solution, answer_of, ask
from ._arguments import Number, PathLike, flag, integer, notation, optional_count, words
from ._delivery import refuse
from ._own import lent, position_rules
from ._progress import Progress, Running
from ._rules import Game
from ._tables import Stored, check_room, tabulate

if TYPE_CHECKING:
    import polars as pl
    from typing_extensions import Unpack

    from . import _keywords


def solve(
    game: Game | list[tuple[Game, Any]],
    position: Any = None,
    *,
    misere: bool = False,
    explain: bool = False,
    counts: bool = False,
    moves: Number = 100,
    limit: Number | None = None,
    budget: Number | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> Solution:
    """Who wins a position, and by which moves.

    >>> grundy.solve("nim", [3, 5, 7]).winning_moves
    [[2, 5, 7], [3, 4, 7], [3, 5, 6]]
    >>> grundy.solve([("nim", [3, 5]), ("sub:1..4", 20)]).outcome
    'N'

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
    """
    is_sum = isinstance(game, list | tuple) and position is None
    pairs: list[tuple[Any, Any]] = list(game) if is_sum else [(game, position)]  # type: ignore[arg-type]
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
        "misere": flag(misere),
        "explain": flag(explain),
        "moves": _arguments.count("moves", moves),
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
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


@contextmanager
def _playing(game: Game, request: dict[str, Any], running: Running) -> Iterator[Running]:
    """Puts the game into the request of a table or a grid."""
    if not callable(game):
        request["game"] = notation(game)
        yield running
        return
    refuse("with own rules", limit=request["limit"])
    with lent(position_rules(game), request["misere"], request["budget"]) as own:
        request["game"] = own.name
        yield Running(None, running.progress, [own])


@overload
def table(
    game: Game,
    heaps: Number | None = None,
    max: Number | None = None,
    *,
    count: Literal[False] = False,
    out: None = None,
    **keywords: Unpack[_keywords.Table],
) -> pl.DataFrame: ...
@overload
def table(
    game: Game,
    heaps: Number | None = None,
    max: Number | None = None,
    *,
    count: Literal[False] = False,
    out: PathLike,
    **keywords: Unpack[_keywords.Table],
) -> Stored: ...
@overload
def table(
    game: Game,
    heaps: Number | None = None,
    max: Number | None = None,
    *,
    count: Literal[True],
    **keywords: Unpack[_keywords.Table],
) -> int: ...
def table(
    game: Game,
    heaps: Number | None = None,
    max: Number | None = None,
    *,
    min: Number = 0,
    misere: bool = False,
    all: bool = False,
    count: bool = False,
    limit: Number | None = None,
    budget: Number | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> pl.DataFrame | Stored | int:
    """The P-positions with coordinates from `min` to `max`, in the columns `h1`, `h2`, ….

    Where the order of the heaps does not matter, each position is listed once, sorted.

    >>> grundy.table("wythoff", heaps=2, max=7).rows()
    [(0, 0), (1, 2), (3, 5), (4, 7)]

    Args:
        game: A game, or own rules on tuples.
        heaps: The number of coordinates; a game of two coordinates needs none.
        misere: The player who moves last loses.
        all: Every position, with its `outcome` and `grundy`.
        count: Only the number of rows.
        limit: The most heaps to search for the period that gives a far heap's value.
        budget: The positions that a search may hold.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for the table's natural figure: .svg, .pdf or .png.
    """
    if max is None:
        raise ValueError("give the largest heap with max=")
    if count:
        refuse("with count=", out=out, plot=plot)
    width, least, most = optional_count("heaps", heaps), integer("min", min), integer("max", max)
    if callable(game) and width is None:
        raise ValueError("give the number of coordinates with heaps=")
    request = {
        "heaps": width,
        "min": least,
        "max": most,
        "misere": flag(misere),
        "all": flag(all),
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
    }
    with _playing(game, request, Running(threads, progress)) as running:
        if count:
            return int(ask("count", request, running)[0])
        return tabulate("table", request, out, plot, running)


@overload
def grid(
    game: Game, size: Number, *, out: None = None, **keywords: Unpack[_keywords.Grid]
) -> pl.DataFrame: ...
@overload
def grid(
    game: Game, size: Number, *, out: PathLike, **keywords: Unpack[_keywords.Grid]
) -> Stored: ...
def grid(
    game: Game,
    size: Number,
    *,
    misere: bool = False,
    limit: Number | None = None,
    budget: Number | None = None,
    out: PathLike | None = None,
    plot: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> pl.DataFrame | Stored:
    """The values of the positions 0 ≤ x, y < size, in the columns `x`, `y` and `grundy`.

    >>> grundy.grid("wythoff", size=3)["grundy"].to_list()
    [0, 1, 2, 1, 2, 0, 2, 0, 1]

    Args:
        game: A game on two coordinates, or own rules on pairs.
        misere: Misère Grundy values.
        limit: The most heaps to search for the period that gives a far heap's value.
        budget: The positions that a search may hold.
        out: A file to stream the table to, in the format that its extension names.
        plot: A file for a figure of the grid: .svg, .pdf or .png.
    """
    side = _arguments.count("size", size)
    if out is None:
        check_room(side * side, 3)
    request = {
        "size": side,
        "misere": flag(misere),
        "limit": optional_count("limit", limit),
        "budget": optional_count("budget", budget),
    }
    with _playing(game, request, Running(threads, progress)) as running:
        return tabulate("grid", request, out, plot, running)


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
