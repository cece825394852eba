"""The scale and the limits of a matplotlib axis that may show other data too.

What is in view stays in view, also on the Axes that share the axis. Only the author narrows it.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes


@dataclass
class _Left:
    """How the last figure left an axis."""

    limits: list[float]
    # Whether the author gave the lower limit, and the upper.
    given: list[bool]
    # The scale, if it was Grundy's choice.
    scale: str | None


# By an axis's ticker, which is what shared axes have in common.
_left: WeakKeyDictionary[object, _Left] = WeakKeyDictionary()


def symlog(axis: dict[str, Any]) -> dict[str, Any]:
    """The scale of a log axis that has a place for its zeros."""
    decades = math.log10(max(axis["ends"]) / axis["linear_below"])
    return {"linthresh": axis["linear_below"], "linscale": max(0.09 * decades, 0.01)}


def is_shared(ax: Axes) -> bool:
    groups = (ax.get_shared_x_axes(), ax.get_shared_y_axes())
    return any(len(group.get_siblings(ax)) > 1 for group in groups)


class View:
    """One axis of `ax`, from before a figure is drawn on it. `about` is what the figure needs."""

    def __init__(self, ax: Axes, name: Literal["x", "y"], about: dict[str, Any]) -> None:
        self.ax, self.name, self.about = ax, name, about
        self.axis = ax.xaxis if name == "x" else ax.yaxis
        self.before = sorted(self._call("get_{}lim"))
        siblings = self._call("get_shared_{}_axes").get_siblings(ax)
        self.has_data = any(other.has_data() for other in siblings)
        self.inverted = bool(self.axis.get_inverted())
        left = _left.get(self.axis.major)
        self.own_scale = left.scale if left else None
        if self._call("get_autoscale{}_on"):
            self.given = [False, False]
        else:
            self.given = left.given if left and left.limits == self.before else [True, True]

    def _call(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        return getattr(self.ax, method.format(self.name))(*arguments, **keywords)

    def scale(self, is_asked: bool) -> None:
        """Takes the figure's scale, unless it would hide data and nobody asked for it."""
        about, present = self.about, self._call("get_{}scale")
        wanted = "symlog" if about["linear_below"] else "log" if about["log"] else "linear"
        if not is_asked:
            if wanted == "log" and self.before[0] <= 0 and (self.has_data or self.given[0]):
                return
            if wanted == "linear" and not (self.own_scale == present and min(about["ends"]) <= 0):
                return
        if wanted != present or (wanted == "symlog" and not self.has_data):
            self._call("set_{}scale", wanted, **(symlog(about) if wanted == "symlog" else {}))
        self.own_scale = None if is_asked else wanted

    def widen(self) -> None:
        """Sets the limits, once the figure is drawn."""
        ends, is_log = self.about["ends"], self._call("get_{}scale") == "log"
        seen = [*ends, *(self.before if self.has_data else [])]
        if is_log and min(seen) <= 0:
            least = self.axis.get_minpos()
            seen = [end for end in seen if end > 0] + [least / 1.2 if least < math.inf else 1]
        limits = [min(seen), max(seen)]
        for side in (0, 1):
            if self.about["fixed"][side]:
                limits[side] = sorted(ends)[side]
            elif self.given[side] and (self.before[side] > 0 or not is_log):
                limits[side] = self.before[side]
        given = [old or new for old, new in zip(self.given, self.about["fixed"], strict=True)]
        if limits[0] >= limits[1]:
            # A new limit has passed an older one, which gives way.
            limits, given = sorted(ends), self.about["fixed"]
        _left[self.axis.major] = _Left(limits, given, self.own_scale)
        downwards = self.inverted or ends[0] > ends[1]
        self._call("set_{}lim", sorted(limits, reverse=downwards), auto=not any(given))
        # When the author draws more, matplotlib widens these limits only if it must.
        self.ax.update_datalim([(end, end) for end in limits], self.name == "x", self.name == "y")
        getattr(self.ax.patch.sticky_edges, self.name)[:] = limits
