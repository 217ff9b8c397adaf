"""A wheel of this build, installed where nothing else is but numpy."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import numpy

from stars import ROOT, Case

USE = """
import importlib.util, pathlib, sys
import milliard
assert pathlib.Path(milliard.__file__).is_relative_to(sys.prefix)
assert not any(map(importlib.util.find_spec, ["pandas", "astropy", "matplotlib"]))
assert all(pathlib.Path(milliard.__file__).with_name(name).exists() for name in ["py.typed", "_native.pyi"])
table = milliard.open("demo.fits").apply("twice", lambda b: 2 * b, "b")
print(table.bin(("twice", -180, 180, 4)).values.sum(), milliard.show(table).mask().shape[0])
"""


class Wheel(Case):
    def run_clean(self, *command, **variables):
        kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "MILLIARD_PARQUET")}
        ended = subprocess.run(command, env=kept | variables, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        return ended.stdout

    def test_it_works_outside_the_checkout(self):
        # setuptools leaves its work beside setup.py, so it gets a copy of what it reads.
        sources, environment = self.folder / "sources", self.folder / "environment"
        shutil.copytree(ROOT / "app/python/milliard", sources / "app/python/milliard")
        (sources / "docs").mkdir()
        for name in "pyproject.toml", "setup.py", "CMakeLists.txt", "LICENSE", "docs/python.md":
            shutil.copy(ROOT / name, sources / name)
        pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]
        self.run_clean(*pip, "wheel", "--no-build-isolation", "--no-index", "--no-deps", sources)
        shutil.rmtree(sources)

        venv.create(environment)
        python = environment / "bin/python"
        self.run_clean(*pip, "--python", python, "install", "--no-index", "--no-deps", *self.folder.glob("*.whl"))
        packages, = environment.glob("lib/*/site-packages")
        for part in Path(numpy.__file__).parents[1].glob("numpy*"):
            (packages / part.name).symlink_to(part)

        self.run_clean(environment / "bin/milliard", "demo", "demo.fits", "--rows", "1000", "--columns", "l,b")
        self.assertEqual(self.run_clean(python, "-c", USE, QT_QPA_PLATFORM="offscreen").split(), ["1000", "1000"])
        for binary in *packages.glob("milliard/*.so"), packages / "milliard/bin/milliard":
            self.assertFalse(binary.is_symlink())
            self.assertNotIn(str(ROOT), self.run_clean("ldd", binary))
