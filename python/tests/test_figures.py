"""Figures on matplotlib's Axes, their layers, and what else Python does with them."""

import copy
import io
import pickle
from pathlib import Path

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

import grundy

SUM = {"source": "sub:a,b,a+b", "let": {"a": range(1, 13), "b": range(1, 13)}}
KINDS = [
    ("sequence", {"source": "kayles"}),
    ("sequence", {"source": "sub:squares", "to": 9000}),
    ("sequence", {"source": "sub:1,3,4", "p_positions": True}),
    ("wrap", {"source": "kayles"}),
    ("wrap", {"source": "0.156"}),
    ("periodicity", {"source": "kayles"}),
    ("histogram", {"source": "kayles"}),
    ("strips", {"source": "sub:1..k", "let": {"k": range(1, 6)}}),
    ("heatmap", {**SUM, "limit": 100}),
    ("growth", {"source": "0.??", "limit": 500, "y": "preperiod"}),
    ("scatter", {**SUM, "color": "a", "curve": "3*b"}),
    ("grid", {"source": "wythoff", "size": 150}),
    ("quotient", {"source": "kayles"}),
    ("position", {"source": "nim", "position": [3, 5]}),
]


@pytest.fixture
def ax():
    return Figure(figsize=(4, 3), layout="constrained").subplots()


def artist(ax, layer):
    (found,) = (child for child in ax.get_children() if child.get_gid() == layer)
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("kind", "arguments"), KINDS)
def test_every_kind_draws_on_an_axes(ax, kind, arguments):
    assert grundy.plot(kind, ax=ax, **arguments) is ax
    ax.figure.savefig(io.BytesIO(), format="png", dpi=40)
    layers = grundy.plot(kind, **arguments).data()
    drawn = {child.get_gid() for child in ax.get_children()}
    assert {name for name in layers if "label" not in name and name != "number"} <= drawn
    assert ax.collections or ax.images


def test_artists_are_in_the_coordinates_of_the_data(ax):
    grundy.plot("sequence", "kayles", to=99, ax=ax, xlim=(0, 99), ylim=(None, 10))
    values = grundy.values("kayles", to=99).select("heap", "grundy").to_numpy()
    assert np.array_equal(artist(ax, "point").get_offsets(), values)
    assert (ax.get_xlim(), ax.get_ylim()[1]) == ((0, 99), 10)
    assert (ax.get_title(), ax.get_xlabel()) == ("Kayles (0.77)", "heap")
    ax.plot([0, 99], [0, 8], label="mine")
    assert {"period 12 (proved)", "mine"} <= {text.get_text() for text in ax.legend().get_texts()}


def test_many_heaps_are_reduced_before_matplotlib_sees_them(ax):
    grundy.plot("sequence", "kayles", to=10**6, ax=ax)
    assert 1000 < len(artist(ax, "density").get_paths()) < 5000


def test_a_family_has_an_inset_for_each_game(ax):
    family = {"let": {"k": range(1, 5)}, "size": 12}
    grundy.plot("grid", "wythoff:k", ax=ax, **family)
    assert [inset.get_title() for inset in ax.child_axes] == [f"$k = {k}$" for k in range(1, 5)]
    cells = grundy.plot("grid", "wythoff:k", **family).data()["2/p-position"]
    zeros = grundy.grid("wythoff:2", 12).filter(grundy=0)
    assert sorted(cells.select("x", "y").rows()) == sorted(zeros.select("x", "y").rows())


def test_a_second_figure_keeps_the_first_in_view(ax):
    grundy.plot("scatter", "nim", to=50, ax=ax)
    grundy.plot("scatter", "kayles", to=20, ax=ax)
    assert ax.get_xlim()[1] > 50 and ax.get_ylim()[1] > 50


def shared():
    return Figure(figsize=(8, 3), layout="constrained").subplots(1, 3, sharex=True, sharey=True)


def shows(ax, x, y):
    (left, right), (bottom, top) = sorted(ax.get_xlim()), sorted(ax.get_ylim())
    return left <= x <= right and bottom <= y <= top


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("kind", "arguments"), KINDS)
def test_shared_limits_only_widen(kind, arguments, step):
    axes = shared()
    calls = [("sequence", {"source": "nim", "to": 60}), (kind, arguments)][::step]
    for ax, (name, more) in zip(axes, calls, strict=False):
        grundy.plot(name, ax=ax, **more)
    axes[2].plot([1, 2], [1, 2])
    assert all(shows(ax, 0, 0) and shows(ax, 60, 60) for ax in axes)
    if kind != "position":
        alone = grundy.plot(kind, ax=shared()[0], **arguments)
        assert all(
            shows(axes[0], *at) for at in zip(alone.get_xlim(), alone.get_ylim(), strict=True)
        )
    axes[2].plot([1e5], [1e5])
    assert shows(axes[0], 1e5, 1e5) and shows(axes[0], 0, 0)


def test_limits_that_were_given_stay():
    left, middle, right = shared()
    left.set_xlim(5, 30)
    grundy.plot("sequence", "kayles", to=40, ax=left, ylim=(0, None))
    grundy.plot("sequence", "nim", to=60, ax=middle)
    assert left.get_xlim() == (5, 30) and left.get_ylim()[0] == 0 and left.get_ylim()[1] > 60
    grundy.plot("sequence", "nim", to=60, ax=right, ylim=(None, 20))
    grundy.plot("sequence", "nim", to=90, ax=right)
    assert left.get_ylim() == (0, 20)
    left.set_ylim(2, 9)
    grundy.plot("sequence", "nim", to=90, ax=right)
    assert left.get_ylim() == (2, 9)


def test_text_is_mathtext_only_if_asked(ax):
    grundy.plot("heatmap", **SUM, ax=ax, xlabel=r"$\nonsense$")
    assert (ax.get_title(), ax.get_ylabel()) == (r"$S = \{a, b, a + b\}$", "$b$")
    ax.figure.savefig(io.BytesIO(), format="png", dpi=40)
    grundy.plot("heatmap", **SUM, ax=ax, xlabel="$n_0$", math=True)
    assert ax.get_xlabel() == "$n_0$"
    with mpl.rc_context({"text.usetex": True}):
        grundy.plot("scatter", "nim", ax=ax, xlabel="5% & more")
    assert ax.get_xlabel() == r"5\% \& more"


def test_a_fit_is_drawn_as_a_curve():
    table = pl.DataFrame({"k": range(1, 21)}).with_columns(v=pl.col("k") ** 2 // 4)
    figure = grundy.plot("scatter", table, curve=grundy.fit(table, "v", "k"))
    for layer in ("point", "curve"):
        assert figure.data()[layer].select("x", "y").rows() == table.rows()


def test_a_figure_can_be_pickled():
    figure = grundy.plot("sequence", "sub:squares", to=9000, dpi=72)
    for twin in (pickle.loads(pickle.dumps(figure)), copy.deepcopy(figure)):
        assert twin.svg() == figure.svg()
        assert twin.data()["density"].equals(figure.data()["density"])
    twin.save("a.tikz")
    assert "a-layer1.png" in Path("a.tikz").read_text() and Path("a-layer1.png").exists()


def test_what_plot_cannot_take_is_named(ax):
    table = grundy.values("kayles", to=9)
    for source, more, error, cause in [
        ([table, table], {}, TypeError, "polars.concat"),
        (table, {"y": ["heap", "grundy"]}, TypeError, "one column"),
        (table, {"xlim": 5}, TypeError, "two numbers"),
        (table, {"ax": [ax]}, TypeError, "one matplotlib Axes"),
        (table, {"ax": ax, "out": "a.pdf"}, ValueError, "out= has no meaning"),
    ]:
        with pytest.raises(error, match=cause):
            grundy.plot("sequence", source, **more)
