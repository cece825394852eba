"""The files that a call writes: its table, in some layout, and its figure."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from ._arguments import PathLike, optional_path
from ._keywords import Layout, converted


@dataclass(frozen=True)
class Files:
    out: PathLike | None = None
    plot: PathLike | None = None
    layout: Layout = field(default_factory=Layout)

    def native(self) -> tuple[str | None, str, str | None]:
        """As the engine takes them."""
        pivot = _names("pivot", self.layout.get("pivot"))
        if pivot and len(pivot) != 3:
            raise ValueError('pivot= takes three columns, such as ["a", "b", "period"]')
        columns = _names("columns", self.layout.get("columns"))
        options = converted(Layout, self.layout) | {"columns": columns, "pivot": pivot or None}
        return optional_path(self.out), json.dumps(options), optional_path(self.plot)


def _names(keyword: str, given: str | Sequence[str] | None) -> list[str]:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",")]
    names = [] if given is None else list(given)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{keyword}= takes the names of columns, not {given!r}")
    return names
