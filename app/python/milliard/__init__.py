"""Bin, select, match and query tables of a billion rows, wherever they lie.

    stars = milliard.open("gaia.fits").define(distance="1000 / parallax")
    near = stars.where("0 < distance < 200")
    near.bin(("l", 0, 360, 360), ("b", -90, 90, 180), stat="mean(distance)")
"""

import atexit

from . import _libraries, _native, _programs  # noqa: F401
from ._arrays import Column
from ._check import Check, Finding
from ._clumps import Clump
from ._grid import Grid
from ._learning import Report
from ._native import Error
from ._ranking import Plane, Planes, Special, SpecialColumn, SpecialPair, Spread
from ._table import Stats, Table, open, query, table
from ._view import View, view
from ._window import Window, show

__all__ = ["Column", "Error", "Grid", "Report", "Stats", "Table", "View", "Window", "open", "query", "show", "table",
           "view"]
__all__ += ["Check", "Clump", "Finding", "Plane", "Planes", "Special", "SpecialColumn", "SpecialPair", "Spread"]
__version__ = _native.version

_programs.offer_parquet()
atexit.register(_native.end_calls)
