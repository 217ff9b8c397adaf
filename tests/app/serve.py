#!/usr/bin/python3
"""Runs the cases in serve_cases/test_*.py, which put other people's clients to `milliard serve`.

usage: serve.py MILLIARD [PATTERN…]    where a pattern picks cases as after unittest's -k
"""

import importlib.util
import os
import sys
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "serve_cases"
sys.path[:0] = [str(CASES), str(Path(__file__).parent.parent / "support")]

SKIPPED = 77


def main(program, *patterns):
    if not importlib.util.find_spec("pyvo"):
        return "pyvo is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    import node
    import served

    os.environ["no_proxy"] = "*"
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    cases = loader.discover(str(CASES))
    case = served.NodeCase
    with tempfile.TemporaryDirectory() as folder:
        case.program, case.folder = os.path.abspath(program), Path(folder)
        with node.server(case.program, *served.write_tables(case.folder), cwd=folder) as case.url:
            return 0 if unittest.TextTestRunner(verbosity=2, warnings="ignore").run(cases).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
