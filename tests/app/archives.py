#!/usr/bin/python3
"""Runs the cases in archive_cases/test_*.py, which share one DaCHS since that is slow to start.

usage: archives.py MILLIARD [PATTERN…]    where a pattern picks cases as after unittest's -k
"""

import os
import sys
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "archive_cases"
sys.path[:0] = [str(CASES), str(Path(__file__).parent.parent / "support")]
import dachs  # noqa: E402
from client import ClientCase  # noqa: E402

SKIPPED = 77


def main(program, *patterns):
    if not dachs.is_installed():
        return "DaCHS is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    cases = loader.discover(str(CASES))
    with dachs.server() as archive:
        ClientCase.program, ClientCase.archive = os.path.abspath(program), archive
        return 0 if unittest.TextTestRunner(verbosity=2).run(cases).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
