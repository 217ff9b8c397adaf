#!/usr/bin/python3
"""The folders' includes and links follow the table in docs/architecture.md."""

import re
import unittest

from pages import ROOT

TIERS = "core", "widgets", "app"
SCREEN_LIBRARY = re.compile(r"Qt6::(?!(Core|Network|Sql)$)|QCustomPlot|OpenGL")
# Qt's plain names, such as <QWidget>, do not compile without the link.
SCREEN_HEADER = re.compile(r"#include <(Qt(Gui|Widgets|OpenGL|Svg|PrintSupport)|(E?GL|GLES\d?|X11)/|qcustomplot)")


def listed_folders():
    """In the table's order. A name without a slash lies beside the one before it."""
    layout = (ROOT / "docs/architecture.md").read_text().split("## Layout")[1].split("\n## ")[0]
    folders = []
    for cell in re.findall(r"^\| (`.*?) \|", layout, re.MULTILINE):
        for name in re.findall(r"`(.*?)`", cell):
            folders.append(name if "/" in name else f"{folders[-1].split('/')[0]}/{name}")
    return folders


FOLDERS = listed_folders()


def sources(folder):
    return [file for file in (ROOT / folder).rglob("*") if file.suffix in (".h", ".cpp")]


def included(folder):
    """For each other folder, a file that includes from it."""
    return {other: str(file.relative_to(ROOT)) for file in sources(folder)
            for other in re.findall(r'#include "([^/"]*/?[^/"]*)', file.read_text()) if other != folder}


def link_lines():
    """For each folder, the words that say what it links."""
    lines = {f"{tier}/{name}": words.split() for tier in TIERS for name, words in re.findall(
        r"milliard_library\((\w+)(.*?)\)", (ROOT / tier / "CMakeLists.txt").read_text(), re.DOTALL)}
    for folder in "app/python", "app/parquet":
        text = (ROOT / folder / "CMakeLists.txt").read_text()
        lines[folder] = " ".join(re.findall(r"target_link_libraries\(\S+(.*?)\)", text, re.DOTALL)).split()
    return lines


LINK_LINES = link_lines()


def linked(folder, only_public=False):
    words = LINK_LINES[folder]
    if only_public and "PRIVATE" in words:
        words = words[:words.index("PRIVATE")]
    return {other for other in FOLDERS if {f"milliard_{part}" for part in other.split("/")} & set(words)}


def offered(folder, only_public=False):
    """The folders that it links, and those that they pass on."""
    found, waiting = set(), linked(folder, only_public)
    while waiting:
        found.add(other := waiting.pop())
        waiting |= linked(other, only_public=True) - found
    return found


class Layers(unittest.TestCase):
    def test_the_table_has_each_folder_once(self):
        present = [f"{tier}/{each.name}" for tier in TIERS for each in (ROOT / tier).iterdir() if sources(each)]
        self.assertCountEqual(FOLDERS, present)
        self.assertCountEqual(LINK_LINES, present)

    def test_core_comes_first_and_app_last(self):
        self.assertEqual(FOLDERS, sorted(FOLDERS, key=lambda folder: TIERS.index(folder.split("/")[0])))

    def test_a_folder_includes_and_links_only_earlier_ones(self):
        self.assertIn("core/scan", included("core/engine"))
        for place, folder in enumerate(FOLDERS):
            with self.subTest(folder):
                earlier = set(FOLDERS[:place])
                self.assertEqual({other: file for other, file in included(folder).items() if other not in earlier}, {})
                self.assertEqual(linked(folder) - earlier, set())

    def test_a_folder_links_what_it_includes(self):
        for folder in set(FOLDERS) - {"app/parquet"}:
            with self.subTest(folder):
                self.assertEqual(included(folder).keys() - offered(folder), set())

    def test_the_parquet_program_links_nothing_of_ours(self):
        self.assertEqual(linked("app/parquet"), set())

    def test_core_and_python_need_no_screen(self):
        self.assertTrue(any(map(SCREEN_LIBRARY.match, LINK_LINES["widgets/drawing"])))
        for folder in [folder for folder in FOLDERS if folder.startswith("core/")] + ["app/python"]:
            with self.subTest(folder):
                self.assertEqual([word for word in LINK_LINES[folder] if SCREEN_LIBRARY.match(word)], [])
                self.assertEqual([file for file in sources(folder) if SCREEN_HEADER.search(file.read_text())], [])
                self.assertEqual([other for other in offered(folder) if not other.startswith("core/")], [])


if __name__ == "__main__":
    unittest.main()
