#!/usr/bin/python3
"""Times `bin` from Python against the command line's scan of the same file, in turns, and compares their grids.

The command line reports only its scan. Python's time is that of the whole call, up to the finished numpy array. The
figures are printed as Markdown, and the exit status is 1 if a ratio of medians is above 1.05.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

TARGET = 1.05
SCANS_IN_A_TURN = 5
CASES = [(256, "count"), (1024, "count"), (256, "mean(g_mag)")]


def compare(program, file, table, bins, stat, turns):
    """Returns the median seconds of the command line and of Python. Each turn's first scan only warms up."""
    axes = [("l", 0, 360, bins), ("b", -90, 90, bins)]
    command = [program, "bin", file, "--stat", stat, "--repeat", str(SCANS_IN_A_TURN + 1), "--json",
               *(f"--axis={':'.join(map(str, axis))}" for axis in axes)]
    theirs, ours = [], []
    for _ in range(turns):
        printed = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        theirs += printed["seconds"][1:]
        table.bin(*axes, stat=stat)
        for _ in range(SCANS_IN_A_TURN):
            start = time.perf_counter()
            grid = table.bin(*axes, stat=stat)
            ours.append(time.perf_counter() - start)
        numpy.testing.assert_allclose(grid.values.ravel(), numpy.array(printed["values"], float), rtol=1e-9)
    return statistics.median(theirs), statistics.median(ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build/release")
    parser.add_argument("--rows", default="1e8")
    parser.add_argument("--file", type=Path, help="a demo table with l, b and g_mag, instead of a new one")
    parser.add_argument("--turns", type=int, default=7)
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build / "python"))
    import milliard

    program, ratios = arguments.build / "milliard", []
    with tempfile.TemporaryDirectory() as folder:
        file = arguments.file or Path(folder, "galaxy.hdf5")
        if not arguments.file:
            subprocess.run([program, "demo", file, "--rows", arguments.rows, "--columns", "l,b,g_mag"], check=True,
                           stdout=sys.stderr)
        table = milliard.open(file)
        print(f"| {len(table):,} rows | command line | Python | ratio |\n|---|---|---|---|")
        for bins, stat in CASES:
            theirs, ours = compare(program, file, table, bins, stat, arguments.turns)
            ratios.append(ours / theirs)
            print(f"| `{stat}` in {bins}² bins | {1e3 * theirs:.1f} ms | {1e3 * ours:.1f} ms | {ratios[-1]:.3f} |")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
