#!/usr/bin/env python3
"""Times Milliard beside vaex and datashader on two threads, taking turns, and prints the ratios as Markdown.

It needs h5py, and 24 bytes of disk and of free memory for each row.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import h5py

THREADS = 2
COLUMNS = ["l", "b", "g_mag"]


def sky(side):
    return [["l", 0, 360, side], ["b", -90, 90, side]]


def lasso(round_number):
    """64 vertices in the disc. They move a little each round, so that nobody can reuse a mask."""
    vertices = []
    for angle in (2 * math.pi * step / 64 for step in range(64)):
        radius = 1 + 0.3 * math.sin(5 * angle)
        vertices += [40 + 0.001 * round_number + 20 * radius * math.cos(angle), 8 * radius * math.sin(angle)]
    return vertices


def cases(round_number):
    expressions = [["(l - 180) * cos(b * 0.017453292519943295)", -180, 180, 256], ["sqrt(b + 90)", 0, 14, 256]]
    return {
        "counts, 256²": {"axes": sky(256), "datashader": True},
        "counts, 1024²": {"axes": sky(1024), "datashader": True},
        "counts, 256², zoomed 16×": {"axes": [["l", 0, 22.5, 256], ["b", -5.625, 5.625, 256]], "datashader": True},
        "counts, 1024², zoomed 16×": {"axes": [["l", 0, 22.5, 1024], ["b", -5.625, 5.625, 1024]], "datashader": True},
        "mean of a third column, 256²": {"axes": sky(256), "mean": "g_mag"},
        "axes that are expressions, 256²": {"axes": expressions},
        "64-vertex lasso, then a histogram": {"axes": [["g_mag", 0, 25, 256]], "lasso": lasso(round_number)},
    }


class Milliard:
    def __init__(self, program, file):
        self.program = program
        self.file = file

    def command(self, *words):
        return [self.program, *words, "--threads", str(THREADS), "--json"]

    def ask(self, *words):
        return json.loads(subprocess.run(self.command(*words), check=True, stdout=subprocess.PIPE).stdout)

    def bin_words(self, case):
        words = ["bin", self.file] + [f"--axis={':'.join(map(str, axis))}" for axis in case["axes"]]
        if "mean" in case:
            words += ["--stat", f"mean({case['mean']})"]
        if "lasso" in case:
            words += ["--where", f"in_polygon(l, b, {case['lasso']})"]
        return words

    def run(self, case):
        # The first scan of a new process also maps the pages, which the peers have done before they are timed.
        answer = self.ask(*self.bin_words(case), "--repeat", "3")
        return {"seconds": answer["seconds"][-1], "sum": sum(value or 0 for value in answer["values"])}

    def read_seconds(self):
        return self.ask("bench", "scan", self.file, "-x", "l", "-y", "b", "--repeat", "3")["read_ms"] / 1000

    def peak_megabytes(self, case):
        """Of memory that is not a mapped file."""
        peak = 0
        with subprocess.Popen(self.command(*self.bin_words(case), "--repeat", "3"), stdout=subprocess.DEVNULL) as child:
            while child.poll() is None:
                lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
                peak = max([peak] + [int(line.split()[1]) for line in lines if line.startswith("RssAnon")])
                time.sleep(0.001)
        return peak / 1024


class Peer:
    def __init__(self, name, python, file, columns=COLUMNS):
        with h5py.File(file) as opened:
            data = {column: opened[f"table/columns/{column}/data"] for column in columns}
            offsets = {column: each.id.get_offset() for column, each in data.items()}
            self.layout = {"rows": len(data[columns[0]]), "type": data[columns[0]].dtype.str, "offsets": offsets}
        command = [python, Path(__file__).with_name("peer.py"), name, file, json.dumps(self.layout)]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                                      env=dict(os.environ, VAEX_NUM_THREADS=str(THREADS)))

    def run(self, case):
        print(json.dumps(case), file=self.child.stdin, flush=True)
        return json.loads(self.child.stdout.readline())

    def close(self):
        self.child.communicate()


def measure(milliard, peers, rounds):
    """The median seconds by case and contender. Round 0 warms everything up, and is not counted."""
    seconds = {}
    for round_number in range(rounds + 1):
        seconds.setdefault(("reading", "milliard"), []).append(milliard.read_seconds())
        for title, case in cases(round_number).items():
            ours = milliard.run(case)
            seconds.setdefault((title, "milliard"), []).append(ours["seconds"])
            for name, peer in peers.items():
                if name == "vaex" or name in case:
                    theirs = peer.run(case)
                    if not math.isclose(theirs["sum"], ours["sum"], rel_tol=1e-7):
                        raise SystemExit(f"{title}: {name}'s cells add up to {theirs['sum']}, ours to {ours['sum']}")
                    seconds.setdefault((title, name), []).append(theirs["seconds"])
    return {key: statistics.median(values[1:]) for key, values in seconds.items()}


def report(seconds):
    print("| Case | Milliard | vaex | datashader |\n|---|---|---|---|")
    for title in cases(0):
        ours = seconds[title, "milliard"]
        theirs = [f"{1000 * seconds[title, name]:,.0f} ms, **{seconds[title, name] / ours:.1f}×**"
                  if (title, name) in seconds else "" for name in ("vaex", "datashader")]
        print(f"| {title} | {1000 * ours:,.0f} ms | {' | '.join(theirs)} |")
    reading = seconds["reading", "milliard"]
    print(f"\nOnly reading the two columns takes {1000 * reading:,.0f} ms, "
          f"so counts at 256² run at {reading / seconds['counts, 256²', 'milliard']:.0%} of that speed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="a built milliard")
    parser.add_argument("--vaex", required=True, help="a Python that has vaex")
    parser.add_argument("--datashader", required=True, help="a Python that has datashader")
    parser.add_argument("--rows", type=float, default=2e8)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--data", type=Path, help="a folder in which to keep the tables; by default they are deleted")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        large, small = (Milliard(arguments.program, str(Path(arguments.data or scratch) / f"sky-{rows}.hdf5"))
                        for rows in (int(arguments.rows), int(arguments.rows) // 10))
        for milliard, rows in ((large, int(arguments.rows)), (small, int(arguments.rows) // 10)):
            if not Path(milliard.file).exists():
                milliard.ask("demo", milliard.file, "--rows", str(rows), "--columns", ",".join(COLUMNS))
        peers = {name: Peer(name, getattr(arguments, name), large.file) for name in ("vaex", "datashader")}
        report(measure(large, peers, arguments.rounds))
        for peer in peers.values():
            peer.close()
        case = cases(0)["counts, 1024²"]
        print(f"Beyond the mapping, counts at 1024² take {large.peak_megabytes(case):.0f} MiB, "
              f"and {small.peak_megabytes(case):.0f} MiB on a tenth of the rows.")


if __name__ == "__main__":
    main()
