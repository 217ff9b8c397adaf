#!/usr/bin/python3
"""Every link between the pages leads to a file and a heading, and every path that they name exists."""

import re
import unittest

from pages import PAGES, ROOT, prose, spans


def links(page):
    """Each is a file, and an anchor that may be empty."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(`+).+?\1", "", prose(page))):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """As GitHub and the window's manual make them."""
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)]


class Links(unittest.TestCase):
    def test_each_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in links(page):
                with self.subTest(page=page.name, link=f"{file.name}#{anchor}"):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertEqual(anchors(file).count(anchor), 1)

    def test_every_page_is_listed(self):
        readme = ROOT / "README.md"
        listed = {file for index in (readme, ROOT / "docs/architecture.md") for file, _ in links(index)}
        self.assertEqual(set(PAGES) - listed, {readme})

    def test_named_paths_exist(self):
        named = {(page.name, path) for page in PAGES for span in spans(page) for path in re.findall(
            r"(?<![\w/.])(?:\.ci|app|cmake|core|docs|resources|scripts|shaders|tests|widgets)/[\w/.-]*", span)}
        self.assertIn(("architecture.md", "core/base"), named)
        # This one is another project's.
        named.remove(("tutorial.md", "docs/_static/field.csv"))
        self.assertEqual([(page, path) for page, path in named if not (ROOT / path).exists()], [])


if __name__ == "__main__":
    unittest.main()
