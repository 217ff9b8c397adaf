"""The project's Markdown, taken apart into blocks of code and the prose between them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    text: str


def blocks(page):
    return [Block(language, textwrap.dedent(text)) for language, text in FENCED.findall(page.read_text())]


def prose(page):
    return FENCED.sub("", page.read_text())


def spans(page):
    """What the prose has between backticks."""
    return [span.replace(r"\|", "|") for _, span in re.findall(r"(`+)(.+?)\1", prose(page), re.DOTALL)]
