#!/usr/bin/env python3
"""Holds `milliard cluster` and `classify` against the demo's truth, and against scikit-learn on a real Gaia field.

usage: learning.py MILLIARD [PATTERN…]    with a Python that has scikit-learn 1.3 or later, and pandas
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy
import pandas
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import adjusted_rand_score, precision_recall_fscore_support
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import RobustScaler

ROOT = Path(__file__).resolve().parents[2]
FIELD = ROOT.parent / "shared/corpus/text/gaia_cluster_field.csv"
ASTROMETRY = ["Plx", "pmRA", "pmDE", "RA_ICRS", "DE_ICRS"]


def milliard(*words, script=None):
    return subprocess.run([sys.argv[1], *map(str, words)], input=script, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, check=True).stdout


def learnt(command, source, on, *options):
    return pandas.read_csv(io.StringIO(milliard(command, source, "-", "--on", ",".join(on), *options)))


@unittest.skipUnless(FIELD.exists(), "there is no corpus")
class RealField(unittest.TestCase):
    def setUp(self):
        self.all = pandas.read_csv(FIELD)
        self.stars = self.all.dropna(subset=ASTROMETRY)

    def clusters(self, on, *options):
        found = learnt("cluster", FIELD, on, *options)
        self.assertEqual(list(found)[:len(self.all.columns) + 1], [*self.all, "cluster"])
        self.assertTrue(found.cluster.drop(self.stars.index).isna().all())
        return found.loc[self.stars.index].fillna({"cluster": 0}), RobustScaler().fit_transform(self.stars[on])

    def test_hdbscan_gives_the_same_partition(self):
        for on, options, settings in (
                (ASTROMETRY, [], {"min_cluster_size": 20}),
                (ASTROMETRY[:3], ["--min-size", 40, "--neighbours", 10], {"min_cluster_size": 40, "min_samples": 10}),
                (ASTROMETRY[:3], ["--leaves"], {"min_cluster_size": 20, "cluster_selection_method": "leaf"})):
            with self.subTest(settings):
                found, points = self.clusters(on, "--probability", *options)
                peer = HDBSCAN(**settings, copy=True).fit(points)
                self.assertEqual(found.cluster.max(), peer.labels_.max() + 1)
                self.assertGreater(adjusted_rand_score(peer.labels_, found.cluster), 0.95)
                self.assertGreater(numpy.isclose(found.cluster_probability.fillna(0), peer.probabilities_).mean(), 0.99)

    def test_kmeans_is_as_tight(self):
        for clusters in 3, 8, 20:
            found, points = self.clusters(ASTROMETRY, "--method", "kmeans", "--clusters", clusters)
            centres = pandas.DataFrame(points).groupby(found.cluster.values).transform("mean").values
            peer = KMeans(clusters, n_init=10, random_state=0).fit(points)
            self.assertLess(((points - centres) ** 2).sum(), 1.02 * peer.inertia_, clusters)

    def test_a_mixture_gives_the_same_partition(self):
        found, points = self.clusters(ASTROMETRY[:3], "--method", "gmm", "--clusters", 2)
        peer = GaussianMixture(2, n_init=3, random_state=0).fit_predict(points)
        self.assertGreater(adjusted_rand_score(peer, found.cluster), 0.9)

    def test_classifiers_are_as_accurate(self):
        on, label = ["Plx", "pmRA", "pmDE", "Gmag"], "`BP-RP` > 1.4"
        is_known = (self.all.DR3Name % 2 == 0) & self.all["BP-RP"].notna()
        known, unknown = (self.all[rows].dropna(subset=[*on, "BP-RP"]) for rows in (is_known, ~is_known))
        scale = RobustScaler().fit(known[on]).transform
        for method, peer in ("forest", RandomForestClassifier(random_state=0)), ("neighbours", KNeighborsClassifier()):
            found = learnt("classify", FIELD, on, "--label", f"if(DR3Name % 2 = 0, {label}, null)", "--method", method)
            accuracy = (found["class"][unknown.index] == (unknown["BP-RP"] > 1.4)).mean()
            peer.fit(scale(known[on]), known["BP-RP"] > 1.4)
            self.assertGreater(accuracy, 0.98 * peer.score(scale(unknown[on]), unknown["BP-RP"] > 1.4), method)

    def test_the_tutorials_script(self):
        script = (ROOT / "docs/tutorial.md").read_text().split("```")[1].removeprefix("mil")
        with tempfile.TemporaryDirectory() as folder:
            milliard("run", "-", script=script.replace("field.csv", json.dumps(str(FIELD))).replace(
                "members.csv", json.dumps(f"{folder}/members.csv")))
            members = pandas.read_csv(f"{folder}/members.csv")
        self.assertEqual(len(members), 311)
        numpy.testing.assert_allclose(members[["pmRA", "pmDE"]].median(), [-2.8, -1.1], atol=0.05)

    def test_a_third_of_the_members_finds_the_rest(self):
        found = pandas.read_csv(io.StringIO(milliard("run", "-", script=f"""
            open {json.dumps(str(FIELD))} bare
            cluster on {", ".join(ASTROMETRY)} bare
            select seeds cluster = 1 and DR3Name % 3 = 0
            classify like seeds on {", ".join(ASTROMETRY)} bare
            export - columns cluster, class""").split("\ncluster,class\n")[1]), names=["cluster", "guess"])
        precision, recall, *_ = precision_recall_fscore_support(
            found.cluster == 1, found.guess == "seeds", average="binary")
        self.assertGreater(min(precision, recall), 0.7, (precision, recall))


class Demo(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        milliard("demo", cls.folder / "demo.hdf5", "--rows", "3e5", "--columns", "E,Lz,component")

    def run_on_demo(self, command, *options):
        report = json.loads(milliard(command, self.folder / "demo.hdf5", self.folder / "out.csv", "--force", "--json",
                                     "--on", "E,Lz", *options))
        return pandas.read_csv(self.folder / "out.csv"), report

    def test_streams_are_recovered(self):
        for sample in "3e5", "1e5":
            found, report = self.run_on_demo("cluster", "--sample", sample)
            self.assertEqual(report["sampled"], sample == "1e5")
            sizes = found.cluster.value_counts()
            self.assertEqual({int(group["name"]): group["rows"] for group in report["groups"]}, sizes.to_dict())
            recovered = 0
            for number in range(1, 9):
                members = found.cluster[found.component == f"stream {number}"]
                best = members.value_counts().head(1)
                recovered += bool(((best > 0.8 * len(members)) & (best > 0.8 * sizes[best.index])).any())
            self.assertGreaterEqual(recovered, 6, sample)

    def test_scores_are_those_of_the_whole_table(self):
        # The rare class gets far more than its share of this sample.
        label = "component = 'stream 1'"
        found, report = self.run_on_demo("classify", "--label", label, "--sample", "2e4", "--method", "neighbours")
        precision, recall, *_ = precision_recall_fscore_support(found.component == "stream 1", found["class"])
        numpy.testing.assert_allclose([group["precision"] for group in report["groups"]], precision, atol=0.15)
        numpy.testing.assert_allclose([group["recall"] for group in report["groups"]], recall, atol=0.03)

    def test_only_the_seed_changes_the_result(self):
        for method in (["cluster"], ["cluster", "--method", "kmeans"], ["cluster", "--method", "gmm"],
                       ["classify", "--label", "component", "--trees", 10]):
            texts = [milliard(method[0], self.folder / "demo.hdf5", "-", "--on", "E,Lz", "--where", "Lz > 0",
                              "--sample", 3000, *method[1:], "--threads", threads, "--seed", seed)
                     for threads, seed in ((1, 5), (3, 5), (3, 6))]
            self.assertTrue(texts[0] == texts[1] != texts[2], method)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MILLIARD_CACHE_DIR"] = cache
        unittest.main(argv=[sys.argv[0], "-v", *(f"-k{pattern}" for pattern in sys.argv[2:])])
