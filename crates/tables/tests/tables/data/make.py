"""Writes the test files that stand for other programs' output. Needs polars, pandas and pyarrow."""

import datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
STATUS = ["proved", "proved", "open"]

pl.DataFrame(
    {
        "game": [0.77, 4.0, 0.6],
        "moves": [[1], [2, 3], []],
        "status": pl.Series(STATUS, dtype=pl.Categorical),
        "day": [datetime.date(2020, 5, 1)] * 3,
        "period": pl.Series([12, 2, None], dtype=pl.UInt16),
        "wide": pl.Series([1, 2, 3], dtype=pl.Int128),
        "even": [True, False, None],
        "ratio": pl.Series([0.5, 1.5, None], dtype=pl.Float32),
    }
).write_parquet(HERE / "polars.parquet", compression="uncompressed")

pd.DataFrame(
    {"game": ["0.77", "4.0", "0.6"], "status": pd.Categorical(STATUS), "period": [12, 2, None]}
).to_parquet(HERE / "pandas.parquet", data_page_version="2.0", row_group_size=2)

pl.DataFrame({"game": [0.12345671234567123]}).write_parquet(HERE / "rounded.parquet")

pq.write_table(
    pa.table({"million": [row // 10**6 for row in range(2_500_000)]}),
    HERE / "one-page.parquet",
    compression="gzip",
    row_group_size=10**7,
    data_page_size=10**9,
    max_rows_per_page=10**7,
)
