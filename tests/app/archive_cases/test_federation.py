"""XMATCH over DaCHS, Milliard's own nodes and local tables, against the definition in plain numpy."""

import collections
import itertools
import json
import re
import socket
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import numpy
from astropy.coordinates import SkyCoord
from astropy.table import Table, vstack

import holdings
import node
from client import ClientCase

ARCSEC = numpy.radians(1 / 3600)


def directions(table):
    ra, dec = numpy.radians(numpy.array(table["ra"])), numpy.radians(numpy.array(table["dec"]))
    return numpy.stack([numpy.cos(dec) * numpy.cos(ra), numpy.cos(dec) * numpy.sin(ra), numpy.sin(dec)], axis=1)


def observed(stars, rng, first_id, error):
    """Those stars again, as another survey finds them."""
    err = rng.uniform(error / 2, error * 2, len(stars))
    x, y, z = (directions(stars) + rng.normal(size=(len(stars), 3)) * (1.5 * err * ARCSEC)[:, None]).T
    return Table({"id": first_id + numpy.arange(len(stars)), "ra": numpy.degrees(numpy.arctan2(y, x)) % 360,
                  "dec": numpy.degrees(numpy.arctan2(z, numpy.hypot(x, y))), "mag": rng.normal(15, 2, len(stars)),
                  "err": err})


def misfit(spots):
    mean = sum(x / err ** 2 for x, err in spots)
    return numpy.sqrt(sum((numpy.arctan2(numpy.linalg.norm(numpy.cross(x, mean)), x @ mean) / ARCSEC / err) ** 2
                          for x, err in spots))


def matches(kept, dropped=(), threshold=3.5):
    """The misfit of each tuple of ids that matches. It tries all that lie within a minute of a row of the first."""
    tables = [(directions(table), numpy.array(table["err"]), numpy.array(table["id"])) for table in (*kept, *dropped)]
    found = {}
    for centre, err, first in zip(*tables[0]):
        near = [[(int(ids[row]), (x[row], errs[row])) for row in numpy.flatnonzero(x @ centre > numpy.cos(60 * ARCSEC))
                 if errs[row] > 0] for x, errs, ids in tables[1:]]
        for rows in itertools.product([(int(first), (centre, err))] if err > 0 else [], *near[:len(kept) - 1]):
            ids, spots = zip(*rows)
            if misfit(spots) < threshold and not any(
                    misfit([*spots, spot]) < threshold for others in near[len(kept) - 1:] for _, spot in others):
                found[ids] = misfit(spots)
    return found


class Federation(ClientCase):
    @classmethod
    def setUpClass(cls):
        rng = numpy.random.default_rng(8)
        cls.stars = Table.read(cls.archive.stars)
        cls.stars["mag"] = cls.stars["mag"].filled(numpy.nan)
        # With rivals, rows at one position, and rows without a position or an error.
        cls.deep = vstack([observed(cls.stars[numpy.arange(30_000) % 4 > 0], rng, 100_000, 0.2),
                           observed(cls.stars[::3], rng, 200_000, 0.6)])
        twins = cls.deep[:40].copy()
        twins["id"] += 500_000
        cls.deep["ra"][50:55], cls.deep["err"][60:65], cls.deep["err"][70:75] = numpy.nan, numpy.nan, 0
        cls.deep = vstack([cls.deep, twins])
        cls.north = observed(cls.stars[cls.stars["dec"] > 20], rng, 300_000, 0.3)
        cls.mine = observed(cls.stars[:250], rng, 400_000, 0.4)

        cls.files = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        in_mas = cls.deep.copy()
        in_mas["err"] *= 1000
        in_mas["err"].unit = "mas"
        for name, table in ("deep", in_mas), ("north", cls.north), ("mine", cls.mine):
            table.write(cls.files / f"{name}.fits")
        cls.urls = {"d": cls.archive.url + holdings.TAP, "a": cls.serve("deep"), "b": cls.serve("north")}

    @classmethod
    def serve(cls, name, *words):
        return cls.enterClassContext(node.server(cls.program, cls.files / f"{name}.fits", *words)) + "/tap"

    def query(self, adql, *words, fails=False, **urls):
        nodes = [f"--node={name}={url}" for name, url in {**self.urls, **urls}.items()]
        return self.milliard("query", adql, *nodes, "--table", self.files / "mine.fits", "--json", *words, fails=fails)

    def check(self, adql, expected, *words, **urls):
        """The query selects ids and then xmatch. Returns its steps."""
        steps = json.loads(self.query(adql, "--explain", "-o", "out.csv", "--force", *words, **urls).stdout)
        rows = [list(row.values()) for row in self.rows("out.csv")]
        self.assertGreater(len(expected), 5)
        self.assertEqual(sorted(tuple(map(int, row[:-1])) for row in rows), sorted(expected))
        for *ids, value in rows:
            self.assertAlmostEqual(float(value), expected[tuple(map(int, ids))], delta=1e-6)
        return steps

    def proxy(self, url, tamper):
        """`tamper` gets each request, and a function that passes a body on and returns the reply."""
        def pass_on(request, body):
            headers = {"Content-Type": request.headers["Content-Type"]} if body else {}
            try:
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(urllib.request.Request(
                        url.removesuffix("/tap") + request.path, body or None, headers)) as reply:
                    return reply.read()
            except urllib.error.HTTPError as refusal:
                return refusal.code, refusal.read()

        return self.mock(lambda request: tamper(request, lambda body: pass_on(request, body))).url + "/tap"

    PAIRS = "SELECT m.id, t.id, xmatch FROM mine m, a:deep t WHERE XMATCH(m(err), t(err)) < 3.5"

    def test_equals_the_local_match_and_moves_a_tenth_of_the_bytes(self):
        adql = ("SELECT m.id, s.id, t.id, n.id, xmatch FROM mine m, d:demo.stars s, a:deep t, b:north n "
                "WHERE XMATCH(m(err), s(err), t(err), n(err)) < 4.5")
        plan = self.check(adql, matches([self.mine, self.stars, self.deep, self.north], threshold=4.5))
        federated = self.rows("out.csv")
        tables = [f"--table=stars={self.archive.stars}", *(f"--table={file}" for file in self.files.iterdir())]
        self.milliard("query", re.sub(r"\w:(demo\.)?", "", adql), *tables, "-o", "local.csv")
        self.assertEqual(federated, self.rows("local.csv"))

        whole = sum(json.loads(self.query(f"SELECT * FROM {table}", "--explain").stdout)["bytes"]
                    for table in ("d:demo.stars", "a:deep", "b:north"))
        print(f"{plan['bytes']:,} bytes in place of {whole:,}", end=" ", flush=True)
        self.assertLess(plan["bytes"], whole / 10)
        matching = [step for step in plan["steps"] if step["step"] in ("fetch", "match")]
        self.assertEqual([step["table"] for step in matching], ["mine m", "b:north n", "d:demo.stars s", "a:deep t"])
        self.assertGreater(matching[1]["rows_spared"], (self.mine["dec"] < 15).sum() - 1)

    def test_does_not_depend_on_the_order_of_the_nodes(self):
        orders = set()
        few = {"s": self.stars[self.stars["id"] < 300], "t": self.deep[self.deep["id"] < 100_200]}
        for first, limit, tables in ("s", 300, [few["s"], self.deep]), ("t", 100_200, [few["t"], self.stars]):
            second = "t" if first == "s" else "s"
            plan = self.check(f"SELECT {first}.id, {second}.id, xmatch FROM d:demo.stars s JOIN a:deep t "
                              f"ON XMATCH(t(err), s) < 3.5 WHERE {first}.id < {limit}", matches(tables))
            orders.add(plan["steps"][2]["table"])
        self.assertEqual(len(orders), 2)

    def test_keeps_the_tuples_without_a_counterpart(self):
        self.check("SELECT m.id, s.id, xmatch FROM a:deep t, mine m, d:demo.stars s, b:north n "
                   "WHERE XMATCH(!t(err), m(err), s, !n(err)) < 3.5 AND t.mag < 16",
                   matches([self.mine, self.stars], [self.deep[self.deep["mag"] < 16], self.north]))

    def test_applies_regions_and_conditions(self):
        def inside(table):
            return table[directions(table) @ directions({"ra": [1], "dec": [30]})[0] > numpy.cos(numpy.radians(12))]

        stars, deep = inside(self.stars), inside(self.deep)
        mags = {row["id"]: row["mag"] for table in (stars, deep) for row in table}
        deep["err"] = 0.5
        expected = {(s, t): value for (s, t), value in matches([stars, deep]).items()
                    if mags[s] - mags[t] < 1 and (mags[s] > 13 or s % 2 == 0) and not str(s).startswith("1")}
        self.check("SELECT s.id, t.id, xmatch FROM d:demo.stars s, a:deep t WHERE XMATCH(s, t(0.5)) < 3.5 "
                   "AND REGION('CIRCLE ICRS 1 30 12') AND s.mag - t.mag < 1 AND (-s.mag < -13 OR MOD(s.id, 2) = 0) "
                   "AND name NOT LIKE 'Demo 1%' AND name <> 'it''s'", expected)

    def test_takes_expressions_for_positions_and_errors(self):
        mine, stars = self.mine.copy(), self.stars.copy()
        mine["err"] *= 2
        stars["err"] += 0.125
        self.check("SELECT m.id, s.id, xmatch FROM mine m, mirrored:demo.stars s "
                   "WHERE XMATCH(m(ra - 360, dec, 2 * err), s(ra + 0, dec * 1, err + 0.125)) <= 2",
                   matches([mine, stars], threshold=2))

    def test_turns_galactic_positions(self):
        north = self.north[:200]
        turned = SkyCoord(north["ra"], north["dec"], unit="deg").galactic
        Table({"id": north["id"], "glon": turned.l, "glat": turned.b, "err": north["err"]}).write(
            self.folder / "g.fits")
        url = self.enterContext(node.server(self.program, self.folder / "g.fits")) + "/tap"
        for mention in "t(1)", "t(glon, glat, 1)":
            adql = f"SELECT t.id FROM g:g t, b:north n WHERE XMATCH({mention}, n(1)) < 0.1 AND t.id = n.id"
            self.assertEqual(len(json.loads(self.query(adql, g=url).stdout)["rows"]), len(north))

    def test_sends_many_candidates_in_batches(self):
        counted = json.loads(self.query("SELECT COUNT(*), SUM(s.id) FROM d:demo.stars s, b:north n "
                                        "WHERE XMATCH(s, n(err)) < 3.5").stdout)["rows"]
        stars = self.stars[self.stars["dec"] > 20]
        near = [star for star, x, row, y in zip(stars, directions(stars), self.north, directions(self.north))
                if misfit([(x, star["err"]), (y, row["err"])]) < 3.5]
        self.assertGreater(len(near), 8000)
        self.assertEqual(counted, [[len(near), sum(int(star["id"]) for star in near)]])

    def test_matches_at_a_node_without_upload(self):
        url = self.serve("deep", "--max-upload", "0", "--max-rows", "700")
        by_cones = self.check(self.PAIRS, matches([self.mine, self.deep]), a=url)
        by_region = self.check(self.PAIRS + " AND t.id < 102000",
                               matches([self.mine, self.deep[self.deep["id"] < 102_000]]), a=url)
        self.assertEqual([plan["steps"][3]["way"] for plan in (by_cones, by_region)], ["by cones", "by region"])

    def test_is_whole_despite_silent_limits(self):
        def cut_silently(request, pass_on):
            body = re.sub(rb'(MAXREC(=|"\r\n\r\n))\d+', rb"\g<1>77", request.body)
            reply = (413, "") if len(body) > 8000 else pass_on(body)
            return reply if isinstance(reply, tuple) else re.sub(rb"<INFO[^>]*OVERFLOW[^>]*/>", b"", reply)

        url = self.proxy(self.urls["a"], cut_silently)
        self.check(self.PAIRS, matches([self.mine, self.deep]), a=url)
        self.check(self.PAIRS + " AND t.id < 100200",
                   matches([self.mine, self.deep[self.deep["id"] < 100_200]]), a=url)

    def test_falls_back_on_mirrors(self):
        asked = itertools.count()
        failing = self.proxy(self.urls["a"],
                             lambda request, pass_on: pass_on(request.body) if next(asked) < 4 else (500, ""))
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            dead = f"http://127.0.0.1:{closed.getsockname()[1]}/tap"
            plan = self.check(self.PAIRS, matches([self.mine, self.deep]), "--async",
                              a=f"{dead},{self.mock(lambda _: '<html>Down</html>').url},{self.urls['a']}")
            self.assertEqual(plan["steps"][-1]["node"], self.urls["a"])
            plan = self.check(self.PAIRS, matches([self.mine, self.deep]), a=f"{failing},{self.urls['a']}")
            self.assertEqual([plan["steps"][at]["node"] for at in (1, -1)], [failing, self.urls["a"]])
            ended = self.query(self.PAIRS, a=f"{dead},{failing}", fails=True)
            self.assertRegex(ended.stderr, "not available.*mirror.*500")

    def test_notices_a_table_that_changes(self):
        changed = self.proxy(self.urls["a"], lambda request, pass_on: pass_on(
            request.body.replace(b" WHERE ", b" WHERE t.mag < 15 AND ")
            if b"milliard_id" in request.body else request.body))
        self.assertIn("no longer sends", self.query(self.PAIRS, a=changed, fails=True).stderr)

    def test_gives_all_columns_and_survives_in_a_workspace(self):
        self.script(f"open {self.files}/mine.fits bare",
                    f"""query "SELECT * FROM mine m, demo:demo.stars s, a:deep t WHERE XMATCH(m(err), s, t(err)) < 3.5 \
ORDER BY xmatch" node a = {self.urls["a"]} named trio""", "workspace save work.milliard")
        self.script("workspace open work.milliard", "table trio export trio.csv")
        rows = self.rows("trio.csv")
        self.assertEqual(len(rows[0]), 5 + 6 + 5 + 1)
        self.assertEqual([f"Demo {row['id_2']}" for row in rows], [row["name"] for row in rows])
        self.assertEqual(collections.Counter((int(row["id"]), int(row["id_2"]), int(row["id_3"])) for row in rows),
                         collections.Counter(list(matches([self.mine, self.stars, self.deep]))))

    def test_gives_the_columns_of_an_empty_result(self):
        result = json.loads(self.query(self.PAIRS + " AND t.mag > 99").stdout)
        self.assertEqual(result, {"columns": ["id", "id_2", "xmatch"], "rows": []})

    def test_says_what_is_wrong_with_a_query(self):
        start = "SELECT m.id FROM mine m, a:deep t WHERE "
        for adql, cause in [
            (start + "XMATCH(m, t) < 3 AND t.magg < 1", "character 62.*nearest is"),
            (start + "XMATCH(m, t(errr)) < 3", "a:deep has no column errr"),
            (start + "XMATCH(m, t) < 3 AND mag < 1", "could be m.mag or t.mag"),
            (start + "XMATCH(m, !t) < 3 AND t.mag < m.mag", "no row of !t"),
            (start + "XMATCH(m, t) < 3 OR m.id = 1", "joined to the rest by AND"),
            (start + "XMATCH(m, m) < 3", "twice"),
            (start + "XMATCH(!m, !t) < 3", "without a !"),
            (start + "XMATCH(m, t(0)) < 3", "above 0"),
            (start + "XMATCH(m, t(id / 1000)) < 3", "divide without a fraction"),
            (start + "XMATCH(m, t(1e5)) < 3", "more than 10°"),
            (start + "m.id = t.id", "only be matched on the sky"),
            ("SELECT * FROM a:deep JOIN b:north USING (id)", "only be matched on the sky"),
            ("SELECT * FROM mine m, a:nope t WHERE XMATCH(m, t) < 3", "no table nope"),
        ]:
            with self.subTest(adql):
                self.assertRegex(self.query(adql, fails=True).stderr, cause)
        self.assertIn("err is in mas", self.query(start + "XMATCH(m(1), t(err / 1000)) < 3").stderr)
        self.assertIn("a:deep has no row", self.query(start + "XMATCH(m(1), t(0 * mag)) < 3").stderr)
        self.assertIn("taken to be 1 arcsec", self.query(start + "XMATCH(m, t(err)) < 3").stderr)
