"""What the cases share: a table with nulls and large integers, as numpy has it."""

import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy

import milliard

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = os.path.join(os.environ["MILLIARD_BUILD_DIR"], "milliard")
# Enough for several blocks, so that all workers take part.
ROWS = 300_000

random = numpy.random.default_rng(1)
ids = 2**62 + random.permutation(ROWS)
ra, dec = random.uniform(0, 360, ROWS), numpy.degrees(numpy.arcsin(random.uniform(-1, 1, ROWS)))
mag = numpy.where(random.random(ROWS) < 0.05, numpy.nan, random.normal(15, 2, ROWS))
visits = numpy.ma.MaskedArray(random.integers(0, 50, ROWS, dtype="int32"), random.random(ROWS) < 0.1)
kind = random.choice(["dwarf", "giant", "étoile"], ROWS)
COLUMNS = {"id": ids, "ra": ra, "dec": dec, "mag": mag, "visits": visits, "kind": kind}


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.stars = milliard.table(COLUMNS, name="stars")

    def stored(self, suffix="hdf5"):
        self.stars.export(file := self.folder / f"stars.{suffix}")
        return file

    def same(self, found, expected):
        """In values and in nulls."""
        self.assertEqual(numpy.shape(found), numpy.shape(expected))
        nulls = numpy.ma.getmaskarray(expected)
        numpy.testing.assert_array_equal(numpy.ma.getmaskarray(found), nulls)
        numpy.testing.assert_array_equal(numpy.asarray(found)[~nulls], numpy.asarray(expected)[~nulls])

    def python(self, code):
        """Another interpreter, for what could hang or end this one."""
        start = "import milliard, numpy, os, signal, threading, time\n"
        ended = subprocess.run([sys.executable, "-c", start + textwrap.dedent(code)], capture_output=True, text=True,
                               timeout=120, cwd=self.folder)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        return ended.stdout.split()
