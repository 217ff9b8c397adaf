"""The data check on planted faults, through the package, the subcommand and scripts."""

import json
import subprocess

import numpy
from astropy.table import Table

import milliard
import node
from stars import PROGRAM, Case

# Several times the check's sample.
ROWS = 100_000


def planted(values, *faults):
    """Each fault is a value, and the number of rows that get it."""
    values, rows = values.copy(), numpy.random.default_rng(2).permutation(len(values))
    for value, count in faults:
        values[rows[:count]], rows = value, rows[count:]
    return values


def is_repeated(values):
    _, places, counts = numpy.unique(values, return_inverse=True, return_counts=True)
    return counts[places] > 1


def listed(check):
    return [(each.kind, each.column, each.rows) for each in check.findings]


class Checking(Case):
    def setUp(self):
        super().setUp()
        self.random = numpy.random.default_rng(3)
        self.mag = self.random.normal(15, 2, ROWS)

    def milliard(self, *arguments, script=None, status=0):
        ended = subprocess.run([PROGRAM, *map(str, arguments)], input=script, capture_output=True, text=True,
                               timeout=120, cwd=self.folder)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended.stderr if status else ended.stdout

    def test_sentinels_are_counted_selected_and_made_null(self):
        whole = self.random.integers(0, 60, ROWS)
        cases = {
            "several": (self.mag, (-9999, 1), (-999, 3), (-99, 700), (99.99, 2)),
            "single": (self.mag.astype("f4"), (-1e30, 1), (99.99, 5), (999.9, 1), (numpy.finfo("f4").max, 1)),
            "widened": (self.mag, (float(numpy.float32(99.99)), 4)),
            "infinite": (self.mag, (-numpy.inf, 2), (-999, 1), (numpy.inf, 1)),
            "error": (self.random.exponential(0.05, ROWS).round(3), (9.999, 1)),
            "among": (self.random.normal(0, 800, ROWS), (-999, 300)),
            "stepped": ((self.mag - 4).round(3), (9.999, 900)),
            "flux": (self.random.lognormal(5, 3, ROWS), (-9999, 2)),
            "redshift": (self.random.exponential(0.3, ROWS), (-1, 400)),
            "area": (self.random.uniform(0, 1e6, ROWS), (-99, 1)),
            "count": (self.random.poisson(5, ROWS), (99, 1)),
            "piled": (self.random.integers(0, 200, ROWS), (99, 9000)),
            "short": (whole.astype("i2"), (-32768, 2), (32767, 1)),
            "long": (whole, (-2**63, 1), (2**63 - 1, 2)),
            "unsigned": (whole.astype("u8"), (2**64 - 1, 1)),
            "byte": (whole.astype("u1"), (255, 3)),
        }
        columns = {name: planted(*case) for name, case in cases.items()}
        check = milliard.table({**columns, "place": numpy.arange(ROWS)}).check()
        faults = [(name, columns[name].dtype.type(value)) for name, case in cases.items() for value, _ in case[1:]]
        self.assertEqual(listed(check), [("sentinel", name, (columns[name] == value).sum()) for name, value in faults])
        for finding, (name, value) in zip(check.findings, faults):
            self.assertEqual(finding.value, value)
            self.same(check.select(finding)["place"], numpy.flatnonzero(columns[name] == value))

        cleaned = check.cleaned()
        for name, values in columns.items():
            nulls = numpy.isin(values, [value for column, value in faults if column == name])
            self.same(cleaned.mask(f"{name} is null"), nulls)
            self.same(cleaned[name][~nulls], values[~nulls])
        self.assertEqual(cleaned.check().findings, [])
        self.assertEqual(check.cleaned(check.findings[1:]).check().findings, check.findings[:1])

    def test_true_values_are_left_alone(self):
        for rows in ROWS, 999:
            whole, choice = self.random.integers(0, 100, rows), self.random.choice
            self.assertEqual(listed(milliard.table({
                "id": numpy.arange(1, rows + 1), "percent": whole, "thirds": 3 * whole, "negative": -whole,
                "mostly_zero": numpy.where(whole < 90, 0, self.mag[:rows]), "stepped": (self.mag[:rows] - 4).round(2),
                "on": choice([0, 255], rows).astype("u1"), "flags": choice([0, 1, 2, 65535], rows).astype("u2"),
                "bytes": self.random.integers(-128, 128, rows).astype("i1"), "sign": choice([-1, 0, 1], rows),
                "exposure": choice([10, 30, 99, 300], rows), "density": choice([1e18, 1e19, 1e20], rows),
                "tail": self.random.geometric(0.05, rows), "valid": choice([0.0, 1.0], rows),
                "centroid": self.mag[:rows], "b": self.mag[:rows] * 10, "mark": numpy.ma.masked_equal(
                    choice(["*", ""], rows), ""), "ra": self.random.uniform(-180, 180, rows),
                "dec": planted(self.random.uniform(-90, 90, rows), (90, 1), (-90, 1)),
            }).check()), [])

    def test_duplicates_are_those_of_numpy(self):
        ids = 2**62 + self.random.permutation(ROWS)
        for copied in 1, 100, 5000, ROWS // 2:
            repeated = numpy.concatenate([ids[:-copied], ids[:copied]])
            for values in repeated, numpy.char.add("Gaia ", repeated.astype(str)):
                check = milliard.table({"source_id": values, "place": numpy.arange(ROWS)}).check()
                self.assertEqual(listed(check), [("duplicates", "source_id", 2 * copied)])
                self.assertEqual(check.findings[0].value, copied)
                self.same(check.select(check.findings[0])["place"], numpy.flatnonzero(is_repeated(repeated)))

    def test_nulls_sentinels_and_epochs_are_no_duplicates(self):
        ids = numpy.ma.masked_less(planted(numpy.arange(ROWS) + 10**6, (-999, 5), (7, 3)), 10**6 + 50)
        ids.mask &= ids.data > 7
        self.assertEqual(listed(milliard.table({"id": ids}).check()), [("sentinel", "id", 5), ("duplicates", "id", 3)])
        for epochs in 3, 500:
            check = milliard.table({"source_id": numpy.arange(ROWS) // epochs}).check()
            self.assertEqual(check.findings, [])
            self.assertIn("source_id repeats", check.remarks[0])

    def test_ids_as_floats_say_whether_digits_can_be_lost(self):
        steps = 4 * numpy.arange(1000.0)
        check = milliard.table({"source_id": 2.0**53 - 400 + steps, "TARGETID": (2**24 - 40 + steps).astype("f4"),
                                "star_id": steps}).check()
        self.assertEqual(listed(check), [("float_ids", "source_id", 900), ("float_ids", "TARGETID", 990),
                                         ("float_ids", "star_id", 1000)])
        self.assertEqual(["can have lost" in each.text for each in check.findings], [True, True, False])
        self.assertEqual([len(check.select(each)) for each in check.findings], [900, 990, 1000])

    def test_coordinates_are_judged_in_their_units(self):
        turn = self.random.uniform(0, 1, 1000)
        table = Table({"ra": planted(360 * turn, (360, 1), (-180, 1), (361, 2)),
                       "dec": planted(90 * turn, (-91, 3)).astype("f4"), "glon": planted(6.28 * turn, (6.3, 4)),
                       "glat": planted(turn, (numpy.float32(numpy.pi / 2), 5)), "alpha": planted(24 * turn, (25, 6)),
                       "ecl_lat": planted(turn, (-999, 7)), "ra_error": 1000 * turn},
                      units={"glon": "rad", "glat": "rad", "alpha": "h"})
        table["alpha"].meta["ucd"] = "pos.eq.ra"
        table["ra_error"].meta["ucd"] = "stat.error;pos.eq.ra"
        check = milliard.table(table).check()
        self.assertEqual(listed(check), [("sentinel", "ecl_lat", 7), ("coordinate", "ra", 2), ("coordinate", "dec", 3),
                                         ("coordinate", "glon", 4), ("coordinate", "alpha", 6)])
        self.assertEqual([len(check.select(each)) for each in check.findings], [7, 2, 3, 4, 6])

    def test_one_row_spares_a_column_from_being_constant_or_empty(self):
        nulls, words = numpy.full(ROWS, numpy.nan), numpy.full(ROWS, "DR3")
        table = milliard.table({
            "epoch": numpy.full(ROWS, 2016.0), "nearly": planted(numpy.full(ROWS, 2**60), (2**60 + 1, 1)),
            "release": words, "mostly": planted(words, ("DR2", 1)), "set": numpy.ones(ROWS, bool),
            "day": numpy.full(ROWS, numpy.datetime64("2024-02-29")), "some": planted(nulls, (5, 2)), "none": nulls,
            "one": planted(nulls, (5, 1)), "blank": numpy.ma.MaskedArray(words, True),
            "word": numpy.ma.MaskedArray(words, planted(numpy.ones(ROWS, bool), (False, 1)))})
        check = table.check()
        self.assertEqual(listed(check), [*(("constant", name, ROWS) for name in ("epoch", "release", "set", "day")),
                                         ("constant", "some", 2), ("empty", "none", ROWS), ("empty", "blank", ROWS)])
        self.assertIn("every value is 2024-02-29", repr(check))
        self.assertEqual(repr(table.where("false").check()), "no findings in 0 rows")
        self.assertNotIn("constant", [each.kind for each in table.copy(limit=1).check().findings])

    def test_a_wide_table_and_a_narrowed_one(self):
        columns = {f"c{index}": planted(self.mag[:50], (-999, index % 2)) for index in range(1100)}
        self.assertEqual(listed(milliard.table(columns).check()),
                         [("sentinel", f"c{index}", 1) for index in range(1, 1100, 2)])
        ids, mag, kept = numpy.arange(ROWS) // 2, planted(self.mag, (-999, 500)), self.random.random(ROWS) < 0.5
        check = milliard.table({"id": ids, "mag": mag}).where(kept).check()
        self.assertEqual(listed(check), [("sentinel", "mag", (mag[kept] == -999).sum()),
                                         ("duplicates", "id", is_repeated(ids[kept]).sum())])
        self.same(check.select(check.findings[1])["id"], ids[kept][is_repeated(ids[kept])])
        self.assertEqual(check.cleaned().stats("mag")["mag"].null, (mag[kept] == -999).sum())

    def faulty_file(self):
        self.ids = numpy.arange(ROWS) % (ROWS - 300)
        self.mag = planted(self.mag, (-999, 40), (99.99, 2)).astype("f4")
        visits = planted(self.random.integers(0, 50, ROWS).astype("i2"), (-32768, 5))
        Table({"id": self.ids, "B-V": self.mag, "visits": visits}).write(file := self.folder / "faulty.fits")
        return file

    def test_scripts_undo_replay_and_leave_the_file_alone(self):
        before = self.faulty_file().read_bytes()
        self.milliard("run", "-", script="""open faulty.fits bare
            check select 4
            check select 1
            export low.csv of B-V_sentinel
            check nullify
            undo
            export undone.fits
            redo
            script save history.mil
            workspace save work.milliard""")
        self.assertEqual((self.folder / "faulty.fits").read_bytes(), before)
        self.assertEqual(len(Table.read(self.folder / "low.csv")), 40)
        self.same(Table.read(self.folder / "undone.fits")["B-V"], self.mag)
        for start in "workspace open work.milliard", (self.folder / "history.mil").read_text():
            printed = self.milliard("run", "--force", "-", script=f"""{start}
                check
                export twice.fits of id_duplicates
                export clean.fits""")
            self.assertIn("1 finding in 100,000 rows", printed)
            self.same(Table.read(self.folder / "twice.fits")["id"], self.ids[is_repeated(self.ids)])
            clean = Table.read(self.folder / "clean.fits")
            self.same(clean["B-V"], numpy.ma.masked_outside(self.mag, 0, 99))
            self.assertEqual(clean["visits"].mask.sum(), 5)
        self.assertIn("no finding 9", self.milliard("run", "-", script="open faulty.fits\ncheck select 9", status=1))
        self.milliard("run", "-", script="open faulty.fits bare\nnullify visits -32768, B-V 99.99\nsave")
        self.assertEqual([each.rows for each in milliard.open(self.folder / "faulty.fits").check().findings], [40, 600])

    def test_the_subcommand_here_and_at_a_server(self):
        file = self.faulty_file()
        found = json.loads(self.milliard("check", file, "--json"))
        self.assertEqual([(each["kind"], each["rows"], each["condition"]) for each in found["findings"]],
                         [("sentinel", 40, "`B-V` = -999.0"), ("sentinel", 2, "`B-V` = 99.99"),
                          ("sentinel", 5, "visits = -32768"), ("duplicates", 600, None)])
        self.assertEqual(json.loads(self.milliard("check", file, "--json", "--threads", 1)), found)
        self.assertIn(f"in {(self.ids < 10).sum()} rows", self.milliard("check", file, "--where", "id < 10"))
        with node.server(PROGRAM, file) as url:
            served = url.replace("http", "milliard", 1) + "/faulty"
            self.assertEqual(json.loads(self.milliard("check", served, "--json")), found)
            self.assertIn("read-only", self.milliard("run", "-", script=f"open {served} bare\ncheck nullify", status=1))
            self.assertIn("copy the rows", self.milliard("check", f"tap+{url}/tap#faulty", status=1))
