"""The programs that come with the package."""

import os
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "milliard"


def offer_parquet() -> None:
    """The engine looks for its helper beside the running program, which is Python."""
    helper = PROGRAM.with_name("milliard-parquet")
    if helper.exists():
        os.environ.setdefault("MILLIARD_PARQUET", str(helper))


def main() -> None:
    os.execv(PROGRAM, ["milliard", *sys.argv[1:]])
