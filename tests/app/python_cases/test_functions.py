"""Users' functions, threads and interruptions."""

import concurrent.futures
import gc
import traceback
import weakref

import numpy

import milliard
from stars import Case, dec, ids, kind, mag, ra, visits


class Functions(Case):
    def test_its_column_serves_everywhere(self):
        table = self.stars.apply("r", numpy.hypot, "ra", "dec / 2", unit="deg").apply("far", lambda r: r > 200, "r")
        r = numpy.hypot(ra, dec / 2)
        self.assertEqual((table.columns["r"].unit, table.columns["far"].type), ("deg", "bool"))
        self.same(table["r"], r)
        self.same(table.where("far and mag < 15").bin(("r", 0, 400, 40)).values,
                  numpy.histogram(r[(r > 200) & (mag < 15)], 40, (0, 400))[0])
        self.assertAlmostEqual(table.stats("r", quantiles=[0.5])["r"].quantiles[0], numpy.median(r))
        self.same(milliard.query("SELECT TOP 5 r FROM t ORDER BY r DESC", t=table)["r"], numpy.sort(r)[:-6:-1])
        self.same(milliard.query("SELECT far FROM t ORDER BY id", t=table)["far"], r[numpy.argsort(ids)] > 200)
        table.export(file := self.folder / "out.hdf5")
        self.same(milliard.open(file)["r"], r)

    def test_two_functions_of_one_name_differ(self):
        for step in 1, 2:
            self.same(self.stars.apply("n", lambda each, step=step: each + step, "id").copy(["n"])["n"], ids + step)

    def test_nulls_texts_and_cells(self):
        self.same(self.stars.apply("v", lambda each: each * 2, "visits")["v"], visits * 2)
        self.same(self.stars.apply("k", lambda each: [name.upper() for name in each], "kind")["k"],
                  numpy.char.upper(kind))
        self.same(self.stars.apply("p", lambda *both: numpy.stack(both, 1), "ra", "dec")["p[1]"], dec)
        self.same(self.stars.apply("m", numpy.floor, "mag", dtype="int16")["m"],
                  numpy.ma.masked_invalid(numpy.floor(mag)))

    def test_it_gets_only_the_selected_rows(self):
        def root(values):
            assert (values > 0).all()
            return numpy.sqrt(values)

        for north in self.stars.where("dec > 0"), self.stars.where(dec > 0):
            table = north.apply("root", root, "dec").apply("k", lambda each: each + "s", "kind")
            self.same(table["root"], numpy.sqrt(dec[dec > 0]))
            self.same(table["k"], numpy.char.add(kind[dec > 0], "s"))

    def test_its_exception_reaches_the_caller(self):
        class Trouble(Exception):
            pass

        def picky(values):
            if (values == ids[-1]).any():
                raise Trouble("the last row")
            return values % 10

        table = self.stars.apply("n", picky, "id")
        for work in [lambda: table["n"], lambda: table.bin(("n", 0, 10, 10)), lambda: len(table.where("n > 1")),
                     lambda: table.stats("n", quantiles=[0.5]), lambda: table.export(self.folder / "out.fits"),
                     lambda: table.copy(), lambda: milliard.query("SELECT n FROM t ORDER BY n", t=table),
                     lambda: table.apply("m", abs, "n")["m"]]:
            try:
                work()
                self.fail("nothing was raised")
            except Trouble as trouble:
                self.assertEqual(traceback.extract_tb(trouble.__traceback__)[-1].name, "picky")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.same(table["id"], ids)

    def test_wrong_results_are_refused(self):
        for function, dtype, error, words in [
                (lambda each: each[1:], None, ValueError, "returned 1023"), (lambda each: 1, None, TypeError, "single"),
                (lambda each: each, "int32", TypeError, "cannot hold"),
                (lambda each: -(each * 0 + 1).astype(int), "uint64", TypeError, "cannot hold"),
                (lambda each: each.astype(str), float, TypeError, "cannot hold")]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                self.stars.apply("n", function, "ra", dtype=dtype)["n"]

    def test_it_is_let_go(self):
        def same(values):
            return values

        table, alive = self.stars.apply("n", same, "ra"), weakref.ref(same)
        table.stats("n")
        del table, same
        gc.collect()
        self.assertIsNone(alive())

    def test_threads_get_their_own_answers_and_exceptions(self):
        def work(number):
            def function(values):
                if number % 2 and len(values) > 1024:
                    raise KeyError(number)
                return values + number

            try:
                return self.stars.apply("n", function, "id").stats("n")["n"].min - 2**62
            except KeyError as error:
                return -error.args[0]

        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            self.assertEqual(list(pool.map(work, range(24))), [-each if each % 2 else each for each in range(24)])

    def test_it_may_use_milliard_itself(self):
        self.assertEqual(self.python("""
            table = milliard.table({"x": numpy.arange(300_000)})
            print(table.apply("y", lambda x: x + table.stats()["x"].max, "x").stats("y")["y"].max)
            """), ["599998"])

    def test_ctrl_c_stops_the_engine_while_other_threads_run(self):
        # The query would take many minutes, and only a thread that has the GIL meanwhile can interrupt it.
        self.assertEqual(self.python("""
            table = milliard.table({"x": numpy.random.random(20_000_000)}, copy=False)
            slow = "+".join("(" + "+".join(f"gal_l(x * {m}, x + {n})" for n in range(50)) + ")" for m in range(50))
            threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                table.bin((slow, 0, 1, 10))
            except KeyboardInterrupt:
                print("stopped", len(table.where("x < 2")))
            """), ["stopped", "20000000"])

    def test_ctrl_c_stops_a_function_that_never_ends_and_leaves_no_file(self):
        self.assertEqual(self.python("""
            once = threading.Lock()
            def endless(x):
                if len(x) > 1024 and once.acquire(False):
                    os.kill(os.getpid(), signal.SIGINT)
                while len(x) > 1024:
                    time.sleep(0.01)
                return x
            try:
                milliard.table({"x": numpy.arange(300_000)}).apply("y", endless, "x").export("out.fits")
            except KeyboardInterrupt:
                print("stopped", *os.listdir())
            """), ["stopped"])

    def test_python_may_fork_or_end_at_any_time(self):
        self.assertEqual(self.python("""
            import multiprocessing
            table = milliard.table({"x": numpy.arange(300_000)}).apply("y", lambda x: x + 1, "x")
            def greatest(name):
                return table.stats(name)[name].max
            print(greatest("y"), flush=True)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(*pool.map(greatest, "xy"))
            def busy():
                while True:
                    greatest("y")
            threading.Thread(target=busy, daemon=True).start()
            time.sleep(0.1)
            """), ["300000", "299999", "300000"])
