#!/usr/bin/python3
"""Keeps `milliard serve` busy with many clients at once, checks every answer against numpy, and watches its memory.

The clients are threads on the same machine. The figures are printed as Markdown, and the exit status is 1 if the
memory, the threads or the open files have grown. It needs numpy, astropy and requests.
"""

import argparse
import concurrent.futures
import io
import itertools
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy
import requests
from astropy.coordinates import angular_separation
from astropy.table import Table

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import node  # noqa: E402

CASES_OF_A_KIND = 100
UPLOADED_ROWS = 1000
PARTS = 6


class Sky:
    """Stars in no order. Its cases are each a path, parameters, an upload and the numbers that must come back."""

    def __init__(self, rows):
        self.random = numpy.random.default_rng(1)
        self.ra, self.mag = self.random.uniform(0, 360, rows), self.random.uniform(5, 20, rows)
        self.dec = numpy.degrees(numpy.arcsin(self.random.uniform(-1, 1, rows)))
        self.by_dec = numpy.argsort(self.dec)
        self.sorted_dec = self.dec[self.by_dec]

    def write(self, file):
        Table({"id": numpy.arange(len(self.ra)), "ra": self.ra, "dec": self.dec, "mag": self.mag}).write(file)

    def near(self, ra, dec, radius):
        ids = numpy.sort(self.by_dec[slice(*numpy.searchsorted(self.sorted_dec, [dec - radius, dec + radius]))])
        angles = map(numpy.radians, (self.ra[ids], self.dec[ids], ra, dec))
        return ids[numpy.degrees(angular_separation(*angles)) <= radius]

    def cone(self):
        ra, dec = self.random.uniform(0, 360), self.random.uniform(-90, 90)
        rows = [(star, self.ra[star], self.dec[star]) for star in self.near(ra, dec, 0.5)]
        return "/cone/stars", {"RA": ra, "DEC": dec, "SR": 0.5, "VERB": 1}, None, rows

    def count(self):
        limit = self.random.uniform(6, 20)
        kept = self.ra[self.mag < limit]
        query = f"SELECT COUNT(*), MAX(ra) FROM stars WHERE mag < {limit}"
        return "/tap/sync", {"QUERY": query}, None, [(len(kept), kept.max())]

    def match(self):
        picks = self.random.integers(0, len(self.ra), UPLOADED_ROWS)
        places = Table({"n": range(UPLOADED_ROWS), "lon": self.ra[picks] + 0.0005, "lat": self.dec[picks]})
        places.write(upload := io.BytesIO(), format="votable")
        rows = [(n, star) for n, lon, lat in places.iterrows() for star in self.near(lon, lat, 0.001)
                if self.mag[star] < 15]
        query = ("SELECT u.n, t.id FROM TAP_UPLOAD.c AS u JOIN stars AS t ON 1 = CONTAINS(POINT('ICRS', t.ra, t.dec), "
                 "CIRCLE('ICRS', u.lon, u.lat, 0.001)) WHERE t.mag < 15")
        return "/tap/sync", {"QUERY": query, "UPLOAD": "c,param:c"}, {"c": upload.getvalue()}, rows

    def job(self):
        limit = self.random.uniform(6, 8)
        bins = zip(*numpy.unique(numpy.floor(self.dec[self.mag < limit] / 10), return_counts=True))
        query = f"SELECT FLOOR(dec / 10) AS zone_, COUNT(*) FROM stars WHERE mag < {limit} GROUP BY zone_"
        return "/tap/async", {"QUERY": query, "PHASE": "RUN"}, None, list(bins)


def ask(url, case):
    """Returns the seconds that the right answer took."""
    path, parameters, files, wanted = case
    start = time.perf_counter()
    reply = requests.post(url + path, {"LANG": "ADQL", "RESPONSEFORMAT": "csv", **parameters}, files=files)
    if path == "/tap/async":
        job = reply.url
        while requests.get(job + "/phase").text in ("QUEUED", "EXECUTING"):
            requests.get(job, params={"WAIT": 1})
        reply = requests.get(job + "/results/result")
        requests.delete(job, allow_redirects=False)
    seconds = time.perf_counter() - start
    assert reply.status_code == 200, reply.text
    assert sorted(tuple(map(float, line.split(","))) for line in reply.text.splitlines()[1:]) == wanted, parameters
    return seconds


def usage(process):
    """Anonymous memory in MB, threads, and open or mapped files."""
    folder = Path(f"/proc/{process.pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    files = len(os.listdir(folder / "fd")) + (folder / "maps").read_text().count("(deleted)")
    return int(status["RssAnon"].split()[0]) * 1024 / 1e6, int(status["Threads"]), files


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/release/milliard")
    parser.add_argument("--rows", type=float, default=1e7)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    os.environ["no_proxy"] = "*"

    sky = Sky(int(options.rows))
    kinds = {"cone of 0.5°": sky.cone, "COUNT and MAX under a condition": sky.count,
             f"match of {UPLOADED_ROWS:,} uploaded positions": sky.match, "grouping, as a job": sky.job}
    cases = [(kind, make()) for _ in range(CASES_OF_A_KIND) for kind, make in kinds.items()]
    with tempfile.TemporaryDirectory() as folder:
        sky.write(f"{folder}/stars.fits")
        with node.process(options.program, f"{folder}/stars.fits") as (url, process):
            alone = [(kind, ask(url, case)) for kind, case in cases[:40]]
            end, samples = time.monotonic() + options.seconds, []

            def client(number):
                turns = itertools.islice(itertools.cycle(cases), 13 * number, None)
                return [(kind, ask(url, case))
                        for kind, case in itertools.takewhile(lambda _: time.monotonic() < end, turns)]

            with concurrent.futures.ThreadPoolExecutor(options.clients) as pool:
                clients = pool.map(client, range(options.clients))
                while time.monotonic() < end:
                    samples.append(usage(process))
                    time.sleep(0.1)
                together = list(itertools.chain(*clients))

    print(f"{len(together):,} answers to {options.clients} clients in {options.seconds:g} s, all right.\n")
    print("| Request | Alone, median | Together, median | Together, longest |\n|---|---|---|---|")
    for kind in kinds:
        first, second = ([1000 * seconds for name, seconds in times if name == kind] for times in (alone, together))
        print(f"| {kind} | {numpy.median(first):,.0f} ms | {numpy.median(second):,.0f} ms | {max(second):,.0f} ms |")
    medians = numpy.array([numpy.median(part, axis=0) for part in numpy.array_split(samples, PARTS)]).T
    print("\n| Median in each sixth of the run |" + "".join(f" {part + 1} |" for part in range(PARTS)))
    print("|---" * (PARTS + 1) + "|")
    for name, values in zip(["anonymous memory, MB", "threads", "open and temporary files"], medians):
        print(f"| {name} |" + "".join(f" {value:.0f} |" for value in values))
    # The first part warms it up. Threads and files come and go with the requests.
    return 1 if (medians[:, -1] - medians[:, 1] > [0.1 * medians[0, 1], options.clients, options.clients]).any() else 0


if __name__ == "__main__":
    sys.exit(main())
