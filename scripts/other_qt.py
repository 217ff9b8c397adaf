#!/usr/bin/python3
"""Repeats a finished build's compilations with the headers of another Qt, and only checks the code.

usage: other_qt.py BUILD HEADERS [FOLDER…]
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD, HEADERS = (Path(path).resolve() for path in sys.argv[1:3])
FOLDERS = sys.argv[3:] or ["widgets", "app", "core"]


class Unit:
    def __init__(self, command: str, scratch: str) -> None:
        words = shlex.split(command)
        self.source = words[-1]
        self.object = words[words.index("-o") + 1]
        # The build's precompiled headers hold its own Qt, so they are made again elsewhere.
        moved = (re.sub(r".*/(\w+)\.dir/cmake_pch\.hxx$", rf"{scratch}/\1.hxx", word) for word in words)
        self.words = [re.sub(r"^/usr/include/(.*/)?qt6", str(HEADERS), word) for word in moved][:words.index("-o")]
        self.words += ["-Wno-error", "-Wno-invalid-pch"]

    def uses_qt(self) -> bool:
        return "/qt6/" in subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps", self.object], text=True)

    def precompile(self) -> None:
        header = Path(self.words[self.words.index("-include") + 1])
        header.write_bytes(Path(self.source).with_suffix("").read_bytes())
        subprocess.run([*self.words, "-o", f"{header}.gch", "-c", self.source], cwd=BUILD, check=True)

    def compiles(self) -> bool:
        done = subprocess.run([*self.words, "-fsyntax-only", self.source], cwd=BUILD, capture_output=True, text=True)
        print(f"{done.stderr}{'FAILED' if done.returncode else 'ok'} {self.object}", flush=True)
        return done.returncode == 0


def main() -> int:
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        units = [Unit(entry["command"], scratch) for entry in json.loads((BUILD / "compile_commands.json").read_text())]
        for unit in units:
            if re.search(r"_(standard|widgets)\.dir/cmake_pch", unit.source):
                unit.precompile()
        # What moc wrote is for the build's Qt alone.
        chosen = [unit for folder in FOLDERS for unit in units
                  if unit.object.startswith(folder + "/") and "_autogen" not in unit.source and unit.uses_qt()]
        passed = sum(pool.map(Unit.compiles, chosen))
    version = next((HEADERS / "QtCore").glob("6.*")).name
    print(f"{passed} of {len(chosen)} units compile with Qt {version}")
    return 0 if 0 < passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
