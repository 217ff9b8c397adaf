"""An archive's table that stays there, against the file that it was filled from."""

import json
import urllib.parse
import urllib.request

import numpy
from astropy.io import fits

import holdings
from client import ClientCase


class FarTables(ClientCase):
    def setUp(self):
        super().setUp()
        self.source = f"tap+{self.archive.url}{holdings.TAP}#demo.stars"
        self.milliard("query", "SELECT * FROM demo.stars", "--tap", self.archive.url + holdings.TAP, "-o", "here.fits")

    def both(self, command, *words):
        return [json.loads(self.milliard(command, source, *words, "--json").stdout)
                for source in ("here.fits", self.source)]

    def test_a_grid_beyond_the_default_row_limit_has_the_same_counts(self):
        local, far = self.both("bin", "--axis", "ra:0:360:700", "--axis", "mag:10.1:20.1:1000", "--where",
                               "not in_polygon(ra, dec, [10, 0, 80, 10, 50, 20, 70, 60]) and name != 'O''Neil'")
        self.assertGreater(numpy.count_nonzero(far["values"]), 20_000)
        self.assertGreater(min(far["null"], far["outside"]), 0)
        self.assertTrue({**local, "seconds": 0} == {**far, "seconds": 0})

    def test_statistics_and_quantiles(self):
        local, far = (side["columns"][0] for side in self.both("stats", "mag", "--quantiles", "0.5"))
        for key in "count", "min", "max", "mean", "std", "quantiles":
            numpy.testing.assert_allclose(far[key], local[key], rtol=1e-9, err_msg=key)

    def test_a_sky_map_and_a_copy_of_a_selection(self):
        for name, source in ("here", "here.fits"), ("far", self.source):
            self.script(f'open "{source}" bare', "sky x ra y dec", f"healpix {name}_map.fits order 3",
                        "cone near 10 20 9deg", "sort by id of near bare", f"export {name}.csv")
        self.assertGreater(len(self.rows("far.csv")), 100)
        self.assertEqual(self.rows("far.csv"), self.rows("here.csv"))
        self.assertEqual(*(fits.getdata(self.folder / f"{name}_map.fits").tolist() for name in ("here", "far")))

    def test_a_row_limit_is_an_error(self):
        def with_few_rows(request):
            form = urllib.parse.urlencode({**request.parameters, "MAXREC": 77}).encode()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return direct.open(self.archive.url + request.route, form if request.body else None).read()

        source = f"tap+{self.mock(with_few_rows).url}{holdings.TAP}#demo.stars"
        ended = self.milliard("bin", source, "--axis", "ra:0:360:100", fails=True)
        self.assertIn("did not send all", ended.stderr)
        self.assertEqual(ended.stdout, "")

    def test_a_query_that_runs_out_of_time_becomes_a_job(self):
        def impatient(request):
            if request.route.endswith("/sync") and "GROUP BY" in request.parameters["QUERY"]:
                return 504, "too slow"
            return request.reply(307, "", {"Location": self.archive.url + request.route})

        mock = self.mock(impatient)
        ended = self.milliard("bin", f"tap+{mock.url}{holdings.TAP}#demo.stars", "--axis", "ra:0:360:2", "--json")
        self.assertEqual(json.loads(ended.stdout)["inside"], 30_000)
        self.assertIn(holdings.TAP + "/async", [request.route for request in mock.requests])

    def test_refuses_by_name(self):
        ended = self.milliard("bin", self.source, "--axis", "random(id, 1):0:1:2", fails=True)
        self.assertIn("random(id, 1) cannot be written in ADQL", ended.stderr)
        self.assertIn("name one", self.milliard("info", self.source.partition("#")[0], fails=True).stderr)
        self.assertIn("reports an error", self.milliard("info", self.source + " WHERE id < 9", fails=True).stderr)
