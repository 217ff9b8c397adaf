"""Cone search and footprints."""

import io
import urllib.parse

import healpy
import numpy
import pyvo
from astropy.coordinates import SkyCoord
from astropy.io import fits

import served
from served import STARS, NodeCase, within

FINEST = 10


def cells_in_text(text):
    """Pairs of order and cell."""
    cells = []
    for word in text.split():
        if "/" in word:
            order, word = word.split("/")
        if word:
            first, _, last = word.partition("-")
            cells += [(int(order), cell) for cell in range(int(first), int(last or first) + 1)]
    return cells


def covered_by(cells):
    flags = numpy.zeros(12 * 4**FINEST, bool)
    for order, cell in cells:
        flags[cell * 4**(FINEST - order):(cell + 1) * 4**(FINEST - order)] = True
    return flags


def cells_of(ra, dec):
    return healpy.ang2pix(2**FINEST, ra, dec, nest=True, lonlat=True)


class Cones(NodeCase):
    def search(self, table, position, radius, **options):
        return pyvo.dal.conesearch(f"{self.url}/cone/{table}", position, radius, **options)

    def test_finds_the_stars_in_a_cone(self):
        for ra, dec, radius in (0, 0, 0.5), (359.9, 3, 1), (40, 90, 0.3), (180, 0, 1):
            found = self.search("stars", (ra, dec), radius)
            self.assertEqual(sorted(int(star.id) for star in found), list(STARS["id"][within(ra, dec, radius)]))

    def test_gives_only_the_columns_for_no_radius(self):
        found = self.search("stars", tuple(STARS["ra", "dec"][0]), 0)
        self.assertEqual((len(found), list(found.fieldnames)), (0, STARS.colnames))
        self.assertEqual(list(self.search("stars", (0, 0), 0.1, verbosity=1).fieldnames), ["id", "ra", "dec"])

    def test_converts_other_positions(self):
        for table, wanted in [("sky.bright", SkyCoord("18h36m56.3s +38d47m01s")),
                              ("plane", SkyCoord(180, 0, unit="deg", frame="galactic").icrs)]:
            [found] = self.search(table, (wanted.ra.deg, wanted.dec.deg), 1)
            self.assertLess(found.pos.separation(wanted).arcsec, 0.1)

    def test_marks_an_overflow(self):
        reply = self.get("/cone/stars", RA=0, DEC=0, SR=180, MAXREC=7)
        self.assertEqual((len(served.table_in(reply)), served.statuses_in(reply)[-1].get("value")), (7, "OVERFLOW"))

    def test_explains_bad_input(self):
        for position, words in [("RA=1&DEC=91&SR=1", "DEC"), ("RA=nan&DEC=1&SR=1", "RA"), ("RA=1&DEC=1", "SR")]:
            with self.assertRaisesRegex(pyvo.dal.DALQueryError, f"{words} must be given in decimal degrees"):
                pyvo.dal.SCSResults.from_result_url(f"{self.url}/cone/stars?{position}")
        for table in "kinds", "secret":
            self.assertEqual(self.get(f"/cone/{table}", RA=1, DEC=1, SR=1).status_code, 404)


class Footprints(NodeCase):
    def cells(self, table):
        reply = self.get("/footprint/" + urllib.parse.quote(table), format="ascii")
        self.assertEqual(reply.status_code, 200, reply.text)
        return cells_in_text(reply.text)

    def test_covers_every_row_and_little_else(self):
        covered, placed = covered_by(self.cells("stars")), STARS[numpy.isfinite(STARS["ra"])]
        self.assertTrue(covered[cells_of(placed["ra"], placed["dec"])].all())
        self.assertLess(covered.mean() * 41_253, 1.2 * (400 + numpy.pi * 2**2))

    def test_covers_rows_on_edges(self):
        ra, dec = [0, 360, -10, 370, 45, 90, 12, 359.999999], [0, 10, 20, 30, 90, -90, -41.81, 0]
        (self.folder / "edges.csv").write_text("ra,dec\n" + "".join(f"{x},{y}\n" for x, y in zip(ra, dec)))
        self.serve("edges.csv")
        self.assertTrue(covered_by(self.cells("edges"))[cells_of(numpy.mod(ra, 360), dec)].all())

    def test_is_equatorial_for_a_galactic_table(self):
        places = SkyCoord([0, 180], [0, 0], unit="deg", frame="galactic").icrs
        self.assertEqual(self.cells("plane"),
                         sorted((FINEST, cell) for cell in cells_of(places.ra.deg, places.dec.deg)))

    def test_is_the_same_in_fits(self):
        moc = fits.open(io.BytesIO(self.get("/footprint/stars").content))[1]
        cells = self.cells("stars")
        self.assertEqual(list(moc.data["UNIQ"]), [4 * 4**order + cell for order, cell in cells])
        self.assertEqual([moc.header[key] for key in ("MOCVERS", "ORDERING", "COORDSYS", "MOCORD_S")],
                         ["2.0", "NUNIQ", "C", cells[-1][0]])

    def test_goes_by_a_name_as_a_query_spells_it(self):
        for name, spelling in [("stars", "STARS"), ("stars", '"stars"'), ("sky.bright", 'sky."bright"'),
                               (served.ODD_TABLE, served.delimited(served.ODD_TABLE))]:
            self.assertEqual(self.cells(spelling), self.cells(name))
        self.assertEqual(self.get("/footprint/kinds").status_code, 404)
