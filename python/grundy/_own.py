"""The jobs of the engine, for a user's own rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native
from ._answers import Period, Solution
from ._arguments import Number, integer
from ._progress import Meter, Progress
from ._rules import HeapRules, Options, Rules
from ._solver import Solver, Stopped, hashable
from ._tables import FORMAT_VERSION, remember

if TYPE_CHECKING:
    import polars as pl

# The heaps that `period` reads unless told otherwise.
DEFAULT_LIMIT = 2000
# The most heaps or positions in one question; Python would need many minutes for more.
MOST_ASKED = 20_000_000
MOST_COORDINATES = 1000
# The most positions in a drawn graph are fewer; the figure states its own limit.
MOST_NODES = 2000
MOVES_SHOWN = 10
TEXT_COLUMNS = ("game", "status", "theorem", "of", "outcome")


def heap_rules(game: Rules | Options) -> HeapRules:
    if isinstance(game, Rules) and not isinstance(game, HeapRules):
        raise ValueError(
            f"{game.name} is not played on heaps that add, so it has no sequence of values; "
            "try solve, table or grid, or use grundy.HeapRules"
        )
    return game if isinstance(game, HeapRules) else HeapRules(game)


def position_rules(game: Rules | Options, position: object = None) -> Rules:
    """A bare function is one of heaps if it is asked about a single number."""
    if isinstance(game, Rules):
        return game
    is_number = isinstance(position, SupportsIndex) and not isinstance(position, Iterable)
    return HeapRules(game) if is_number else Rules(game)


@dataclass(frozen=True)
class Own:
    """Own rules, with the arguments that all jobs share."""

    rules: Rules
    misere: bool
    budget: Number | None
    progress: Progress

    def _solver(self) -> _Solving:
        return _Solving(self)

    def _values(self, positions: Iterable[Any], total: int, solver: Solver) -> Iterator[int]:
        if total > MOST_ASKED:
            raise ValueError(f"own rules answer at most {MOST_ASKED:,} positions at a time")
        unit = "heaps" if solver.on_heaps else "positions"
        for done, position in enumerate(positions):
            solver.stage = (done, total, unit)
            yield solver.value(position)

    def _sequence(self, heaps: range, of: str) -> tuple[list[int], str]:
        """The heaps' values, and which sequence a period is to be sought in."""
        with self._solver() as solver:
            values = list(self._values(zip(heaps), heaps.stop - heaps.start, solver))
            # As for the built-in games: misère values of heaps that split tell only who wins.
            return values, "outcome" if self.misere and solver.splits(heaps) else of

    def _frame(
        self, command: str, columns: dict[str, Any], request: dict[str, Any], **summary: Any
    ) -> pl.DataFrame:
        import polars as pl

        game = self.rules.name
        about = {
            "format_version": FORMAT_VERSION,
            "version": _native.VERSION,
            "request": {
                "command": command,
                "game": game,
                "own_rules": True,
                "misere": self.misere,
                **request,
            },
            "summary": {"game": game, **summary},
        }
        schema = {name: pl.String if name in TEXT_COLUMNS else pl.Int64 for name in columns}
        return remember(pl.DataFrame(columns, schema=schema), about)

    def values(self, heaps: range, p_positions: bool, histogram: bool = False) -> pl.DataFrame:
        if not heaps:
            raise ValueError(
                f"the range is reversed: start {heaps.start} is past to {heaps.stop - 1}"
            )
        values, of = self._sequence(heaps, "grundy")
        pattern = _pattern(values, of) if heaps.start == 0 else {}
        request = {"from": heaps.start, "to": heaps.stop - 1, "p_positions": p_positions}
        columns = {"heap": list(heaps), "grundy": values}
        if p_positions:
            zeros = [heap for heap, value in zip(heaps, values, strict=True) if value == 0]
            columns = {"heap": zeros, "grundy": [0] * len(zeros)}
        if histogram:
            counts = dict(sorted(Counter(columns["grundy"]).items()))
            columns = {"grundy": list(counts), "count": list(counts.values())}
        return self._frame("values", columns, request, of=of, **pattern)

    def period(self, of: str, limit: int) -> tuple[Period, list[int]]:
        """A period that is never called proved, and the values that it was sought in."""
        values, of = self._sequence(range(limit), of)
        found = _pattern(values, of)
        title = self.rules.name + ", misère" * self.misere
        what = "outcome period" if of == "outcome" else "period"
        text = f"{title}: no {what} within {limit:,} heaps (open); limit= raises that"
        if found["period"]:
            saltus = f", saltus {found['saltus']:,}" if found["saltus"] else ""
            text = (
                f"{title}: {what} {found['period']:,}{saltus}, preperiod {found['preperiod']:,}\n"
                f"Conjectured from {limit:,} heaps, not proved: no theorem covers own rules."
            )
        if of == "grundy":
            found |= {"max_grundy": max(values), "max_grundy_heap": values.index(max(values))}
        found |= {"game": self.rules.name, "theorem": None, "heaps": limit, "of": of}
        return Period(**found, misere=self.misere, _text=text), values

    def period_row(self, period: Period) -> pl.DataFrame:
        columns = {
            key: [int(cell) if isinstance(cell, bool) else cell]
            for key, cell in period.to_dict().items()
        }
        return self._frame("period", columns, {"of": period.of}, **period.to_dict())

    def period_table(self, period: Period, values: list[int]) -> pl.DataFrame:
        """The values that show a period, for its figure."""
        if period.period is not None and period.preperiod is not None:
            values = values[: max(24, period.preperiod + 3 * period.period)]
        columns = {"heap": list(range(len(values))), "grundy": values}
        return self._frame("values", columns, {"of": period.of}, **period.to_dict())

    def _start(self, position: Any) -> Any:
        if not isinstance(self.rules, HeapRules):
            return hashable(position)
        many = isinstance(position, Iterable) and not isinstance(position, str)
        return tuple(integer("a heap", heap) for heap in (position if many else [position]))

    def solve(self, position: Any, moves: int, explain: bool) -> Solution:
        start = self._start(position)
        with self._solver() as solver:
            value = solver.value(start)
            options = {option: solver.value(option) for option in solver.moves(start)}
        winning = [option for option, worth in options.items() if worth == 0]
        title = f"{self.rules.name} {_label(start, brackets=True)}" + ", misère" * self.misere
        verdict = "N: the first player wins." if value else "P: the second player wins."
        lines = [title, verdict + ("" if self.misere else f" Grundy value {value}.")]
        if winning and moves:
            shown = winning[: min(moves, MOVES_SHOWN)]
            lines.append(f"{len(winning):,} winning move{'s' * (len(winning) > 1)}:")
            lines += [f"  to {_label(option, brackets=True)}" for option in shown]
            lines += ["  …"] * (len(winning) > len(shown))
        explanation = self._explanation(options, value) if explain else None
        return Solution(
            game=self.rules.name,
            position=_plain(start),
            misere=self.misere,
            outcome="N" if value else "P",
            grundy=None if self.misere else value,
            winning_moves=[_plain(option) for option in winning[:moves]],
            more_moves=len(winning) > moves,
            explanation=explanation,
            _text="\n".join(lines + (["", explanation] if explanation else [])),
        )

    def _explanation(self, options: dict[Any, int], value: int) -> str:
        if not options:
            return f"There is no move, so the player to move has {'won' if value else 'lost'}."
        lines = [
            f"  {_label(option, brackets=True)} is {'N' if worth else 'P'}"
            + ("" if self.misere else f", with value {worth}")
            for option, worth in list(options.items())[: 2 * MOVES_SHOWN]
        ]
        if len(options) > len(lines):
            lines.append(f"  … and {len(options) - len(lines):,} more")
        reason = "A move to a P-position wins." if value else "No move reaches a P-position."
        if not self.misere:
            reason += f" The least value that no option has is {value}."
        return "\n".join(["The options:", *lines, reason])

    def table(self, heaps: int, least: int, most: int, everything: bool) -> pl.DataFrame:
        if not 1 <= heaps <= MOST_COORDINATES:
            raise ValueError(f"heaps must be from 1 to {MOST_COORDINATES:,}")
        if least > most:
            raise ValueError(f"the range is reversed: min {least} is past max {most}")
        side = most - least + 1
        total = side**heaps if self.rules.ordered else math.comb(side + heaps - 1, heaps)

        def positions() -> Iterator[tuple[int, ...]]:
            sizes = range(least, most + 1)
            if self.rules.ordered:
                yield from product(sizes, repeat=heaps)
            else:
                yield from combinations_with_replacement(sizes, heaps)

        with self._solver() as solver:
            solved = zip(self._values(positions(), total, solver), positions(), strict=True)
            rows = [(value, position) for value, position in solved if everything or value == 0]
        columns: dict[str, Any] = {f"h{i + 1}": [row[1][i] for row in rows] for i in range(heaps)}
        if everything:
            columns["outcome"] = ["N" if value else "P" for value, _ in rows]
            columns["grundy"] = [value for value, _ in rows]
        request = {"heaps": heaps, "min": least, "max": most, "all": everything}
        return self._frame("table", columns, request, rows=len(rows))

    def grid(self, size: int) -> pl.DataFrame:
        if size == 0:
            raise ValueError("size must be at least 1")
        pairs = ((x, y) for x in range(size) for y in range(size))
        with self._solver() as solver:
            values = list(self._values(pairs, size * size, solver))
        xs = [x for x in range(size) for _ in range(size)]
        columns = {"x": xs, "y": list(range(size)) * size, "grundy": values}
        return self._frame("grid", columns, {"size": size}, size=size, misere=self.misere)

    def graph(self, position: Any) -> tuple[str, list[tuple[str, bool, list[int]]]]:
        """A title, and each reachable position's label, whether it is P, and its options."""
        with self._solver() as solver:
            positions = [solver.normal_form(self._start(position))]
            places, nodes = {positions[0]: 0}, []
            for here in positions:
                options = dict.fromkeys(map(solver.normal_form, solver.options(here)))
                for option in options:
                    if places.setdefault(option, len(positions)) == len(positions):
                        positions.append(option)
                if len(positions) > MOST_NODES:
                    raise ValueError("play can reach too many positions to draw; start smaller")
                targets = sorted(places[option] for option in options)
                nodes.append((_label(here, brackets=False), solver.value(here) == 0, targets))
        return self.rules.name + ", misère" * self.misere, nodes


def _pattern(values: list[int], of: str) -> dict[str, Any]:
    found = _native.conjecture([min(value, 1) for value in values] if of == "outcome" else values)
    numbers = zip(("preperiod", "period", "saltus"), found or (None,) * 3, strict=True)
    return {"status": "conjectured" if found else "open", **dict(numbers)}


def _plain(position: Any) -> Any:
    """A position of integers as a list, like those of the built-in games."""
    is_numbers = type(position) is tuple and all(isinstance(part, int) for part in position)
    return list(position) if is_numbers else position


def _label(position: Any, brackets: bool) -> str:
    if not isinstance(position, tuple):
        return str(position)
    if brackets:
        return f"({', '.join(map(str, position))})"
    return ",".join(map(str, position)).replace("-", "−") or "0"


class _Solving(ExitStack):
    """A solver with its progress bar. No generator could pass a StopIteration on, hence a class."""

    def __init__(self, own: Own) -> None:
        super().__init__()
        self._own = own

    def __enter__(self) -> Solver:  # type: ignore[override]
        own = self._own
        return Solver(own.rules, own.misere, own.budget, self.enter_context(Meter(own.progress)))

    def __exit__(self, *details: Any) -> None:
        super().__exit__(*details)
        if isinstance(details[1], Stopped):
            raise details[1].args[0] from None
