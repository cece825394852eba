"""`quotient`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._answers import Quotient
from ._arguments import Number, PathLike, optional_count
from ._call import Call
from ._keywords import Job, takes
from ._own import heap_rules
from ._progress import Progress
from ._rules import Game
from ._tables import Source, tabulate

if TYPE_CHECKING:
    from typing_extensions import Unpack


@takes(Job)
def quotient(
    game: Game, to: Number | None = None, *, out: PathLike | None = None, **shared: Unpack[Job]
) -> Quotient:
    """A heap game's misère quotient: the monoid, its P-portion and the element of each heap.

    >>> kayles = grundy.quotient("kayles")
    >>> kayles.status, kayles.order, kayles.preperiod, kayles.period
    ('proved', 40, 71, 12)

    Args:
        game: A heap game, a rule on one coordinate or own rules, whose moves lower the heap.
        to: The last heap. By default a game that a theorem covers runs to its proof, and any other
            to heap 100.
        budget: The steps that the run may take, 10**7 by default. A run that spends them gives the
            last partial quotient, and says so in `stopped`.
        checkpoint: A file from which a call for the same game goes on, also to a later heap.
        out: A file for a table of `heap`, `element` and `order`; or a .tex file for the quotient as
            the literature prints it.
        plot: A file for a figure of the order against the heap.
        **shared: Also the columns and the layout of `out`, as in `convert`.
    """
    request = {
        "to": optional_count("to", to),
        "budget": optional_count("budget", shared.get("budget")),
    }
    # The budget is the quotient's, and not that of a search of own rules.
    call = Call(out, {**shared, "misere": True, "budget": None})
    with call.playing(game, heap_rules) as named:
        return call.answer(Quotient, "quotient", {"game": named["game"], **request})


def orders(game: Game, to: int | None, progress: Progress) -> Source:
    """The table of `quotient`, for a figure."""
    call = Call(None, {"misere": True, "progress": progress})
    with call.playing(game, heap_rules) as named:
        request = {"game": named["game"], "to": optional_count("to", to)}
        return tabulate("quotient", request, call.files, call.running)
