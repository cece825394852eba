"""The keywords of the functions that make tables, for type checkers, which also learn from the
overloads that `out=` turns a DataFrame into a Stored."""

from typing import TypedDict

from ._arguments import GameList, Line, Number, PathLike, Variables
from ._progress import Progress


class Common(TypedDict, total=False):
    misere: bool
    limit: Number | None
    plot: PathLike | None
    threads: Number | None
    progress: Progress


class Family(Common, total=False):
    at: Line | None
    let: Variables | None
    where: str | None
    games: GameList | None
    checkpoint: PathLike | None
    budget: Number | None


class Values(Family, total=False):
    start: Number
    p_positions: bool
    histogram: bool
    genus: bool


class Sweep(Family, total=False):
    of: str
    top: Number | None
    by: str | None
    per: str | None
    check: str | None
    shard: tuple[int, int] | str | None
    client: object
    shards: Number | None


class Grid(Common, total=False):
    budget: Number | None


class Table(Grid, total=False):
    min: Number
    all: bool
