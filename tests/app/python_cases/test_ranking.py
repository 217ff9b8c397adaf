"""What is special about a selection, and which planes have structure."""

import subprocess
import unittest

import numpy
import pandas

import milliard
import node
from stars import PROGRAM, ROOT, ROWS, Case, dec, kind, mag, visits

GAIA = ROOT.parent / "shared/corpus/text/gaia_cluster_field.csv"


def entropy(counts):
    shares = counts[counts > 0] / counts.sum()
    return -(shares * numpy.log2(shares)).sum()


def information(table):
    return entropy(table.sum(0)) + entropy(table.sum(1)) - entropy(table.ravel())


def by_name(special):
    return {column.name: column for column in special.columns}


class Special(Case):
    def test_counts_are_numpys(self):
        bright = self.stars.where("ra < 300").define(odd="visits % 2 = 1")
        kept = self.stars["ra"] < 300
        for condition, rows in ("dec > 89.9", dec > 89.9), ("dec > 87", dec > 87), ("dec > 10", dec > 10), (
                "dec < 87", dec < 87), ("mag > 17", mag > 17):
            special = bright.special(condition)
            self.assertEqual((special.selected, special.rest), ((rows & kept).sum(), (~rows & kept).sum()))
            if not special.selected:
                continue
            columns = by_name(special)
            for side, chosen in ("selected", rows & kept), ("rest", ~rows & kept):
                for name, values in ("mag", mag), ("visits", visits), ("odd", visits % 2):
                    values = numpy.ma.masked_invalid(values[chosen])
                    spread = getattr(columns[name], side)
                    self.assertEqual((spread.null, spread.counts.sum()), (values.size - values.count(), values.count()))
                    # A value within a float32's rounding of an edge may lie on either side.
                    expected = numpy.histogram(values.compressed(), columns[name].edges)[0]
                    self.assertLessEqual(abs(spread.counts - expected).sum(), 4 if name == "mag" else 0)
                self.same(getattr(columns["kind"], side).counts,
                          [(kind[chosen] == text).sum() for text in columns["kind"].texts])

    def test_scores_tend_to_the_share_of_information(self):
        random = numpy.random.default_rng(2)
        chosen = random.random(ROWS) < 0.2
        noise = random.normal(size=(4, ROWS))
        columns = {"shifted": noise[0] + 2 * chosen, "narrow": noise[1] / (1 + 3 * chosen), "noise": noise[2],
                   "gaps": numpy.where(random.random(ROWS) < 0.1 + 0.4 * chosen, numpy.nan, noise[3]),
                   "flag": random.random(ROWS) < 0.3 + 0.5 * chosen, "constant": numpy.full(ROWS, 99.99),
                   "empty": numpy.full(ROWS, numpy.nan), "sort": numpy.where(noise[2] * noise[3] > chosen, "a", "b")}
        columns["spiked"] = numpy.where(noise[3] > 0.3, -9999, columns["shifted"])
        columns["time"] = numpy.datetime64("2020-01-01", "s") + (columns["shifted"] * 1e5).astype("timedelta64[s]")
        scores = by_name(milliard.table({**columns, "chosen": chosen}).special("chosen"))
        for name, values in columns.items():
            levels = pandas.Series(values).rank(pct=True, na_option="top").mul(100).astype(int)
            table = numpy.histogram2d(levels, chosen, (numpy.arange(102), 2))[0]
            self.assertAlmostEqual(scores[name].score, information(table) / entropy(table.sum(0)), delta=0.01, msg=name)
        self.assertEqual([scores[name].score for name in ("noise", "constant", "empty")], [0, 0, 0])

    def test_chance_ranks_nothing(self):
        random = numpy.random.default_rng(3)
        table = milliard.table({"n": numpy.arange(5000), **{f"c{i}": random.standard_cauchy(5000) for i in range(100)}})
        for rows in 1, 3, 10, 100, 2500:
            special = table.special(f"n < {rows}")
            self.assertLess(special.columns[0].score, 0.02, rows)
            self.assertEqual((special.columns[1].score, special.pairs), (0, ()))
        self.assertIn("too few", repr(table.special("n = 7")))

    def test_a_spike_is_its_own_median(self):
        rows = numpy.arange(5000)
        table = milliard.table({"n": rows, "zero": numpy.where(rows % 9 == 0, numpy.sin(rows), 0),
                                "same": numpy.full(5000, 99.99)})
        self.assertRegex(repr(table.special("n < 300")), r"zero +0% +0 +0\s+same +0% +99.99 +99.99")

    def test_no_rows_and_no_rest(self):
        for table, condition, counts, words in (
                (self.stars, "dec > 100", (0, ROWS), "no row"), (self.stars, "dec < 100", (ROWS, 0), "no rest"),
                (self.stars.where("false"), "dec > 0", (0, 0), "no row"),
                (milliard.table({"x": numpy.empty(0)}), "x > 0", (0, 0), "no row")):
            special = table.special(condition)
            self.assertEqual(((special.selected, special.rest), special.columns), (counts, ()))
            self.assertIn(words, repr(special))
        with self.assertRaisesRegex(milliard.Error, "condition"):
            self.stars.special("dec")

    def test_what_is_listed_apart(self):
        rows = numpy.arange(30_000)
        rare = numpy.where(rows % 25 == 0, rows.astype(str), "common")
        table = milliard.table({"source_id": rows, "x": rows / 7, "y": rows % 11, "position": numpy.c_[rows, -rows],
                                "name": numpy.ma.MaskedArray(rows.astype(str), rows < 900), "rare": rare})
        special = table.define(twice="2 * x", both="x + y").special("x < 150")
        self.assertEqual([column.standing for column in special.columns],
                         ["ordinary"] * 6 + ["identifier"] + ["defining"] * 2)
        columns = by_name(special)
        self.assertEqual({name for name in columns if columns[name].score > 0.5},
                         {"source_id", "x", "twice", "both", "name", "position[0]", "position[1]"})
        self.assertEqual((columns["name"].selected.null, columns["name"].selected.counts.tolist()), (900, [150]))
        self.assertEqual((columns["rare"].texts, columns["rare"].rest.counts.tolist()), ((), [28_950]))

    def test_a_pair_that_no_column_betrays(self):
        x, y, z = numpy.random.default_rng(4).uniform(-1, 1, (3, ROWS))
        special = milliard.table({"x": x, "z": z, "y": y, "chosen": x * y > 0}).special("chosen")
        self.assertEqual(special.columns[0].score, 0)
        self.assertEqual([(pair.x, pair.y) for pair in special.pairs], [("x", "y")])
        self.assertGreater(special.pairs[0].gain, 0.85)

    def test_a_lasso_in_proper_motion_puts_parallax_and_position_on_top(self):
        subprocess.run([PROGRAM, "demo", file := self.folder / "demo.h5", "--rows", "3e5"], check=True,
                       capture_output=True)
        demo = milliard.open(file)
        lasso = "in_polygon(pmra, pmdec, [18.5, -25, 19, -23.8, 21, -23.8, 21.5, -25, 21, -26.2, 19, -26.2])"
        special = demo.special(lasso, [name for name in demo if name != "component"])
        names = [column.name for column in special.columns]
        self.assertIn("parallax", names[:3])
        self.assertLessEqual(set(names[:5]), {"parallax", "ra", "dec", "l", "b", "x", "y", "z"})
        self.assertEqual(set(names[-2:]), {"pmra", "pmdec"})

    @unittest.skipUnless(GAIA.exists(), "the corpus is not here")
    def test_a_real_cluster(self):
        special = milliard.open(GAIA).special("hypot(pmRA + 2.8, pmDE + 1.07) < 0.3")
        self.assertEqual({column.name for column in special.columns[:5]}, {"PM", "Plx", "RA_ICRS", "DE_ICRS", "BP-RP"})
        self.assertIn(("RA_ICRS", "DE_ICRS"), [(pair.x, pair.y) for pair in special.pairs[:3]])

    def test_far_tables(self):
        with node.server(PROGRAM, self.stored()) as url:
            served = milliard.open(url.replace("http", "milliard", 1) + "/stars")
            for condition in "mag > 22", "mag > 15":
                self.assertEqual(repr(served.special(condition)), repr(self.stars.special(condition)))
            self.assertEqual(served.planes(["ra", "ra + dec"]), self.stars.planes(["ra", "ra + dec"]))
            with self.assertRaisesRegex(milliard.Error, "copy the rows"):
                milliard.open(f"tap+{url}/tap#stars").special("mag > 15")


class Planes(Case):
    def test_figures_are_numpys(self):
        random = numpy.random.default_rng(5)
        angle, a, b, c = random.uniform(0, 2 * numpy.pi, 20_000), *random.normal(size=(3, 20_000))
        frame = pandas.DataFrame({"u": numpy.cos(angle) + a / 20, "v": numpy.sin(angle), "a": b, "b": 0.8 * b + 0.6 * c,
                                  "steps": numpy.where(a > 0, numpy.nan, numpy.round(2 * c))})
        ranked = milliard.table(frame).planes()
        self.assertEqual((ranked.planes[0].x, ranked.planes[0].y, ranked.sampled), ("u", "v", 20_000))
        for plane in ranked.planes:
            ranks = frame[[plane.x, plane.y]].dropna().rank()
            side = int((len(ranks) / 8) ** 0.5)
            table = numpy.histogram2d(*((ranks - 0.5) * side // len(ranks)).T.values, [numpy.arange(side + 1)] * 2)[0]
            freedom = (numpy.count_nonzero(table.sum(0)) - 1) * (numpy.count_nonzero(table.sum(1)) - 1)
            self.assertEqual(plane.rows, len(ranks))
            self.assertAlmostEqual(plane.bits, information(table) - freedom / (2 * len(ranks) * numpy.log(2)))
            self.assertAlmostEqual(plane.correlation, ranks.corr().values[0, 1])
        bits = {(plane.x, plane.y): plane.bits for plane in ranked.planes}
        self.assertEqual(set(bits), {("u", "v"), ("a", "b"), ("b", "steps")})
        self.assertAlmostEqual(bits["a", "b"], -numpy.log2(1 - 0.8**2) / 2, delta=0.05)

    def test_one_ring_among_many_pairs_and_its_copy(self):
        random = numpy.random.default_rng(6)
        columns = {f"c{i}": random.normal(size=3000) for i in range(300)}
        columns["c250"] = random.choice([-1, 1], 3000) * numpy.sqrt(abs(4 - columns["c7"] ** 2)) + columns["c250"] / 5
        ranked = milliard.table(columns).define(flux="10 ^ (-0.4 * c7)", constant="1").planes()
        self.assertEqual([(plane.x, plane.y) for plane in ranked.planes], [("c7", "c250")])
        self.assertEqual([(plane.x, plane.y, plane.correlation) for plane in ranked.copies], [("c7", "flux", -1)])

    def test_nothing_to_rank(self):
        for table, words in ((self.stars, "than chance"), (self.stars.where("false"), "0 rows"),
                             (self.stars.copy(limit=1), "1 row"), (self.stars.copy(["ra", "kind", "id"]), "no two")):
            self.assertEqual((ranked := table.planes()).planes + ranked.copies, ())
            self.assertIn(words, repr(ranked))
        with self.assertRaisesRegex(milliard.Error, "kind is text"):
            self.stars.planes(["ra", "kind"])
        with self.assertRaisesRegex(milliard.Error, "at most 4,000"):
            milliard.table({f"c{i}": [1.0] for i in range(4001)}).planes()
