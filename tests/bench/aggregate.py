#!/usr/bin/env python3
"""Times `milliard aggregate` with and without phantoms and beside DuckDB's GROUPING SETS, and judges its plans.

All have two cores and take turns, their answers are compared, and the figures are printed as Markdown. It needs numpy,
h5py, and 2 GB of disk.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy

from workbench import DUCKDB, THREADS, run, write_native

QUERY_SETS = [["A", "B", "C", "D"], ["AB", "BC", "BD", "CD"]]


def uniform(rows):
    """Independent keys in no order, of 60 values each."""
    random = numpy.random.default_rng(1)
    return {name: random.integers(0, 60, rows, "i4") * 7919 for name in "ABCD"}


def combinations(random, count):
    """Like the addresses and ports of connections: keys that have many values, but few of their combinations."""
    return {name: random.integers(0, 2**31, values, "i4")[random.integers(0, values, count)]
            for name, values in zip("ABCD", (550, 700, 1500, 400))}


def correlated(rows):
    """3,000 combinations, evenly and in no order, like the paper's random data."""
    random = numpy.random.default_rng(2)
    picks = random.integers(0, 3000, rows, "i4")
    return {name: values[picks] for name, values in combinations(random, 3000).items()}


def clustered(rows):
    """Packets of 20,000 connections. They come in flows of 30 on average, of which about four are open at a time."""
    random = numpy.random.default_rng(3)
    lengths = random.geometric(1 / 30, rows // 25)
    picks = numpy.repeat(random.integers(0, 20_000, len(lengths), "i4"), lengths)[:rows]
    picks = random.permuted(picks.reshape(-1, 100), axis=1).ravel()
    return {name: values[picks] for name, values in combinations(random, 20_000).items()}


DATA = {"uniform": uniform, "correlated": correlated, "clustered": clustered}


def aggregate(options, folder, queries, *flags):
    """The report, and the seconds from the program's start to its exit."""
    keys = [word for query in queries for word in ("--by", ",".join(query))]
    printed, seconds, _ = run(folder, options.program, "aggregate", "t.hdf5", *keys, *flags, "--threads", THREADS,
                              "--json")
    return json.loads(printed), seconds


def judge_plans(options, folder, data):
    write_native(folder / "t.hdf5", DATA[data](4_000_000))
    print(f"## {data}\n", flush=True)
    subprocess.run([Path(options.program).parent / "tests/plans", folder / "t.hdf5"], check=True)


def time_phantoms(options, folder, data):
    def cost(report):
        return report["probes"] * report["plan"]["probe_ns"] + report["evictions"] * report["plan"]["eviction_ns"]

    write_native(folder / "t.hdf5", DATA[data](int(options.rows)))
    print(f"| {data} | M | Phantoms | Chosen plan, s | No phantoms, s | Ratio | Of counted costs |")
    print("|---" * 7 + "|")
    for queries in QUERY_SETS:
        for memory in ["16K", "64K", "256K", "1M"]:
            sides = [[], ["--no-phantoms"]]
            runs = []
            for turn in range(options.rounds):
                # Neither always goes first.
                step = -1 if turn % 2 else 1
                runs.append([aggregate(options, folder, queries, "--memory", memory, *flags)
                             for flags in sides[::step]][::step])
            (chosen, _), (plain, _) = runs[-1]
            assert chosen["results"] == plain["results"]
            ours, theirs = (statistics.median(seconds for _, seconds in side) for side in zip(*runs))
            ratio = statistics.median(without[1] / with_them[1] for with_them, without in runs)
            phantoms = " ".join("".join(table["by"]) for table in chosen["plan"]["tables"] if table["phantom"])
            plain["plan"] = chosen["plan"]
            print(f"| {' '.join(queries)} | {memory} | {phantoms or 'none'} | {ours:.2f} | {theirs:.2f} "
                  f"| {ratio:.2f} | {cost(plain) / cost(chosen):.1f} |", flush=True)
    print()


def time_duckdb(options, folder, data):
    rows = int(options.rows)
    write_native(folder / "t.hdf5", {**DATA[data](rows), "x": numpy.random.default_rng(4).random(rows, "f4")})
    with subprocess.Popen([options.duckdb_python, "-c", DUCKDB, folder / "t.hdf5"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, cwd=folder) as duckdb:
        duckdb.stdout.readline()
        print(f"| {data} | Statistics | Milliard, s | DuckDB, s | Ratio |\n" + "|---" * 5 + "|")
        for queries in QUERY_SETS:
            sets = ", ".join(f"({', '.join(query)})" for query in queries)
            for ours, theirs in [(["count"], "count(*) AS s"), (["count", "mean(x)"], "count(*), avg(x) AS s")]:
                statement = f"SELECT A, B, C, D, {theirs} FROM t GROUP BY GROUPING SETS ({sets})"
                times = []
                for _ in range(options.rounds):
                    report, seconds = aggregate(options, folder, queries, *(f"--stat={name}" for name in ours))
                    print(json.dumps([statement, "SELECT count(*), sum(s * s) FROM result"]), file=duckdb.stdin,
                          flush=True)
                    their_seconds, answer = json.loads(duckdb.stdout.readline())
                    values = [row[-1] for result in report["results"] for row in result["rows"]]
                    numpy.testing.assert_allclose([len(values), float(sum(value**2 for value in values))],
                                                  list(map(float, answer)), rtol=1e-9)
                    times.append((seconds, their_seconds))
                seconds, their_seconds = map(statistics.median, zip(*times))
                print(f"| {' '.join(queries)} | {', '.join(ours)} | {seconds:.2f} | {their_seconds:.2f} "
                      f"| {their_seconds / seconds:.1f} |", flush=True)
    print()


def weigh_stream(options, folder, data):
    rows_of_a_window = 10_000
    rows = ["," + ",".join(map(str, row)) + "\n" for row in zip(*DATA[data](rows_of_a_window).values())]
    for windows in (300, 3000):
        text = "minute,A,B,C,D\n" + "".join(str(minute).join(["", *rows]) for minute in range(windows))
        printed, _, memory = run(folder, options.program, "aggregate", "-", *(f"--by={key}" for key in QUERY_SETS[0]),
                                 "--window", "minute", "--json", script=text)
        assert [json.loads(line)["aggregated"] for line in printed.splitlines()] == [rows_of_a_window] * windows
        print(f"A {data} stream of {windows:,} windows of {rows_of_a_window:,} rows: {1000 * memory:.0f} MB of "
              "anonymous memory.", flush=True)


def main():
    parts = {"plans": judge_plans, "phantoms": time_phantoms, "duckdb": time_duckdb, "stream": weigh_stream}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="milliard, in its build folder")
    parser.add_argument("--duckdb-python", required=True, type=os.path.abspath,
                        help="a Python that has DuckDB and h5py")
    parser.add_argument("--folder", help="where the files go")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--rows", type=float, default=1e8, help="of the tables that are timed")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--data", choices=DATA)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        for part in [options.only] if options.only else parts:
            for data in [options.data] if options.data else DATA:
                parts[part](options, Path(name), data)


if __name__ == "__main__":
    main()
