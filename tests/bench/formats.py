#!/usr/bin/env python3
"""Times importing text beside DuckDB, one column's statistics beside PostgreSQL, and second openings.

All run on two threads and take turns, and the ratios are printed as Markdown. It needs numpy, h5py, PostgreSQL,
GNU time, and about 20 GB of disk.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))
import postgresql  # noqa: E402

THREADS = 2

DUCKDB = f"""
import duckdb, sys, time
connection = duckdb.connect()
connection.execute("SET threads = {THREADS}; SET enable_progress_bar = false")
start = time.perf_counter()
connection.execute("CREATE TABLE t AS FROM read_csv(?)", [sys.argv[1]])
print(time.perf_counter() - start, connection.execute("SELECT count(*) FROM t").fetchone()[0])
"""


class Milliard:
    def __init__(self, program, folder):
        self.program = program
        self.cache = folder / "cache"

    def run(self, *words, threads=THREADS):
        """The answer, the seconds from start to exit, and the most memory that was resident, in MB."""
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", self.program, *map(str, words), "--threads", str(threads), "--json"],
                              capture_output=True, check=True, env={**os.environ, "MILLIARD_CACHE_DIR": self.cache})
        return json.loads(done.stdout), time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000

    def run_afresh(self, *words, **options):
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.run(*words, **options)


def write_survey_csv(file, copies):
    """Like an archive's export: ids, names, flags, counts, and floats of 8 and 17 digits, many of them missing."""
    random = numpy.random.default_rng(1)
    rows = 20_000
    columns = [random.integers(10**17, 6 * 10**18, rows).astype(str) for _ in range(2)]
    columns += [numpy.char.add("Gaia DR3 ", columns[0]), random.choice(["NOT_AVAILABLE", "VARIABLE"], rows)]
    columns += [random.normal(0, 100, rows).astype(str) for _ in range(12)]
    columns += [random.integers(0, 500, rows).astype(str) for _ in range(20)]
    columns += [random.choice(["true", "false"], rows) for _ in range(8)]
    for place in range(56):
        values = random.lognormal(0, 3, rows).astype("f4").astype(str)
        columns.append(numpy.where(random.random(rows) < place / 70, "", values))
    write_copies(file, columns, copies)


def write_short_csv(file, copies):
    random = numpy.random.default_rng(2)
    rows = 200_000
    write_copies(file, [numpy.char.mod(form, random.uniform(low, high, rows))
                        for form, low, high in [("%.5f", 0, 360), ("%.5f", -90, 90), ("%.2f", 5, 21), ("%d", 0, 99)]],
                 copies)


def write_copies(file, columns, copies):
    body = "".join(",".join(row) + "\n" for row in zip(*columns))
    with open(file, "w") as text:
        text.write(",".join(f"c{place}" for place in range(len(columns))) + "\n")
        for _ in range(copies):
            text.write(body)


def time_imports(milliard, options, folder):
    def write_demo(file, rows):
        milliard.run("demo", file, "--rows", rows)
        Path(f"{file}-metadata.json").unlink()

    print("| CSV | GB | Milliard, MB/s | DuckDB, MB/s | Ratio | Milliard's memory, MB |\n|---|---|---|---|---|---|")
    for name, write, size in [("19 columns of 17 digits", write_demo, 3_000_000),
                              ("the same, four times as long", write_demo, 12_000_000),
                              ("100 columns of all types, with nulls", write_survey_csv, 80),
                              ("4 columns of short numbers", write_short_csv, 200)]:
        file = folder / "table.csv"
        write(file, size)
        os.sync()
        ours, theirs, memory = [], [], 0
        for _ in range(options.rounds):
            answer, seconds, resident = milliard.run_afresh("info", file)
            ours.append(seconds)
            memory = max(memory, resident)
            seconds, rows = subprocess.check_output([options.duckdb_python, "-c", DUCKDB, file]).split()
            theirs.append(float(seconds))
            assert int(rows) == answer["tables"][0]["rows"]
        megabytes = file.stat().st_size / 1e6
        ours, theirs = statistics.median(ours), statistics.median(theirs)
        print(f"| {name} | {megabytes / 1000:.1f} | {megabytes / ours:.0f} | {megabytes / theirs:.0f} | "
              f"{theirs / ours:.2f} | {memory:.0f} |", flush=True)
        file.unlink()


def time_statistics(milliard, options, folder):
    rows, width, wanted = 10_000_000, 61, "c30"
    random = numpy.random.default_rng(3)
    file = folder / "wide.hdf5"
    record = numpy.dtype([("cells", ">i2"), ("values", [("bytes", ">i4"), ("value", ">f8")], width)])
    with postgresql.server(folder, shared_buffers="8GB", max_parallel_workers_per_gather=THREADS - 1) as address:
        def psql(*words):
            return [postgresql.program("psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", address, *words]

        columns = ", ".join(f"c{place} float8" for place in range(width))
        subprocess.run(psql("-c", f"CREATE UNLOGGED TABLE t ({columns})"), check=True)
        with h5py.File(file, "w") as native, \
                subprocess.Popen(psql("-c", "COPY t FROM STDIN BINARY"), stdin=subprocess.PIPE) as copy:
            datasets = [native.create_dataset(f"table/columns/c{place}/data", (rows,), "f8") for place in range(width)]
            copy.stdin.write(b"PGCOPY\n\xff\r\n\0" + bytes(8))
            for first in range(0, rows, 250_000):
                values = random.normal(size=(width, 250_000))
                for dataset, column in zip(datasets, values):
                    dataset[first:first + 250_000] = column
                records = numpy.empty(250_000, record)
                records["cells"], records["values"]["bytes"], records["values"]["value"] = width, 8, values.T
                copy.stdin.write(records.tobytes())
            copy.stdin.write(b"\xff\xff")
        subprocess.run(psql("-c", "CREATE EXTENSION pg_prewarm", "-c", "VACUUM (FREEZE, ANALYZE) t", "-c", "CHECKPOINT",
                            "-c", "SELECT pg_prewarm('t')"), check=True, stdout=subprocess.DEVNULL)
        os.sync()

        query = "SELECT count({0}), min({0}), max({0}), avg({0}), stddev_pop({0}) FROM t".format(wanted)
        ours, theirs = [], []
        for _ in range(options.rounds):
            # Of three in one session or process, the last counts, since the first also maps the pages.
            reply = subprocess.check_output(psql("-c", r"\timing on", *3 * ["-c", query]), text=True)
            theirs.append(float(re.findall(r"Time: ([\d.]+) ms", reply)[-1]))
            answer = milliard.run("stats", file, wanted, "--repeat", 3)[0]
            ours.append(1000 * answer["seconds"][-1])
            numpy.testing.assert_allclose([answer["columns"][0][key] for key in ("count", "min", "max", "mean", "std")],
                                          list(map(float, reply.splitlines()[0].split("|"))), rtol=1e-9)
    file.unlink()
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    print(f"\nStatistics of one of {width} columns of {rows:,} rows: {ours:.1f} ms, and PostgreSQL {theirs:.0f} ms; "
          f"ratio {theirs / ours:.0f}.\n", flush=True)


def time_openings(milliard, options, folder):
    native = folder / "t.hdf5"
    milliard.run("demo", native, "--rows", 3_000_000)
    for name in ("t.csv", "t.vot", "t.parquet", "t.fits"):
        milliard.run("convert", native, folder / name)
    subprocess.run(["gzip", "-1", "--keep", folder / "t.csv", folder / "t.fits"], check=True)
    with h5py.File(native) as source, h5py.File(folder / "deflated.h5", "w") as deflated:
        for name, group in source["table/columns"].items():
            if "indices" not in group:
                deflated.create_dataset(name, data=group["data"], chunks=(65536,), compression=1, shuffle=True)
    os.sync()

    def seconds_again(file, *words):
        return statistics.median(milliard.run(words[0], file, *words[1:])[1] for _ in range(5 * options.rounds))

    print("| File | First opening, s | On one thread, s | Second opening, ms | Against native | "
          "With statistics of a column |\n|---|---|---|---|---|---|")
    for name in ("t.csv", "t.csv.gz", "t.vot", "t.parquet", "t.fits.gz", "deflated.h5"):
        alone = milliard.run_afresh("info", folder / name, threads=1)[1]
        first = milliard.run_afresh("info", folder / name)[1]
        again = seconds_again(folder / name, "info")
        scanning = seconds_again(folder / name, "stats", "ra") / seconds_again(native, "stats", "ra")
        opening = again / seconds_again(native, "info")
        print(f"| {name} | {first:.1f} | {alone:.1f} | {1000 * again:.0f} | {opening:.2f} | {scanning:.2f} |",
              flush=True)


def main():
    parts = {"imports": time_imports, "statistics": time_statistics, "openings": time_openings}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="milliard")
    parser.add_argument("--duckdb-python", required=True, help="a Python that has DuckDB")
    parser.add_argument("--folder", help="where the files go")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        os.chmod(name, 0o755)
        for part in [options.only] if options.only else parts:
            parts[part](Milliard(options.program, Path(name)), options, Path(name))


if __name__ == "__main__":
    main()
