#!/usr/bin/env python3
"""Times sky matches beside STILTS and astropy, and sorts, groups and medians beside DuckDB.

All have two cores and take turns, their answers are compared, and the ratios are printed as Markdown. It needs numpy,
h5py, astropy with scipy, STILTS, and about 20 GB of disk.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy
from astropy import units
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy.table import Table

THREADS = 2

# It holds the table in memory in its own format. Each line of its input is a statement to time, and one to check it.
DUCKDB = f"""
import duckdb, h5py, json, sys, time
connection = duckdb.connect()
connection.execute("SET threads = {THREADS}; SET enable_progress_bar = false")
arrays = {{name: group["data"][:] for name, group in h5py.File(sys.argv[1])["table/columns"].items()}}
connection.execute("CREATE TABLE t AS FROM arrays")
del arrays
print(flush=True)
for line in sys.stdin:
    timed, check = json.loads(line)
    start = time.perf_counter()
    connection.execute("CREATE TABLE result AS " + timed)
    seconds = time.perf_counter() - start
    answer = connection.execute(check).fetchone()
    connection.execute("DROP TABLE result")
    print(json.dumps([seconds, answer]), flush=True)
"""


def run(folder, *words, script=""):
    """What a program printed, the seconds from its start to its exit, and its most anonymous memory in GB."""
    shutil.rmtree(folder / "cache", ignore_errors=True)
    os.sync()
    (folder / "input").write_text(script)
    with (open(folder / "input") as lines, open(folder / "output", "w") as output,
          open(folder / "errors", "w") as errors):
        start, most = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, words)), stdin=lines, stdout=output, stderr=errors, cwd=folder,
                                   env={**os.environ, "MILLIARD_CACHE_DIR": folder / "cache"})
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                most = max(most, int(line.split()[1]) if line.startswith("RssAnon") else 0)
            time.sleep(0.005)
        seconds = time.perf_counter() - start
    assert process.returncode == 0, (folder / "errors").read_text()
    return (folder / "output").read_text(), seconds, most * 1024 / 1e9


def write_native(file, columns):
    with h5py.File(file, "w") as native:
        for name, values in columns.items():
            native.create_dataset(f"table/columns/{name}/data", data=values)


def catalogues(rows, other_rows):
    """Both are even on the sky and in no order. Half of the second are stars of the first, measured to 0.3 arcsec."""
    random = numpy.random.default_rng(1)

    def sky(count):
        return {"id": numpy.arange(count), "ra": random.uniform(0, 360, count),
                "dec": numpy.degrees(numpy.arcsin(random.uniform(-1, 1, count)))}

    first, second = sky(rows), sky(other_rows)
    shared = random.choice(rows, other_rows // 2, replace=False)
    dec = numpy.clip(first["dec"][shared] + random.normal(0, 0.3 / 3600, len(shared)), -90, 90)
    east = random.normal(0, 0.3 / 3600, len(shared)) / numpy.cos(numpy.radians(dec))
    second["ra"][::2], second["dec"][::2] = (first["ra"][shared] + east) % 360, dec
    return first, second


def time_matches(options, folder):
    def match():
        return run(folder, options.program, "match", "a.fits", "b.fits", "ours.fits", "--radius", "1arcsec", "--force",
                   "--threads", THREADS, "--json")

    def pairs_in(name):
        rows = fits.getdata(folder / name, -1)
        return sorted(zip(rows["id_1"].tolist(), rows["id_2"].tolist()))

    def write(*sizes):
        tables = catalogues(*sizes)
        for name, columns in zip(("a.fits", "b.fits"), tables):
            Table(columns, copy=False).write(folder / name, overwrite=True)
        return tables

    tables = write(2_000_000, 2_000_000)
    times = {"Milliard": [], "STILTS": [], "astropy": []}
    for _ in range(options.rounds):
        times["Milliard"].append(match()[1])
        times["STILTS"].append(run(folder, "stilts", "tskymatch2", "in1=a.fits", "in2=b.fits", "out=theirs.fits",
                                   "ra1=ra", "dec1=dec", "ra2=ra", "dec2=dec", "error=1", "find=best1")[1])
        first, second = (SkyCoord(table["ra"], table["dec"], unit="deg") for table in tables)
        start = time.perf_counter()
        nearest, separation, _ = first.match_to_catalog_sky(second)
        times["astropy"].append(time.perf_counter() - start)
    matched = numpy.flatnonzero(separation <= 1 * units.arcsec)
    assert pairs_in("ours.fits") == pairs_in("theirs.fits") == list(zip(matched.tolist(), nearest[matched].tolist()))

    small = statistics.median(times["Milliard"])
    print(f"| 2e6 × 2e6, {len(matched):,} pairs | Seconds | Ratio |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {statistics.median(seconds):.2f} | {statistics.median(seconds) / small:.1f} |", flush=True)

    write(100_000_000, 10_000_000)
    runs = [match() for _ in range(options.rounds)]
    large = statistics.median(seconds for _, seconds, _ in runs)
    print(f"\n1e8 × 1e7, {json.loads(runs[0][0])['rows']:,} pairs: {large:.1f} s, {large / 1.1e8 / (small / 4e6):.2f} "
          f"times the cost per row, and {max(memory for _, _, memory in runs):.2f} GB of anonymous memory.\n")
    for file in folder.glob("*.fits"):
        file.unlink()


def time_analysis(options, folder):
    rows = int(options.rows)
    random = numpy.random.default_rng(2)
    write_native(folder / "t.hdf5", {"id": numpy.arange(rows), "x": random.normal(size=rows),
                                     "few": random.integers(0, 1000, rows, "i4") * 7919,
                                     "many": random.integers(0, rows // 100, rows) * 1_000_003,
                                     "most": random.integers(0, rows // 4, rows) * 1_000_003})
    # Each has our line, DuckDB's statement, and a number of one row of the result in our words and in DuckDB's.
    cases = [("sort by a float", "sort by x", "FROM t ORDER BY x", "id", "id"),
             ("sort by an integer, then a float", "sort by few, x", "FROM t ORDER BY few, x", "id", "id")]
    cases += [(f"count and mean of {groups:,} groups", f"group by {key} giving count, mean(x)",
               f"SELECT {key}, count(*), avg(x) AS m FROM t GROUP BY {key} ORDER BY {key}", "mean_x", "m")
              for key, groups in [("few", 1000), ("many", rows // 100), ("most", rows // 4)]]
    cases += [(f"median of {groups:,} groups", f"group by {key} giving median(x)",
               f"SELECT {key}, median(x) AS m FROM t GROUP BY {key} ORDER BY {key}", "median_x", "m")
              for key, groups in [("few", 1000), ("many", rows // 100)]]

    with subprocess.Popen([options.duckdb_python, "-c", DUCKDB, folder / "t.hdf5"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True, cwd=folder) as duckdb:
        def compare(name, ours, read, timed, check):
            our_times, their_times = [], []
            for _ in range(options.rounds):
                printed, seconds, memory = ours()
                our_times.append(seconds)
                shutil.rmtree(folder / "cache", ignore_errors=True)
                os.sync()
                print(json.dumps([timed, check]), file=duckdb.stdin, flush=True)
                seconds, answer = json.loads(duckdb.stdout.readline())
                their_times.append(seconds)
                numpy.testing.assert_allclose(read(printed), answer[0], rtol=1e-9)
            seconds, theirs = statistics.median(our_times), statistics.median(their_times)
            print(f"| {name} | {seconds:.2f} | {theirs:.2f} | {theirs / seconds:.1f} | {memory:.2f} |", flush=True)

        duckdb.stdout.readline()
        print(f"| {rows:,} rows | Milliard, s | DuckDB, s | Ratio | Anonymous memory, GB |\n|---|---|---|---|---|")
        for name, line, statement, our_column, their_column in cases:
            script = f"open t.hdf5 bare\n{line} bare\ntop 778 by 0 bare\nexport - columns {our_column}"
            compare(name, lambda: run(folder, options.program, "run", "-", "--threads", THREADS, script=script),
                    lambda printed: float(printed.split()[-1]), statement,
                    f"SELECT {their_column} FROM result WHERE rowid = 777")
        compare("median", lambda: run(folder, options.program, "stats", "t.hdf5", "x", "--quantiles", "0.5",
                                      "--threads", THREADS, "--json"),
                lambda printed: json.loads(printed)["columns"][0]["quantiles"][0], "SELECT median(x) FROM t",
                "FROM result")


def main():
    parts = {"matches": time_matches, "analysis": time_analysis}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="milliard")
    parser.add_argument("--duckdb-python", required=True, type=os.path.abspath,
                        help="a Python that has DuckDB and h5py")
    parser.add_argument("--folder", help="where the files go")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=float, default=1e8, help="of the table that is sorted and grouped")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        for part in [options.only] if options.only else parts:
            parts[part](options, Path(name))


if __name__ == "__main__":
    main()
