"""Whole tables from and to numpy, pandas and astropy. The last two are imported only when they are asked for."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Iterable, Mapping

import numpy

from ._arrays import Array, Column, describe, plain

if TYPE_CHECKING:
    import astropy.table
    import pandas

Columns = list[tuple[Column, Array]]


def columns_of(data: Any) -> Columns:
    columns = []
    for name, values in _items(data):
        array = plain(values, f"the column {name!r}")
        columns.append((describe(str(name), array, **_labels(values)), array))
    if not columns:
        raise ValueError("a table needs a column")
    first, rows = columns[0][0].name, len(columns[0][1])
    for column, array in columns:
        if len(array) != rows:
            raise ValueError(f"the column {column.name!r} has {len(array)} rows, and {first!r} has {rows}")
    return columns


def _items(data: Any) -> Iterable[tuple[Any, Any]]:
    pandas, astropy_table = sys.modules.get("pandas"), sys.modules.get("astropy.table")
    if isinstance(data, Mapping) or (pandas and isinstance(data, pandas.DataFrame)):
        return list(data.items())
    if astropy_table and isinstance(data, astropy_table.Table):
        return list(data.columns.items())
    if isinstance(data, numpy.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    raise TypeError("a table is made from a dict of arrays, a structured array, a pandas DataFrame or an astropy "
                    f"Table, and not from {type(data).__name__}")


def _labels(values: Any) -> dict[str, str]:
    if not type(values).__module__.startswith("astropy"):
        return {}
    unit = getattr(values, "unit", None)
    return {"unit": "" if unit is None else str(unit), "description": values.info.description or "",
            "ucd": str((values.info.meta or {}).get("ucd", ""))}


def to_pandas(columns: Columns) -> pandas.DataFrame:
    import pandas

    def series(array: Array) -> Any:
        values = numpy.asarray(array).astype(array.dtype.newbyteorder("="))
        mask = numpy.array(array.mask) if isinstance(array, numpy.ma.MaskedArray) else None
        if array.ndim > 1:
            return pandas.Series(list(array.copy()), dtype=object)
        if mask is None:
            return values
        if values.dtype.kind == "O":
            return numpy.where(mask, numpy.array(None), values)
        return (pandas.arrays.BooleanArray if values.dtype.kind == "b" else pandas.arrays.IntegerArray)(values, mask)

    return pandas.DataFrame({column.name: series(array) for column, array in columns})


def to_astropy(columns: Columns) -> astropy.table.Table:
    import astropy.table

    made = []
    for column, array in columns:
        kind = astropy.table.MaskedColumn if isinstance(array, numpy.ma.MaskedArray) else astropy.table.Column
        made.append(kind(array.astype(str) if column.type == "string" else array, name=column.name,
                         unit=column.unit or None, description=column.description or None,
                         meta={"ucd": column.ucd} if column.ucd else None, copy=True))
    return astropy.table.Table(made, copy=False)
