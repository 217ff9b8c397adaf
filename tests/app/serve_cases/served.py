"""What the cases have in common: the tables, the running node, and ways to ask it."""

import csv
import io
import os
import unittest
from xml.etree import ElementTree

import numpy
import pyvo
import requests
from astropy.coordinates import angular_separation
from astropy.io import fits, votable
from astropy.table import Table

import node

ODD_TABLE = 'a "b" <c> & d\'s 100% é'
ODD_COLUMNS = ["<b>&amp;", 'say "hi"', "select", "x'); --", "größe"]
ODD_CELLS = ["</TD></TR>", "]]>&lt;", '"a",b', "it's", "α β"]
# It takes many minutes on the table that write_zeros() makes.
ENDLESS = f"SELECT MAX({' + '.join(f'SIN(x + {step})' for step in range(300))}) AS m FROM zeros"


def make_stars(rows=150_000):
    """Enough for a sky index: a field across RA 0, a polar cap, and a few rows without a position."""
    random = numpy.random.default_rng(8)
    is_polar = random.random(rows) < 0.1
    ra = numpy.where(is_polar, random.uniform(0, 360, rows), random.uniform(-10, 10, rows) % 360)
    dec = numpy.where(is_polar, random.uniform(88, 90, rows), random.uniform(-10, 10, rows))
    ra[500::1000] = numpy.nan
    return Table({"id": numpy.arange(rows) + 2**60, "ra": ra, "dec": dec,
                  "mag": random.uniform(5, 20, rows).astype("f4"), "band": random.choice(list("gri"), rows)},
                 units={"mag": "mag"})


STARS = make_stars()
KINDS = """<VOTABLE version="1.4"><RESOURCE><TABLE>
<FIELD name="flag" datatype="boolean"/><FIELD name="small" datatype="short"/><FIELD name="large" datatype="long"/>
<FIELD name="single" datatype="float"/><FIELD name="precise" datatype="double"/>
<FIELD name="word" datatype="char" arraysize="*"/><FIELD name="vector" datatype="double" arraysize="2"/>
<DATA><TABLEDATA>
<TR><TD>T</TD><TD>-32767</TD><TD>9223372036854775807</TD><TD>0.1</TD><TD>0.3333333333333333</TD><TD>one</TD>
<TD>0 1</TD></TR>
<TR><TD>F</TD><TD>7</TD><TD>-1</TD><TD>+Inf</TD><TD>-1e-300</TD><TD>two words</TD><TD>2 3</TD></TR>
<TR><TD/><TD/><TD/><TD/><TD>-Inf</TD><TD/><TD>4 5</TD></TR>
</TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>"""


def write_tables(folder):
    """Returns the words that serve them."""
    STARS.write(folder / "stars.fits")
    (folder / "kinds.vot").write_text(KINDS)
    (folder / "bright.csv").write_text("name,RA,Dec\nSirius,06:45:08.9,-16:42:58\nVega,18:36:56.3,+38:47:01\n")
    (folder / "plane.csv").write_text("l,b\n0,0\n180,0\n")
    (folder / "secret.csv").write_text("word\nhidden\n")
    with open(folder / "odd.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["ra", "dec", *ODD_COLUMNS], [1, 2, *ODD_CELLS]])
    return [folder / "stars.fits", "kinds.vot", "sky.bright=bright.csv", "plane.csv", f"{ODD_TABLE}=odd.csv"]


def write_zeros(file, rows=10**9):
    """A sparse file, which takes no room."""
    header = fits.BinTableHDU.from_columns([fits.Column("x", "E")]).header
    header["NAXIS2"] = rows
    file.write_text(fits.PrimaryHDU().header.tostring() + header.tostring())
    os.truncate(file, file.stat().st_size + 4 * rows + -4 * rows % 2880)
    return file


def delimited(name):
    return '"' + name.replace('"', '""') + '"'


def within(ra, dec, radius, stars=STARS):
    angles = numpy.radians(stars["ra"].data), numpy.radians(stars["dec"].data), *numpy.radians([ra, dec])
    return numpy.degrees(angular_separation(*angles)) <= radius


def as_votable(table):
    stream = io.BytesIO()
    table.write(stream, format="votable")
    return stream.getvalue()


def table_in(reply):
    return votable.parse_single_table(io.BytesIO(reply.content)).to_table(use_names_over_ids=True)


def statuses_in(reply):
    return [info for info in ElementTree.fromstring(reply.content).iterfind(".//{*}INFO")
            if info.get("name") == "QUERY_STATUS"]


class NodeCase(unittest.TestCase):
    # serve.py sets them.
    program = None
    folder = None
    url = None

    def serve(self, *words, **options):
        """Turns this case to a node of its own."""
        self.url = self.enterContext(node.server(self.program, *words, cwd=self.folder, **options))

    @property
    def tap(self):
        return pyvo.dal.TAPService(self.url + "/tap")

    def get(self, path, **parameters):
        return requests.get(self.url + path, params=parameters)

    def sync(self, query, files=None, **parameters):
        return requests.post(self.url + "/tap/sync", {"LANG": "ADQL", "QUERY": query, **parameters}, files=files)

    def upload(self, query, content, **parameters):
        """The query knows it as TAP_UPLOAD.c."""
        return self.sync(query, {"part": ("c.vot", content)}, UPLOAD="c,param:part", **parameters)

    def submit(self, query, **parameters):
        """Returns the job's URL."""
        reply = requests.post(self.url + "/tap/async", {"LANG": "ADQL", "QUERY": query, **parameters})
        self.assertEqual(reply.status_code, 200, reply.text)
        self.addCleanup(requests.delete, reply.url)
        return reply.url

    def phase_after(self, job, *passing):
        while (phase := requests.get(job + "/phase").text) in passing:
            requests.get(job, params={"WAIT": 10, "PHASE": phase})
        return phase

    def assert_refused(self, reply, status, words):
        self.assertEqual(reply.status_code, status, reply.text)
        [info] = statuses_in(reply)
        self.assertEqual(info.get("value"), "ERROR")
        self.assertIn(words, info.text)
        self.assertNotIn(str(self.folder), info.text)
