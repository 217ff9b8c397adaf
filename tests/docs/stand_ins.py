"""Small files with the names and the columns that the manual's examples use."""

import subprocess

import numpy
from astropy.io import fits
from astropy.table import Table

random = numpy.random.default_rng(1)


def gaia_like(demo):
    """Some of the demo's stars, of which 300 are moved into the Pleiades, and ten close to the Sun."""
    stars = demo[:4000].filled(numpy.nan)
    for name, middle, spread in [("ra", 56.75, 0.4), ("dec", 24.12, 0.4), ("parallax", 7.4, 0.1), ("pmra", 20, 1),
                                 ("pmdec", -45, 1)]:
        stars[name][:300] = random.normal(middle, spread, 300)
    stars["parallax"][300:310] = random.uniform(20, 50, 10)
    stars["phot_g_mean_mag"] = stars["g_mag"]
    stars["position_error"] = 0.01
    return stars


def alerts(rows=2000):
    return Table({"time": numpy.arange(rows) / 4, "band": random.choice(list("ugrizy"), rows),
                  "chip": random.integers(0, 190, rows), "flux": random.exponential(1, rows)})


def faulty_survey(rows=20_000):
    """It has the faults that check.md lists."""
    survey = Table({"g_mag": random.normal(17, 1.5, rows), "bp_rp": random.normal(1, 0.4, rows),
                    "source_id": numpy.arange(rows), "objid": 2.0**60 + 1024 * numpy.arange(rows),
                    "field_id": random.integers(0, 40, rows), "ra": random.uniform(0, 360, rows),
                    "dec": random.uniform(-90, 90, rows), "epoch": numpy.full(rows, 2016.0),
                    "rv": numpy.full(rows, numpy.nan)})
    survey["g_mag"][:3], survey["g_mag"][3:315], survey["bp_rp"][:775] = -999, 99.99, -9999
    survey["source_id"][:150] = survey["source_id"][-150:]
    survey["dec"][:2] = 91, -92
    return survey


def write_all(program, folder):
    def milliard(*words):
        subprocess.run([program, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    milliard("demo", "demo.hdf5", "--rows", "3e5")
    milliard("convert", "demo.hdf5", "few.fits", "--limit", "4000")
    gaia = gaia_like(Table.read(folder / "few.fits", unit_parse_strict="silent"))
    field = gaia["parallax", "pmra", "pmdec", "ra", "dec"]
    for vizier_name, name in {"Plx": "parallax", "pmDE": "pmdec", "RA_ICRS": "ra", "DE_ICRS": "dec"}.items():
        field[vizier_name] = field[name]
    stream = alerts()
    tables = {
        "gaia.fits": gaia, "gaia.csv": gaia, "dr3.fits": gaia, "field.csv": field, "survey.fits": faulty_survey(),
        "alerts.fits": stream, "alerts.csv": stream, "tonight.csv": stream,
        "2mass.fits": Table({"ra": gaia["ra"], "dec": gaia["dec"] + 0.2 / 3600, "j_m": gaia["g_mag"] - 1.5,
                             "err_maj": numpy.full(len(gaia), 0.1)}),
        "mine.csv": gaia["ra", "dec"][:100],
        "clusters.csv": Table({"name": ["Pleiades"], "ra": [56.75], "dec": [24.12]}),
        "rv.csv": Table({"gaia_id": gaia["source_id"][::2], "rv": gaia["vz"][::2]}),
        "stars.fits": Table({"sp_type": numpy.where(gaia["bp_rp"] > 1, "K", "G"), **gaia.columns}),
    }
    for name, table in tables.items():
        table.write(folder / name)
    fits.setval(folder / "gaia.fits", f"TUCD{len(gaia.columns)}", value="stat.error;pos", ext=1)
    for name in "gaia.hdf5", "dr3.hdf5":
        milliard("convert", "gaia.fits", name)
    (folder / "receiver").write_text("#!/bin/sh\nexec cat alerts.csv\n")
    (folder / "receiver").chmod(0o755)
