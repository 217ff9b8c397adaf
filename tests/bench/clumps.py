#!/usr/bin/python3
"""Clicks the wand on each of the demo's clusters and streams, and scores what it takes by the column `component`.

Beside each score stands that of the best ellipse about the true members, which tells how much the plane allows. The
figures are printed as Markdown.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

CLUSTERS = [f"open {n}" for n in range(1, 17)] + [f"globular {n}" for n in range(1, 18)]
STREAMS = [f"stream {n}" for n in range(1, 9)] + ["tidal tails"]
PLANES = [("pmra", "pmdec", False, CLUSTERS), ("l", "b", True, CLUSTERS), ("Lz", "E", False, STREAMS)]


def best_ellipse(points, members):
    """Returns the members' middle, and the highest F1 of an ellipse of their shape about it."""
    middle = numpy.median(points[members], axis=0)
    offsets = points - middle
    distances = ((offsets @ numpy.linalg.inv(numpy.cov(points[members].T))) * offsets).sum(axis=1)
    near = distances < 25
    hits = numpy.cumsum(members[near][numpy.argsort(distances[near])])
    return tuple(middle), (2 * hits / (numpy.arange(1, len(hits) + 1) + members.sum())).max()


def score(milliard, table, x, y, sky, names):
    start = time.perf_counter()
    found = table.clumps(x, y, sky=sky)
    print(f"\n{x}, {y}: {len(found)} clumps in {time.perf_counter() - start:.2f} s\n")
    print("| Component | Purity | Completeness | F1 | F1 of the best ellipse | Seconds |\n|---|---|---|---|---|---|")
    points = numpy.column_stack([table[x], table[y]])
    for name in names:
        members = table.mask(f"component = '{name}'") & numpy.isfinite(points[:, 0])
        middle, best = best_ellipse(points, members)
        start = time.perf_counter()
        try:
            condition = table.wand(x, y, middle, sky=sky)
        except milliard.Error:
            condition = "false"
        seconds = time.perf_counter() - start
        taken = table.mask(condition)
        hits = (taken & members).sum()
        scores = hits / max(taken.sum(), 1), hits / members.sum(), 2 * hits / (taken.sum() + members.sum())
        print(f"| {name} | {' | '.join(f'{each:.2f}' for each in (*scores, best, seconds))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rows", default="3e6")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build / "python"))
    import milliard

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([arguments.build / "milliard", "demo", f"{folder}/demo.hdf5", "--rows", arguments.rows,
                        "--columns", "l,b,pmra,pmdec,Lz,E,component"], check=True, capture_output=True)
        for plane in PLANES:
            score(milliard, milliard.open(f"{folder}/demo.hdf5"), *plane)


if __name__ == "__main__":
    main()
