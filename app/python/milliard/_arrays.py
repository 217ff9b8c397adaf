"""Columns as numpy arrays, and the pairs of values and null flags that the engine exchanges."""

from __future__ import annotations

import datetime
import numbers
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._native import _Pair

Array = NDArray[Any]

_NEAREST_TIME_UNITS = {"Y": "D", "M": "D", "W": "D", "D": "D", "h": "s", "m": "s", "s": "s", "generic": "s", "ms": "ms",
                       "us": "us", "ns": "ns"}


@dataclass(frozen=True)
class Column:
    """What is known of a column without reading it."""

    name: str
    type: str
    """"bool", "int8" to "uint64", "float32", "float64", "string" or "time"."""
    unit: str = ""
    ucd: str = ""
    description: str = ""
    shape: tuple[int, ...] = ()
    """Of each cell; empty for a scalar."""
    time_unit: str = ""
    """Of a time, as numpy spells it."""

    @property
    def dtype(self) -> numpy.dtype[Any]:
        return numpy.dtype({"string": "O", "time": f"M8[{self.time_unit}]"}.get(self.type, self.type))

    @property
    def is_number(self) -> bool:
        return not self.shape and self.type not in ("string", "time")


def from_pair(column: Column, pair: _Pair) -> Array:
    """A null is NaN among floats, NaT among times, and otherwise masked."""
    values, nulls = pair
    array = numpy.array(values, dtype=object) if isinstance(values, list) else values
    array = array.reshape(-1, *column.shape)
    if column.type == "time":
        array = array.view(column.dtype.newbyteorder(array.dtype.byteorder))  # type: ignore[arg-type]
    if nulls is None or not nulls.any():
        return array
    nulls = nulls.reshape(array.shape)
    if column.type == "time":
        return numpy.where(nulls, numpy.datetime64("NaT"), array)
    return numpy.ma.MaskedArray(array, nulls)  # type: ignore[no-untyped-call]


def to_pair(array: Array, copy: bool) -> _Pair:
    """`array` comes from plain()."""
    mask = numpy.ma.getmaskarray(array) if numpy.ma.is_masked(array) else None  # type: ignore[no-untyped-call]
    nulls = None if mask is None else numpy.array(mask, order="C")
    values = numpy.asarray(array)
    if values.dtype.kind == "O":
        return values.ravel().tolist(), nulls
    if values.dtype.kind == "f" and nulls is not None:
        values, nulls, copy = numpy.where(nulls, values.dtype.type("nan"), values), None, False
    if values.dtype.kind == "M":
        missing = numpy.isnat(values) if nulls is None else numpy.isnat(values) | nulls
        values, nulls = values.view("int64"), numpy.ascontiguousarray(missing) if missing.any() else None
    if values.dtype.kind == "b":
        values, copy = values.view("uint8") != 0, False
    return numpy.array(values, order="C") if copy else numpy.require(values, requirements=["C", "A"]), nulls


def describe(name: str, array: Array, **labels: str) -> Column:
    """`array` comes from plain()."""
    kind = array.dtype.kind
    return Column(name, {"O": "string", "M": "time"}.get(kind, array.dtype.name), shape=array.shape[1:],
                  time_unit=numpy.datetime_data(array.dtype)[0] if kind == "M" else "", **labels)


def plain(values: Any, what: str) -> Array:
    """An array, perhaps masked, of a type that the engine has. Its objects are all texts."""
    array, nulls = _unwrapped(values)
    if array.ndim == 0:
        raise TypeError(f"{what} must have a value for each row, and is a single {type(values).__name__}")
    if array.dtype.kind in "OT":
        array, nulls = _typed(array.astype(object), nulls, what)
    kind = array.dtype.kind
    if kind == "S":
        array = numpy.char.decode(array, "utf-8", "replace").astype(object)
    elif kind == "U":
        array = array.astype(object)
    elif kind == "M" and numpy.datetime_data(array.dtype)[0] in _NEAREST_TIME_UNITS:
        array = array.astype(f"M8[{_NEAREST_TIME_UNITS[numpy.datetime_data(array.dtype)[0]]}]", copy=False)
    elif kind == "f" and array.dtype.itemsize <= 8:
        array = array.astype(f"f{max(array.dtype.itemsize, 4)}", copy=False)
    elif kind in "biu":
        array = array.astype(f"{kind}{array.dtype.itemsize}", copy=False)
    elif kind != "O":
        raise TypeError(f"{what} is of {array.dtype}, for which Milliard has no type")
    if nulls is None or not nulls.any():
        return array
    return numpy.ma.MaskedArray(array, nulls)  # type: ignore[no-untyped-call]


def blank(shape: tuple[int, ...], dtype: numpy.dtype[Any]) -> Array:
    """What lies under a mask."""
    return numpy.full(shape, "", object) if dtype.kind == "O" else numpy.zeros(shape, dtype)


def _unwrapped(values: Any) -> tuple[Array, Array | None]:
    """The bare values of numpy's, pandas's and astropy's containers, and their mask."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)):
        if isinstance(values.dtype, numpy.dtype):
            return numpy.asarray(values), None
        nulls = numpy.asarray(values.isna())
        if getattr(values.dtype, "tz", None) is not None:
            return numpy.asarray(pandas.DatetimeIndex(values).tz_convert(None)), None
        if values.dtype.kind in "biuf" and hasattr(values.dtype, "numpy_dtype"):
            dtype = values.dtype.numpy_dtype
            return values.to_numpy(dtype=dtype, na_value=dtype.type(0)), nulls
        return numpy.asarray(values.astype(object)), nulls
    time = sys.modules.get("astropy.time")
    if time and isinstance(values, time.Time):
        nulls, filled = numpy.array(values.mask), values.copy()
        if nulls.any():
            filled[nulls] = time.Time("2000-01-01", scale=values.scale)
        return numpy.asarray(filled.utc.datetime64), nulls
    if isinstance(values, (list, tuple)):
        # numpy would make floats of some lists of integers, and texts of mixed ones.
        return numpy.fromiter(values, object, len(values)), None
    mask = getattr(values, "mask", None) if isinstance(values, numpy.ndarray) else None
    array = numpy.asarray(getattr(values, "unmasked", values))
    return array, None if mask is None or array.dtype.names else numpy.broadcast_to(mask, array.shape)


def _typed(objects: Array, nulls: Array | None, what: str) -> tuple[Array, Array]:
    """Objects in the one type that holds them all, without rounding an integer."""
    pandas = sys.modules.get("pandas")
    blanks = {id(None), id(numpy.ma.masked), *((id(pandas.NA), id(pandas.NaT)) if pandas else ())}
    missing = numpy.array([id(each) in blanks or (isinstance(each, float) and each != each) for each in objects.flat],
                          dtype=bool).reshape(objects.shape)
    if nulls is not None:
        missing |= nulls
    present = objects[~missing].tolist()
    types = set(map(type, present))

    def all_are(*classes: type) -> bool:
        return bool(types) and all(issubclass(each, classes) for each in types)

    found: Array
    if objects.ndim == 1 and all_are(numpy.ndarray, list, tuple):
        return _stacked(present, missing, what)
    if all_are(str, bytes):
        found = numpy.array([each.decode(errors="replace") if isinstance(each, bytes) else each for each in present],
                            dtype=object)
    elif all_are(bool, numpy.bool_):
        found = numpy.array(present, dtype=bool)
    elif all_are(numbers.Integral):
        present = list(map(int, present))
        fitting = [each for each in map(numpy.iinfo, ("int64", "uint64"))
                   if each.min <= min(present) and max(present) <= each.max]
        if not fitting:
            raise OverflowError(f"the integers of {what} do not fit in 64 bits")
        found = numpy.array(present, dtype=fitting[0].dtype)
    elif all_are(numbers.Real) or not types:
        found = numpy.array(present, dtype=float)
    elif all_are(datetime.date, numpy.datetime64):
        found = numpy.array([each.astimezone(datetime.timezone.utc).replace(tzinfo=None)
                             if getattr(each, "tzinfo", None) else each for each in present], dtype="datetime64")
    else:
        names = " and ".join(sorted(each.__name__ for each in types))
        raise TypeError(f"{what} holds {names}, for which Milliard has no one type")
    array = blank(objects.shape, found.dtype)
    array[~missing] = found
    return array, missing


def _stacked(cells: list[Any], missing: Array, what: str) -> tuple[Array, Array]:
    """An array with one more dimension, from the cells of the rows that are not `missing`."""
    if len(set(map(len, cells))) > 1:
        raise ValueError(f"the cells of {what} differ in length")
    are_alike = all(isinstance(cell, numpy.ndarray) and cell.dtype == cells[0].dtype for cell in cells)
    joined = plain(numpy.ma.concatenate(cells) if are_alike  # type: ignore[no-untyped-call]
                   else [value for cell in cells for value in cell], what)
    joined = joined.reshape(len(cells), len(cells[0]), *joined.shape[1:])
    shape = (len(missing), *joined.shape[1:])
    array, nulls = blank(shape, joined.dtype), numpy.ones(shape, bool)
    array[~missing], nulls[~missing] = joined, numpy.ma.getmaskarray(joined)  # type: ignore[no-untyped-call]
    return array, nulls
