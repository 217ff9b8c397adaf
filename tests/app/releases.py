#!/usr/bin/python3
"""The files that each release has left in tests/releases still hold what they did, and newer ones are refused.

usage: releases.py MILLIARD
"""

import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import h5py

PROGRAM = os.path.abspath(sys.argv[1])


def agrees(cell, value):
    if isinstance(value, float):
        return cell != "" and math.isclose(float(cell), value, rel_tol=1e-8)
    return cell == ("" if value is None else str(value))


class Release:
    """The tests of one folder, which run in a copy of it and with an empty cache."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(self.original, self.folder, dirs_exist_ok=True)
        self.expected = self.read("expected.json")
        self.workspace = self.read("work.milliard")
        # git keeps no times, and a workspace warns of a source whose time has changed.
        for recipe in self.workspace["recipes"]:
            if recipe["kind"] == "source":
                os.utime(self.folder / recipe["file"], ns=(recipe["modified"],) * 2)

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def attempt(self, *arguments, script=""):
        places = dict.fromkeys(["MILLIARD_CACHE_DIR", "XDG_CONFIG_HOME"], str(self.folder / "own"))
        return subprocess.run([PROGRAM, *arguments], input=script, cwd=self.folder, env=os.environ | places,
                              capture_output=True, encoding="utf-8", timeout=300)

    def milliard(self, *arguments, script=""):
        done = self.attempt(*arguments, script=script)
        complaints = [line for line in done.stderr.splitlines() if "were not saved into its file" not in line]
        self.assertEqual((done.returncode, complaints), (0, []))
        return done.stdout

    def check_work(self, *lines):
        lines = [*lines, "workspace save again.milliard"]
        for title, table in self.expected["tables"].items():
            for place, name in enumerate(table["selections"]):
                lines.append(f"table {title} column in_{place} = if(`{name}`, 1, 0)")
            lines.append(f"table {title} export {title}.out.csv")
        self.milliard("run", "-", script="\n".join(lines))

        for title, table in self.expected["tables"].items():
            with open(self.folder / f"{title}.out.csv", newline="") as file:
                rows = list(csv.DictReader(file))
            for name, values in table["columns"].items():
                cells = [row[name] for row in rows]
                self.assertEqual([pair for pair in zip(cells, values, strict=True) if not agrees(*pair)], [],
                                 f"{name} of {title}")
            for place, (name, chosen) in enumerate(table["selections"].items()):
                self.assertEqual([n for n, row in enumerate(rows) if row[f"in_{place}"] == "1"], chosen, name)

        again = self.read("again.milliard")
        self.check_kept(self.workspace["views"], again["views"], "views")
        for old, new in zip(self.workspace["tables"], again["tables"], strict=True):
            for key in old.keys() - {"recipe", "annexes", "chance"}:
                self.check_kept(old[key], new[key], f"{key} of {old['title']}")
            self.assertLessEqual(old.keys(), new.keys())

    def check_kept(self, old, new, where):
        """A later release may add keys and words, but loses none."""
        if isinstance(old, dict):
            for key in old:
                self.check_kept(old[key], new[key], where)
        elif isinstance(old, list):
            for pair in zip(old, new, strict=True):
                self.check_kept(*pair, where)
        else:
            words = iter(str(new).split())
            self.assertTrue(all(word in words for word in str(old).split()), f"{where}: {old} became {new}")

    def test_native_files(self):
        for name, columns in self.expected["files"].items():
            described = json.loads(self.milliard("info", name, "--json"))["tables"][0]["columns"]
            self.assertEqual([column["name"] for column in described], list(columns))
            rows = json.loads(self.milliard("query", "SELECT * FROM t", "--table", f"t={name}", "--json"))["rows"]
            for column, values in zip(described, zip(*rows), strict=True):
                wanted = columns[column["name"]]
                with self.subTest(column["name"]):
                    self.assertEqual({key: column.get(key) for key in wanted} | {"values": list(values)}, wanted)

    def test_workspace(self):
        self.check_work("workspace open work.milliard")
        self.assertEqual(self.read("again.milliard")["layout"], self.workspace["layout"])

    def test_workspace_is_drawn(self):
        self.milliard("work.milliard", "--screenshot", "window.png")
        first = self.workspace["views"][0]["table"]
        self.milliard("run", "-", script=f"workspace open work.milliard\ntable {first} figure views.png layout")
        for picture in "window.png", "views.png":
            self.assertGreater((self.folder / picture).stat().st_size, 50_000)

    def test_script(self):
        self.check_work((self.folder / "work.mil").read_text())

    def test_script_as_the_history_words_it(self):
        self.check_work(*(re.sub(r"/tmp/milliard-[\d.]+/", "", line) for line in self.workspace["history"]))

    def test_newer_versions_are_refused(self):
        (self.folder / "work.milliard").write_text(json.dumps(self.workspace | {"version": 99}))
        with h5py.File(self.folder / "types.hdf5", "r+") as file:
            file["table"].attrs["milliard_format"] = 99
        for line in "workspace open work.milliard", "version 99", "open types.hdf5":
            done = self.attempt("run", "-", script=line)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, "version 99.*needs a newer Milliard")


def load_tests(loader, suite, _pattern):
    for folder in sorted((Path(__file__).parent.parent / "releases").iterdir()):
        case = type(folder.name, (Release, unittest.TestCase), {"original": folder})
        suite.addTests(loader.loadTestsFromTestCase(case))
    return suite


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
