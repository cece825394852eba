"""`top` on rows that are already computed, by the engine's own rules, to merge shards."""

import re
from typing import Any

import polars as pl

# A sweep with `top` lists this many unproved games after its records.
UNPROVED_KEPT = 1000
# These columns rank only proved games.
PERIODS = ("preperiod", "period", "saltus", "outcome_preperiod", "outcome_period")
STATUSES = pl.Enum(["proved", "conjectured", "open"])
# No column of a sweep has a space in its name.
PLACE = "place in family"


def ranks_unproved(request: dict[str, Any]) -> bool:
    """Whether an unproved game can be a record, as it can by `max_grundy`."""
    return not request["check"] and (request["by"] or "period").strip().lower() not in PERIODS


def records(table: pl.DataFrame, request: dict[str, Any]) -> pl.DataFrame:
    """The records by group, the best first, and then the first unproved games not among them.

    With a check, `table` holds only counterexamples and undecided games.
    """
    return (
        pl.concat(_chosen(table, request))
        .unique(PLACE, keep="first", maintain_order=True)
        .drop(PLACE)
    )


def contenders(table: pl.DataFrame, request: dict[str, Any]) -> pl.DataFrame:
    """The same rows in the family's order, which settles ties when shards are merged."""
    return pl.concat(_chosen(table, request)).unique(PLACE).sort(PLACE).drop(PLACE)


def _chosen(table: pl.DataFrame, request: dict[str, Any]) -> list[pl.DataFrame]:
    def column(name: str) -> str:
        alike = (known for known in table.columns if known.lower() == name.strip().lower())
        return name if name in table.columns else next(alike)

    by = column(request["by"] or ("outcome_period" if request["of"] == "outcome" else "period"))
    read = set(re.findall(r"\w+", request["check"] or "")) & set(table.columns)
    filled = (pl.col(name).is_not_null() for name in read)
    decided = pl.all_horizontal(pl.col("status") == "proved", *filled)
    group = pl.col(column(request["per"])) if request["per"] else pl.col(PLACE) * 0
    if request["per"] and column(request["per"]) == "status":
        group = group.cast(STATUSES)

    rows = table.with_row_index(PLACE)
    ranked = rows.filter(pl.col(by).is_not_null(), decided | ranks_unproved(request))
    ranked = ranked.sort([group, by], descending=[False, True], maintain_order=True)
    best = ranked.filter(pl.int_range(pl.len()).over(group) < request["top"])
    return [best, rows.filter(~decided).head(UNPROVED_KEPT)]
