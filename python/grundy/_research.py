"""`identify`, `fit` and `verify`: the tools that start from data."""

from collections.abc import Iterable
from itertools import islice

from ._answers import Fit, Identification, Match, Verification, answer_of, ask
from ._arguments import Line, Number, flag, integer, line, notation, optional_count, words
from ._progress import Progress, Running
from ._tables import Source, as_file

# Far more than `identify` takes, which it will say; but an endless iterator ends here.
MOST_READ = 1_000_000


def identify(
    values: Iterable[Number] | str, *, threads: Number | None = None, progress: Progress = None
) -> Identification:
    """The games whose Grundy values start with `values`, from heap 0 or from heap 1.

    It searches the named games, small subtraction sets and codes of up to three digits.

    >>> grundy.identify([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]).matches[0]
    Match(game='0.77', first_heap=0, name='kayles')
    """
    # A table of `values` stands for its column of them.
    listed = values["grundy"] if hasattr(values, "columns") else values  # type: ignore[index]
    # With its star, a lone value of two digits is not taken for two values.
    typed = listed if isinstance(listed, str) else words(islice(listed, MOST_READ))
    if not isinstance(typed, str):
        typed = "*" * (len(typed) == 1) + " ".join(typed)
    data, text = ask("identify", typed, Running(threads, progress))
    matches = [
        Match(found["game"], found["first_heap"], found["name"]) for found in data["matches"]
    ]
    return Identification(matches=matches, _text=text)


def fit(
    table: Source,
    of: str,
    variable: str,
    *,
    start: Number | None = None,
    threads: Number | None = None,
    progress: Progress = None,
) -> Fit:
    """Conjectures a formula for the column `of` in the column `variable`.

    The formula is a polynomial on each residue class, found in exact arithmetic and tested on rows
    that it was not fitted to.

    >>> grundy.fit(grundy.sweep("sub:k", let={"k": "1..9"}), of="period", variable="k").check
    'period == 2*k'

    Args:
        table: A DataFrame, or a stored table.
        start: Leave out the rows where the variable is below this.
    """
    first = None if start is None else integer("start", start)
    with as_file(table) as path:
        request = {"file": path, "of": of, "in": variable, "from": first}
        return answer_of(Fit, *ask("fit", request, Running(threads, progress)))


def verify(
    table: Source,
    *,
    sample: Number | None = None,
    game: str | None = None,
    at: Line | None = None,
    misere: bool = False,
    threads: Number | None = None,
    progress: Progress = None,
) -> Verification:
    """Checks a table again by the plain mex oracle. It is right if `mismatches` is 0.

    >>> grundy.verify(grundy.sweep("sub:subsets(1..5)")).mismatches
    0

    Args:
        table: A DataFrame, or a stored table.
        sample: Check only this many rows, spread over the table.
        game, at, misere: What a table is of, if neither its metadata nor its columns say.
    """
    with as_file(table) as path:
        request = {
            **line(at),
            "file": path,
            "sample": optional_count("sample", sample),
            "game": None if game is None else notation(game),
            "misere": flag(misere),
        }
        return answer_of(Verification, *ask("verify", request, Running(threads, progress)))
