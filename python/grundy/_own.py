"""Own rules on their way to the engine, and the memos that they keep between calls."""

import builtins
import dis
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, SupportsIndex
from weakref import WeakKeyDictionary

from . import _native
from ._arguments import Line, Number, count, integer, line
from ._rules import HeapRules, Options, Rules, Sum

# The heaps that `period` and `sweep` read unless told otherwise.
DEFAULT_LIMIT = 2000
# The positions that a search may visit besides those asked for, and the options of any one.
DEFAULT_BUDGET = 2_000_000
# In misère play a position has the options of all its heaps, so that search gives up sooner.
SUMS_BUDGET = 100_000

PURE_MODULES = {"math", "itertools", "_functools", "_operator", "_bisect"}
PURE_BUILTINS = (
    *(abs, all, any, bin, bool, bytes, chr, dict, divmod, enumerate, filter, frozenset, int, len),
    *(isinstance, iter, list, map, max, min, next, ord, pow, print, range, reversed, set, sorted),
    *(str, sum, tuple, zip, ValueError, Sum),
)
PLAIN = (int, str, bytes, type(None))
CONTAINERS = (tuple, list, frozenset, set, Sum)
# A function that reads more objects than this keeps no memo.
MOST_READ = 100_000

# For each function: what it read when its memo was made, and the memo.
_kept: WeakKeyDictionary[Options, tuple[list[object], _native.Memo]] = WeakKeyDictionary()


def heap_rules(game: Rules | Options) -> HeapRules:
    if isinstance(game, Rules) and not isinstance(game, HeapRules):
        raise ValueError(
            f"{game.name} is not played on heaps that add, so it has no sequence of values; "
            "try solve, table or grid, or use grundy.HeapRules"
        )
    return game if isinstance(game, HeapRules) else HeapRules(game)


def sequence_rules(game: Rules | Options, at: Line | None) -> Rules:
    """A bare function is one of heaps, unless `at` is written as a tuple."""
    if at is None:
        return heap_rules(game)
    text = line(at)["at"].strip()
    return position_rules(game, () if text.startswith("(") and "," in text else 0)


def position_rules(game: Rules | Options, position: object = None) -> Rules:
    """A bare function is one of heaps if it is asked about a single number."""
    if isinstance(game, Rules):
        return game
    is_number = isinstance(position, SupportsIndex) and not isinstance(position, Iterable)
    return HeapRules(game) if is_number else Rules(game)


class Own:
    """Own rules in one call. The native module reads its attributes."""

    def __init__(self, rules: Rules, misere: bool, budget: Number | None) -> None:
        self.name, self.options, self.ordered = rules.name, rules.options, rules.ordered
        self.on_heaps = isinstance(rules, HeapRules)
        usual = SUMS_BUDGET if self.on_heaps and misere else DEFAULT_BUDGET
        self.budget = usual if budget is None else count("budget", budget)
        self.memo = _native.Memo(self.on_heaps, Sum)
        self.start: list[int] = []

    def numbers(self, position: Any) -> list[int]:
        """A position as the engine knows it."""
        if not self.on_heaps:
            return [*map(self.memo.number, position if type(position) is Sum else [position])]
        many = isinstance(position, Iterable) and not isinstance(position, str)
        return [self.memo.number(integer("a heap", n)) for n in (position if many else [position])]

    def position(self, numbers: list[int]) -> Any:
        """The reverse. A position of integers is a list, like those of the built-in games."""
        parts = [*map(self.memo.part, numbers)]
        if self.on_heaps or len(parts) != 1:
            return parts if self.on_heaps else Sum(parts)
        is_numbers = type(parts[0]) is tuple and all(isinstance(n, int) for n in parts[0])
        return list(parts[0]) if is_numbers else parts[0]

    def label(self, numbers: list[int], brackets: bool) -> str:
        position = self.position(numbers)
        if isinstance(position, Sum):
            return " + ".join(self.label([number], True) for number in numbers) or "nothing"
        if not isinstance(position, tuple | list):
            return str(position)
        if brackets:
            return f"({', '.join(map(str, position))})"
        return ",".join(map(str, position)).replace("-", "−") or "0"


def members(
    family: Callable[..., Rules | Options],
    lets: list[str],
    rules_of: Callable[[Rules | Options], Rules],
    misere: bool,
    budget: Number | None,
) -> Callable[[list[int]], Own]:
    """A function from the values of a family's variables to that member."""
    names = [clause.partition("=")[0].strip() for clause in lets]

    def member(values: list[int]) -> Own:
        variables = dict(zip(names, values, strict=True))
        own = Own(rules_of(family(**variables)), misere, budget)
        own.name += f" ({', '.join(f'{name}={value}' for name, value in variables.items())})"
        return own

    return member


@contextmanager
def lent(rules: Rules, misere: bool, budget: Number | None, start: object = None) -> Iterator[Own]:
    """The rules with their kept memo, if it still holds. Only one call has it at a time."""
    own = Own(rules, misere, budget)
    is_plain = own.on_heaps or _read(start, plain=True) is not None
    read = _read(rules.options) if is_plain and type(rules.options) is FunctionType else None
    if read is not None:
        read.append(own.on_heaps)
        earlier, memo = _kept.pop(rules.options, (None, own.memo))
        own.memo = memo if earlier == read else own.memo
    own.start = [] if start is None else own.numbers(start)
    yield own
    if read is not None:
        _kept[rules.options] = (read, own.memo)


def _read(start: object, plain: bool = False) -> list[object] | None:
    """A copy of all that `start` holds or can read, or None if that may change unseen.

    If it is to be `plain`, it may hold no function, and nothing that equals another type's value.
    """
    read: list[object] = []
    waiting: list[Any] = [start]
    functions: dict[FunctionType, int] = {}
    while waiting and len(read) < MOST_READ:
        item = waiting.pop()
        kind = type(item)
        if kind in PLAIN:
            read.append((kind, item))
        elif kind in CONTAINERS or kind is dict:
            read.append((kind, len(item)))
            waiting += item.items() if kind is dict else item
        elif plain:
            return None
        elif kind in (bool, float, range):
            read.append(repr(item))
        elif kind in (Rules, HeapRules):
            waiting.append(vars(item))
        elif kind is FunctionType:
            is_new = item not in functions
            read.append((item.__code__, functions.setdefault(item, len(functions))))
            waiting += _inputs(item) if is_new else ()
        elif kind in (type, BuiltinFunctionType) and (
            item in PURE_BUILTINS or item.__module__ in PURE_MODULES
        ):
            read.append(item)
        else:
            return None
    return None if waiting else read


def _inputs(function: FunctionType) -> list[object]:
    """Its defaults, attributes, closure and globals. `...` stands for one that cannot be known."""
    found: list[object] = []
    for first, *attributes in _globals(function.__code__):
        item = function.__globals__.get(first, vars(builtins).get(first, ...))
        for name in attributes:
            item = vars(item).get(name, ...) if isinstance(item, ModuleType) else item
        found.append(item)
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        cells = [...]
    return [function.__defaults__, function.__kwdefaults__, vars(function), cells, found]


@lru_cache
def _globals(code: CodeType) -> list[list[str]]:
    """The globals that `code` reads, as in `math.isqrt`. A way round them counts as the name ""."""
    paths: list[list[str]] = []
    is_path = False
    for step in dis.get_instructions(code):
        is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
        is_path = is_path and is_attribute and not step.is_jump_target
        if step.opname == "IMPORT_NAME" or (step.opcode in dis.hasname and "__" in step.argval):
            paths.append([""])
        elif is_path:
            paths[-1].append(step.argval)
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            paths.append([step.argval])
            is_path = True
        elif isinstance(step.argval, CodeType):
            paths += _globals(step.argval)
    return paths
