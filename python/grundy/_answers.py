"""Results that are not tables. Each prints as its command does, and has its JSON keys as fields."""

import html
import json
from dataclasses import asdict, dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal, TypeVar

from . import _native
from ._progress import Running

A = TypeVar("A", bound="Answer")
# The keys that `--json` leaves out if they have no value.
OPTIONAL = ("at", "value", "compared", "smallest")


@dataclass(frozen=True, repr=False, kw_only=True)
class Answer:
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"

    def to_dict(self) -> dict[str, Any]:
        """The fields, under the keys of the command's `--json`."""
        return asdict(self, dict_factory=_as_json)


def _as_json(items: list[tuple[str, Any]]) -> dict[str, Any]:
    given = [(key, value) for key, value in items if value is not None or key not in OPTIONAL]
    return {key: value for key, value in given if not key.startswith("_")}


def ask(job: str, request: object, running: Running) -> tuple[Any, str]:
    """A job's answer, as data and as text."""
    data, text = running.call(_native.answer, job, json.dumps(request))
    return json.loads(data), text


def answer_of(kind: type[A], data: dict[str, Any], text: str) -> A:
    known = {item.name for item in fields(kind)}
    return kind(**{key: value for key, value in data.items() if key in known}, _text=text)


@dataclass(frozen=True, repr=False, kw_only=True)
class Period(Answer):
    """G(n + period) = G(n) + saltus for all n ≥ preperiod. Only the status "proved" is a proof.

    `heaps` is the length of the shortest proof or, without one, the limit. The fields from
    `max_grundy` on are over those heaps.
    """

    game: str
    status: Literal["proved", "conjectured", "open"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    theorem: str | None
    heaps: int
    of: Literal["grundy", "outcome"]
    misere: bool
    max_grundy: int | None = None
    max_grundy_heap: int | None = None
    rare_mask: int | None = None
    rare_parity: bool | None = None
    rare_heaps: int | None = None
    last_rare_heap: int | None = None
    at: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Quotient(Answer):
    """A misère quotient: "proved" for all heaps, or "partial" for those up to `heaps`.

    Elements are words in the generators, such as "a^2b". `pretending` has one for each heap from 0.
    `stopped` says why the run ended early, if it did.
    """

    game: str
    status: Literal["proved", "partial"]
    heaps: int
    order: int
    p_order: int
    preperiod: int | None
    period: int | None
    tame: bool
    generators: list[str]
    relations: list[str]
    p_portion: list[str]
    pretending: list[str]
    stopped: str | None


@dataclass(frozen=True, repr=False, kw_only=True)
class Solution(Answer):
    """Who wins a position: "N" is the player to move, and "P" the other.

    `winning_moves` has the position after each move; `more_moves` says that the list was cut.
    On a graph it has the vertices that each move removes.
    `grundy` is None where the position has no value that adds, as in misère play. In a loopy game
    the outcome may be "D", a draw, or None if it is unknown, and `value` is such as "inf(0,2)".
    """

    game: str
    position: Any
    misere: bool
    outcome: Literal["N", "P", "D"] | None
    grundy: int | None
    winning_moves: list[Any]
    more_moves: bool
    explanation: str | None = None
    value: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Digits(Answer):
    """A number and its code in base 2 or −2."""

    number: int
    base: int
    digits: str
    explanation: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification(Answer):
    """What the plain oracle found in a table. `examples` describes the first mismatches.

    `without_limit` counts the `skipped` rows that only lack their limit. `assumed` is what the
    terms of a sequence were taken for, if nothing said. `unsearched` counts the lists of
    P-positions that were too costly to search for gaps.
    """

    rows: int
    checked: int
    skipped: int
    mismatches: int
    examples: list[str]
    without_limit: int = 0
    assumed: Literal["values", "p_positions", "remoteness"] | None = None
    unsearched: int = 0


@dataclass(frozen=True)
class Match:
    """A game whose values start as asked, from the heap `first_heap`.

    `compared` says how many heaps were compared, if all would have cost too much. For a subtraction
    set that was inferred, `smallest` says whether it is certain that no set of fewer moves fits.
    """

    game: str
    first_heap: int
    name: str | None
    compared: int | None = field(default=None, repr=False)
    smallest: bool | None = field(default=None, repr=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class Identification(Answer):
    """The games that `identify` found: named ones first, then the simplest."""

    matches: list[Match]


@dataclass(frozen=True, repr=False, kw_only=True)
class Fit(Answer):
    """A conjectured formula, or the status "open" and a `reason`.

    In one variable, `polynomials` has the coefficients for each residue, from the constant term up,
    and calling the object evaluates them. `recurrence` lists c1, c2, … of a(n) = c1·a(n − 1) +
    c2·a(n − 2) + …, and `alpha` and `beta` are those of ⌊αn + β⌋. `check` is the formula as an
    expression for `check=`, and `latex` as a display for amsmath. `conjectured` counts the rows
    used that are themselves not proved.
    """

    of: str
    variable: str
    status: Literal["conjectured", "open"]
    modulus: int | None
    polynomials: list[list[int | str] | None] | None
    check: str | None
    fitted: int
    tested: int
    skipped: int
    conjectured: int = 0
    reason: str | None
    form: Literal["polynomial", "recurrence", "beatty", "cases"] = "polynomial"
    recurrence: list[int | str] | None = None
    alpha: str | None = None
    beta: str | None = None
    latex: str | None = None

    def __call__(self, value: int) -> int | Fraction:
        """What the formula predicts where the variable is `value`."""
        if self.status == "conjectured" and self.polynomials is None:
            raise ValueError("only polynomials in one variable can be called; test others by check")
        value = value.__index__()
        polynomial = self.polynomials[value % len(self.polynomials)] if self.polynomials else None
        if polynomial is None:
            raise ValueError(f"there is no formula for {self.variable} = {value}")
        total = sum((Fraction(c) * value**power for power, c in enumerate(polynomial)), Fraction())
        return int(total) if total.denominator == 1 else total
