"""Figures of about ten million rows, against reading the same table once.

A ratio above 0.33 means that the figure takes less than three times as long as the reading.
"""

from harness import GRUNDY, best, example, once, report, scratch

# Its values look random for a long time, which makes the largest image.
NOISY_GAME = "sub:2,7,13,29,31,47,58,71,97,113,139,151,173,199"

TABLES = {
    "10^7 heaps": (
        ["values", NOISY_GAME, "--to", "9999999"],
        ["sequence", "histogram", "wrap"],
    ),
    "8.4 million games": (["sweep", "sub:subsets(1..23)"], ["growth", "heatmap"]),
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
