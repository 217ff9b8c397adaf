"""Tables, and the ways to get one."""

from __future__ import annotations

import dataclasses
import html
import math
import operator
import os
import warnings
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Callable, Iterator, Literal, Mapping, Sequence, Union

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _frames, _native
from ._arrays import Array, Column, describe, from_pair, plain, to_pair
from ._check import Check
from ._clumps import Clump, clump_from, plane
from ._function import ChunkFunction, result_of
from ._grid import Grid
from ._learning import Report, report_of, settings_of
from ._ranking import Planes, Special, planes_from, special_from

if TYPE_CHECKING:
    import astropy.table
    import pandas
    from matplotlib.axes import Axes

Axis = Union[str, tuple[str, int], tuple[str, float, float, int]]
Path = Union[str, "os.PathLike[str]"]
Range = tuple[float, float]

_ALL_ROWS = 2**63 - 1
_DEFAULT_BINS = 256
_TRIAL_ROWS = 1024
_ROWS_SHOWN = 5


@dataclasses.dataclass(frozen=True)
class Stats:
    """Of the values that are not null. Without any, the extremes and quantiles are None, and the rest NaN."""

    count: int
    null: int
    min: float | None
    max: float | None
    mean: float
    std: float
    """The population's."""
    quantiles: tuple[float | None, ...] = ()


class Table:
    """Rows that the engine works on. Get one from open(), table() or query().

    A table never changes: define(), apply() and where() return another, and copy no rows. Wherever a column is wanted,
    any expression will do.
    """

    def __init__(self, state: _native.State) -> None:
        self._state = state

    @property
    def name(self) -> str:
        return self._state.name()

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """By name: the stored ones, and then the virtual ones."""
        return MappingProxyType({labels["name"]: Column(**labels) for labels in self._state.labels(None)})

    def __len__(self) -> int:
        return self._state.count()

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, expression: str) -> Array:
        """The values in all rows. A null is NaN among floats, NaT among times, and otherwise masked.

        A column that lies in memory or in a mapped file comes as a read-only view, which keeps the file open.
        """
        if not isinstance(expression, str):
            raise TypeError("a table is indexed by a column or an expression; where() picks rows")
        return self._read([expression])[0][1]

    def define(self, columns: Mapping[str, str] | None = None, /, **more: str) -> Table:
        """With virtual columns, each of which may use those before it: `define(distance="1000 / parallax")`."""
        state = self._state
        for name, expression in {**(columns or {}), **more}.items():
            state = state.with_virtual_column(name, _text(expression))
        return Table(state)

    def apply(self, name: str, function: Callable[..., Any], *inputs: str, dtype: DTypeLike = None,
              unit: str = "") -> Table:
        """With a column that `function` makes from chunks of the `inputs`, whenever it is needed.

        The function gets an array for each input, and returns one as long. A row's result must depend on that row
        alone, since chunks come in any order and on several threads. It is tried on the first rows at once, which
        gives the column's type unless `dtype` does. What it raises reaches whoever needed the column.
        """
        if not inputs:
            raise TypeError("apply() needs at least one input")
        self._state.require_unused(name)
        self._require_here("function")
        first = self._read(inputs, _TRIAL_ROWS)
        trial = result_of(function, name, [array.copy() for _, array in first])
        if dtype is not None:
            is_text = numpy.dtype(dtype).kind == "O"
            trial = plain(numpy.empty((0, *trial.shape[1:]), str if is_text else dtype), "dtype")
        column = describe(name, trial, unit=unit)
        chunkwise = ChunkFunction(function, [each for each, _ in first], column)
        return Table(self._state.with_function(dataclasses.asdict(column), chunkwise, inputs))

    def where(self, condition: str | ArrayLike) -> Table:
        """The rows where an expression is true, or where a mask is, which has a bool for each row."""
        if isinstance(condition, str):
            return Table(self._state.narrowed(condition))
        mask = plain(condition, "a mask")
        if mask.ndim != 1 or (mask.dtype != bool and len(mask)):
            raise TypeError(f"a mask has one bool for each row, and this is {mask.dtype} of the shape {mask.shape}")
        flags = numpy.ma.filled(mask.astype(bool, copy=False), False)  # type: ignore[no-untyped-call]
        return Table(self._state.with_mask(to_pair(flags, copy=False), len(flags)))

    def mask(self, condition: str) -> NDArray[numpy.bool_]:
        """For each row, whether the condition is true. Where it is null, it is not."""
        self._state.narrowed(condition)
        if not self._state.has_row_numbers():
            raise _native.Error(f"the rows of {self.name} have no fixed order, so they have no mask; use where(), or "
                                "copy() them")
        return numpy.array(numpy.ma.filled(self[condition], False), dtype=numpy.bool_)  # type: ignore[no-untyped-call]

    def bin(self, *axes: Axis, stat: str = "count", weight: str | None = None) -> Grid:
        """A statistic, such as "count", "mean(x)" or "median(x)", in the cells of a grid with numpy's edges.

        An axis is `(expression, low, high, bins)`. Without limits, as `(expression, bins)` or `expression`, it spans
        the values, which takes one more pass.
        """
        if not axes:
            raise TypeError("bin() needs at least one axis")
        whole = list(map(self._whole_axis, axes))
        pair, inside, outside, null = self._state.bin(whole, _text(stat), weight)
        values = from_pair(Column(stat, "float64"), pair).reshape([axis[3] for axis in whole])
        return Grid(values, tuple(numpy.linspace(low, high, bins + 1) for _, low, high, bins in whole),
                    tuple(self._label(axis[0]) for axis in whole),
                    stat if weight is None else f"{stat} weighted by {weight}", inside, outside, null)

    def stats(self, *expressions: str, quantiles: Sequence[float] = ()) -> dict[str, Stats]:
        """Of each expression, or else of every numeric column. Quantiles are exact, and so are integers."""
        names = list(map(_text, expressions)) or [name for name, column in self.columns.items() if column.is_number]
        return {name: Stats(*summary[:6], tuple(summary[6]))
                for name, summary in zip(names, self._state.summarise(names, list(quantiles)))}

    def special(self, condition: str, columns: Sequence[str] | None = None) -> Special:
        """Ranks the columns, and then pairs of them, by how well they tell the rows where `condition` is true from the
        rest."""
        return special_from(self._state.special(_text(condition), _names(columns)))

    def planes(self, columns: Sequence[str] | None = None) -> Planes:
        """Ranks pairs of numeric columns by their mutual information, on a sample."""
        return planes_from(self._state.planes(_names(columns)))

    def clumps(self, x: str, y: str, *, xlim: Range | None = None, ylim: Range | None = None,
               sky: bool = False) -> list[Clump]:
        """The peaks that stand out from their surroundings, the most significant first.

        By default they are sought in the bulk of the values. With `sky`, x and y are a longitude and a latitude.
        """
        return list(map(clump_from, self._state.clumps(plane(_text(x), _text(y), xlim, ylim, sky))))

    def wand(self, x: str, y: str, at: Clump | tuple[float, float], *, level: int = 0, xlim: Range | None = None,
             ylim: Range | None = None, sky: bool = False) -> str:
        """The condition, for where() or mask(), of a polygon around the clump at a place. Higher levels take more."""
        across, upwards = (at.x, at.y) if isinstance(at, Clump) else at
        return self._state.wand(plane(_text(x), _text(y), xlim, ylim, sky), across, upwards, level)

    def check(self) -> Check:
        """Looks for sentinels, duplicate ids, ids as floats, impossible coordinates, constant and empty columns."""
        return Check(self)

    def match(self, other: Table, radius: str, *, left: tuple[str, str] | None = None,
              right: tuple[str, str] | None = None, find: Literal["all", "best1", "best2", "best"] = "best1",
              keep: Literal["inner", "left", "right", "outer", "unmatched"] = "inner") -> Table:
        """Cross-matches on the sky within a radius such as "1arcsec", and adds the `separation` in arcsec.

        `left` and `right` are each table's right ascension and declination, by default found by UCD or name. `find` is
        every pair, the nearest for each row here, the nearest for each row of `other`, or one to one.
        """
        return _announced(self._state.match(_state_of(other), str(radius), find, keep, left or (), right or ()))

    def cluster(self, *on: str, method: Literal["hdbscan", "kmeans", "gmm"] = "hdbscan", clusters: int | None = None,
                min_size: int | None = None, neighbours: int | None = None, leaves: bool = False, scaled: bool = True,
                sample: int | None = None, seed: int = 0, name: str | None = None) -> tuple[Table, Report]:
        """With a column `cluster`, which counts from 1 for the largest and is null for noise, and its probability."""
        settings = settings_of(method, ("hdbscan", "kmeans", "gmm"), seed, scaled, leaves, sample=sample,
                               clusters=clusters, min_size=min_size, neighbours=neighbours)
        state, *report = self._state.learn(list(map(_text, on)), method, None, None, settings, name)
        return _announced(state), report_of(*report)

    def classify(self, *on: str, by: str | None = None, like: str | None = None,
                 method: Literal["forest", "neighbours"] = "forest", trees: int | None = None,
                 neighbours: int | None = None, scaled: bool = True, sample: int | None = None, seed: int = 0,
                 name: str | None = None) -> tuple[Table, Report]:
        """With columns `class` and `class_probability`, learnt from the rows where `by` is not null.

        With a condition `like` instead, `class` is true for rows like those that meet it.
        """
        if (by is None) == (like is None):
            raise TypeError("classify() needs either by= or like=")
        settings = settings_of(method, ("forest", "neighbours"), seed, scaled, sample=sample, trees=trees,
                               neighbours=neighbours)
        if like is not None:
            self._state.narrowed(_text(like))
            by = f"if({_native.quoted(like) if like in self.columns else like}, true, false)"
        state, *report = self._state.learn(list(map(_text, on)), method, _text(by), None if like is None else "false",
                                           settings, name)
        return _announced(state), report_of(*report)

    def copy(self, columns: Sequence[str] | None = None, *, limit: int | None = None) -> Table:
        """The rows, or the first `limit`, stored in the cache on this machine. It pulls a far table's rows here."""
        return _announced(self._state.copy(_names(columns), _row_limit(limit)))

    def export(self, file: Path, columns: Sequence[str] | None = None, *, overwrite: bool = False) -> None:
        """Writes the format that the suffix names, whole or not at all; or loads a `clickhouse://` table."""
        try:
            self._state.export(_path(file), _names(columns), overwrite)
        except _native.Error as error:
            error.args = (str(error).replace("; --force replaces it", "; overwrite=True replaces it"),)
            raise

    def to_pandas(self, columns: Sequence[str] | None = None, *, limit: int | None = None) -> pandas.DataFrame:
        """A copy, in which integers and bools with nulls have pandas's nullable types."""
        return _frames.to_pandas(self._read(_names(columns), _row_limit(limit)))

    def to_astropy(self, columns: Sequence[str] | None = None, *, limit: int | None = None) -> astropy.table.Table:
        """A copy, with units, UCDs and descriptions."""
        return _frames.to_astropy(self._read(_names(columns), _row_limit(limit)))

    def plot(self, x: str, y: str | None = None, *, stat: str = "count", bins: int = _DEFAULT_BINS,
             xlim: Range | None = None, ylim: Range | None = None, ax: Axes | None = None, log: bool | None = None,
             **style: Any) -> Axes:
        """Draws a map, or without `y` a histogram, as Grid.plot() does. By default it shows the bulk of the values.

        Limits that descend flip their axis.
        """
        given = [(x, xlim)] if y is None else [(x, xlim), (y, ylim)]
        ranges = [limits or self._first_range(expression) for expression, limits in given]
        axes = [(expression, min(limits), max(limits), bins) for (expression, _), limits in zip(given, ranges)]
        drawn = self.bin(*axes, stat=stat).plot(ax, log=log, **style)
        drawn.set(xlim=ranges[0], ylim=ylim if y is None else ranges[1])
        return drawn

    def __repr__(self) -> str:
        return f"<milliard.Table {self.name}: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        """A far table shows no rows, since each reading costs others."""
        first = self._read(None, _ROWS_SHOWN) if self._state.is_here() else []
        lines = [[f"<th>{html.escape(name)}</th>" for name in self.columns],
                 [f"<td><i>{html.escape(column.unit)}</i></td>" for column in self.columns.values()],
                 *([f"<td>{html.escape(_cell_text(cell))}</td>" for cell in row]
                   for row in zip(*(array for _, array in first)))]
        size = f"{len(self):,} rows, " if first else ""
        return (f"<p><b>{html.escape(self.name)}</b>: {size}{len(self.columns)} columns</p>"
                f"<table>{''.join('<tr>' + ''.join(line) + '</tr>' for line in lines)}</table>")

    def _read(self, expressions: Sequence[str] | None, limit: int = _ALL_ROWS) -> _frames.Columns:
        read = self._state.read(None if expressions is None else list(map(_text, expressions)), limit)
        return [(column := Column(**labels), from_pair(column, pair)) for labels, pair in read]

    def _require_here(self, what: str) -> None:
        if not self._state.is_here():
            raise _native.Error(f"{self.name} is not on this machine, so it takes no {what}; copy() the rows that you "
                                "need")

    def _label(self, expression: str) -> str:
        unit = self._state.labels([expression])[0]["unit"]
        return f"{expression} [{unit}]" if unit else expression

    def _first_range(self, expression: str) -> Range:
        return self._state.first_range(_text(expression))

    def _whole_axis(self, axis: Axis) -> tuple[str, float, float, int]:
        parts: Sequence[Any] = (axis, _DEFAULT_BINS) if isinstance(axis, str) else axis
        if not isinstance(parts, (tuple, list)) or len(parts) not in (2, 4) or not isinstance(parts[0], str):
            raise TypeError(f"an axis is (expression, low, high, bins), (expression, bins) or an expression, "
                            f"and not {axis!r}")
        if not 0 < (bins := operator.index(parts[-1])) <= _ALL_ROWS:
            raise ValueError(f"an axis cannot have {bins} bins")
        low, high = parts[1:3] if len(parts) == 4 else self._extremes(parts[0])
        return parts[0], float(low), float(high), bins

    def _extremes(self, expression: str) -> Range:
        """As numpy.histogram chooses them."""
        low, high = self._state.summarise([expression], [])[0][2:4]
        if low is None or high is None:
            return 0, 1
        if not (math.isfinite(low) and math.isfinite(high)):
            raise ValueError(f"{expression} has infinite values, so its axis needs limits")
        return (low, high) if low < high else (low - 0.5, high + 0.5)


def open(source: Path) -> Table:
    """Opens a file, a folder, a glob, a database or a URL, as the command line does: `"stars.fits#2"`."""
    return _announced(_native.open(_path(source)))


def table(data: Any, *, name: str = "table", copy: bool = True) -> Table:
    """A table of a dict of arrays or lists, a structured array, a pandas DataFrame or an astropy Table.

    With `copy=False` it uses contiguous arrays of numbers where they lie, and these must not change from then on.
    """
    columns = _frames.columns_of(data)
    return Table(_native.in_memory(name, len(columns[0][1]), [dataclasses.asdict(column) for column, _ in columns],
                                   [to_pair(array, copy) for _, array in columns]))


def query(adql: str, tables: Mapping[str, Table] | None = None, /, *, tap: str = "",
          nodes: Mapping[str, str] | None = None, **more: Table) -> Table:
    """Runs ADQL on tables that go by their keywords: `query("SELECT * FROM gaia WHERE g < 6", gaia=stars)`.

    With `tap`, the address or short name of a service, it runs there, and the tables are uploads. `nodes` gives
    the addresses for the prefixes of a query across archives.
    """
    states = {name: _state_of(each) for name, each in {**(tables or {}), **more}.items()}
    return _announced(_native.query(adql, states, tap, [f"{name}={url}" for name, url in (nodes or {}).items()]))


def _announced(state: _native.State) -> Table:
    for warning in state.warnings():
        warnings.warn(warning, stacklevel=3)
    return Table(state)


def _state_of(given: Any) -> _native.State:
    if not isinstance(given, Table):
        raise TypeError(f"a milliard.Table is needed, and not {type(given).__name__}; milliard.table() makes one")
    return given._state


def _text(expression: Any) -> str:
    if not isinstance(expression, str):
        raise TypeError(f"an expression is a text, and not {type(expression).__name__}")
    return expression


def _names(columns: Sequence[str] | None) -> list[str] | None:
    names = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
    if names == []:
        raise ValueError("at least one column is needed")
    return names


def _path(path: Path) -> bytes:
    return os.fsencode(os.path.expanduser(path))


def _row_limit(limit: int | None) -> int:
    if limit is not None and operator.index(limit) < 0:
        raise ValueError(f"the limit cannot be {limit}")
    return _ALL_ROWS if limit is None else min(operator.index(limit), _ALL_ROWS)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, numpy.floating):
        return "" if numpy.isnan(cell) else f"{cell:.7g}"
    text = "" if cell is numpy.ma.masked else str(cell)
    return text if len(text) <= 40 else text[:39] + "…"
