#!/usr/bin/python3
"""The manual page, as groff sets it, has every subcommand, option and explanation that --help gives.

usage: manual_page.py MILLIARD
"""

import re
import subprocess
import sys
from pathlib import Path

PROGRAM = sys.argv[1]


def output(*command, given=None):
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=True)
    assert not done.stderr, done.stderr
    return done.stdout


def check(page, *words):
    text, _, subcommands = output(PROGRAM, *words, "--help").partition("\nSubcommands:\n")
    section = page
    if words:
        section = re.search(rf"^   {' '.join(words)}\n(.*?)^(   )?\S", page, re.MULTILINE | re.DOTALL)[1]
        text = re.sub(r"\nReading:\n(  .*\n)*", "\n", text)
    for line in text.splitlines():
        if re.match(r"  (-[^h]|[A-Z]+ |   )|Usage: milliard \w", line):
            for phrase in re.split(" {2,}", line.strip().removeprefix("Usage: ")):
                assert phrase in section, f"{words}: the page lacks '{phrase}'"
    return 1 + sum(check(page, *words, name) for name in re.findall(r"^  (\w+)", subcommands, re.MULTILINE))


source = output(sys.executable, Path(__file__).parents[2] / "scripts" / "manual_page.py", PROGRAM)
assert check(output("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n", given=source)) > 20
