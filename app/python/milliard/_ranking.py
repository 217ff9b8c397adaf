"""What Table.special() and Table.planes() return. Printed, each is the table that a script gives."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal

import numpy
from numpy.typing import NDArray

Standing = Literal["ordinary", "identifier", "defining"]
_STANDINGS: tuple[Standing, ...] = ("ordinary", "identifier", "defining")


@dataclasses.dataclass(frozen=True, eq=False)
class Spread:
    """How some rows lie in the bins of a column."""

    counts: NDArray[numpy.int64]
    null: int


@dataclasses.dataclass(frozen=True, eq=False)
class SpecialColumn:
    """Its bins have `edges` if it holds numbers, and are `texts` if it has a few of those. Other text is one bin."""

    name: str
    score: float
    """From 0, for no more than chance, to 1, for a column that tells of every row whether it is selected."""
    standing: Standing
    """Identifiers are listed after the ordinary columns, and those that define the selection last."""
    edges: NDArray[numpy.float64] = dataclasses.field(repr=False)
    texts: tuple[str, ...] = dataclasses.field(repr=False)
    selected: Spread = dataclasses.field(repr=False)
    rest: Spread = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True)
class SpecialPair:
    x: str
    y: str
    score: float
    gain: float
    """Over the better of its columns."""


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Special:
    """The numbers of rows that were compared, and the columns and pairs, the best first."""

    selected: int
    rest: int
    columns: tuple[SpecialColumn, ...]
    pairs: tuple[SpecialPair, ...]
    report: str

    def __repr__(self) -> str:
        return self.report


@dataclasses.dataclass(frozen=True)
class Plane:
    """The mutual information and Spearman's correlation of two columns, in the sampled rows that have both."""

    x: str
    y: str
    bits: float
    correlation: float
    rows: int


@dataclasses.dataclass(frozen=True, repr=False)
class Planes:
    """The planes with more structure than chance, the best first, and apart from them the near copies."""

    rows: int
    sampled: int
    planes: tuple[Plane, ...]
    copies: tuple[Plane, ...]
    report: str

    def __repr__(self) -> str:
        return self.report


def special_from(fields: dict[str, Any]) -> Special:
    columns = (SpecialColumn(name, score, _STANDINGS[standing], numpy.array(edges, numpy.float64), tuple(texts),
                             *(Spread(numpy.array(counts, numpy.int64), null) for counts, null in spreads))
               for name, score, standing, edges, texts, *spreads in fields["columns"])
    return Special(fields["selected"], fields["rest"], tuple(columns),
                   tuple(SpecialPair(*pair) for pair in fields["pairs"]), fields["report"])


def planes_from(fields: dict[str, Any]) -> Planes:
    return Planes(fields["rows"], fields["sampled"], tuple(Plane(*plane) for plane in fields["planes"]),
                  tuple(Plane(*plane) for plane in fields["copies"]), fields["report"])
