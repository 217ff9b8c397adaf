"""The TAP client against DaCHS."""

import csv
import io
import json
import math

import pyvo
from astropy.io import fits

import holdings
from client import ClientCase


class Tap(ClientCase):
    def setUp(self):
        super().setUp()
        self.url = self.archive.url + holdings.TAP
        self.stars = self.rows(self.archive.stars)

    def query(self, adql, *words):
        ended = self.milliard("query", adql, "--tap", self.url, *words)
        return list(csv.DictReader(io.StringIO(ended.stdout))), ended.stderr

    def test_fetches_more_rows_than_the_default_limit(self):
        rows, warnings = self.query("SELECT * FROM demo.stars ORDER BY id;")
        self.assertEqual(warnings, "")
        for name, kind in ("id", int), ("ra", float), ("mag", lambda text: text and float(text)), ("name", str):
            self.assertEqual([kind(row[name]) for row in rows], [kind(star[name]) for star in self.stars])

    def test_runs_a_job_and_deletes_it(self):
        rows, _ = self.query("SELECT COUNT(*) AS n FROM demo.stars WHERE mag < 12", "--async")
        self.assertEqual(int(rows[0]["n"]), sum(float(star["mag"] or "inf") < 12 for star in self.stars))
        self.assertEqual(pyvo.dal.TAPService(self.url).get_job_list(), [])

    def test_reports_an_error_that_comes_with_status_200(self):
        for way in [], ["--async"]:
            ended = self.milliard("query", "SELECT nope FROM demo.stars", "--tap", self.url, *way, fails=True)
            self.assertRegex(ended.stderr, "reports an error: .*nope")
            self.assertEqual(ended.stdout, "")

    def test_uploads_a_selection_whose_text_stays_text(self):
        label = "O'Neil <b>&amp; \"α\""
        holdings.write_csv(self.folder / "mine.csv", [("n", "ra", "dec", "label")] + [
            (star["id"], star["ra"], star["dec"], label) for star in self.stars[:40]])
        adql = ("SELECT m.n, m.label, s.id FROM TAP_UPLOAD.m AS m JOIN demo.stars AS s "
                "ON DISTANCE(s.ra, s.dec, m.ra, m.dec) < 0.0001")
        self.script("open mine.csv bare", 'select few "n < 10"', f'tap {self.url} "{adql}" upload m = mine of few',
                    "export pairs.csv")
        self.assertEqual(sorted((int(row["n"]), int(row["id"]), row["label"]) for row in self.rows("pairs.csv")),
                         [(n, n, label) for n in range(10)])

    def test_uploads_a_table_by_its_name_to_a_job(self):
        holdings.write_csv(self.folder / "ids.csv", [("id",), (5,), (77,)])
        rows, _ = self.query("SELECT name FROM demo.stars JOIN TAP_UPLOAD.wanted USING (id) ORDER BY id",
                             "--table", "wanted=ids.csv", "--async")
        self.assertEqual([row["name"] for row in rows], ["Demo 5", "Demo 77"])

    def test_takes_a_top_for_whole(self):
        rows, warnings = self.query("SELECT TOP 1000 id FROM demo.stars")
        self.assertEqual((len(rows), warnings), (1000, ""))

    def test_keeps_the_warning_of_a_truncated_result(self):
        ended = self.script(f'tap {self.url} "SELECT id, mag FROM demo.stars" maxrec 123 bare',
                            "workspace save work.milliard")
        self.assertIn("truncated", ended.stderr)
        reopened = self.script("workspace open work.milliard", 'query "SELECT * FROM query WHERE id >= 0" bare',
                               "export part.fits")
        self.assertIn("truncated", reopened.stderr)
        self.assertTrue(math.isclose(len(fits.getdata(self.folder / "part.fits")), 123, abs_tol=1))
        self.assertIn("truncated", self.milliard("stats", "part.fits").stderr)
        listed = self.milliard("query", "SELECT id FROM demo.stars", "--tap", self.url, "--maxrec", "5", "--json")
        self.assertIn("truncated", json.loads(listed.stdout))

    def test_finds_a_service_by_its_short_name(self):
        ended = self.milliard("query", "SELECT MAX(id) AS m FROM demo:demo.stars", "--json")
        self.assertEqual(json.loads(ended.stdout)["rows"], [[len(self.stars) - 1]])
        self.assertIn("no node is named nowhere", self.milliard("query", "SELECT * FROM nowhere:t", fails=True).stderr)
