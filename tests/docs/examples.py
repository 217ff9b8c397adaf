#!/usr/bin/python3
"""Runs the examples of the README and the manual, on stand-in files and against servers of its own on loopback.

usage: examples.py BUILD [PAGE…]    such as: examples.py build/release cli
"""

import functools
import importlib.util
import os
import re
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from desk import Desk, commands_in
from pages import PAGES, ROOT, blocks, spans

sys.path.insert(0, str(ROOT / "tests/support"))

SKIPPED = 77
# Each is a method of Desk. The first is run a line at a time.
LANGUAGES = "sh", "console", "mil", "python", "sql", "expr"
# All that is not run: the page, how the block or the shell line starts, and why not.
EXEMPT = [
    ("README", "scripts/run", "it installs packages, and builds"),
    ("README", "scripts/test", "it runs this test"),
    ("CONTRIBUTING", "unary(", "C++, which is compared with its source"),
    ("CONTRIBUTING", "cbrt(", "a case of another test, which is compared with its source"),
    ("CONTRIBUTING", "{votable::", "C++, which is compared with its source"),
    ("CONTRIBUTING", "constexpr ViewKind", "C++, which is compared with its source"),
    ("CONTRIBUTING", "makerOf<", "C++, which is compared with its source"),
    ("aggregate", '{"results"', "the shape of JSON"),
    ("aggregate", "970,112 rows", "a plan, which depends on the machine's caches"),
    ("cli", '{"', "the shape of JSON"),
    ("cli", "all  ", "the shape of JSON"),
    ("federation", "step 1", "a plan, for other tables"),
    ("formats", "/table", "the layout of a file"),
    ("formats", "micromamba", "it installs packages"),
    ("formats", "MILLIARD_ARROW", "it installs packages, and builds"),
    ("install", "sudo apt install", "it installs the program; scripts/try-bare does the same on a bare system"),
    ("performance", "tests/bench/", "it takes minutes and other programs, so only its options are checked"),
    ("performance", "build/release/tests/rank", "it writes gigabytes, and is only timed"),
    ("vo", "https://archive.example.org", "the layout of a file"),
]


def examples(page):
    """Each is a language and a text."""
    for block in blocks(page):
        if block.language == "sh":
            for line in filter(str.strip, block.text.replace("\\\n", "").splitlines()):
                yield "sh", re.sub(r"^\w*\$ |\s+# .*", "", line)
        else:
            yield block.language, block.text


def exemption(page, text):
    return next((each for each in EXEMPT if each[0] == page.stem and text.startswith(each[1])), None)


@functools.cache
def usage(*subcommand):
    """Its subcommands, and its options."""
    text = subprocess.run([Examples.program, *subcommand, "--help"], capture_output=True, text=True, check=True).stdout
    return (set(re.findall(r"^  (\w+) ", text.partition("Subcommands:")[2], re.MULTILINE)),
            {name for names in re.findall(r"^ +(-[\w,-]+)", text, re.MULTILINE) for name in names.split(",")})


def options_in(command):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", re.sub(r"'.*?'", "", command)))


class Examples(unittest.TestCase):
    program = stand_ins = None
    pages = PAGES

    def test_they_run(self):
        for page in self.pages:
            if due := [example for example in examples(page) if not exemption(page, example[1])]:
                with self.subTest(page.stem), Desk(self.program, self.stand_ins, usage()[0]) as desk:
                    self.follow(page, due, desk)

    def follow(self, page, due, desk):
        import premises
        if prepare := getattr(premises, page.stem, None):
            prepare(desk)
        for language, text in due:
            with self.subTest(text=text.partition("\n")[0]):
                self.assertIn(language, LANGUAGES, "name the block's language, or exempt it")
                if language == "python":
                    # A sanitizer's build has no package.
                    if not importlib.util.find_spec("milliard"):
                        self.skipTest("the Python package is not built")
                    for module in re.findall(r"^import (\w+)", text, re.MULTILINE):
                        premises.need(importlib.util.find_spec(module), module)
                getattr(desk, language)(text)
        self.assertEqual(desk.empty_tables(), [])

    def test_the_gallerys_script_runs(self):
        script = (ROOT / "docs/gallery/gallery.mil").read_text()
        with Desk(self.program, self.stand_ins, usage()[0]) as desk:
            desk.changes.update({r"(sky|galaxy)\.h5": "demo.hdf5", r"size \d+x\d+ scale 1\.5": "size 500x300"})
            desk.sh("milliard convert demo.hdf5 giants.fits --where 'separation(l, b, 336, -26) < 0.8'")
            desk.run(sys.executable, ROOT / "docs/gallery/expose.py", "giants.fits", "exposure.fits")
            desk.mil(script)
            self.assertCountEqual([file.name for file in desk.folder.glob("*.png")],
                                  [file.name for file in (ROOT / "docs/gallery").glob("*.png")])

    def test_no_exemption_is_stale(self):
        used = {exemption(page, text) for page in PAGES for _, text in examples(page)}
        self.assertEqual(set(EXEMPT) - used, set())

    def test_quoted_code_is_in_the_sources(self):
        files = [*ROOT.glob("core/**/*.cpp"), *ROOT.glob("widgets/**/*.cpp"), ROOT / "tests/core/expr/expressions.txt"]
        sources = "".join(file.read_text() for file in files)
        quoted = [block.text.strip() for block in blocks(ROOT / "CONTRIBUTING.md")]
        self.assertEqual([text in sources for text in quoted], [True] * 5)

    def test_commands_in_prose_and_exempt_ones_have_their_options(self):
        for page in PAGES:
            for text in spans(page) + [text for language, text in examples(page) if language == "sh"]:
                with self.subTest(page=page.stem, text=text):
                    if text.startswith("milliard "):
                        self.check_usage(text)
                    elif text.startswith(("tests/bench/", "scripts/")):
                        source = (ROOT / commands_in(text)[0][0]).read_text()
                        passed_on = {"-R"} if text.startswith("scripts/test") else set()
                        self.assertEqual([name for name in options_in(text) - passed_on if name not in source], [])

    def check_usage(self, command):
        subcommand = []
        for word in command.split()[1:]:
            if not usage(*subcommand)[0] or not re.fullmatch(r"[a-z|]+", word):
                break
            self.assertLessEqual(set(word.split("|")), usage(*subcommand)[0])
            subcommand.append(word.split("|")[0])
        self.assertEqual(options_in(command) - usage(*subcommand)[1], set())


def main(build, *names):
    if not importlib.util.find_spec("astropy"):
        return "astropy is not installed" if os.environ.get("MILLIARD_TEST_PEERS") else SKIPPED
    import stand_ins
    if any(Path(build).glob("python/milliard/_native*.so")):
        sys.path.insert(0, str(Path(build).resolve() / "python"))
    Examples.program = str(Path(build).resolve() / "milliard")
    Examples.pages = [page for page in PAGES if page.stem in names or not names]
    with tempfile.TemporaryDirectory() as folder, socket.socket() as deaf:
        # An archive's short name that nothing stands for meets a proxy that never listens, and not the network.
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for name in [name for name in os.environ if re.match(r"XDG_.*_HOME|MILLIARD_(CRED|DOWNLOAD)|.*_PROXY", name)]:
            del os.environ[name]
        os.environ.update(http_proxy=nowhere, https_proxy=nowhere, no_proxy="127.0.0.1", MILLIARD_REGISTRY=nowhere,
                          MILLIARD_SESAME=nowhere, SAMP_HUB=f"std-lockurl:file://{folder}/no-hub",
                          MILLIARD_CACHE_DIR=f"{folder}/cache", QT_QPA_PLATFORM="offscreen")
        (files := Path(folder, "files")).mkdir()
        stand_ins.write_all(Examples.program, files)
        Examples.stand_ins = files
        cases = unittest.defaultTestLoader.loadTestsFromTestCase(Examples)
        return 0 if unittest.TextTestRunner(verbosity=2).run(cases).wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
