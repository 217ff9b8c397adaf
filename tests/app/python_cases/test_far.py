"""Tables that stay at a server, in a cluster or in an archive."""

import os
import unittest.mock

import numpy

import clickhouse
import milliard
import node
from stars import PROGRAM, ROWS, Case, dec, ids, kind, mag, ra, visits


class Far(Case):
    def check(self, source):
        """Returns a selection of the table, and its rows."""
        whole = milliard.open(source)
        self.assertEqual((len(whole), list(whole)), (ROWS, list(self.stars)))
        table, rows = whole.define(half="ra / 2").where("dec > 60"), dec > 60
        self.same(table.bin(("half", 0, 180, 9), ("mag", 10, 20, 5)).values,
                  numpy.histogram2d(ra[rows] / 2, mag[rows], (9, 5), [(0, 180), (10, 20)])[0])
        stats = table.stats("id", "visits")
        self.assertEqual((stats["id"].max, stats["visits"].count), (ids[rows].max(), visits[rows].count()))

        frame, order = table.to_pandas().sort_values("id"), numpy.argsort(ids[rows])
        self.same(frame["id"], ids[rows][order])
        self.same(frame["kind"], kind[rows][order])
        self.same(frame["visits"].isna(), visits.mask[rows][order])
        self.assertEqual(milliard.query("SELECT COUNT(*) AS n FROM t WHERE mag < 14", t=table)["n"][0],
                         (rows & (mag < 14)).sum())
        self.assertEqual(milliard.view(table, "half", "dec").grid.null, 0)

        with self.assertRaisesRegex(milliard.Error, "copy"):
            table.apply("next", lambda each: each + 1, "id")
        self.assertCountEqual(table.copy(["id"]).apply("next", lambda each: each + 1, "id")["next"], ids[rows] + 1)

        with unittest.mock.patch.dict(os.environ, QT_QPA_PLATFORM="offscreen"):
            window = milliard.show(table, "half", "dec")
        window.close()
        self.assertEqual(len(window.selected()), 0)
        return table, rows

    def test_a_server(self):
        with node.server(PROGRAM, self.stored()) as url:
            table, rows = self.check(url.replace("http", "milliard", 1) + "/stars")
            self.same(table.mask("mag < 14"), mag[rows] < 14)

    def test_an_archive(self):
        with node.server(PROGRAM, self.stored()) as url:
            self.check(f"tap+{url}/tap#stars")

    @unittest.skipUnless(clickhouse.is_installed(), "ClickHouse is not installed")
    def test_a_cluster(self):
        with clickhouse.cluster() as cluster:
            self.stars.export(source := cluster.source("stars"))
            table, rows = self.check(source)
            with self.assertRaisesRegex(milliard.Error, "no fixed order"):
                table.mask("mag < 14")
            cluster.kill(1)
            with self.assertRaises(milliard.Error):
                len(table)
            cluster.restart(1)
            self.assertEqual(len(table), rows.sum())
