"""How expected.json was worked out, with h5py, pandas and astropy and without Milliard. No test runs this."""

import json
import re

import h5py
import numpy
import pandas
from astropy import units
from astropy.coordinates import SkyCoord
from astropy.table import Table
from matplotlib.path import Path


def cells_of(group):
    """By the layout that docs/formats.md gives."""
    data = group["data"][:]
    kind = group["data"].attrs.get("dtype", "")
    if kind == "str":
        bounds = group["indices"][:]
        present = numpy.unpackbits(group["null_bitmap"], bitorder="little") if "null_bitmap" in group else bounds + 1
        texts = [data[start:end].tobytes().decode() for start, end in zip(bounds, bounds[1:])]
        return "string", [text if has else None for text, has in zip(texts, present)]
    mask = group["mask"][:] if "mask" in group else data != data
    values = data.view(kind).astype(str) if kind else data.astype(str) if data.dtype.kind == "S" else data
    cells = numpy.ma.array(values, mask=mask)
    if data.ndim > 1:
        return "array", cells.reshape(len(data), -1).tolist()
    return "time" if kind else data.dtype.name, cells.tolist()


def native(name):
    with h5py.File(name) as file:
        groups = file["table/columns"]
        return {groups[key].attrs.get("alias", key):
                dict(zip(("type", "values"), cells_of(groups[key])),
                     **{label: groups[key].attrs.get(label, "") for label in ("unit", "ucd", "description")})
                for key in groups.attrs["column_order"].split(",")}


def sky(table):
    return SkyCoord(table.ra.values, table.dec.values, unit="deg")


def beside(left, right, pairs):
    """None stands for no partner."""
    left, right = (side.astype(object).reindex(rows).reset_index(drop=True)
                   for side, rows in zip((left, right), zip(*pairs)))
    return left.join(right, lsuffix="_1", rsuffix="_2")


files = {name: native(name) for name in ("types.hdf5", "stars.hdf5")}

stars = pandas.DataFrame({name: column["values"] for name, column in files["stars.hdf5"].items()})
stars = stars.rename(columns={"g_mag": "G"})
stars.loc[3, "G"] = 12.25
stars.loc[(stars.index == 4) | (stars.bp_rp == 99.99), "bp_rp"] = None
stars["distance"] = 1000 / stars.parallax
stars["absolute G"] = stars.G + 5 * numpy.log10(stars.parallax) - 10
# The three kinds lie far apart in proper motion, so every method must find them. Clusters count from the largest.
stars["dense"] = stars["nearest"] = stars["likeliest"] = stars.kind.map({"open": 1, "globular": 2, "stream α": 3})
stars["guessed"] = stars.kind
lasso = Path([(14.5, -30), (27, -31.25), (25, -19), (15, -20)]).contains_points(stars[["pmra", "pmdec"]])
stars["alike"] = numpy.where(lasso, "lasso", "other")
near = stars.distance < 600
offsets = abs(stars.G - stars.G.median())
of_stars = {"near": near, "red": near, "faint": near & (stars.G > 14), "lasso": lasso,
            "oval": (stars.pmra + 10) ** 2 + ((stars.pmdec - 5) / 0.6) ** 2 < 1,
            "picked": stars.index.isin([0, 5, 6, 7, 8, 9, 47]),
            "centre": sky(stars).separation(SkyCoord(56.75, 24.1, unit="deg")).deg < 0.8,
            'odd "one", out': offsets > 1.5 * 1.4826 * offsets.median(), "second": stars.dense == 2}

others = Table.read("field.fits", "OTHERS").to_pandas()
apart = sky(stars)[:, None].separation(sky(others)).arcsec
partners = [(row, apart[row].argmin() if apart[row].min() < 2 else None) for row in stars.index[near]]
pairs = beside(stars[["id"]], others[["j"]], partners)
pairs["separation"] = [numpy.nan if other is None else apart[row, other] for row, other in partners]
of_others = {"bright": others.j < 12,
             "partnered": (others.j < 12) & others.index.isin([other for row, other in partners if lasso[row]]),
             "pairs.close": others.index.isin([other for _, other in numpy.array(partners)[pairs.separation < 0.5]])}

then = sky(stars).spherical_offsets_by(*(-16 * stars[name].values * units.mas for name in ("pmra", "pmdec")))
within = then[:, None].separation(sky(others)).arcsec < 0.25 + others.error.values
moved = beside(stars[["id"]], others[["j"]], numpy.argwhere(within))

visits = pandas.read_csv("visits.csv", sep=";", decimal=",").reindex(range(207))
visits.loc[206, "id"] = 1000
visits.loc[visits.night > 150, "seeing"] *= 2
late = visits.night > 150

groups = stars.groupby("kind").agg(count=("G", "size"), mean_distance=("distance", "mean"),
                                   quantile_G_0_9=("G", lambda values: values.quantile(0.9))).reset_index()
joins = numpy.argwhere(abs(groups["count"].values[:, None] - others.number.values) <= 1).tolist()
joined = beside(groups, others, joins + [(None, row) for row in others.index if row not in dict(map(reversed, joins))])

farthest = stars[stars.dense == 2].sort_values(["distance", "G"], ascending=[False, True])[:5].reset_index()
farthest.loc[0, "kind"] = 'new, "odd" name'

tables = {
    "stars": (stars, of_stars),
    "others": (others, of_others),
    "visits": (visits[late], {"twice": visits.id.duplicated(keep=False)[late]}),
    "pairs": (pairs, {"close": pairs.separation < 0.5}),
    "moved": (moved, {}),
    "groups": (groups, {}),
    "joined": (joined[["kind", "count", "number", "j"]], {}),
    "farthest": (farthest[["id", "kind", "distance", "dense"]], {}),
    "sorted": (others[of_others["partnered"]].sort_values("j", ascending=False), {}),
    "copied": (others[of_others["pairs.close"]], {}),
    "rest": (stars[stars.G <= 11][["kind"]].sort_values("kind"), {}),
    "next": (stars[stars.id.isin(stars.id[stars.G < 14] + 1)][["id"]][2:6], {}),
}
expected = {"files": files, "tables": {
    title: {"columns": table.astype(object).where(table.notna(), None).to_dict("list"),
            "selections": {name: numpy.flatnonzero(rows).tolist() for name, rows in selections.items()}}
    for title, (table, selections) in tables.items()}}
print(re.sub(r"\n {5,}|\n {4}(?=[]}])", " ", json.dumps(expected, indent=1, ensure_ascii=False)))
