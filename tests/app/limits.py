#!/usr/bin/python3
"""Each limit of docs/limits.md that a small input can pass is refused by name, under caps on memory and CPU time.

usage: limits.py MILLIARD
"""

import contextlib
import gzip
import http.server
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import h5py
from astropy.io import fits

MIB = 1 << 20
CAPS = ["prlimit", f"--data={400 * MIB}", "--cpu=10"]


class Endless(http.server.BaseHTTPRequestHandler):
    """A service whose reply, or whose redirects under /loop, never end."""

    def do_GET(self):
        self.send_response(307 if self.path.startswith("/loop") else 200)
        self.send_header("Location", self.path)
        self.end_headers()
        with contextlib.suppress(OSError):
            while not self.path.startswith("/loop"):
                self.wfile.write(bytes(MIB))

    def log_message(self, *_):
        pass


def listed(pattern, count, gap=","):
    return gap.join(pattern.format(number) for number in range(count))


def sparse(name, start, size):
    with open(name, "wb") as file:
        file.write(start)
        file.truncate(size)


def votable(name, table):
    Path(name).write_text(f"<VOTABLE><RESOURCE><TABLE>{table}</TABLE></RESOURCE></VOTABLE>")


def write_files():
    Path("t.csv").write_text("x,y,name\n" + listed("{0},{0}.5,n{0}\n", 1001, ""))
    Path("long.csv").write_text("x\n" + listed("{}\n", 100_001, ""))
    Path("wide.csv").write_text(listed("c{}", 20_001) + "\n" + listed("{}", 20_001) + "\n")
    Path("planes.csv").write_text("".join(listed(cell, 4001) + "\n" for cell in ("c{}", "{}", "{}1", "{}2")))
    Path("cell.csv.gz").write_bytes(gzip.compress(b"x,y\n1," + b"a" * (16 * MIB + 1) + b"\n", 1))
    votable("wide.vot", listed("<FIELD name='c{}' datatype='int'/>", 20_001, ""))
    votable("cell.vot", "<FIELD name='x' datatype='double' arraysize='1000000000'/>")
    votable("deep.vot", "<GROUP>" * 200 + "</GROUP>" * 200)
    with h5py.File("long.h5", "w") as file:
        file.create_dataset("x", (2**40 + 1,), "f8", chunks=(1024,))
    with h5py.File("cell.h5", "w") as file:
        file.create_dataset("x", (3,), "f8")
        file.create_dataset("cube", (3, 2 * MIB + 1), "f8", chunks=(1, 1024))
    image = fits.Header(dict(SIMPLE=True, BITPIX=8, NAXIS=2, NAXIS1=16_385, NAXIS2=16_384))
    sparse("image.fits", image.tostring().encode(), 2880 * 94_000)
    Path("header.fits").write_bytes(image.tostring(endcard=False).encode() + b" " * (65 * MIB))
    sparse("large.mil", b"list\n", 256 * MIB + 1)
    sparse("large.milliard", b"{", 256 * MIB + 1)
    os.mkdir("many")
    for number in range(50_001):
        os.link("t.csv", f"many/{number}.csv")


def command(text):
    return text.split(), ""


def script(*lines, table="t.csv"):
    return ["run", "-"], "\n".join([f"open {table} bare", *lines]) + "\n"


def query(text):
    return script(f'query "{text}"')


def cases(service):
    """Arguments and standard input, and what the refusal must say."""
    one_axis = "--axis x:0:1:2"
    return [
        (command("stats long.h5"), "limit of 1099511627776 rows"),
        (command("demo out.h5 --rows 2e12"), "1,099,511,627,776"),
        (script("unlock", "append 1099511627776"), "at most 1,099,511,627,776"),
        (command("stats wide.csv"), "limit of 20000"),
        (command("stats wide.vot"), "limit of 20000"),
        (command("stats cell.csv.gz"), "limit of 16 MiB"),
        (command("stats cell.vot"), "above the limit"),
        (command("stats cell.h5 cube[0]"), "larger than 16 MiB"),
        (command("stats header.fits"), "limit of 64 MiB"),
        (command("stats deep.vot"), "limit of 200"),
        (command("stats many"), "limit of 50,000 files"),
        (script("column c = " + "1" * (16 * MIB + 1)), "at most 16777216 bytes"),
        (script("column c = x" + " + x" * 1000), "more than 1000 deep"),
        (script("column c = " + "(" * 100_000 + "x" + ")" * 100_000), "more than 1000 deep"),
        (script("column d0 = x", *(f"column d{n + 1} = d{n} * d{n}" for n in range(60))), "more than 200000 parts"),
        (script(f"select s x in ({listed('{}', 200_000)})"), "more than 200000 parts"),
        (query("SELECT x FROM t" + " " * (4 * MIB)), "longer than 4 MiB"),
        (query("SELECT " + "(" * 201 + "x" + ")" * 201 + " FROM t"), "more than 200 deep"),
        (query("SELECT * FROM " + listed("t AS t{}", 501)), "more than 500 tables"),
        (query("WITH w0 AS (SELECT x FROM t), " + ", ".join(
            f"w{n + 1} AS (SELECT x FROM w{n} UNION ALL SELECT x FROM w{n})" for n in range(40)
        ) + " SELECT x FROM w40"), "more than 500 tables"),
        (query(f"SELECT t0.x FROM {listed('t AS t{}', 17)} WHERE XMATCH({listed('t{}(1)', 17)}) < 3"),
         "up to 16 tables"),
        (script("resolve M 1"), "limit of 256 MiB"),
        (command(f"stats {service}/loop"), "redirects more than 10 times"),
        (script(f"select s in_polygon(x, y, [{listed('{0},{0}1', 2001)}])", "translate s to adql"), "2000 vertices"),
        (script(f"select s in_polygon(x, y, [{listed('{0},{0}1', 100_001)}])"), "100000 vertices"),
        (script("select s in_polygon(x, y, [0, 0, 1, 0, 0, 1e151])"), "1e150"),
        (command("bin t.csv " + listed(one_axis, 17, " ")), "1 to 16 axes"),
        (command("bin t.csv --axis x:0:1:8192 --axis y:0:1:8193"), "67,108,864 cells"),
        (command("bin t.csv --axis x:0:1:8192 --axis y:0:1:8192 --stat corr(x,y) --threads 4"), "the limit is 8"),
        (command("bin t.csv --axis x:1:1.000000000000001:100"), "narrow"),
        (command("plot t.csv -x name -o out.png"), "1,000 different values"),
        (command("aggregate t.csv " + listed("--by x", 65, " ")), "1 to 64 group-bys"),
        (command("aggregate t.csv " + listed("--by x+{}", 33, " ")), "32 different keys"),
        (command("aggregate t.csv --by x " + listed("--stat sum(y+{})", 65, " ")), "64 statistics"),
        (command("aggregate t.csv --by x --memory 2G"), "1073741824"),
        ((["aggregate", "-", "--by", "x"], "x\n1\n" + "1" * (65 * MIB)), "limit of 64 MiB"),
        (script("planes", table="planes.csv"), "4,000"),
        (command("stats t.csv x --quantiles " + listed("0.{}", 1001)), "1000 quantiles"),
        (script("fit x x y y degree 10"), "from 0 to 9"),
        (command("run large.mil"), "limit is 256 MiB"),
        (script("workspace open large.milliard"), "limit is 256 MiB"),
        (command("plot t.csv -x x --size 8193x600 -o out.png"), "8192"),
        (script("histogram x x", "figure out.png size 600x8193"), "8,192"),
        (script("sky x x y y image image.fits", "figure out.png"), "268,435,456"),
        (script("density x x y y" + " layer contours" * 33), "at most 32"),
        (script("density x x y x layer markers", "look x -1 1e6 y -1 1e6", "figure out.png", table="long.csv"),
         "100,000"),
        (script("corner " + listed("x+{}", 11)), "10 columns"),
        (script("dashboard " + listed("x+{}", 11)), "10 columns"),
        (script("multiples x x y y z x panels 37"), "to 36"),
        (script("dashboard x, x+1", "figure out.png", table="long.csv"), "50,000"),
        (script("sky x x y y", "healpix out.fits order 12"), "to 11"),
        (command("cluster t.csv out.csv --on " + listed("x+{}", 65)), "1 to 64"),
        (command("cluster t.csv out.csv --on x --sample 20000001"), "20,000,000"),
        (command("cluster t.csv out.csv --on x --method kmeans --clusters 1001"), "1,000"),
        (command("cluster t.csv out.csv --on x --neighbours 1001"), "1,000"),
        (command("classify t.csv out.csv --on x --label name"), "1,000"),
        (command("classify t.csv out.csv --on x --label x>5 --trees 1001"), "1,000"),
        (command("stats t.csv --threads 1025"), "1024"),
    ]


def main(program):
    program = os.path.abspath(program)
    # Each thread's stack counts against the cap.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    server = http.server.HTTPServer(("127.0.0.1", 0), Endless)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    service = f"http://127.0.0.1:{server.server_port}"
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(MILLIARD_CACHE_DIR=f"{folder}/cache", XDG_CONFIG_HOME=folder, MILLIARD_SESAME=service,
                          no_proxy="127.0.0.1")
        write_files()
        for (arguments, text), refusal in cases(service):
            ended = subprocess.run([*CAPS, program, *arguments], input=text, capture_output=True, text=True)
            left = list(Path().glob("*out.*"))
            if ended.returncode not in (1, 2) or refusal not in ended.stderr or len(ended.stderr) > 1000 or left:
                failures += 1
                print(f"{' '.join(arguments):.100} {text!r:.100}\n  is not refused with {refusal!r}: "
                      f"status {ended.returncode}, {ended.stderr:.300} {left}")
            for file in left:
                file.unlink()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
