"""show(), on a display of its own, with a box that the mouse draws."""

import os
import subprocess
import time
import unittest.mock

import milliard
from stars import Case, dec, ids, mag, ra


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout


class Window(Case):
    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.enterClassContext(server)
        cls.addClassCleanup(server.terminate)
        cls.enterClassContext(unittest.mock.patch.dict(os.environ, DISPLAY=f":{server.stdout.readline().strip()}",
                                                       QT_QPA_PLATFORM="xcb"))

    def boxed(self, table, x, y):
        """The window, closed, after a box has been drawn in the middle of its only view."""
        window = milliard.show(table, x, y)
        try:
            self.assertEqual((window.is_open, window.selections, window.mask().sum()), (True, [], 0))
            own = xdotool("search", "--sync", "--onlyvisible", "--name", "Milliard").split()[-1]
            for _ in range(60):
                xdotool("windowfocus", own, "mousemove", "--window", own, 600, 350, "key", "r", "sleep", 0.1,
                        "mousedown", 1, "mousemove_relative", 100, 100, "sleep", 0.1, "mousemove_relative", 100, 100,
                        "mouseup", 1)
                time.sleep(0.3)
                if window.selections:
                    break
        finally:
            window.close()
        self.assertFalse(window.is_open)
        return window

    def check_box(self, window, x, y, rows):
        """The mask holds all the rows in its own bounds, which are some but not all."""
        mask, x, y = window.mask(), x[rows], y[rows]
        self.assertTrue(0 < mask.sum() < len(mask) / 2)
        self.same(mask, (x[mask].min() <= x) & (x <= x[mask].max()) & (y[mask].min() <= y) & (y <= y[mask].max()))
        self.same(window.mask(window.selections[0]), mask)
        self.same(window.selected()["id"], ids[rows][mask])

    def test_a_file_with_a_virtual_column_and_a_filter(self):
        table = milliard.open(self.stored()).define({'a "half"': "ra / 2"}).where("mag > 14")
        window = self.boxed(table, 'a "half"', "dec")
        self.check_box(window, ra / 2, dec, mag > 14)
        with self.assertRaisesRegex(milliard.Error, "no selection 'other'"):
            window.mask("other")

    def test_arrays_with_a_function_and_a_mask(self):
        table = self.stars.where(mag > 14).apply("up", lambda each: each + 90, "dec").define(half="ra / 2")
        self.check_box(self.boxed(table, "half", "up"), ra / 2, dec + 90, mag > 14)

    def test_failures_are_raised(self):
        with self.assertRaisesRegex(milliard.Error, "no column nothing"):
            milliard.show(self.stars, "nothing")
        with self.assertRaisesRegex(milliard.Error, "has not opened"):
            milliard.show(milliard.table({"cells": [[1, 2], [3, 4]]}), "cells")
        with unittest.mock.patch.dict(os.environ, DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=""):
            with self.assertRaisesRegex(milliard.Error, "no display"):
                milliard.show(self.stars)
