"""Loads Python's own copies of the libraries that the engine uses too.

A process gets only the first copy of a library. A Python such as conda's brings newer ones than the system has, and its
modules would no longer load once the engine had brought in the older. The engine works with either.
"""

import contextlib
import importlib

for _name in "_bz2", "_ctypes", "_lzma", "_sqlite3", "_ssl", "pyexpat", "zlib":
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)
