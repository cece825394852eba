"""Figures of about ten million rows, against reading the same table once.

A ratio above 0.33 means that the figure takes less than three times as long as the reading.
"""

from harness import GRUNDY, best, example, once, report, scratch

# Its period, 4464, is the longest of any game with moves up to 22.
GAME = "sub:2,3,5,6,9,13,16,17,19,20,22"

TABLES = {
    "10^7 heaps": (["values", GAME, "--to", "9999999"], ["sequence", "histogram", "wrap"]),
    "16.8 million games": (["sweep", "sub:subsets(1..24)"], ["growth", "heatmap"]),
    "10^7 positions": (["grid", "wythoff", "--size", "3163"], ["grid"]),
}


def run() -> None:
    table, figure = scratch("table.parquet"), scratch("figure.pdf")
    for name, (job, kinds) in TABLES.items():
        once(GRUNDY, *job, "-o", table)
        reading = best(example("read_table"), table)
        for kind in kinds:
            drawing = best(GRUNDY, "plot", kind, table, "-o", figure)
            size = f"{figure.stat().st_size / 1e6:.2f} MB as PDF"
            report(f"plot {kind}, {name}", drawing, reading, size)
