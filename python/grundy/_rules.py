"""A user's own rules, and the memoised search that solves them.

The search is in Python because its time goes to the user's function and to hashing Python
objects. So an exception passes through untouched, and Ctrl-C stops even a function that hangs.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from typing import Any, TypeAlias

Options: TypeAlias = Callable[[Any], Iterable[Any]]

# The positions that a search may visit besides those asked for, and the options of any one.
DEFAULT_BUDGET = 2_000_000
# The options that wait on the line of play count too, this many as one position.
OPTIONS_IN_POSITION = 4
# Positions shown at each end of a long cycle.
CYCLE_ENDS = 10


class Rules:
    """A game of your own, from a function that gives a position's options.

    A position is any hashable object; `table` and `grid` pass tuples of integers. An option that
    is a list becomes a tuple. Equal positions are solved once, so give each a normal form::

        @grundy.Rules
        def rook(position):
            x, y = position
            return [(a, y) for a in range(x)] + [(x, b) for b in range(y)]

    `name` stands in answers and titles. With `ordered=False` the order of the coordinates does
    not matter, and `table` lists sorted positions only.
    """

    def __init__(self, options: Options, name: str | None = None, *, ordered: bool = True) -> None:
        if not callable(options):
            raise TypeError("rules are a function from a position to its options")
        own_name = getattr(options, "__name__", "")
        self.options = options
        self.name = name or (own_name if own_name.isidentifier() else "own rules")
        self.ordered = ordered

    def __call__(self, position: Any) -> Iterable[Any]:
        return self.options(position)

    def __repr__(self) -> str:
        return f"<grundy.{type(self).__name__} {self.name}>"


class HeapRules(Rules):
    """A heap game of your own, from a function that gives one heap's options.

    An option is the heap that is left, or a tuple of the heaps into which it splits; `()` leaves
    nothing. Heaps may be negative, and a move may make one larger, so long as play ends::

        @grundy.HeapRules
        def kayles(n):
            return [(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)]

    A position is then any number of heaps, of which a move changes one.
    """

    def __init__(self, options: Options, name: str | None = None) -> None:
        super().__init__(options, name, ordered=False)


Game: TypeAlias = str | Rules | Options


class Search:
    """Grundy values by depth-first search, with no recursion.

    `expand` gives a position's options, each as the tuple of the positions whose sum it is.
    """

    def __init__(
        self,
        expand: Callable[[Any], list[tuple[Any, ...]]],
        terminal: int,
        budget: int,
        tick: Callable[[int], object],
    ) -> None:
        self._expand, self._terminal, self._budget, self._tick = expand, terminal, budget, tick
        self._known: dict[Hashable, int] = {}

    def value(self, start: Hashable) -> int:
        known = self._known
        if start in known:
            return known[start]
        self._budget += 1
        # The line of play under study: each position, with its options and their unsolved parts.
        path = {start: self._enter(start)}
        held = len(path[start][0])
        while path:
            position, (options, unsolved) = next(reversed(path.items()))
            for part in unsolved:
                if part in path:
                    raise _cycle([*path, part])
                if part not in known:
                    if len(known) + len(path) + held // OPTIONS_IN_POSITION >= self._budget:
                        raise ValueError(
                            f"the search is past its budget at {len(known) + len(path):,} "
                            "positions; if play always ends, budget= raises it"
                        )
                    path[part] = self._enter(part)
                    held += len(path[part][0])
                    break
            else:
                known[position] = self._mex(options)
                path.popitem()
                held -= len(options)
        return known[start]

    def _enter(self, position: Hashable) -> tuple[list[tuple[Any, ...]], Iterator[Any]]:
        known = self._known
        self._tick(len(known))
        options = self._expand(position)
        return options, iter([part for option in options for part in option if part not in known])

    def _mex(self, options: list[tuple[Any, ...]]) -> int:
        if not options:
            return self._terminal
        value_of = self._known.__getitem__
        seen = {reduce(operator.xor, map(value_of, option), 0) for option in options}
        return next(value for value in range(len(seen) + 1) if value not in seen)


def _cycle(line: list[Any]) -> ValueError:
    steps = [repr(position) for position in line[line.index(line[-1]) :]]
    if len(steps) > 2 * CYCLE_ENDS:
        steps[CYCLE_ENDS:-CYCLE_ENDS] = [f"({len(steps) - 2 * CYCLE_ENDS:,} more)"]
    return ValueError(f"the rules have a cycle, so play need not end: {' → '.join(steps)}")
