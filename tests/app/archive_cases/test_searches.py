"""Cone, image, spectrum and registry searches, and names, held against astropy and pyvo."""

import gzip
import io
import re
import shlex
import urllib.parse

import numpy
import pyvo
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy.table import Table
from astropy.wcs import WCS

import holdings
from client import ClientCase


def votable(fields, *rows):
    """Of text; each field is its attributes."""
    heads = "".join(f'<FIELD datatype="char" arraysize="*" {field}/>' for field in fields)
    cells = "".join("<TR>" + "".join(f"<TD>{cell}</TD>" for cell in row) + "</TR>" for row in rows)
    return (f'<VOTABLE version="1.3"><RESOURCE type="results"><TABLE>{heads}<DATA><TABLEDATA>{cells}</TABLEDATA></DATA>'
            "</TABLE></RESOURCE></VOTABLE>")


def bytes_of(*hdus):
    stream = io.BytesIO()
    fits.HDUList(list(hdus)).writeto(stream)
    return stream.getvalue()


class SearchCase(ClientCase):
    def found(self, *lines):
        """The rows of the last table."""
        self.script(*lines, "export found.csv")
        return self.rows("found.csv")

    def history(self, *lines):
        self.warnings = self.script(*lines, "script save history.mil").stderr
        return (self.folder / "history.mil").read_text()

    def refusal(self, *lines):
        return self.script(*lines, fails=True).stderr

    def serving(self, body):
        return self.mock(lambda _: body).url

    def use_resolver(self, reply):
        resolver = self.mock(lambda _: reply)
        self.environment["MILLIARD_SESAME"] = resolver.url
        return resolver


class Cones(SearchCase):
    def assert_finds(self, centre, degrees, *lines):
        stars = Table.read(self.archive.stars)
        near = stars["id"][SkyCoord(stars["ra"], stars["dec"], unit="deg").separation(centre).deg < degrees]
        self.assertGreater(len(near), 1)
        self.assertCountEqual([int(row["id"]) for row in self.found(*lines)], near)

    def cone(self, words):
        return f"search cone {self.archive.url}{holdings.CONE} {words}"

    def test_finds_the_stars_around_a_position(self):
        for text, ra, dec in [("-0.5, 3", 359.5, 3), ("03:47:00 -00:30:00", 56.75, -0.5), ("12h00m +89d00m", 180, 89)]:
            self.assert_finds(SkyCoord(ra, dec, unit="deg"), 4, self.cone(f'at "{text}" radius 240arcmin'))

    def test_is_not_cut_short_by_the_default_limit(self):
        ended = self.script(self.cone('at "0 0" radius 150deg'), "export found.csv")
        self.assertGreater(len(self.rows("found.csv")), 25_000)
        self.assertNotIn("truncated", ended.stderr)

    def test_takes_the_position_from_a_view_or_a_row_in_any_frame(self):
        (self.folder / "mine.csv").write_text("glon,glat\n1,2\n120,-30\n")
        centre = SkyCoord(120, -30, unit="deg", frame="galactic").icrs
        start = ["open mine.csv bare", "sky x glon y glat given galactic"]
        self.assert_finds(centre, 3, *start, "look at 120 -30", self.cone("radius 3deg"))
        self.assert_finds(centre, 3, "open mine.csv bare", self.cone("at row 1 radius 3deg"))
        self.assertIn("say where", self.refusal(*start, self.cone("radius 3deg")))

    def test_resolves_a_name(self):
        resolver = self.use_resolver("# x\t#Q1\n%J.E [1 1 0]\n%J 010.5 -20.25 = 00:42:00 -20:15\n#====Done (now)====\n")
        self.assert_finds(SkyCoord(10.5, -20.25, unit="deg"), 3, self.cone('at "BD+20 307 & c#" radius 3deg'))
        self.assertEqual(resolver.requests[0].path, "/SNV?BD%2B20%20307%20%26%20c%23")
        self.assertEqual(self.script("resolve 3C 273").stdout, "10.5 -20.25\n")

    def test_says_why_a_name_has_no_position(self):
        for reply, cause in [("# x\n#! *** Nothing found ***\n#====Done (now)====\n", "knows no object 'M 999'"),
                             ("# x\n%J 10.5 -2", "cut off"), ("<html>down</html>", "does not answer as")]:
            self.use_resolver(reply)
            self.assertIn(cause, self.refusal("resolve M 999"))

    def test_a_truncated_result_keeps_its_warning(self):
        first = self.script(self.cone('at "0 0" radius 20deg rows 17'), "workspace save kept.milliard")
        self.assertIn("truncated", first.stderr)
        self.assertIn("truncated", self.script("workspace open kept.milliard").stderr)

    def test_warns_of_the_tables_that_it_leaves_out(self):
        url = self.serving(re.sub("<TABLE>.*</TABLE>", r"\g<0>\g<0>", votable(['name="a"'], ["1"])))
        self.assertIn("first of the reply's 2 tables", self.script(f'search cone {url} at "1 2" radius 1deg').stderr)

    def test_an_empty_result_says_so(self):
        self.assertIn("found nothing", self.script(self.cone('at "0 0" radius 1mas')).stderr)

    def test_the_history_replays(self):
        (self.folder / "mine.csv").write_text("ra,dec\n30,40\n")
        history = self.history("open mine.csv", self.cone("at row 0 radius 3deg rows 999"))
        self.assertIn('radius 3deg rows 999 at "30 +40"', history)
        self.assert_finds(SkyCoord(30, 40, unit="deg"), 3, history)

    def test_an_error_with_status_200_is_one(self):
        url = self.serving('<VOTABLE><INFO name="Error" value="the disk is full"/></VOTABLE>')
        self.assertIn("the disk is full", self.refusal(f'search cone {url} at "1 2" radius 1deg'))

    def test_refuses_a_bad_line_before_it_asks(self):
        service = self.mock(lambda _: "")
        for kind, words, cause in [
                ("cone", "", "give a radius"), ("cone", "radius 5", "unit"), ("tap", "radius 1deg", "one of cone"),
                ("cone", 'radius 1deg at "10 95"', "no position"), ("sia", "radius 1deg band 1nm 2nm", "SIA 2 and SSA"),
                ("ssa", "radius 1deg band 500 600", "with its unit"), ("ssa", "radius 1deg time 2459000 any", "MJD"),
                ("ssa", "radius 1deg time 2020-02-30 any", "write a time"),
                ("ssa", "radius 1deg time 2020-01-02 2020-01-01", "ends before")]:
            self.assertIn(cause, self.refusal(f'search {kind} {service.url} at "1 2" {words}'))
        self.assertEqual(service.requests, [])

    def test_each_protocol_gets_its_own_parameters(self):
        service = self.mock(lambda _: votable(['name="a"'], ["1"]))
        limits = "band 1GHz any time 51544.5 2000-01-02"
        self.script(*(f'search {kind} "{service.url}/?format=x&" at "10 -5" radius 30arcmin rows 9 {words}'
                      for kind, words in [("cone", ""), ("sia", ""), ("sia2", limits), ("ssa", limits)]))
        common = {"format": "x", "MAXREC": "9"}
        self.assertEqual([request.parameters for request in service.requests], [
            {**common, "RA": "10", "DEC": "-5", "SR": "0.5", "VERB": "3"},
            {**common, "POS": "10,-5", "SIZE": "1"},
            {**common, "POS": "CIRCLE 10 -5 0.5", "BAND": "-Inf 0.299792458", "TIME": "51544.5 51545.999999988"},
            {**common, "POS": "10,-5", "SIZE": "1", "BAND": "/0.299792458", "REQUEST": "queryData",
             "TIME": "2000-01-01T12:00:00.000/2000-01-02T23:59:59.999"}])


class Images(SearchCase):
    def search(self, kind, path, words="radius 10arcmin"):
        return f'search {kind} {self.archive.url}{path} at "10 10" {words}'

    def shown(self, *lines):
        """The last image that a sky view got, and the line of that view."""
        line = [line for line in self.history(*lines).splitlines() if " sky " in line and " image " in line][-1]
        words = shlex.split(line)
        with fits.open(words[words.index("image") + 1], memmap=False) as hdus:
            return hdus[0].copy(), line

    def pixels(self, band):
        return fits.getdata(self.archive.files / f"images/{band}.fits")

    def test_sia_1_lists_what_pyvo_does(self):
        theirs = pyvo.dal.SIAService(self.archive.url + holdings.SIA1).search((10, 10), 1 / 3, format="all")
        self.assertEqual(len(theirs), 2)
        self.assertCountEqual([row["accref"] for row in self.found(self.search("sia", holdings.SIA1))],
                              [record.getdataurl() for record in theirs])

    def test_sia_2_keeps_to_a_band_or_a_time(self):
        for limits, band in [("band 620nm any", "red"), ("band any 4500A", "blue"), ("time 2017-01-01 any", "red")]:
            search = self.search("sia2", holdings.SIA2, "radius 1arcmin " + limits)
            image, _ = self.shown(search, "export found.csv", "image row 0")
            self.assertEqual(len(self.rows("found.csv")), 1)
            numpy.testing.assert_array_equal(image.data, self.pixels(band))

    def test_an_image_goes_under_another_tables_view(self):
        _, line = self.shown(f"open {self.archive.stars} bare", "sky", self.search("sia", holdings.SIA1),
                             "table stars image row 1 from images", "table stars figure sky.png")
        self.assertTrue(line.startswith("view 2 sky"), line)

    def test_an_image_needs_no_table_and_may_be_compressed(self):
        url = self.serving(gzip.compress((self.archive.files / "images/red.fits").read_bytes()))
        image, _ = self.shown(f"image {url}", "export centre.csv")
        numpy.testing.assert_array_equal(image.data, self.pixels("red"))
        numpy.testing.assert_allclose([float(value) for value in self.rows("centre.csv")[0].values()], [10, 10])

    def assert_is_cut_out(self, image, ra, dec, pixels):
        numpy.testing.assert_allclose(image.data.shape, pixels, atol=3)
        middle = WCS(image.header, fix=False).pixel_to_world(*(numpy.array(image.data.shape[::-1]) - 1) / 2)
        self.assertLess(middle.separation(SkyCoord(ra, dec, unit="deg")).deg, 0.02)

    def test_a_cut_out_service_sends_the_searched_square(self):
        image, _ = self.shown(self.search("sia", holdings.CUTOUT, "radius 0.25deg"), "image row 0")
        self.assert_is_cut_out(image, 10, 10, 50)

    def test_datalink_leads_to_the_image_or_to_a_cut_out(self):
        name = urllib.parse.quote("ivo://test.invalid/~?demo/images/red.fits", safe="")
        image = f'image "{self.archive.url}{holdings.LINKS}?ID={name}"'
        numpy.testing.assert_array_equal(self.shown(image)[0].data, self.pixels("red"))
        self.assert_is_cut_out(self.shown(image + ' cut 0.2deg at "10.3 9.8"')[0], 10.3, 9.8, 40)
        self.assertNotIn("no cut-out", self.warnings)
        self.shown(self.search("sia", holdings.SIA1), 'image row 0 cut 1arcmin at "10 10"')
        self.assertIn("no cut-out", self.warnings)

    def test_what_is_no_image_is_refused_and_not_kept(self):
        whole = (self.archive.files / "images/red.fits").read_bytes()
        for body, cause in [(b"", "empty"), ("<html>Sign in</html>", "web page"), (b"\xff\xd8\xff" * 999, "no FITS"),
                            ('<VOTABLE><INFO name="QUERY_STATUS" value="ERROR">gone</INFO></VOTABLE>', "gone"),
                            (whole[:50_000], "pixels"), (bytes_of(fits.PrimaryHDU(numpy.ones((3, 3)))), "cannot use")]:
            self.assertIn(cause, self.refusal(f"image {self.serving(body)}"))
        self.assertEqual(list((self.folder / "downloads").iterdir()), [])

    def test_a_row_cannot_name_a_local_file(self):
        (self.folder / "list.csv").write_text(f"access_url\nfile://{self.archive.files}/images/red.fits\n")
        self.assertIn("http or https", self.refusal("open list.csv", "image row 0"))
        self.assertIn("from 0 to 0", self.refusal("open list.csv", "image row 1"))


class Spectra(SearchCase):
    def search(self, limits=""):
        return f'search ssa {self.archive.url}{holdings.SSA} at "10 10" radius 5arcsec {limits}'

    def plotted(self, *lines):
        """The values on the axes of the last view, which must have a line."""
        self.view = self.history(*lines, "export points.csv").strip().splitlines()
        self.view = [line for line in self.view if " density " in line][-1]
        self.assertIn("layer line", self.view)
        points = Table.read(self.folder / "points.csv")
        return [points[re.search(r"[\w`]+(?=\)?$)", name)[0]] for name in re.findall(r' [xy] "(.*?)"', self.view)]

    def test_keeps_to_a_band_and_a_time(self):
        for limits, titles in [("", "Blue Green Red Far Light"), ("band 550nm 6500A", "Green Red"),
                               ("band any 2eV", "Red Far Light"),
                               ("time 2012-01-01 2015-01-01", "Green Red"), ("band 550nm any time 57500 58500", "Far")]:
            self.assertCountEqual([row["ssa_dstitle"].split()[0] for row in self.found(self.search(limits))],
                                  titles.split(), limits)

    def test_each_layout_gives_the_same_line(self):
        steps = numpy.arange(500)
        for band, expected in [("450nm", 4000 + 2 * steps), ("550nm", 5000 + 2 * steps), ("650nm", 6000 + 2 * steps),
                               ("750nm", 7000 * numpy.exp(1.8 * steps / 7000))]:
            x, y = self.plotted(self.search(f"band {band} {band}"), "spectrum row 0")
            numpy.testing.assert_allclose(x, expected, rtol=1e-12)
            numpy.testing.assert_allclose(y, holdings.flux_at(expected), rtol=1e-12)

    def test_a_time_series_has_its_magnitudes_upside_down(self):
        x, y = self.plotted(self.search("band 2.2um any"), "spectrum row 0")
        self.assertEqual(len(x), 300)
        numpy.testing.assert_allclose(y, holdings.magnitude_at(x))
        self.assertIn('y "m" flip', self.view)

    def test_other_files_as_archives_have_them(self):
        iraf = fits.PrimaryHDU(numpy.array([[5, 6, 7], [1, 1, 1]], "i2"))
        iraf.header.update({"CRVAL1": 3.0, "CRPIX1": 1, "CD1_1": 1.0, "DC-FLAG": 1, "CTYPE1": "LINEAR"})
        curve = fits.table_to_hdu(Table({"wavelength": [5.0] * 3, "TIME": [1.0, 2, 3], "PDCSAP_FLUX": [7.0, 8, 9]}))
        for body, expected in [(bytes_of(iraf), [[1e3, 1e4, 1e5], [5, 6, 7]]),
                               (bytes_of(fits.PrimaryHDU(), curve), [[1, 2, 3], [7, 8, 9]]),
                               ("flux,freq\n4,1\n5,2\n", [[1, 2], [4, 5]]), ("p q\n1 4\n2 5\n", [[1, 2], [4, 5]])]:
            numpy.testing.assert_allclose(self.plotted(f"spectrum {self.serving(body)}"), expected)
        self.assertIn("does not say which", self.warnings)

    def test_refuses_an_axis_that_it_would_get_wrong(self):
        image = fits.PrimaryHDU(numpy.ones(4))
        image.header.update(CRVAL1=1.0, CTYPE1="WAVE-F2W")
        self.assertIn("neither linear", self.refusal(f"spectrum {self.serving(bytes_of(image))}"))

    def test_the_address_is_known_by_its_utype(self):
        data = self.serving("wave,flux\n1,4\n2,5\n")
        reply = votable(['name="preview" ucd="meta.ref.url"', 'name="link" utype="ssa:Access.Reference"'],
                        [self.serving("<html>"), data])
        points = self.plotted(f'search ssa {self.serving(reply)} at "1 2" radius 1deg', "spectrum row 0")
        numpy.testing.assert_allclose(points, [[1, 2], [4, 5]])


class Registry(SearchCase):
    def services(self, words):
        return [tuple(re.split("  +", line)[:2]) for line in self.script("services " + words).stdout.splitlines()[1:]]

    def test_finds_by_keywords_and_type(self):
        for words, expected in [
                ("galaxy", [("sia", "demo images"), ("sia2", "demo images"), ("sia", "demo cut-outs")]),
                ("GALAXY blue type sia2", [("sia2", "demo images")]), ("spectroscopy", [("ssa", "demo spectra")]),
                ("astrometry", [("cone", "demo cone"), ("tap", "demo cone")]), ("mirrored", [("tap", "mirrored")]),
                ("o'neil_100% type cone", [("cone", "o'neil_100%")]), ("Ångström type tap", [("tap", "o'neil_100%")]),
                ("galaxy unicorns", [])]:
            self.assertCountEqual(self.services(words), expected, words)

    def test_without_keywords_it_asks_no_registry(self):
        registry = self.mock(lambda _: (404, "none"))
        self.assertIn(("cone", "gaia"), self.services(f"type cone registry {registry.url}"))
        self.assertEqual(registry.requests, [])
        self.assertIn("404", self.refusal(f"services stars registry {registry.url}"))

    def test_a_short_name_stands_for_its_address(self):
        self.assertEqual(len(self.found('search ssa "Demo Spectra" at "10 10" radius 1arcmin')), 5)
        self.assertTrue(self.found('search cone o\'neil_100% at "10 10" radius 3deg'))
        self.assertIn("no cone search service named", self.refusal('search cone demo% at "10 10" radius 3deg'))

    def test_a_later_minor_version_is_the_same_protocol(self):
        fields = [f'name="{name}"' for name in ("short_name", "res_title", "standard_id", "access_url")]
        registry = self.mock(lambda _: votable(fields, *(
            (name, name, "ivo://ivoa.net/std/" + standard, self.archive.url) for name, standard in
            [("a", "sia#query-2.1"), ("b", "conesearch#query-1.1"), ("c", "sia#query-3.0")])))
        self.assertCountEqual(self.services(f"stars registry {registry.url}"), [("sia2", "a"), ("cone", "b")])
        self.assertIn("LIKE 'ivo://ivoa.net/std/sia#query-2.%'", registry.requests[-1].parameters["QUERY"])

    def test_a_name_of_several_services_is_refused(self):
        fields = [f'name="{name}"' for name in ("short_name", "res_title", "standard_id", "access_url")]
        twins = [(name, name, "ivo://ivoa.net/std/ssa", f"{self.archive.url}/{name}") for name in ("twin", "Twin")]
        self.environment["MILLIARD_REGISTRY"] = self.serving(votable(fields, *twins))
        self.assertRegex(self.refusal('search ssa twin at "1 2" radius 1deg'), "several SSA services .*/twin.*/Twin")
