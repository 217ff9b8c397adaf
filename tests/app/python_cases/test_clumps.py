"""The magic wand and the finding of clumps, against planted ones and the demo's."""

import subprocess
import unittest

import numpy
from astropy.coordinates import SkyCoord, angular_separation

import milliard
from stars import PROGRAM, ROOT, Case

GAIA = ROOT.parent / "shared/corpus/text/gaia_cluster_field.csv"


def planted(random, field, *clumps):
    """A clump is (x, y, deviation, rows). The column `truth` counts them from 1."""
    parts = [numpy.transpose(field), *(random.normal((x, y), spread, (rows, 2)) for x, y, spread, rows in clumps)]
    x, y = numpy.concatenate(parts).T
    return milliard.table({"x": x, "y": y, "truth": numpy.repeat(range(len(parts)), list(map(len, parts)))})


class Clumps(Case):
    def setUp(self):
        super().setUp()
        self.random = numpy.random.default_rng(7)

    def recovers(self, table, condition, truth, least=0.9):
        both = len(table.where(condition).where(truth))
        self.assertGreater(both / len(table.where(condition)), least, "purity")
        self.assertGreater(both / len(table.where(truth)), least, "completeness")

    def script(self, lines):
        return subprocess.run([PROGRAM, "run", "-"], input=lines, cwd=self.folder, capture_output=True, text=True)

    def test_smooth_fields_have_none(self):
        for rows in 500, 20_000, 500_000:
            u, v, normal = *self.random.random((2, rows)), self.random.normal(size=(2, rows))
            fields = {"even": (u, v), "steep": (-numpy.log(u), v), "normal": normal,
                      "round": (u**0.5 * numpy.cos(2 * numpy.pi * v), u**0.5 * numpy.sin(2 * numpy.pi * v)),
                      "whole numbers": (numpy.floor(30 * u), numpy.floor(300 * v)),
                      "thin ridge": (u, 0.37 * u + 0.001 * normal[0])}
            for name, field in fields.items():
                with self.subTest(name, rows=rows):
                    self.assertEqual(planted(self.random, field).clumps("x", "y"), [])
            with self.assertRaisesRegex(milliard.Error, "no clump stands out there"):
                planted(self.random, (u, v)).wand("x", "y", (0.4, 0.4))
        self.assertEqual(self.stars.clumps("ra", "dec", sky=True), [])

    def test_clumps_of_all_sizes_are_found_once_and_ranked(self):
        field = self.random.triangular(0, 0, 1, 200_000), self.random.random(200_000)
        clumps = [(0.7, 0.7, 0.012, 6000), (0.2, 0.3, 0.0002, 400), (0.5, 0.2, 0.004, 500), (0.3, 0.8, 0.003, 170)]
        found = planted(self.random, field, *clumps).clumps("x", "y")
        self.assertEqual(len(found), len(clumps))
        for clump, (x, y, spread, _) in zip(found, clumps):
            self.assertLess(numpy.hypot(clump.x - x, clump.y - y), max(spread, 0.001))

    def test_a_compact_clump_on_a_slope_leaves_the_field_out(self):
        field = self.random.triangular(0, 0, 1, 100_000), self.random.random(100_000)
        # From far below a pixel to a twentieth of the view.
        for spread, rows in (0.00003, 100), (0.002, 1000), (0.01, 20_000):
            table = planted(self.random, field, (0.5, 0.5, spread, rows))
            condition = table.wand("x", "y", (0.505, 0.497))
            self.recovers(table, condition, "truth = 1")
            self.assertEqual(condition.count(","), 1 + 2 * 16)

    def test_the_saddle_parts_neighbours_and_levels_pass_it(self):
        field = self.random.random((2, 20_000))
        table = planted(self.random, field, (0.5, 0.5, 0.005, 4000), (0.53, 0.5, 0.005, 8000))
        for truth, at in enumerate([(0.498, 0.503), (0.532, 0.498)], 1):
            self.recovers(table, table.wand("x", "y", at), f"truth = {truth}")
        rows = [len(table.where(table.wand("x", "y", (0.5, 0.5), level=level))) for level in (-6, -2, 0, 6)]
        self.assertEqual(rows, sorted(set(rows)))
        self.assertGreater(rows[-1], 11_000)

    def test_a_click_on_a_flank_climbs_a_broad_clump(self):
        table = planted(self.random, [[], []], (0, 0, 1, 5000), (9, 0, 1, 5000))
        self.recovers(table, table.wand("x", "y", (7, 1.5), xlim=(-3, 12), ylim=(-3, 3)), "truth = 2")

    def test_the_sky_has_no_seam_and_no_poles(self):
        # The last two lie on an edge and a corner of the faces in which the whole sky is searched.
        centres = [(0, 10), (123, 90), (45, 0), (225, -35.264)]
        members = [SkyCoord(*centre, unit="deg").directional_offset_by(
            self.random.uniform(0, 2 * numpy.pi, 1000), self.random.rayleigh(0.004, 1000)) for centre in centres]
        table = milliard.table({"ra": numpy.concatenate([self.stars["ra"], *(each.ra.deg for each in members)]),
                                "dec": numpy.concatenate([self.stars["dec"], *(each.dec.deg for each in members)]),
                                "truth": numpy.repeat(range(5), [len(self.stars)] + 4 * [1000])})
        found = table.clumps("ra", "dec", sky=True)
        self.assertEqual(len(found), len(centres))
        for truth, centre in enumerate(centres, 1):
            self.assertLess(min(angular_separation(*numpy.radians([*centre, each.x, each.y])) for each in found), 0.001)
            self.recovers(table, table.wand("ra", "dec", centre, sky=True), f"truth = {truth}")

    def test_tables_without_a_density_get_a_clear_answer(self):
        for x in [], [1.0], [numpy.nan] * 50:
            table = milliard.table({"x": numpy.array(x), "y": numpy.array(x)})
            self.assertEqual(table.clumps("x", "y"), [])
            with self.assertRaisesRegex(milliard.Error, "no clump stands out there"):
                table.wand("x", "y", (1, 1))
        for value in 5, 5.0:
            constant = milliard.table({"x": [value] * 50, "y": [value] * 50})
            self.assertEqual(len(constant.where(constant.wand("x", "y", (5, 5)))), 50)
        self.assertRaises(milliard.Error, self.stars.clumps, "ra", "kind")
        self.assertRaises(milliard.Error, self.stars.wand, "ra", "dec", (numpy.nan, 0))
        self.assertRaises(ValueError, self.stars.clumps, "ra", "dec", xlim=(0, numpy.inf))

    def test_scripts_take_log_and_wrapped_axes_and_record_a_polygon(self):
        table = planted(self.random, self.random.uniform(-3, 3, (2, 20_000)), (0, 2, 0.02, 1000))
        table.define(l="wrap(60 * x, 360)", flux="10^y").export(self.folder / "t.fits")
        ended = self.script("""open t.fits bare
            density x l wrap 180 flip y flux log
            clumps
            wand clump at 1 103
            select bright y > 1
            wand again at 0 2 level -2 of bright on x x y y look x -1 1
            script save history.mil
            export clump.fits of clump
            export again.fits of again""")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        heading, line = (row.split() for row in ended.stdout.splitlines()[:2])
        self.assertEqual(heading, ["clump", "l", "flux", "sigma", "rows", "background"])
        numpy.testing.assert_allclose(list(map(float, line[:3])), [1, 0, 100], atol=1)
        truths = [milliard.open(self.folder / name)["truth"] for name in ("clump.fits", "again.fits")]
        self.assertGreater(min(truths[0].mean(), truths[0].sum() / 1000), 0.95)
        self.assertIn(len(truths[1]), range(500, len(truths[0])))
        self.assertRegex((self.folder / "history.mil").read_text(), r'select "clump" "in_polygon\(wrap\(l, 180\), log')
        for lines, message in [("histogram x l\nclumps", "density maps and sky views"),
                               ("wand a at 0 -1 on x l y flux log", "only positive values"),
                               ("sky x l y y layer contours", "only layers of a sky view are clumps")]:
            self.assertIn(message, self.script("open t.fits bare\n" + lines).stderr)

    def test_the_demos_cluster_and_stream_are_recovered(self):
        subprocess.run([PROGRAM, "demo", "demo.hdf5", "--rows", "5e5"], cwd=self.folder, check=True,
                       capture_output=True)
        ended = self.script("""open demo.hdf5 bare
            wand cluster at 20 -25 on x pmra y pmdec
            wand stream at 1900 -121000 on x Lz y E
            wand globular at 310 17 on sky x l y b
            column in_cluster = cluster
            column in_stream = stream
            column in_globular = globular
            export found.fits columns in_cluster, in_stream, in_globular, component""")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        for column, component in ("in_cluster", "open 1"), ("in_stream", "stream 3"), ("in_globular", "globular 1"):
            self.recovers(milliard.open(self.folder / "found.fits"), column, f"component = '{component}'")

    @unittest.skipUnless(GAIA.exists(), "the real field is no part of the project")
    def test_a_real_cluster_is_found_from_the_first_view(self):
        field = milliard.open(GAIA)
        self.assertLess(min(numpy.hypot(each.x + 2.8, each.y + 1.07) for each in field.clumps("pmRA", "pmDE")), 0.05)
        # That is two pixels off, and nearer to the top of the field.
        members = field.where(field.wand("pmRA", "pmDE", (-2.2, -0.9)))
        self.assertTrue(300 < len(members) < 550, len(members))
        # What the wand has not seen: they share a distance.
        spreads = [numpy.subtract(*numpy.nanpercentile(each["Plx"], [75, 25])) for each in (members, field)]
        self.assertLess(spreads[0], 0.4 * spreads[1])
