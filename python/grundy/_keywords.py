"""The keywords of the functions that make tables, for type checkers, which also learn from the
overloads that `out=` turns a DataFrame into a Stored."""

from ._arguments import Bounds, GameList, Line, Number, PathLike, Variables
from ._files import Layout
from ._progress import Progress


class Common(Layout, total=False):
    misere: bool
    limit: Number | None
    plot: PathLike | None
    threads: Number | None
    progress: Progress


class Family(Common, total=False):
    let: Variables | None
    where: str | None
    games: GameList | None
    check: str | None
    budget: Number | None
    shard: tuple[int, int] | str | None
    checkpoint: PathLike | None
    client: object
    shards: Number | None


class Values(Family, total=False):
    at: Line | None
    of: str
    start: Number
    p_positions: bool
    histogram: bool
    genus: bool


class Sweep(Family, total=False):
    at: Line | None
    of: str
    top: Number | None
    by: str | None
    per: str | None


class Grid(Family, total=False):
    order: str


class Table(Family, total=False):
    min: Bounds
    all: bool
    sorted: bool
    strategy: bool


class Solve(Layout, total=False):
    misere: bool
    limit: Number | None
    budget: Number | None
    threads: Number | None
    progress: Progress


class SolveFamily(Solve, total=False):
    where: str | None
    shard: tuple[int, int] | str | None
    checkpoint: PathLike | None
    client: object
    shards: Number | None
    plot: PathLike | None
