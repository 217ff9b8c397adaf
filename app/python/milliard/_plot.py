"""Grids as pictures. matplotlib is imported only when one is drawn."""

from __future__ import annotations

import importlib.util
import io
from typing import TYPE_CHECKING, Any

import numpy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._grid import Grid


def is_possible() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def draw(grid: Grid, ax: Axes, log: bool | None, style: dict[str, Any]) -> None:
    values = numpy.ma.filled(grid.values.astype(float), numpy.nan)  # type: ignore[no-untyped-call]
    values[~numpy.isfinite(values)] = numpy.nan
    ax.set_xlabel(_literal(grid.labels[0]))
    if len(grid.edges) == 1:
        is_count = grid.stat.startswith("count")
        ax.stairs(values, grid.edges[0], **{"baseline": 0 if is_count else None, **style})
        ax.set(xlim=grid.edges[0][[0, -1]], ylabel=_literal(grid.stat), yscale="log" if log else "linear")
    else:
        _draw_map(grid, values, ax, grid.stat == "count" if log is None else log, style)


def _draw_map(grid: Grid, values: Any, ax: Axes, log: bool, style: dict[str, Any]) -> None:
    from matplotlib.colors import LogNorm, Normalize

    if log:
        values[values <= 0] = numpy.nan
    shown = values[~numpy.isnan(values)]
    extend = "neither"
    if "norm" not in style:
        # A few cells with a row or two would otherwise take the whole scale of a mean.
        shares = [0, 100] if log or grid.stat.startswith("count") else [1, 99]
        low, high = numpy.percentile(shown, shares) if shown.size else (1, 10)
        if low == high:
            low, high = (low, 10 * low) if log else (low - 0.5, low + 0.5)
        low, high = style.pop("vmin", low), style.pop("vmax", high)
        style["norm"] = (LogNorm if log else Normalize)(low, high)
        extend = ["neither", "min", "max", "both"][bool((shown < low).any()) + 2 * bool((shown > high).any())]
    extent = [*grid.edges[0][[0, -1]], *grid.edges[1][[0, -1]]]
    image = ax.imshow(values.T, **{"origin": "lower", "extent": extent, "aspect": "auto", "interpolation": "nearest",
                                   **style})
    ax.set_ylabel(_literal(grid.labels[1]))
    ax.figure.colorbar(image, ax=ax, label=_literal(grid.stat), extend=extend)


def _literal(text: str) -> str:
    """matplotlib reads what is between dollars as a formula."""
    return text.replace("$", r"\$")


def png(grid: Grid, log: bool | None = None) -> bytes:
    """It leaves pyplot and its figures alone."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.2, 4.8), dpi=100, layout="constrained")
    draw(grid, figure.add_subplot(), log, {})
    figure.savefig(file := io.BytesIO(), format="png", dpi=100, facecolor="white")
    return file.getvalue()
