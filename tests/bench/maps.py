#!/usr/bin/env python3
"""Times an all-sky map beside healpy, and layers of arrows and ellipses beside vaex, and prints the ratios as Markdown.

All have two threads and take turns, and their answers are compared. It needs h5py and healpy, and 48 bytes of disk and
of free memory for each row.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import healpy
import numpy
from compare import THREADS, Peer

COLUMNS = ["ra", "dec", "x", "y", "vx", "vy"]
AXES = [["x", -20, 20, 32], ["y", -20, 20, 32]]
NSIDE = 256


def time_healpy(file, layout):
    ra, dec = (numpy.memmap(file, layout["type"], "r", layout["offsets"][name], layout["rows"]) for name in COLUMNS[:2])

    def count(first):
        # In pieces, whose temporary arrays are quicker than whole ones.
        part = slice(first, first + 4_000_000)
        return numpy.bincount(healpy.ang2pix(NSIDE, ra[part], dec[part], nest=True, lonlat=True), None, 12 * NSIDE**2)

    start = time.perf_counter()
    with ThreadPoolExecutor(THREADS) as pool:
        counts = sum(pool.map(count, range(0, len(ra), 4_000_000)))
    return {"seconds": time.perf_counter() - start, "sum": float(numpy.square(counts, dtype=float).sum())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of a build")
    parser.add_argument("--vaex", required=True, help="a Python that has vaex")
    parser.add_argument("--rows", default="1e8")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", help="where the table goes")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        file = f"{folder}/stars.hdf5"
        subprocess.run([options.build / "milliard", "demo", file, "--rows", options.rows, "--columns",
                        ",".join(COLUMNS)], check=True, stdout=subprocess.DEVNULL)
        vaex = Peer("vaex", options.vaex, file, COLUMNS)
        cases = {f"all-sky map, NSIDE {NSIDE}": ("sky", 0, "healpy", lambda: time_healpy(file, vaex.layout)),
                 "arrows, 32²": ("arrows", 1, "vaex", lambda: vaex.run({"axes": AXES, "arrows": ["vx", "vy"]})),
                 "ellipses, 32²": ("ellipses", 2, "vaex", lambda: vaex.run({"axes": AXES, "tensor": ["vx", "vy"]}))}
        print("| Case | Milliard | Peer |\n|---|---|---|")
        with subprocess.Popen([options.build / "tests/maps", file], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as milliard:
            for title, (line, compared, peer, run_peer) in cases.items():
                pairs = []
                for _ in range(options.rounds + 1):
                    print(line, file=milliard.stdin, flush=True)
                    ours, theirs = json.loads(milliard.stdout.readline()), run_peer()
                    numpy.testing.assert_allclose(ours["sums"][compared], theirs["sum"], rtol=1e-7)
                    pairs.append((ours["seconds"], theirs["seconds"]))
                # The first round warms both up.
                ours, theirs = (1000 * statistics.median(times) for times in zip(*pairs[1:]))
                print(f"| {title} | {ours:,.0f} ms | {peer}: {theirs:,.0f} ms, **{theirs / ours:.1f}×** |", flush=True)
        vaex.close()


if __name__ == "__main__":
    main()
