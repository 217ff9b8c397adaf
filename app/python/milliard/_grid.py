"""The result of binning."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

from . import _plot
from ._arrays import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """A statistic in each cell. In a notebook, one of one or two axes shows as a picture."""

    values: Array
    """With a dimension for each axis, as from numpy.histogramdd. Counts are int64. A cell without values is NaN, or
    masked where the sum or extreme of integers is an integer."""
    edges: tuple[NDArray[numpy.float64], ...]
    labels: tuple[str, ...]
    """Each axis's expression, with its unit."""
    stat: str
    inside: int
    outside: int
    null: int
    """The rows with a null on any axis. With `inside` and `outside` they make up the table."""

    def plot(self, ax: Axes | None = None, *, log: bool | None = None, **style: Any) -> Axes:
        """Draws with matplotlib, by default into the current axes, and returns those.

        `log` is for the statistic's scale; by default, a map of counts has it. `style` goes to `imshow` or `stairs`.
        """
        if len(self.edges) > 2:
            raise ValueError(f"a plot has one or two axes, and the grid has {len(self.edges)}")
        if ax is None:
            import matplotlib.pyplot
            ax = matplotlib.pyplot.gca()
        _plot.draw(self, ax, log, style)
        return ax

    def __repr__(self) -> str:
        axes = " × ".join(f"{label} ({len(edges) - 1})" for label, edges in zip(self.labels, self.edges))
        return (f"<milliard.Grid of {self.stat} by {axes}: {self.inside:,} rows inside, {self.outside:,} outside, "
                f"{self.null:,} null>")

    def _repr_png_(self) -> bytes | None:
        return _plot.png(self) if len(self.edges) <= 2 and _plot.is_possible() else None
