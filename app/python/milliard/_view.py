"""A map or a histogram with menus, for notebooks. It uses only what ipywidgets 6, 7 and 8 all have."""

from __future__ import annotations

import html
from typing import Any

from . import _native, _plot
from ._grid import Grid
from ._table import Range, Table

_STATISTICS = ["count", "mean", "median", "std", "sum", "min", "max"]
_NO_AXIS = "(histogram)"
_WHOLE = (0.0, 1.0)
# For each button: its tooltip, the factor for the ranges, and the steps in x and y.
_MOVES = {"+": ("Zoom in", 0.5, 0, 0), "−": ("Zoom out", 2.0, 0, 0), "←": ("Move left", 1.0, -1, 0),
          "→": ("Move right", 1.0, 1, 0), "↓": ("Move down", 1.0, 0, -1), "↑": ("Move up", 1.0, 0, 1)}


class View:
    """See view(). Every change bins the table again, so a zoom shows new detail."""

    grid: Grid
    """What it shows."""
    controls: dict[str, Any]
    """The ipywidgets "x", "y", "stat", "of", "log", "zoom x" and "zoom y", and the buttons by their captions."""
    widget: Any
    """The whole, for a layout of one's own."""

    def __init__(self, table: Table, x: str | None, y: str | None, bins: int) -> None:
        import ipywidgets

        names = [name for name, column in table.columns.items() if column.is_number]
        if x is None:
            if not names:
                raise ValueError(f"{table.name} has no numeric column")
            x, *others = [name for name in names if table.columns[name].type.startswith("float") and name != y] or names
            y = y or next(iter(others), None)
        names = list(dict.fromkeys([*names, x, *([y] if y else [])]))
        self._table, self._bins = table, bins
        self._ranges: dict[str, Range] = {}

        def menu(title: str, options: list[str], value: str) -> Any:
            return ipywidgets.Dropdown(description=title, options=options, value=value, layout={"width": "235px"})

        def slider(title: str) -> Any:
            return ipywidgets.FloatRangeSlider(description=title, value=_WHOLE, min=0, max=1, step=0.01, readout=False,
                                               continuous_update=False, layout={"width": "355px"})

        tooltips = {**{caption: move[0] for caption, move in _MOVES.items()}, "Home": "Show the first ranges"}
        buttons = {caption: ipywidgets.Button(description=caption, tooltip=tooltip, layout={"width": "64px"})
                   for caption, tooltip in tooltips.items()}
        self.controls = controls = {
            "x": menu("x", names, x), "y": menu("y", [_NO_AXIS, *names], y or _NO_AXIS),
            "stat": menu("statistic", _STATISTICS, "count"), "of": menu("of", names, x),
            "log": ipywidgets.ToggleButton(description="log", value=y is not None, layout={"width": "64px"}),
            "zoom x": slider("zoom x"), "zoom y": slider("zoom y"), **buttons}
        self._picture, self._status = ipywidgets.Image(format="png", layout={"width": "720px"}), ipywidgets.HTML()
        self.widget = ipywidgets.VBox([
            ipywidgets.HBox([controls["x"], controls["y"]]),
            ipywidgets.HBox([controls["stat"], controls["of"], controls["log"]]), self._picture,
            ipywidgets.HBox([controls["zoom x"], controls["zoom y"]]), ipywidgets.HBox(list(buttons.values())),
            self._status])
        self._draw({})

        for name in "x", "y", "of":
            controls[name].observe(lambda _: self._attempt(self._ranges), "value")
        controls["stat"].observe(self._change_statistic, "value")
        controls["log"].observe(lambda _: self._paint(), "value")
        for name in "x", "y":
            controls[f"zoom {name}"].observe(lambda change, name=name: self._narrow(name, change["new"]), "value")
        for caption, button in buttons.items():
            button.on_click(lambda _, caption=caption: self._move(caption))

    def zoom(self, x: Range | None = None, y: Range | None = None) -> None:
        """Sets the ranges. An axis that is left out keeps its own."""
        given = {self._key(name): limits for name, limits in (("x", x), ("y", y)) if limits}
        self._draw({**self._ranges, **given})

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self.widget)

    def _axes(self) -> list[str]:
        return ["x"] if self.controls["y"].value == _NO_AXIS else ["x", "y"]

    def _key(self, axis: str) -> str:
        """A range is remembered for each column that an axis has shown."""
        return f"{axis} {self.controls[axis].value}"

    def _statistic(self) -> str:
        kind, of = self.controls["stat"].value, self.controls["of"].value
        return "count" if kind == "count" else f"{kind}({_native.quoted(of) if of in self._table.columns else of})"

    def _draw(self, ranges: dict[str, Range]) -> None:
        """Changes nothing if the table cannot be binned so."""
        statistic, ranges, axes = self._statistic(), dict(ranges), []
        for axis in self._axes():
            low, high = ranges.get(self._key(axis)) or self._table._first_range(self.controls[axis].value)
            ranges[self._key(axis)] = low, high
            axes.append((self.controls[axis].value, low, high, self._bins))
        self.grid = grid = self._table.bin(*axes, stat=statistic)
        self._ranges = ranges
        self.controls["of"].disabled = statistic == "count"
        for name in "zoom y", "↑", "↓":
            self.controls[name].disabled = len(axes) == 1
        self._status.value = f"{grid.inside:,} rows in view, {grid.outside:,} outside, {grid.null:,} null"
        self._paint()

    def _paint(self) -> None:
        self._picture.value = _plot.png(self.grid, self.controls["log"].value)

    def _attempt(self, ranges: dict[str, Range]) -> None:
        """What a widget's handler raises would not be seen."""
        try:
            self._draw(ranges)
        except Exception as error:
            self._status.value = f"<b>The picture is out of date:</b> {html.escape(str(error))}"

    def _change_statistic(self, change: dict[str, Any]) -> None:
        self._attempt(self._ranges)
        if "count" in (change["old"], change["new"]):
            self.controls["log"].value = change["new"] == "count" and len(self._axes()) == 2

    def _narrow(self, axis: str, part: Range) -> None:
        """The slider spans the picture, and springs back, so that there is no end to the zoom."""
        if tuple(part) == _WHOLE:
            return
        if self._key(axis) in self._ranges and part[0] < part[1]:
            low, high = self._ranges[self._key(axis)]
            narrower = low + part[0] * (high - low), low + part[1] * (high - low)
            self._attempt({**self._ranges, self._key(axis): narrower})
        self.controls[f"zoom {axis}"].value = _WHOLE

    def _move(self, caption: str) -> None:
        ranges = dict(self._ranges) if caption in _MOVES else {}
        for place, axis in enumerate(self._axes()):
            if self._key(axis) in ranges:
                _, factor, *steps = _MOVES[caption]
                low, high = ranges[self._key(axis)]
                middle, half = (low + high) / 2 + steps[place] * (high - low) / 4, factor * (high - low) / 2
                ranges[self._key(axis)] = middle - half, middle + half
        self._attempt(ranges)


def view(table: Table, x: str | None = None, y: str | None = None, *, bins: int = 256) -> View:
    """A map in the notebook, with menus for its axes and its statistic, and with zoom. With only `x`, a histogram."""
    return View(table, x, y, bins)
