"""Clustering and classifying."""

import numpy

import milliard
from stars import Case

random = numpy.random.default_rng(4)
group = numpy.repeat([1, 2, 3], [3000, 2000, 1000])
x = numpy.where(numpy.arange(len(group)) % 100 == 7, numpy.nan, 30 * group + random.normal(size=len(group)))
y = 30 * (group % 2) + random.normal(size=len(group))


class Learning(Case):
    def setUp(self):
        self.groups = milliard.table({"x": x, "y": y, "group": group})

    def test_clusters_count_from_the_largest(self):
        for settings in {"min_size": 300}, {"method": "kmeans", "clusters": 3}, {"method": "gmm", "clusters": 3}:
            found, report = self.groups.cluster("x", "y", sample=2000, **settings)
            self.same(found["cluster"], numpy.ma.MaskedArray(group, numpy.isnan(x)))
            self.assertEqual([each.rows for each in report.groups], [2970, 1980, 990])
            self.assertEqual((report.incomplete, report.sampled), (60, True))
            self.assertIn("sample", str(report))

    def test_masks_and_functions_stay(self):
        some = self.groups.apply("twice", lambda values: 2 * values, "y").where(group > 1)
        found, _ = some.cluster("twice", method="kmeans", clusters=2, name="half")
        self.same(found["half"], group[group > 1] - 1)
        self.assertEqual(list(found.columns), ["x", "y", "group", "twice", "half"])

    def test_classes(self):
        found, report = self.groups.classify("y", "coalesce(x, 30 * group)", by="if(y > 30 or y < 0, group, null)")
        self.same(found["class"], group)
        self.assertEqual([(each.name, each.precision) for each in report.groups], [("1", 1), ("2", 1), ("3", 1)])
        found, _ = self.groups.classify("x", like="group = 2 and y > -1", method="neighbours", neighbours=25)
        self.assertGreater(found["class"][group == 2].mean(), 0.99)
        self.assertFalse(found["class"][group != 2].any())

    def test_refusals(self):
        self.assertRaisesRegex(ValueError, "hdbscan", self.groups.cluster, "x", method="forest")
        self.assertRaisesRegex(ValueError, "clusters", self.groups.cluster, "x", method="gmm", clusters=0)
        self.assertRaisesRegex(milliard.Error, "from 1 to 64", self.groups.cluster)
        self.assertRaisesRegex(milliard.Error, "already", self.groups.cluster, "x", name="y")
        self.assertRaisesRegex(milliard.Error, "more than 1,000 values", self.groups.classify, "x", by="y")
        self.assertRaises(TypeError, self.groups.classify, "x")
