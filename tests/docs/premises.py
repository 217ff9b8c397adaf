"""What each page takes for granted, made here. A function has its page's name, and prepares that page's Desk."""

import concurrent.futures
import importlib
import os
import subprocess
import sys
import unittest.mock

from astropy.table import Table

import clickhouse
import node
import samp_hubs
from pages import ROOT


def need(is_there, what):
    if not is_there:
        assert not os.environ.get("MILLIARD_TEST_PEERS"), f"{what} is not installed"
        raise unittest.SkipTest(f"{what} is not installed")


def on_the_demo(desk, *lines):
    desk.first_lines = ["open demo.hdf5 bare", *lines]
    if importlib.util.find_spec("milliard"):
        desk.names["stars"] = importlib.import_module("milliard").open("demo.hdf5")


def adql(desk):
    desk.query_options = ["--table", "gaia=gaia.fits", "--table", "twomass=2mass.fits"]


def clumps(desk):
    on_the_demo(desk)


def cluster(desk):
    need(clickhouse.is_installed(), "ClickHouse")
    head = desk.enter_context(clickhouse.cluster())
    archive = desk.enter_context(node.server(desk.program, "survey.stars=gaia.fits"))
    desk.changes.update({"head:8123": f"127.0.0.1:{head.ports[0]}", r"https://archive\.example\.org": archive})


def federation(desk):
    archive = desk.enter_context(node.server(desk.program, "gaiadr3.gaia_source=gaia.fits", "fp_psc=2mass.fits"))
    desk.query_options = ["--table", "mine.csv", "--node", f"gaia={archive}/tap", "--node", f"irsa={archive}/tap"]


def learning(desk):
    desk.first_lines = ["open gaia.fits bare"]


def python(desk):
    desk.callback(lambda: "window" in desk.names and desk.names["window"].close())


def ranking(desk):
    on_the_demo(desk, "select cluster hypot(pmra - 20, pmdec + 25) < 1.5")


def remote(desk):
    desk.changes.update({"DNS:big": "IP:127.0.0.1", r"\bbig\b": "127.0.0.1", r"\bTOKEN\b": "$(cat token)"})


def samp(desk):
    def select_some_of_what_comes():
        _, sent = topcat.next()
        return topcat.call(samp_hubs.ROWS, table_id=sent["table-id"], row_list=["0", "1"])

    desk.enter_context(samp_hubs.astropy_hub(desk.folder / "lock"))
    topcat = desk.enter_context(samp_hubs.Peer("topcat"))
    desk.enter_context(concurrent.futures.ThreadPoolExecutor()).submit(select_some_of_what_comes)


def searches(desk):
    (replies := desk.folder / "replies").mkdir()
    archive = desk.enter_context(samp_hubs.running([sys.executable, ROOT / "tests/support/canned_archive.py"],
                                                   cwd=replies, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
    url = archive.stdout.readline().strip()
    Table({"access_url": [url + "image.fits"]}).write(replies / "images", format="votable", overwrite=True)
    (replies / "SNV").write_text("# name\n%J 10 10\n#====Done (now)====\n")
    os.environ["MILLIARD_SESAME"] = url.rstrip("/")
    desk.changes.update({"cone gaia": f"cone {url}cone", "sia dss2": f"sia {url}images",
                         "ssa eso": f"ssa {url}spectra"})
