"""A user's function, as the engine calls it for each chunk of rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Callable

import numpy

from ._arrays import Array, Column, blank, describe, from_pair, plain, to_pair

if TYPE_CHECKING:
    from ._native import _Pair


def result_of(function: Callable[..., Any], name: str, chunks: list[Array]) -> Array:
    result = plain(function(*chunks), f"the result for {name!r}")
    if len(result) != len(chunks[0]):
        raise ValueError(f"the function for {name!r} got {len(chunks[0])} rows, and returned {len(result)}")
    return result


@dataclass(frozen=True)
class ChunkFunction:
    function: Callable[..., Any]
    inputs: list[Column]
    output: Column

    def __call__(self, rows: int, pairs: list[_Pair]) -> _Pair:
        result = result_of(self.function, self.output.name, list(map(from_pair, self.inputs, pairs)))
        return to_pair(self._in_own_type(result), copy=False)

    def _in_own_type(self, result: Array) -> Array:
        """Floats may be rounded to the column's type. Any other value must stay what it is."""
        wanted, given = self.output, describe(self.output.name, result)
        if given.shape != wanted.shape:
            raise ValueError(f"the cells of {wanted.name!r} have the shape {wanted.shape}, and the function returned "
                             f"{given.shape}")
        if result.dtype == wanted.dtype:
            return result
        values = numpy.asarray(result)
        nulls = numpy.ma.getmaskarray(result) | (values != values)  # type: ignore[no-untyped-call]
        made = blank(values.shape, wanted.dtype)
        present = values[~nulls]
        if present.size:
            kinds = {values.dtype.kind, wanted.dtype.kind}
            is_kept = kinds <= set("biuf") or kinds == {"M"}
            if is_kept:
                with numpy.errstate(all="ignore"):
                    made[~nulls] = changed = present.astype(wanted.dtype)
                    is_kept = wanted.dtype.kind == "f" or bool(
                        (changed == present).all() and (changed.astype(present.dtype) == present).all())
            if not is_kept:
                raise TypeError(f"the column {wanted.name!r} is of {wanted.type}, which cannot hold the {given.type} "
                                "that its function returned; give apply() a dtype")
        return numpy.ma.MaskedArray(made, nulls)  # type: ignore[no-untyped-call]
