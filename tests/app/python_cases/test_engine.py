"""Definitions, grids, statistics, matches, queries and exports."""

import warnings

import astropy.table
import numpy
from astropy.coordinates import angular_separation

import milliard
import node
from stars import PROGRAM, ROWS, Case, dec, ids, kind, mag, ra, visits


class Engine(Case):
    def test_counts_are_numpys(self):
        grid = self.stars.bin(("ra", 10, 350, 37), ("mag", 12, 18, 11), ("dec", -90, 90, 3))
        expected, edges = numpy.histogramdd([ra, mag, dec], (37, 11, 3), [(10, 350), (12, 18), (-90, 90)])
        self.assertEqual(grid.values.dtype, "int64")
        self.same(grid.values, expected)
        for found, wanted in zip(grid.edges, edges):
            self.same(found, wanted)
        nulls = numpy.isnan(mag).sum()
        self.assertEqual((grid.inside, grid.outside, grid.null), (expected.sum(), ROWS - expected.sum() - nulls, nulls))
        self.same(self.stars.bin(("dec", 50)).values, numpy.histogram(dec, 50)[0])

    def test_statistics_in_cells(self):
        axis, cells = ("ra", 0, 720, 4), [ra < 180, ra >= 180]
        for stat, function in ("mean", numpy.nanmean), ("median", numpy.nanmedian), ("std", numpy.nanstd):
            numpy.testing.assert_allclose(self.stars.bin(axis, stat=f"{stat}(mag)").values,
                                          [*(function(mag[cell]) for cell in cells), numpy.nan, numpy.nan])
        self.assertEqual(self.stars.bin(axis, stat="max(id)").values.tolist(),
                         [*(int(ids[cell].max()) for cell in cells), None, None])
        numpy.testing.assert_allclose(self.stars.bin(axis, weight="dec").values,
                                      numpy.histogram(ra, 4, (0, 720), weights=dec)[0])
        huge = milliard.table({"x": [0.5], "n": [2**64 - 1]})
        self.assertEqual(huge.bin(("x", 0, 1, 1), stat="max(n)").values.tolist(), [2**64 - 1])

    def test_stats(self):
        stats = self.stars.stats(quantiles=[0.1, 0.5])
        self.assertEqual(list(stats), ["id", "ra", "dec", "mag", "visits"])
        self.assertEqual((stats["id"].min, stats["id"].max), (2**62, 2**62 + ROWS - 1))
        self.assertEqual((stats["visits"].count, stats["visits"].null), (visits.count(), visits.mask.sum()))
        numpy.testing.assert_allclose([stats["mag"].mean, stats["mag"].std, *stats["mag"].quantiles],
                                      [numpy.nanmean(mag), numpy.nanstd(mag), *numpy.nanquantile(mag, [0.1, 0.5])])

    def test_virtual_columns_and_selections(self):
        table = self.stars.define(later="id + 1", bright="mag < 14").define({"twice later": "later + 1"})
        self.same(table["twice later"], ids + 2)
        self.same(table.mask("bright"), mag < 14)
        self.same(table.where("bright").where("kind = 'étoile'")["later"], ids[(mag < 14) & (kind == "étoile")] + 1)
        self.assertNotIn("later", self.stars)

    def test_a_mask_selects_among_the_rows_that_are_left(self):
        north = self.stars.where("dec > 0")
        some = north.where(north["visits"] > 20)
        table = some.where(some["ra"] < 100).where("mag > 14")
        rows = (dec > 0) & (visits > 20).filled(False) & (ra < 100) & (mag > 14)
        self.assertEqual(list(table), list(self.stars))
        self.same(table["id"], ids[rows])
        self.same(table.bin(("ra", 0, 100, 9)).values, numpy.histogram(ra[rows], 9, (0, 100))[0])
        result = milliard.query("SELECT * FROM t", t=table)
        self.assertEqual(list(result), list(self.stars))
        self.same(result["id"], ids[rows])
        # What is made from one mask is not taken from the cache for another.
        for mask in ra < 1, ra > 359:
            self.same(self.stars.where(mask).copy()["id"], ids[mask])

    def test_a_name_that_looks_like_a_formula(self):
        table = milliard.table({"B": [5.0], "V": [1.0], "B-V": [0.5]})
        self.assertEqual([table["B-V"][0], table.stats()["B-V"].max, table["B - V"][0]], [0.5, 0.5, 4])
        self.assertEqual(table.bin(("B-V", 0, 1, 1)).inside, 1)

    def test_match(self):
        picks = numpy.arange(0, ROWS, 10_000)
        places = milliard.table({"n": picks, "lon": ra[picks] + 0.01, "lat": dec[picks]})
        found = places.match(self.stars.where("mag > 14"), "0.5deg", left=("lon", "lat"), find="all")
        expected = {}
        for pick in picks:
            angles = numpy.degrees(angular_separation(*map(numpy.radians, (ra[pick] + 0.01, dec[pick], ra, dec))))
            expected |= {(pick, ids[row]): angles[row] * 3600 for row in numpy.flatnonzero((angles < 0.5) & (mag > 14))}
        pairs = list(zip(found["n"], found["id"]))
        self.assertCountEqual(pairs, expected)
        numpy.testing.assert_allclose(found["separation"], [expected[pair] for pair in pairs], atol=1e-6)

    def test_query(self):
        table = self.stars.define(flux="10^(-0.4 * mag)").where("dec > 0")
        result = milliard.query("SELECT kind, COUNT(flux) AS n, MAX(id) AS top_id FROM s GROUP BY kind", s=table)
        rows = {name: (kind == name) & (dec > 0) for name in set(kind)}
        self.assertCountEqual(zip(result["kind"], result["n"], result["top_id"]), [
            (name, numpy.isfinite(mag[each]).sum(), ids[each].max()) for name, each in rows.items()])

    def test_query_at_a_service(self):
        with node.server(PROGRAM, self.stored()) as url, warnings.catch_warnings():
            warnings.simplefilter("error")
            found = milliard.query("SELECT id FROM stars WHERE mag < 9", tap=f"{url}/tap")
            self.assertCountEqual(found["id"], ids[mag < 9])
            found = milliard.query("SELECT s.id FROM n:stars AS s WHERE s.mag < 9", nodes={"n": f"{url}/tap"})
            self.assertCountEqual(found["id"], ids[mag < 9])

    def test_export(self):
        table, file = self.stars.define(later="id + 1").where("mag < 12"), self.folder / "out.fits"
        table.export(file, ["later", "visits"])
        back = astropy.table.Table.read(file)
        self.assertEqual(back.colnames, ["later", "visits"])
        self.same(back["later"], ids[mag < 12] + 1)
        self.same(back["visits"], visits[mag < 12])
        with self.assertRaisesRegex(milliard.Error, "exists; overwrite=True"):
            table.export(file)
        table.export(file, overwrite=True)
        self.assertEqual(astropy.table.Table.read(file).colnames, list(table))

    def test_mistakes_are_named(self):
        stars = self.stars
        for work, error, words in [
                (lambda: milliard.open(self.folder / "none.fits"), milliard.Error, "none.fits"),
                (lambda: stars["magg + 1"], milliard.Error, "the nearest is mag"),
                (lambda: stars[0], TypeError, "where"),
                (lambda: stars.define(ra="1"), milliard.Error, "already"),
                (lambda: stars.where("ra"), milliard.Error, "ra"),
                (lambda: stars.where([True]), milliard.Error, "1 values"),
                (lambda: stars.where(ids), TypeError, "bool"),
                (lambda: stars.bin(("ra", 0, 1)), TypeError, "an axis is"),
                (lambda: stars.bin(("ra", 1, 0, 5)), milliard.Error, "."),
                (lambda: stars.bin(("ra", 0, 1, 10**6), ("dec", 0, 1, 10**6)), milliard.Error, "cells"),
                (lambda: stars.bin(("ra", 0, 1, 5), stat="mode(ra)"), milliard.Error, "must be one of"),
                (lambda: stars.stats("kind"), milliard.Error, "kind"),
                (lambda: stars.stats("ra", quantiles=[2]), milliard.Error, "0 to 1"),
                (lambda: stars.match(stars, 1), milliard.Error, "unit"),
                (lambda: stars.match(stars, "1arcsec", find="some"), milliard.Error, "best1"),
                (lambda: milliard.query("SELECT FROM", t=stars), milliard.Error, "character"),
                (lambda: milliard.query("SELECT * FROM t", t={}), TypeError, "milliard.table")]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                work()
