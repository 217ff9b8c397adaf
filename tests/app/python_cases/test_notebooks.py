"""Pictures, the view with menus, and the example notebook."""

import io
import json
import os
import sys
from pathlib import Path

import matplotlib.figure
import matplotlib.image
import nbclient
import nbformat
import numpy

import milliard
from stars import ROOT, Case, dec, mag, ra


def click(button):
    """ipywidgets 6 has no Button.click."""
    button._click_handlers(button)


class Notebooks(Case):
    def test_a_map_has_x_across_and_y_upward(self):
        ax = self.stars.plot("ra", "dec", bins=8, xlim=(360, 0), ylim=(0, 90), log=False,
                             ax=matplotlib.figure.Figure().add_subplot())
        self.same(ax.images[0].get_array(), numpy.histogram2d(ra, dec, 8, [(0, 360), (0, 90)])[0].T)
        self.assertEqual((ax.images[0].origin, ax.get_xlim(), ax.get_xlabel()), ("lower", (360, 0), "ra"))

    def test_grids_show_as_pictures(self):
        odd = milliard.table({"$x_$": [1.0], "y": [numpy.nan]})
        for grid in (self.stars.bin("ra", "dec", stat="mean(mag)"), self.stars.bin("mag"), odd.bin("$x_$", "y"),
                     odd.bin("$x_$", stat="max(y)")):
            self.assertEqual(matplotlib.image.imread(io.BytesIO(grid._repr_png_())).shape[:2], (480, 720))
        self.assertIsNone(self.stars.bin(("ra", 2), ("dec", 2), ("mag", 2))._repr_png_())

    def test_texts_stay_texts_in_html(self):
        page = milliard.table({"<i>name": ["<script>"]}, name="<u>")._repr_html_()
        for text in "&lt;i&gt;name", "&lt;script&gt;", "&lt;u&gt;":
            self.assertIn(text, page)

    def test_the_view_follows_its_controls(self):
        view = milliard.view(self.stars, "ra", "dec", bins=4)
        controls = view.controls

        def check(x, y, limits):
            self.assertEqual([tuple(edges[[0, -1]]) for edges in view.grid.edges], limits)
            self.same(view.grid.values, numpy.histogram2d(x, y, 4, limits)[0])

        first = [tuple(edges[[0, -1]]) for edges in view.grid.edges]
        view.zoom(x=(0, 80), y=(-40, 40))
        check(ra, dec, [(0, 80), (-40, 40)])
        click(controls["+"])
        click(controls["→"])
        check(ra, dec, [(30, 70), (-20, 20)])
        controls["zoom y"].value = (0.5, 1)
        check(ra, dec, [(30, 70), (0, 20)])
        self.assertEqual(tuple(controls["zoom y"].value), (0, 1))

        controls["of"].value, controls["stat"].value = "mag", "mean"
        corner = (30 < ra) & (ra < 40) & (0 < dec) & (dec < 5)
        self.assertAlmostEqual(view.grid.values[0, 0], numpy.nanmean(mag[corner]))
        controls["stat"].value = "count"
        click(controls["Home"])
        check(ra, dec, first)
        controls["x"].value, controls["y"].value = "mag", "(histogram)"
        self.same(view.grid.values, numpy.histogram(mag, view.grid.edges[0])[0])

    def test_the_example_runs(self):
        notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        self.assertEqual([cell.outputs for cell in cells], [[]] * len(cells))
        # The kernel is this Python, whichever comes first on the PATH.
        kernel = Path(os.environ["JUPYTER_DATA_DIR"], "kernels", "python3")
        kernel.mkdir(parents=True)
        (kernel / "kernel.json").write_text(json.dumps({
            "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"], "display_name": "Python",
            "language": "python", "env": {"QT_QPA_PLATFORM": "offscreen", "PYDEVD_DISABLE_FILE_VALIDATION": "1"}}))
        client = nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": self.folder}})
        # Its stand-ins for widgets do not know the messages of ipywidgets 6.
        client.comm_open_handlers["jupyter.widget"] = lambda message: None
        client.execute()
        outputs = [output for cell in cells for output in cell.outputs]
        kinds = [kind for output in outputs for kind in output.get("data", {})]
        self.assertEqual((kinds.count("image/png"), kinds.count("application/vnd.jupyter.widget-view+json")), (4, 1))
        complaints = [output.text for output in outputs if output.get("name") == "stderr"]
        self.assertEqual([text for text in complaints if not text.startswith("Widget Javascript not detected")], [])
