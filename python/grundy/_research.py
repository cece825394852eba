"""`identify`, `fit` and `verify`: the tools that start from data."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeAlias

from ._answers import Fit, Identification, Match, Verification, answer_of, ask
from ._arguments import (
    Line,
    Number,
    PathLike,
    Variables,
    choice,
    clauses,
    flag,
    integer,
    line,
    notation,
    optional_count,
    optional_path,
    path_of,
    words,
)
from ._progress import Progress, Running
from ._tables import Source, as_file

Sequence: TypeAlias = "Iterable[Number] | Source"

# An endless iterator ends here.
MOST_READ = 10_000_000


@contextmanager
def as_argument(values: Sequence, most: int = MOST_READ) -> Iterator[str]:
    """A bare sequence as the command takes it: its values as text, or the path of their table."""
    if isinstance(values, str):
        yield path_of(values)
    elif isinstance(values, os.PathLike) or hasattr(type(values), "columns"):
        with as_file(values) as path:  # type: ignore[arg-type]
            yield os.path.abspath(path)
    else:
        typed = words(islice(values, most + 1))  # type: ignore[arg-type]
        if len(typed) > most:
            raise ValueError(f"a list holds at most {most:,} values here; give more as a table")
        # With its star, a lone value of two digits is not taken for two values.
        yield "*" * (len(typed) == 1) + " ".join(typed)


def identify(
    values: Sequence,
    *,
    p_positions: bool = False,
    misere: bool = False,
    threads: Number | None = None,
    progress: Progress = None,
) -> Identification:
    """The games whose Grundy values start with `values`, from one of the heaps 0 to 4.

    It searches the named games and rules, small subtraction sets and codes of up to three digits.

    >>> grundy.identify([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]).matches[0]
    Match(game='0.77', first_heap=0, name='kayles')

    Args:
        values: Numbers, text such as "0(1101122122)", a DataFrame or a file.
        p_positions: The numbers are the P-positions among single heaps.
        misere: The player who moves last loses.
    """
    with as_argument(values, 10_000) as text:
        request = (text, flag(p_positions), flag(misere))
        data, shown = ask("identify", request, Running(threads, progress))
    return Identification(matches=[Match(**found) for found in data["matches"]], _text=shown)


def fit(
    table: Source,
    of: str,
    variable: str | Iterable[str] = (),
    *,
    start: Number | None = None,
    where: str | None = None,
    with_: Variables | None = None,
    form: str = "polynomial",
    out: PathLike | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> Fit:
    """Conjectures a formula for `of` in the columns `variable`.

    It is found in exact arithmetic, and tested on rows that it was not fitted to.

    >>> grundy.fit(grundy.sweep("sub:k", let={"k": "1..9"}), of="period", variable="k").check
    'period == 2*k'
    >>> grundy.fit(grundy.grid("nim", 20), of="is_p").check
    'is_p == (x == y)'

    Args:
        table: A DataFrame, or a stored table.
        of: A column, or an expression in the columns. "is_p" asks for a condition for the
            P-positions of a table or a grid.
        variable: Up to four columns, as "a,b" or a list. "row" numbers the chosen rows from 0.
            For "is_p" and "cases" the default is the family's variables and the position.
        start: Leave out the rows where the first variable is below this.
        where: A condition that chooses the rows.
        with_: Derived variables, such as {"r": "b % (2*a)"}.
        form: "polynomial" on each class of residues, a linear "recurrence", "beatty", or a few
            "cases", each under a simple condition.
        out: A .tex file for the formula, which is written only if one fits.
    """
    request = {
        "of": of,
        "in": variable if isinstance(variable, str) else ",".join(variable),
        "from": None if start is None else integer("start", start),
        "where": where,
        "with": clauses(with_),
        "form": choice("form", form, ("polynomial", "recurrence", "beatty", "cases")),
        "out": optional_path(out),
    }
    with as_file(table) as path:
        return answer_of(Fit, *ask("fit", {**request, "file": path}, Running(threads, progress)))


def verify(
    table: Source,
    *,
    sample: Number | None = None,
    game: str | None = None,
    at: Line | None = None,
    misere: bool = False,
    limit: Number | None = None,
    p_positions: bool = False,
    values: bool = False,
    budget: Number | None = None,
    order: str = "rows",
    strict: bool = True,
    threads: Number | None = None,
    progress: Progress = None,
) -> Verification:
    """Checks a table again by the plain mex oracle. It is right if `mismatches` is 0.

    A certificate of `prove` is proved again, and counts as one row.

    >>> grundy.verify(grundy.sweep("sub:subsets(1..5)")).mismatches
    0

    Args:
        table: A DataFrame, a stored table, or a certificate.
        sample: Check only this many rows, spread over the table.
        game, at, misere: What a table is of, if neither its metadata nor its columns say.
        limit: That of the search which left rows unproved, or a loopy game's bound, if the table
            does not give it.
        p_positions, values: What the terms of a b-file or a list are.
        budget: The options that the oracle may look at for one game, if not 6·10⁹.
        order: "antidiagonals" if those terms are a grid, as the OEIS lists it.
        strict: Raise ValueError if no row is wrong, but some could not be checked. Rows that
            `sample` leaves out do not count.
    """
    with as_file(table) as path:
        request = {
            **line(at),
            "file": path,
            "sample": optional_count("sample", sample),
            "game": None if game is None else notation(game),
            "misere": flag(misere),
            "limit": optional_count("limit", limit),
            "p_positions": flag(p_positions),
            "values": flag(values),
            "order": choice("order", order, ("rows", "antidiagonals")),
            "strict": flag(strict),
            "budget": optional_count("budget", budget),
        }
        found = answer_of(Verification, *ask("verify", request, Running(threads, progress)))
    if flag(strict) and (found.skipped or found.unsearched) and not found.mismatches:
        raise ValueError(str(found))
    return found
