#!/usr/bin/python3
"""Times `milliard bin` on two ClickHouse shards against SQL written by hand for the same cells.

The figures are printed as Markdown, and the exit status is 1 if a grid costs more than 1.2 times the quickest statement
that gives its counts. It needs numpy and clickhouse-server.
"""

import argparse
import json
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import numpy

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import clickhouse  # noqa: E402

MOST_RATIO = 1.2
# The limits of l and b, and the bins along each.
GRIDS = [((0, 360), (-90, 90), 256), ((0, 360), (-90, 90), 1024), ((3.3, 351.7), (-61.3, 77.1), 300)]


def by_hand(across, up, bins):
    """Statements of a key and a count. Unlike a grid's, they leave the rows outside and the nulls uncounted."""
    where = f"l >= {across[0]} AND l < {across[1]} AND b >= {up[0]} AND b < {up[1]}"
    x, y = (f"({name} - {low}) * {bins / (high - low)!r}" for name, (low, high) in (("l", across), ("b", up)))
    narrowest = "UInt16" if bins <= 256 else "UInt32"
    keys = {"floats": f"toUInt32(floor({x}) * {bins} + floor({y}))",
            "narrow floats": f"to{narrowest}(floor({x}) * {bins} + floor({y}))",
            "narrow integers": f"to{narrowest}(toInt32({x}) * {bins} + toInt32({y}))"}
    return {name: f"SELECT {key} AS k, count() FROM stars WHERE {where} GROUP BY k" for name, key in keys.items()}


def time_by_hand(cluster, statement, bins):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    start = time.perf_counter()
    reply = direct.open(cluster.url + "/?wait_end_of_query=1", f"{statement} FORMAT RowBinary".encode()).read()
    groups = numpy.frombuffer(reply, [("key", "<u2" if "toUInt16" in statement else "<u4"), ("count", "<u8")])
    counts = numpy.zeros(bins * bins)
    counts[groups["key"]] = groups["count"]
    return time.perf_counter() - start, counts


def compare(program, cluster, across, up, bins, repeats):
    axes = [f"--axis={name}:{low}:{high}:{bins}" for name, (low, high) in (("l", across), ("b", up))]
    statements = by_hand(across, up, bins)
    ours, theirs = [], {name: [] for name in statements}
    for _ in range(repeats):
        grid = json.loads(subprocess.check_output([program, "bin", cluster.source("stars"), *axes, "--json"]))
        ours += grid["seconds"]
        for name, statement in statements.items():
            seconds, counts = time_by_hand(cluster, statement, bins)
            theirs[name].append(seconds)
            # A value on an edge may go to either side of it there.
            assert numpy.abs(counts - grid["values"]).sum() <= 1e-5 * grid["inside"], name
    best = min(theirs, key=lambda name: min(theirs[name]))
    ratio = min(ours) / min(theirs[best])
    print(f"| {bins}² of {across} × {up} | {min(ours):.3f} | {min(theirs[best]):.3f}, {best} | {ratio:.2f} |")
    return ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--rows", default="3e7")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    with clickhouse.cluster() as cluster:
        subprocess.run([options.program, "demo", cluster.source("stars"), "--rows", options.rows, "--columns", "l,b"],
                       check=True, stdout=subprocess.DEVNULL)
        for shard in 0, 1:
            cluster.sql("OPTIMIZE TABLE " + cluster.sql("SHOW TABLES LIKE 'milliard_part%'", shard), shard)
        print("| Grid | Milliard, s | By hand, s | Ratio |\n|---|---|---|---|")
        ratios = [compare(options.program, cluster, *grid, options.repeats) for grid in GRIDS]
    return 0 if max(ratios) <= MOST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
