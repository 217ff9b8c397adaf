"""Values on their way in and out."""

import datetime
import gc
import weakref

import astropy.table
import astropy.time
import astropy.units
import h5py
import numpy
import pandas

import milliard
from stars import COLUMNS, ROWS, Case, ids, mag, ra, visits


def is_in_mapping_of(array, file):
    with open("/proc/self/maps") as maps:
        spans = [[int(end, 16) for end in line.split()[0].split("-")] for line in maps if str(file) in line]
    return any(start <= array.ctypes.data < end for start, end in spans)


class Arrays(Case):
    def test_every_type_comes_back_as_it_went(self):
        given = {name: numpy.array([numpy.iinfo(name).min, 1, numpy.iinfo(name).max], name)
                 for name in [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]}
        given |= {"f4": numpy.array([0.1, numpy.nan, numpy.inf], "f4"), "bool": numpy.array([True, False, True]),
                  "cube": numpy.arange(18.0).reshape(3, 2, 3), "text": numpy.array(["a", "", "ü\n"], object),
                  "time": numpy.array(["2020-02-29T01:02:03.000000004", "NaT", "1900"], "M8[ns]"),
                  "day": numpy.array(["2020-02-29", "1800-01-01", "NaT"], "M8[D]")}
        given |= {f"masked {name}": numpy.ma.MaskedArray(given[name], [0, 1, 0]) for name in ("uint64", "bool", "text")}
        table = milliard.table(given)
        self.assertEqual(list(table), list(given))
        for rows, part in (slice(None), table), (slice(1, None), table.where("int8 > 0")), (slice(None), table.copy()):
            for name, values in given.items():
                with self.subTest(name):
                    self.assertEqual(part[name].dtype, values.dtype)
                    self.same(part[name], values[rows])

    def test_other_layouts_are_converted(self):
        records = numpy.array([(1, 2.5, b"ab"), (-2, 3.5, b"c")], [("i", ">i8"), ("h", "f2"), ("s", "S2")])
        table = milliard.table(records, copy=False)
        self.assertEqual([table[name].tolist() for name in table], [[1, -2], [2.5, 3.5], ["ab", "c"]])
        cells = numpy.asfortranarray(numpy.arange(12).reshape(4, 3))[::-1]
        self.same(milliard.table({"cells": cells}, copy=False)["cells[1]"], cells[:, 1])

    def test_lists_keep_their_integers(self):
        table = milliard.table({"a": [2**64 - 1, None], "b": [2**53 + 1, -1], "c": [1, 2.5], "d": [None, "x"],
                                "e": [datetime.date(2000, 1, 2), None], "f": [[1, 2], [3, None]]})
        self.assertEqual([table[name].tolist() for name in table], [
            [2**64 - 1, None], [2**53 + 1, -1], [1, 2.5], [None, "x"], [datetime.date(2000, 1, 2), None],
            [[1, 2], [3, None]]])

    def test_what_is_no_table_is_refused(self):
        for data, error, words in [({}, ValueError, "needs a column"), ([1, 2], TypeError, "not from list"),
                                   ({"a": [1], "b": [1, 2]}, ValueError, "'b' has 2 rows"),
                                   ({"a": 1}, TypeError, "single int"), ({"a": [1, "x"]}, TypeError, "int and str"),
                                   ({"a": numpy.zeros(2, complex)}, TypeError, "complex128"),
                                   ({"a": [[1], [2, 3]]}, ValueError, "differ in length"),
                                   ({"a": [2**63, -1]}, OverflowError, "64 bits"),
                                   ({"a": numpy.zeros((2, 0))}, milliard.Error, "empty")]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                milliard.table(data)

    def test_no_rows(self):
        for table in self.stars.where("false"), milliard.table({name: each[:0] for name, each in COLUMNS.items()}):
            self.assertEqual([len(table), len(table["kind"]), len(table.to_pandas()), len(table.to_astropy())], [0] * 4)
            self.assertEqual(table["id"].dtype, "int64")
            self.assertEqual(table.bin(("ra", 3)).values.tolist(), [0, 0, 0])
            self.assertIsNone(table.stats()["ra"].min)

    def test_pandas_both_ways(self):
        frame = pandas.DataFrame({
            "id": pandas.array([2**63 + 1, None, 3], "UInt64"), "flag": pandas.array([True, None, False], "boolean"),
            "x": [0.5, numpy.nan, 2], "name": ["a", None, "c"], "when": pandas.to_datetime(["2020", None, "2021"])})
        pandas.testing.assert_frame_equal(milliard.table(frame).to_pandas(), frame)
        table = milliard.table(pandas.DataFrame({
            "kind": pandas.Categorical(["b", None]), "text": pandas.array([None, "t"], "string"),
            "code": pandas.Categorical([2**60 + 1, None]), 7: pandas.array([None, 1.5], "Float64"),
            "zoned": pandas.to_datetime(["2020-01-01T02:00+02:00", None])}))
        self.assertEqual([table[name].tolist() for name in ("kind", "text", "code")],
                         [["b", None], [None, "t"], [2**60 + 1, None]])
        self.same(table["7"], [numpy.nan, 1.5])
        self.same(table["zoned"], numpy.array(["2020-01-01T00:00", "NaT"], "M8[ns]"))

    def test_cells_that_are_arrays_go_through_pandas(self):
        cells = numpy.ma.MaskedArray(2**62 + numpy.arange(12), numpy.arange(12) == 5).reshape(3, 2, 2)
        self.same(milliard.table(milliard.table({"c": cells}).to_pandas())["c"], cells)
        self.assertEqual(milliard.table(pandas.DataFrame({"c": [[2**63, 1], None]}))["c"].tolist(),
                         [[2**63, 1], [None, None]])

    def test_astropy_both_ways(self):
        given = astropy.table.Table()
        given["plx"] = astropy.table.Column([1.5, 2], unit="mas", description="parallax", meta={"ucd": "pos.parallax"})
        given["id"] = astropy.table.MaskedColumn([2**62 + 1, 0], mask=[False, True])
        given["name"] = astropy.table.MaskedColumn(["", "Vega"], mask=[True, False])
        for kind in astropy.table.Table, astropy.table.QTable:
            back = milliard.table(kind(given)).to_astropy()
            self.assertEqual((back["plx"].unit, back["plx"].description, back["plx"].meta["ucd"]),
                             (astropy.units.mas, "parallax", "pos.parallax"))
            self.assertEqual([each.tolist() for each in back.itercols()], [[1.5, 2], [2**62 + 1, None], [None, "Vega"]])
        self.same(milliard.table({"t": astropy.time.Time(["2020-01-01T12:00"])})["t"],
                  numpy.array(["2020-01-01T12:00"], "M8[ns]"))

    def test_a_table_does_not_follow_its_arrays(self):
        values = numpy.arange(5.0)
        copied, viewing = milliard.table({"x": values}), milliard.table({"x": values}, copy=False)
        self.assertTrue(numpy.shares_memory(viewing["x"], values))
        values[:] = 0
        self.assertEqual(copied.stats()["x"].max, 4)
        alive = weakref.ref(values)
        del values
        self.assertIsNotNone(alive())
        del viewing
        self.assertIsNone(alive())

    def test_mapped_columns_are_views_that_keep_the_file(self):
        with h5py.File(self.folder / "plain.h5", "w") as file:
            file["ra"], file["id"] = ra, ids.astype(">i8")
        astropy.table.Table({"id": ids, "ra": ra}).write(self.folder / "rows.fits")
        for file in self.folder / "plain.h5", self.folder / "rows.fits", self.stored():
            with self.subTest(file.name):
                table = milliard.open(file)
                views = table["ra"], table["id"]
                del table
                gc.collect()
                file.unlink()
                for view, expected in zip(views, (ra, ids)):
                    self.assertTrue(is_in_mapping_of(view, file))
                    self.same(view, expected)
                    with self.assertRaisesRegex(ValueError, "read-only"):
                        view[0] = 0
                    with self.assertRaises(ValueError):
                        view.flags.writeable = True
                del view, views
                gc.collect()
                with open("/proc/self/maps") as maps:
                    self.assertNotIn(str(file), maps.read())

    def test_every_format_gives_the_same_columns(self):
        for suffix in "hdf5", "fits", "csv":
            table = milliard.open(self.stored(suffix))
            self.assertEqual(len(table), ROWS)
            for name, values in COLUMNS.items():
                with self.subTest(suffix=suffix, name=name):
                    self.same(table[name], values)
            self.same(table.to_pandas(["mag", "visits"]).query("mag > 20")["mag"], mag[mag > 20])
            self.same(table.to_astropy("visits", limit=100)["visits"], visits[:100])
