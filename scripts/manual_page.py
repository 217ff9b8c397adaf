#!/usr/bin/python3
"""Prints the manual page: resources/milliard.1.in, filled in with what the program's --help says.

usage: manual_page.py MILLIARD
"""

import re
import subprocess
import sys
from pathlib import Path

TEMPLATE = Path(__file__).parent.parent / "resources" / "milliard.1.in"
# An indented term, and its meaning after a gap or on the next line.
ENTRY = re.compile(r"^ {2,4}([-\w].*?)(?:(?: {2,}|\n {30,})(\S.*))?$", re.MULTILINE)

Entry = tuple[str, str]


def printed(*words: str) -> str:
    return subprocess.run([sys.argv[1], *words], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def roff(text: str) -> str:
    escaped = text.strip().replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + re.sub(r"[^\x00-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", escaped)


def listed(entries: list[Entry]) -> str:
    return "".join(f".TP\n\\fB{roff(term)}\\fR\n{roff(meaning)}\n" for term, meaning in entries)


class Help:
    """That of the program, or of the subcommand that `words` name."""

    def __init__(self, *words: str) -> None:
        text, _, subcommands = printed(*words, "--help").partition("\nSubcommands:\n")
        self.words = words
        self.purpose, _, text = text.partition("\nUsage: ")
        self.usage, _, text = text.partition("\n")
        text, _, reading = text.partition("\nReading:\n")
        reading, _, groups = reading.partition("\n[")
        self.options: list[Entry] = ENTRY.findall(re.sub(r"^  (?!  )(?!-).*$", "", groups, flags=re.MULTILINE))
        self.options[:0] = [entry for entry in ENTRY.findall(text) if not entry[0].startswith("-h,")]
        self.reading: list[Entry] = ENTRY.findall(reading)
        self.subcommands = [Help(*words, name) for name, _ in ENTRY.findall(subcommands)]

    def sections(self) -> str:
        reads = ".PP\nIt also takes the options for reading.\n" if self.reading else ""
        own = f'.SS "{" ".join(self.words)}"\n{roff(self.purpose)}.\n.PP\n{roff(self.usage)}\n{listed(self.options)}'
        return own + reads + "".join(each.sections() for each in self.subcommands)


def main() -> None:
    program = Help()
    parts = {"@VERSION@": printed("--version").strip(),
             "@OPTIONS@\n": listed(program.options) + ".SS Options for reading\n" + listed(program.reading),
             "@SUBCOMMANDS@\n": "".join(each.sections() for each in program.subcommands)}
    page = TEMPLATE.read_text()
    for mark, text in parts.items():
        page = page.replace(mark, text)
    print(page, end="")


if __name__ == "__main__":
    main()
