"""Own rules under one convention of play: options, values and outcomes of positions."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, reduce
from itertools import islice
from typing import Any

from ._arguments import Number, count
from ._progress import Meter
from ._rules import DEFAULT_BUDGET, HeapRules, Rules, Search

# A search of sums meets the same heaps again and again, so their options are kept.
HEAPS_KEPT = 256
# Each of its positions has the options of all its heaps, so by default it gives up sooner.
SUMS_BUDGET = 100_000


class Stopped(Exception):
    """Carries a StopIteration from the user's function past our loops, which it would just end."""


class Solver:
    """Solves positions of `rules`. Those of heap rules are tuples of heaps."""

    def __init__(self, rules: Rules, misere: bool, budget: Number | None, meter: Meter) -> None:
        self.rules, self.misere = rules, misere
        self.on_heaps = isinstance(rules, HeapRules)
        usual = SUMS_BUDGET if self.on_heaps and misere else DEFAULT_BUDGET
        self._budget = usual if budget is None else count("budget", budget)
        self._meter = meter
        # The questions answered, their total and their unit, if there are many.
        self.stage: tuple[int, int, str] | None = None
        self._kept_options = lru_cache(HEAPS_KEPT)(self._heap_options)
        self._has_move = cache(lambda heap: bool(self._kept_options(heap)))
        # Values add in normal play, so heaps are then solved one by one.
        self._adds = self.on_heaps and not misere
        expand = self._heap_options if self._adds else self._whole_options
        self._search = Search(expand, int(misere), self._budget, self._tick)

    def value(self, position: Any) -> int:
        """The Grundy value, or in misère play the misère value: 0 just for P-positions."""
        if self._adds:
            return reduce(operator.xor, map(self._search.value, position), 0)
        return self._search.value(self.normal_form(position))

    def options(self, position: Any) -> list[Any]:
        """The distinct positions one move away; a split heap's parts take its place."""
        if not self.on_heaps:
            return list(dict.fromkeys(map(hashable, self._listed(position))))
        return list(
            dict.fromkeys(
                position[:i] + (parts or self._emptied()) + position[i + 1 :]
                for i, heap in enumerate(position)
                for parts in self._kept_options(heap)
            )
        )

    def moves(self, position: Any) -> list[Any]:
        """The options as an answer lists them: each once, where order does not matter."""
        if self.rules.ordered:
            return self.options(position)
        if not self.on_heaps:
            listed = self.options(position)
            return _once(listed, lambda at: _bag(at) if isinstance(at, tuple) else at)
        gone = self._emptied()
        listed = [
            position[:i] + (tuple(p for p in parts if p not in gone) or gone) + position[i + 1 :]
            for i, heap in enumerate(position)
            for parts in self._kept_options(heap)
        ]
        return _once(listed, lambda heaps: _bag(heap for heap in heaps if heap not in gone))

    def normal_form(self, position: Any) -> Any:
        """Heaps in order, without those that have no move."""
        if not self.on_heaps:
            return position
        return tuple(sorted(heap for heap in position if self._has_move(heap)))

    def splits(self, heaps: Iterable[int]) -> bool:
        """Whether a move from one of `heaps` leaves two heaps that can both be played."""
        options = (parts for heap in heaps for parts in self._kept_options(heap))
        return any(len(self.normal_form(parts)) > 1 for parts in options)

    def _emptied(self) -> tuple[int, ...]:
        """What stands for a heap that is gone: 0, as in the built-in games, unless 0 has moves."""
        return () if self._has_move(0) else (0,)

    def _tick(self, solved: int) -> None:
        self._meter(*(self.stage or (solved, 0, "positions")))

    def _listed(self, position: Any) -> list[Any]:
        try:
            options = self.rules.options(position)
        except StopIteration as stop:
            raise Stopped(stop) from None
        if not isinstance(options, Iterable):
            raise TypeError(
                f"{self.rules.name}({position!r}) must give a list of options, not {options!r}"
            )
        listed = list(islice(options, min(self._budget, 2**62) + 1))
        if len(listed) > self._budget:
            raise ValueError(
                f"{position!r} has more than {self._budget:,} options; budget= allows more"
            )
        return listed

    def _whole_options(self, position: Any) -> list[tuple[Any, ...]]:
        return [(self.normal_form(option),) for option in self.options(position)]

    def _heap_options(self, heap: int) -> list[tuple[int, ...]]:
        options = self._listed(heap)
        try:
            return [
                tuple(map(operator.index, option))
                if isinstance(option, tuple | list)
                else (operator.index(option),)
                for option in options
            ]
        except TypeError as cause:
            raise TypeError(
                f"an option of {self.rules.name}({heap}) is not a heap or a tuple of heaps: {cause}"
            ) from None


def _bag(items: Iterable[Any]) -> frozenset[tuple[Any, int]]:
    return frozenset(Counter(items).items())


def _once(positions: list[Any], key: Callable[[Any], Any]) -> list[Any]:
    first: dict[Any, Any] = {}
    for position in positions:
        first.setdefault(key(position), position)
    return list(first.values())


def hashable(position: Any) -> Any:
    return tuple(map(hashable, position)) if isinstance(position, list) else position
