#!/usr/bin/env python3
"""Runs clang-tidy on a build's sources, a folder at a time, and remembers what was clean.

Nearly all of clang-tidy's time goes into the headers of Qt and the standard library, so each folder's sources are
joined into one translation unit. They are pasted rather than included, since some checks look only at the main file.
"""

import argparse
import bisect
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "milliard-tidy"
TIDY = os.environ.get("CLANG_TIDY", "clang-tidy-19")
# Highway would otherwise include each kernel's file again for every instruction set.
COMMON_FLAGS = ["-std=c++20", "-fPIC", "-DHWY_COMPILE_ONLY_STATIC"]
COMPILE_ERROR = re.compile(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]$", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    compiler: str
    preprocessor_flags: tuple[str, ...]

    @property
    def folder(self) -> Path:
        return Path(*self.path.parent.relative_to(ROOT).parts[:2])


def read_sources(build: Path) -> list[Source]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        joined = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE) if path.parent.name == "Unity" else []
        for path in [Path(name).resolve() for name in joined] or [path]:
            if not path.is_relative_to(ROOT) or path.is_relative_to(build):
                continue
            words = shlex.split(entry["command"])
            flags = [word for word in words if word.startswith(("-D", "-I"))]
            flags += [word + following for word, following in zip(words, words[1:]) if word == "-isystem"]
            # What moc generates is not ours to lint.
            flags = [re.sub(r"^-I(?=.*_autogen/)", "-isystem", flag) for flag in flags]
            sources[path] = Source(path, words[0], tuple(flags))
    return [sources[path] for path in sorted(sources)]


@functools.cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


@functools.cache
def tool_identity() -> str:
    version = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    return version + (ROOT / ".clang-tidy").read_text() + Path(__file__).read_text()


def kept_apart(text: str, number: int) -> str:
    """Puts a whole program into a namespace of its own, with no line moved, so that its names clash with no other's."""
    if not re.search(r"^QTEST_\w*MAIN\(|^int main\(|LLVMFuzzerTestOneInput", text, re.MULTILINE):
        return text
    text = text.replace('extern "C" int', "int")
    start = list(re.finditer(r'^#include [<"](?!.*\.moc").*\n', text, re.MULTILINE))[-1].end()
    return f"{text[:start]}namespace program{number} {{ {text[start:]}\n}}"


class Unit:
    """Sources pasted into one file."""

    def __init__(self, sources: list[Source], file: Path):
        self.sources = sources
        self.file = file
        self.flags = COMMON_FLAGS + list(dict.fromkeys(flag for each in sources for flag in each.preprocessor_flags))
        self.lines_before = []
        text = ""
        for number, source in enumerate(sources):
            # A macro makes readability-duplicate-include start afresh.
            text += f"#define MILLIARD_SOURCE_{number}\n"
            self.lines_before.append(text.count("\n"))
            own = source.path.read_text()
            text += (kept_apart(own, number) if source.folder.parts[0] == "tests" else own) + "\n"
        file.write_text(text)

    def fingerprint(self) -> str | None:
        """Covers all that the verdict depends on, but not where the checkout lies. None if a header is missing."""
        listing = subprocess.run([self.sources[0].compiler, *self.flags, "-M", "-MT", "", self.file],
                                 capture_output=True, text=True)
        if listing.returncode != 0:
            return None
        digest = hashlib.sha256((tool_identity() + " ".join(self.flags).replace(str(ROOT), "")).encode())
        for path in shlex.split(listing.stdout.replace("\\\n", " "))[1:]:
            # moc's output names its source by a path that differs between checkouts, and follows from that source.
            if not path.endswith(".moc"):
                digest.update(digest_of(path))
        return digest.hexdigest()

    def original_place(self, found: re.Match[str]) -> str:
        line = int(found[1])
        index = max(bisect.bisect_left(self.lines_before, line) - 1, 0)
        return f"{self.sources[index].path}:{line - self.lines_before[index]}"

    def findings(self) -> str:
        """Empty if it is clean."""
        run = subprocess.run([TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", self.file, "--", *self.flags,
                              "-ferror-limit=0"], capture_output=True, text=True)
        if run.returncode == 0:
            return ""
        report = run.stdout or run.stderr or f"{TIDY} ended with status {run.returncode}\n"
        return re.sub(re.escape(str(self.file)) + r":(\d+)", self.original_place, report)


def lint(sources: list[Source]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        unit = Unit(sources, Path(scratch) / "unit.cpp")
        fingerprint = unit.fingerprint()
        if fingerprint and (CACHE / fingerprint).exists():
            return ""
        findings = unit.findings()

    broken = set(COMPILE_ERROR.findall(findings))
    if broken and len(sources) > 1:
        # Private names clash when files are joined. Those that came second go into a unit of their own.
        apart = [source for source in sources if str(source.path) in broken]
        if len(apart) in (0, len(sources)):
            apart = sources[len(sources) // 2:]
        print(f"{sources[0].folder}: linting apart: {' '.join(source.path.name for source in apart)}", flush=True)
        findings = lint([source for source in sources if source not in apart]) + lint(apart)

    if fingerprint and not findings:
        (CACHE / fingerprint).touch()
    return findings


def lint_folder(sources: list[Source]) -> bool:
    start = time.monotonic()
    findings = lint(sources)
    seconds = time.monotonic() - start
    print(f"{findings}clang-tidy: {sources[0].folder}, {len(sources)} files, {seconds:.0f} s", flush=True)
    return not findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, after building")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders; by default all")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    folders: dict[Path, list[Source]] = {}
    for source in read_sources(arguments.build.resolve()):
        if any(source.path.is_relative_to(path.resolve()) for path in arguments.paths):
            folders.setdefault(source.folder, []).append(source)
    if not folders:
        parser.error("the build has no sources there")

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = list(pool.map(lint_folder, sorted(folders.values(), key=len, reverse=True)))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
