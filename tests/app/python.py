#!/usr/bin/python3
"""Runs the cases in python_cases/test_*.py, which hold the Python package of a build against numpy, pandas and astropy.

usage: python.py BUILD [PATTERN…]    where a pattern picks cases as after unittest's -k
"""

import importlib.util
import os
import sys
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "python_cases"
sys.path[:0] = [str(CASES), str(Path(__file__).parent.parent / "support")]

SKIPPED = 77


def main(build, *patterns):
    for name in "astropy", "h5py", "pandas", "matplotlib", "ipywidgets", "nbclient":
        if not importlib.util.find_spec(name):
            return f"{name} is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    package = str(Path(build).resolve() / "python")
    sys.path.insert(0, package)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    with tempfile.TemporaryDirectory() as folder:
        # The window's settings and Jupyter's files stay out of the user's home.
        os.environ.update({name: f"{folder}/{name}" for name in (
            "MILLIARD_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "IPYTHONDIR",
            "JUPYTER_DATA_DIR")})
        os.environ.update(PYTHONPATH=package, MILLIARD_BUILD_DIR=str(Path(build).resolve()), no_proxy="*")
        return 0 if unittest.TextTestRunner(verbosity=2).run(loader.discover(str(CASES))).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
