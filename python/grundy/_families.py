"""What the functions that take a family share: its games, and where and in which parts it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _arguments
from ._arguments import GameList, Number, PathLike, Variables, count, optional_count, optional_path
from ._delivery import refuse
from ._files import Files
from ._own import lent, members
from ._progress import Running
from ._rules import Games, Options, Rules
from ._tables import Stored, tabulate

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Parts:
    """The keywords that cut a family into parts."""

    shard: tuple[int, int] | str | None
    checkpoint: PathLike | None
    client: object
    shards: Number | None

    def refuse(self, context: str) -> None:
        refuse(context, **vars(self))

    def tabulate(
        self,
        job: str,
        request: dict[str, Any],
        files: Files,
        running: Running,
    ) -> pl.DataFrame | Stored:
        """Runs a job that makes a table, here or on the client's cluster."""
        if running.own:
            refuse("with own rules", checkpoint=self.checkpoint, client=self.client)
        if self.client is None:
            refuse("without client=", shards=self.shards)
            part = {"shard": _shard(self.shard), "checkpoint": optional_path(self.checkpoint)}
            return tabulate(job, request | part, files, running)
        from ._cluster import tabulate_on

        context = "with client=, which makes and keeps its own shards"
        refuse(context, shard=self.shard, checkpoint=self.checkpoint)
        refuse("with client=; convert() takes the folder", **files.layout)
        shards = optional_count("shards", self.shards)
        return tabulate_on(self.client, job, request, shards, files, running)


def _shard(shard: tuple[int, int] | str | None) -> list[int] | None:
    if shard is None:
        return None
    parts = shard.split("/") if isinstance(shard, str) else shard
    if not isinstance(parts, tuple | list) or len(parts) != 2:
        raise ValueError(f'a shard is (i, n) or "i/n", not {shard!r}')
    return [count("shard", part) for part in parts]


@contextmanager
def playing(
    game: Games | None,
    let: Variables | None,
    where: str | None,
    games: GameList | None,
    rules_of: Callable[[Rules | Options], Rules],
    misere: bool,
    budget: Number | None,
    running: Running,
) -> Iterator[tuple[dict[str, Any], Running]]:
    """The part of a request that names its games, and how they run.

    A function is own rules, which `rules_of` reads; with `let`, it makes such rules.
    """
    if not callable(game):
        with _arguments.family(game, let, where, games, "game") as request:
            yield request, running
        return
    refuse("with own rules", games=games)
    if lets := _arguments.clauses(let):
        member = members(game, lets, rules_of, misere, budget)
        request = {"game": Rules(game).name, "let": lets, "where": where}
        yield request, Running(None, running.progress, [member])
        return
    refuse("without let=", where=where)
    with lent(rules_of(game), misere, budget) as own:
        yield {"game": own.name}, Running(None, running.progress, [own])
