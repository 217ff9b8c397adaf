"""Queries, uploads, jobs and metadata."""

import collections
import concurrent.futures
import csv
import io
import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy
import pyvo
import requests
from astropy.table import Table

import served
from served import KINDS, STARS, NodeCase, delimited, statuses_in, table_in, within


class Queries(NodeCase):
    def test_filters_and_sorts(self):
        found = self.tap.run_sync("SELECT id, mag FROM stars WHERE mag < 5.5 AND band = 'g' ORDER BY id").to_table()
        wanted = STARS[(STARS["mag"] < 5.5) & (STARS["band"] == "g")]
        self.assertEqual((list(found["id"]), list(found["mag"])), (list(wanted["id"]), list(wanted["mag"])))
        self.assertEqual(found["mag"].unit, "mag")

    def test_counts_by_get(self):
        [row] = table_in(self.get("/tap/sync", lang="ADQL", query="SELECT COUNT(*), COUNT(ra), MAX(mag) FROM stars"))
        self.assertEqual(tuple(row), (len(STARS), numpy.isfinite(STARS["ra"]).sum(), STARS["mag"].max()))

    def test_keeps_every_value_in_each_binary_or_xml_format(self):
        for name in "votable", "votable/td", "application/x-votable+xml; serialization=tabledata", "fits":
            reply = self.sync("SELECT * FROM kinds", RESPONSEFORMAT=name)
            found = Table.read(io.BytesIO(reply.content), format="fits") if name == "fits" else table_in(reply)
            with self.subTest(name):
                self.assertEqual(found["small"].tolist(), [-32767, 7, None])
                self.assertEqual(found["large"].tolist(), [2**63 - 1, -1, None])
                self.assertEqual(found["precise"].tolist(), [1 / 3, -1e-300, -numpy.inf])
                self.assertEqual(found["vector"].tolist(), [[0, 1], [2, 3], [4, 5]])
                self.assertEqual(found["single"].tolist(), [numpy.float32(0.1), numpy.inf, None])
                self.assertEqual(list(found["word"][:2]), ["one", "two words"])
                # astropy takes a null in FITS for false.
                self.assertEqual(found["flag"].tolist(), [True, False, False if name == "fits" else None])

    def test_writes_text(self):
        for name, separator in ("csv", ","), ("tsv", "\t"):
            reply = self.sync("SELECT large, word FROM kinds", FORMAT=name)
            self.assertEqual(list(csv.reader(io.StringIO(reply.text), delimiter=separator)),
                             [["large", "word"], [str(2**63 - 1), "one"], ["-1", "two words"], ["", ""]])

    def test_marks_an_overflow_only_when_rows_are_missing(self):
        for top, most, rows, is_cut in (5, 5, 5, False), (6, 5, 5, True), (4, 5, 4, False), (5, 0, 0, True):
            reply = self.sync(f"SELECT TOP {top} id FROM stars ORDER BY id DESC", MAXREC=most)
            self.assertEqual(list(table_in(reply)["id"]), list(STARS["id"][::-1][:rows]))
            self.assertEqual([info.get("value") for info in statuses_in(reply)], ["OK"] + is_cut * ["OVERFLOW"])

    def test_explains_bad_input(self):
        with self.assertRaisesRegex(pyvo.dal.DALQueryError, "nothing"):
            self.tap.run_sync("SELECT nothing FROM stars")
        good = "SELECT * FROM kinds"
        for reply, words in [(self.sync("SELECT FROM"), "character 8"), (self.get("/tap/sync"), "QUERY is missing"),
                             (self.sync(good, LANG="SQL"), "only LANG"), (self.sync(good, MAXREC=-1), "MAXREC"),
                             (self.sync(good, MAXREC="many"), "MAXREC"), (self.sync(good, FORMAT="pdf"), "no format"),
                             (self.sync(good, MAXREC=[1, 2]), "more than once"), (self.sync(b"\xff\x00\x0c"), "")]:
            self.assert_refused(reply, 400, words)

    def test_answers_many_clients_at_once(self):
        def count(step):
            query = f"SELECT COUNT(*) FROM stars WHERE DISTANCE(ra, dec, 0, {step / 10}) <= 0.5"
            return table_in(self.sync(query))[0][0]

        with concurrent.futures.ThreadPoolExecutor(32) as clients:
            counts = list(clients.map(count, range(64)))
        self.assertEqual(counts, [within(0, step / 10, 0.5).sum() for step in range(64)])


class Uploads(NodeCase):
    def test_matches_positions(self):
        places = Table(STARS[:300]["ra", "dec"], names=["lon", "lat"])
        places["lat"] -= 0.01
        places["n"] = range(len(places))
        # The index narrows the table for the first radius, and leaves too many rows for the second.
        for radius, run in (0.02, self.tap.run_sync), (0.3, self.tap.run_async):
            found = run(f"""SELECT u.n, t."id" FROM TAP_UPLOAD.c AS u JOIN stars AS t
                ON 1 = CONTAINS(POINT('ICRS', t."ra", t."dec"), CIRCLE('ICRS', u.lon, u.lat, {radius}))
                WHERE t.mag < 15""", uploads={"c": places}).to_table()
            bright = STARS[STARS["mag"] < 15]
            wanted = []
            for lon, lat, n in places:
                near = bright[abs(bright["dec"] - lat) < 2 * radius]
                wanted += [(n, star) for star in near["id"][within(lon, lat, radius, near)]]
            self.assertGreater(len(wanted), 200)
            self.assertEqual(sorted(zip(found["n"], found["id"])), wanted)

    def test_keeps_the_rows_without_a_partner(self):
        places = Table({"lon": [STARS["ra"][0], 180], "lat": [STARS["dec"][0], 0]})
        on = "ON DISTANCE(u.lon, u.lat, t.ra, t.dec) < 1e-6"
        for tables, counts in [("TAP_UPLOAD.c AS u LEFT JOIN stars AS t", (2, 2, 1)),
                               ("stars AS t LEFT JOIN TAP_UPLOAD.c AS u", (len(STARS), 1, len(STARS)))]:
            query = f"SELECT COUNT(*), COUNT(u.lon), COUNT(t.id) FROM {tables} {on}"
            self.assertEqual(tuple(table_in(self.upload(query, served.as_votable(places)))[0]), counts)

    def test_joins_two_uploads_by_key(self):
        uploads = {"ids": Table({"id": [*STARS["id"][[9, 9, 70_000]], 3]}),
                   "bands": Table({"band": list("gri"), "nm": [475, 622, 763]})}
        found = self.tap.run_sync("SELECT id, nm FROM TAP_UPLOAD.ids JOIN stars USING (id) "
                                  "JOIN TAP_UPLOAD.bands USING (band) ORDER BY id", uploads=uploads).to_table()
        lengths = dict(uploads["bands"].iterrows())
        self.assertEqual(list(found.iterrows()),
                         [(star["id"], lengths[star["band"]]) for star in STARS[[9, 9, 70_000]]])

    def test_takes_the_result_of_its_own_job(self):
        job = self.submit("SELECT id FROM stars WHERE mag < 6", PHASE="RUN")
        self.assertEqual(self.phase_after(job, "QUEUED", "EXECUTING"), "COMPLETED")
        found = self.tap.run_sync("SELECT COUNT(*) AS n FROM TAP_UPLOAD.c", uploads={"c": job + "/results/result"})
        self.assertEqual(found[0]["n"], (STARS["mag"] < 6).sum())

    def test_takes_an_empty_table(self):
        reply = self.upload("SELECT t.id FROM TAP_UPLOAD.c AS u JOIN stars AS t ON DISTANCE(u.a, u.a, ra, dec) < 1",
                            served.as_votable(Table({"a": numpy.zeros(0)})))
        self.assertEqual((table_in(reply).colnames, len(table_in(reply))), (["id"], 0))

    def test_explains_bad_uploads(self):
        query = "SELECT * FROM TAP_UPLOAD.c"
        for content in b"", b"a,b\n1,2\n", b"<VOTABLE/>", KINDS[:-80]:
            self.assert_refused(self.upload(query, content), 400, "the upload c")
        self.assert_refused(self.sync(query, UPLOAD="c,param:part"), 400, "no file")
        self.assert_refused(self.sync(query, {"p": KINDS}, UPLOAD="c,param:p;C,param:p"), 400, "two uploads")

    def test_forgets_an_upload(self):
        self.assertEqual(len(table_in(self.upload("SELECT * FROM TAP_UPLOAD.c", KINDS))), 3)
        for name in "c", "stars":
            self.assert_refused(self.sync(f"SELECT * FROM TAP_UPLOAD.{name}"), 400, "no table")


class Jobs(NodeCase):
    def test_runs_lists_and_deletes_a_job(self):
        job = self.tap.submit_job("SELECT band, COUNT(*) AS n FROM stars GROUP BY band")
        self.assertEqual(job.phase, "PENDING")
        self.assertEqual(dict(job.run().wait().fetch_result().to_table().iterrows()),
                         collections.Counter(STARS["band"]))
        self.assertIn(job.job_id, self.get("/tap/async", PHASE="COMPLETED").text)
        self.assertNotIn(job.job_id, self.get("/tap/async", PHASE="PENDING").text)
        self.assert_refused(requests.post(job.url + "/parameters", {"MAXREC": 1}), 409, "no longer")
        url = job.url
        job.delete()
        self.assert_refused(requests.get(url), 404, "no job")

    def test_tells_why_a_job_failed(self):
        job = self.submit("SELECT nothing FROM stars", PHASE="RUN")
        self.assertEqual(self.phase_after(job, "QUEUED", "EXECUTING"), "ERROR")
        self.assert_refused(requests.get(job + "/error"), 200, "nothing")
        self.assert_refused(requests.get(job + "/results/result"), 404, "ERROR")

    def test_queues_jobs_and_cancels_one(self):
        self.serve(served.write_zeros(self.folder / "zeros.fits"), "--jobs", 1)
        endless = self.tap.submit_job(served.ENDLESS).run()
        self.assertEqual(self.phase_after(endless.url, "QUEUED"), "EXECUTING")
        waiting = self.submit("SELECT TOP 1 x FROM zeros", PHASE="RUN")
        self.assertEqual(len(table_in(self.sync("SELECT TOP 2 x FROM zeros"))), 2)
        self.assertEqual(self.phase_after(waiting), "QUEUED")
        self.assertEqual(endless.abort().phase, "ABORTED")
        self.assertEqual(self.phase_after(waiting, "QUEUED", "EXECUTING"), "COMPLETED")

    def test_destroys_a_job_when_told(self):
        job = self.submit("SELECT * FROM kinds")
        requests.post(job + "/destruction", {"DESTRUCTION": "2001-01-01T00:00:00Z"})
        self.assert_refused(requests.get(job, params={"WAIT": 30}), 404, "no job")


class Metadata(NodeCase):
    def test_lists_the_same_columns_in_both_places(self):
        listed = [(table.name, column.name, column.datatype.content, column.ucd or "")
                  for table in self.tap.tables for column in table.columns]
        queried = self.tap.run_sync("SELECT table_name, column_name, datatype, ucd FROM TAP_SCHEMA.columns")
        self.assertCountEqual(listed, queried.to_table().iterrows())
        self.assertEqual([row[1:] for row in listed if row[0] == "stars"],
                         [("id", "long", ""), ("ra", "double", "pos.eq.ra;meta.main"),
                          ("dec", "double", "pos.eq.dec;meta.main"), ("mag", "float", ""), ("band", "char", "")])
        self.assertIn(("sky.bright", "RA_deg", "double", "pos.eq.ra;meta.main"), listed)

    def test_gives_a_column_its_listed_type_whatever_the_rows(self):
        reply = self.sync("SELECT table_name FROM TAP_SCHEMA.tables WHERE table_name = 'stars'")
        self.assertEqual(ElementTree.fromstring(reply.content).find(".//{*}FIELD").get("datatype"), "unicodeChar")

    def test_labels_a_position_in_results(self):
        found = table_in(self.sync("SELECT TOP 1 ra AS alpha, ra + 1 AS other FROM stars"))
        self.assertEqual([column.meta.get("ucd") for column in found.itercols()], ["pos.eq.ra;meta.main", None])

    def test_keeps_odd_names_and_values_as_text(self):
        name = delimited(served.ODD_TABLE)
        columns = [column.name for column in self.tap.tables[name].columns][2:]
        for kind in "votable", "votable/td":
            found = table_in(self.sync(f"SELECT {', '.join(columns)} FROM {name}", FORMAT=kind))
            self.assertEqual((found.colnames, list(found[0])), (served.ODD_COLUMNS, served.ODD_CELLS))
        note = "</uws:parameter>&\"é"
        job = ElementTree.fromstring(requests.get(self.submit("", RUNID=note)).content)
        self.assertEqual(job.findtext("{*}runId"), note)

    def test_has_a_registry_record_whose_addresses_work(self):
        record = ElementTree.fromstring(self.get("/registry").content)
        self.assertEqual(record.findtext("coverage/spatial"), self.get("/footprint", format="ascii").text.strip())
        self.assertIn(delimited(served.ODD_TABLE), [name.text for name in record.iterfind("tableset/*/table/name")])
        cones = record.findall("capability[@standardID='ivo://ivoa.net/std/ConeSearch']/interface/accessURL")
        self.assertEqual([len(pyvo.dal.conesearch(url.text, (1, 2), 0.01)) for url in cones],
                         [within(1, 2, 0.01).sum(), 0, 0, 1])
        for url in record.iterfind(".//accessURL"):
            self.assertEqual(requests.get(url.text).status_code, 200, url.text)

    def test_passes_taplint(self):
        if not shutil.which("stilts") and not os.environ.get("MILLIARD_TEST_PEERS"):
            self.skipTest("STILTS is not installed")
        # The stages that are left out are for ObsCore, observing plans and examples.
        words = ["stilts", "taplint", f"tapurl={self.url}/tap", "stages=-OBS -LOC -EXA", "report=EWF", "format=json"]
        printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
        totals = json.loads(printed)["totals"]
        self.assertEqual((totals["ERROR"], totals["FAILURE"]), (0, 0), printed)
