"""Peaks of the density in a plane or on the sky."""

from __future__ import annotations

import dataclasses
import math
from typing import Optional

Limits = Optional[tuple[float, float]]
Search = tuple[str, str, Limits, Limits, bool]


@dataclasses.dataclass(frozen=True)
class Clump:
    """A peak, and its core: the box in which it stands out most. On the sky, sizes are in degrees."""

    x: float
    y: float
    width: float
    height: float
    sigma: float
    """Its significance over its surroundings."""
    rows: int
    """In the core."""
    background: float
    """As many as the surroundings would put there."""


def clump_from(fields: list[float]) -> Clump:
    x, y, width, height, sigma, rows, background = fields
    return Clump(x, y, width, height, sigma, int(rows), background)


def plane(x: str, y: str, xlim: Limits, ylim: Limits, sky: bool) -> Search:
    for limits in xlim, ylim:
        if limits is not None and sky:
            raise ValueError("the sky takes no limits; where() narrows it")
        if limits is not None and not (math.isfinite(limits[1] - limits[0]) and limits[0] != limits[1]):
            raise ValueError(f"limits are two different finite numbers, and not {limits!r}")
    return x, y, xlim, ylim, sky
