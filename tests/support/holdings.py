"""What the archive of dachs.py holds: stars, images, spectra and a registry. The images and spectra lie at 10, +10."""

import csv
import math
import random

import numpy
from astropy.io import fits, votable
from astropy.table import Table

# The services' paths.
TAP = "/tap"
CONE = "/demo/q/cone/scs.xml"
SIA1 = "/demo/q/sia/siap.xml"
CUTOUT = "/demo/q/cutout/siap.xml"
SIA2 = "/__system__/siap2/sitewide/siap2.xml"
LINKS = "/demo/q/links/dlmeta"
SSA = "/demo/q/ssa/ssap.xml"

VOTABLE, FITS = "application/x-votable+xml", "application/fits"


def write_csv(file, rows):
    with open(file, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)


def write_stars(file):
    """30,000 all over the sky, of which every hundredth has no magnitude."""
    rng = random.Random(8)
    write_csv(file, [("id", "ra", "dec", "mag", "err", "name")] + [
        (i, f"{rng.uniform(0, 360):.8f}", f"{math.degrees(math.asin(rng.uniform(-1, 1))):.8f}",
         f"{rng.gauss(15, 2):.3f}" if i % 100 else "", f"{rng.uniform(0.05, 0.5):.3f}", f"Demo {i}")
        for i in range(30_000)])


def write_images(folder):
    """Of a galaxy, 200 pixels and 2 degrees across, in two bands."""
    y, x = numpy.mgrid[-100:100, -100:100]
    for band, shortest, longest, mjd, size in [("blue", 4e-7, 5e-7, 55000.0, 14), ("red", 6e-7, 7e-7, 58000.0, 22)]:
        glow = 1000 * numpy.exp(-numpy.hypot(x + y, 2 * (x - y)) / size)
        image = fits.PrimaryHDU(numpy.random.default_rng(size).normal(100 + glow, 3).astype("f4"))
        image.header.update({
            "OBJECT": f"Demo A in {band}", "FILTER": band, "WAVEMIN": shortest, "WAVEMAX": longest, "MJD-OBS": mjd,
            "CTYPE1": "RA---TAN", "CUNIT1": "deg", "CRVAL1": 10.0, "CRPIX1": 100.5, "CD1_1": -0.01, "CD1_2": 0.0,
            "CTYPE2": "DEC--TAN", "CUNIT2": "deg", "CRVAL2": 10.0, "CRPIX2": 100.5, "CD2_1": 0.0, "CD2_2": 0.01})
        image.writeto(folder / f"{band}.fits")


def flux_at(angstroms):
    """A slope, with a line every 500 Å."""
    return 2 - angstroms / 1e4 - 0.6 * numpy.exp(-((angstroms % 500 - 250) / 12) ** 2)


def magnitude_at(mjd):
    return 12 + 0.4 * numpy.sin(mjd / 3)


def write_spectra(folder):
    """One in each layout, and the list of them."""
    def write_votable(name, columns):
        table = votable.from_table(Table({column: values for column, values, *_ in columns}))
        for field, (_, _, unit, ucd) in zip(table.get_first_table().fields, columns):
            field.unit, field.ucd = unit, ucd
        table.to_xml(str(folder / name))

    def write_line(name, angstroms, **cards):
        image = fits.PrimaryHDU(flux_at(angstroms))
        image.header.update(CRPIX1=1.0, CUNIT1="Angstrom", BUNIT="Jy", **cards)
        image.writeto(folder / name)

    steps = numpy.arange(500.0)
    write_votable("rows.vot", [("noise", numpy.full(500, 0.01), "Jy", "stat.error;phot.flux.density"),
                               ("f", flux_at(4000 + 2 * steps), "Jy", "phot.flux.density"),
                               ("w", 4000 + 2 * steps, "Angstrom", "em.wl")])
    fits.BinTableHDU.from_columns([
        fits.Column("WAVE", "500D", "Angstrom", array=[5000 + 2 * steps]),
        fits.Column("FLUX", "500D", "Jy", array=[flux_at(5000 + 2 * steps)])]).writeto(folder / "arrays.fits")
    write_line("linear.fits", 6000 + 2 * steps, CTYPE1="WAVE", CRVAL1=6000.0, CDELT1=2.0)
    write_line("log.fits", 7000 * numpy.exp(1.8 * steps / 7000), CTYPE1="WAVE-LOG", CRVAL1=7000.0, CDELT1=1.8)
    days = 59000 + numpy.random.default_rng(1).uniform(0, 60, 300)
    write_votable("curve.vot", [("t", days, "d", "time.epoch"), ("m", magnitude_at(days), "mag", "phot.mag")])
    write_csv(folder.parent / "spectra.csv", [
        ("file", "format", "title", "kind", "mjd", "shortest", "longest"),
        ("rows.vot", VOTABLE, "Blue arm", "spectrum", 55000, 4e-7, 5e-7),
        ("arrays.fits", FITS, "Green arm", "spectrum", 56000, 5e-7, 6e-7),
        ("linear.fits", FITS, "Red arm", "spectrum", 57000, 6e-7, 7e-7),
        ("log.fits", FITS, "Far red arm", "spectrum", 58000, 7e-7, 8e-7),
        ("curve.vot", VOTABLE, "Light curve", "timeseries", 59030, 2e-6, 2.4e-6)])


def write_registry(folder, url):
    """Its records point at the archive at `url`, though the mirrors and the second twin are paths that it lacks."""
    records = [
        ("demo", "The demo archive", "All tables of stars.", "catalogs", [("tap", TAP, "")]),
        ("mirrored", "An archive with mirrors", "It is kept thrice.", "copies", [("tap", TAP, f"{url}/m1#{url}/m2")]),
        ("twin", "The first twin", "It shares its name.", "copies", [("tap", TAP, "")]),
        ("Twin", "The second twin", "It shares its name.", "copies", [("tap", "/twin", "")]),
        ("demo cone", "Demo stars", "Positions and magnitudes.", "astrometry",
         [("conesearch", CONE + "?", ""), ("tap#aux", TAP, "")]),
        ("demo images", "Demo images", "A galaxy in blue and red.", "galaxy-photometry",
         [("sia", SIA1 + "?", ""), ("sia#query-2.0", SIA2, "")]),
        ("demo cut-outs", "Demo cut-outs", "Parts of a galaxy's images.", "galaxy-photometry", [("sia", CUTOUT, "")]),
        ("demo spectra", "Demo spectra", "Four arms and a light curve.", "spectroscopy", [("ssa", SSA + "?", "")]),
        ("o'neil_100%", "O'Neil's <b>Ångström</b> list", "A name of many marks.", "oddities",
         [("conesearch", CONE, ""), ("tap", TAP, "")]),
    ]
    tables = {"resource": [("ivoid", "short_name", "res_title", "res_description")],
              "res_subject": [("ivoid", "res_subject")],
              "capability": [("ivoid", "cap_index", "standard_id")],
              "interface": [("ivoid", "cap_index", "intf_type", "intf_role", "access_url", "mirror_url")]}
    for number, (name, title, description, subject, capabilities) in enumerate(records):
        ivoid = f"ivo://test.invalid/{number}"
        tables["resource"].append((ivoid, name, title, description))
        tables["res_subject"].append((ivoid, subject))
        for index, (standard, path, mirrors) in enumerate(capabilities):
            tables["capability"].append((ivoid, index, f"ivo://ivoa.net/std/{standard}"))
            tables["interface"] += [(ivoid, index, "vs:paramhttp", "std", url + path, mirrors),
                                    (ivoid, index, "vr:webbrowser", "", url + "/form", "")]
    for name, rows in tables.items():
        write_csv(folder / f"{name}.csv", rows)
