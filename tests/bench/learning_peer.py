"""Times scikit-learn for learning.py. It prints the score of our clusters, and then its own results, as lines of JSON.

usage: learning_peer.py TABLE OUR_RESULT CASE
"""

import json
import signal
import sys
import time

import h5py
import numpy
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import robust_scale


def labels_in(column):
    """Numbers for a column of text or integers. Nulls are one label."""
    values = column["data"][:]
    if "indices" in column:
        text, ends = values.tobytes(), column["indices"][:].tolist()
        values = [text[start:end] for start, end in zip(ends, ends[1:])]
    labels = numpy.unique(values, return_inverse=True)[1]
    return numpy.where(column["mask"][:], -1, labels) if "mask" in column else labels


def groups(points, labels):
    return [points[labels == label] for label in numpy.unique(labels)]


def inertia(points, labels):
    return sum(len(group) * group.var(axis=0).sum() for group in groups(points, labels)) / len(points)


def log_likelihood(points, labels):
    """Of the mixture that has one Gaussian for each cluster's rows, since the program writes only those."""
    floor = 1e-6 * numpy.eye(points.shape[1])
    densities = [multivariate_normal(group.mean(axis=0), numpy.cov(group.T, bias=True) + floor).logpdf(points)
                 + numpy.log(len(group) / len(points)) for group in groups(points, labels)]
    return logsumexp(densities, axis=0).mean()


def estimator(case):
    return {"kmeans": lambda: KMeans(case["clusters"], random_state=0),
            "gmm": lambda: GaussianMixture(case["clusters"], random_state=0),
            "hdbscan": lambda: HDBSCAN(case["min-size"], case["neighbours"], n_jobs=case["threads"], copy=False),
            "forest": lambda: RandomForestClassifier(case["trees"], n_jobs=case["threads"], random_state=0),
            "neighbours": lambda: KNeighborsClassifier(case["neighbours"], n_jobs=case["threads"])}[case["method"]]()


def main():
    table, result = (h5py.File(name)["table/columns"] for name in sys.argv[1:3])
    case = json.loads(sys.argv[3])
    points = robust_scale(numpy.column_stack([table[name]["data"][:] for name in case["features"]]))
    truth = labels_in(table["component"])
    classifies = "class" in result
    ours = labels_in(result["class" if classifies else "cluster"])
    # The demo's rows are in no order.
    taught = len(points) * 4 // 5

    def score(labels):
        if classifies:
            return numpy.mean(labels[taught:] == truth[taught:])
        if case["method"] == "hdbscan":
            return adjusted_rand_score(truth, labels)
        return (inertia if case["method"] == "kmeans" else log_likelihood)(points, labels)

    if not classifies:
        print(json.dumps({"our_score": score(ours)}), flush=True)
    # Single precision is the faster, but a mixture's covariances can fail in it.
    given = points if case["method"] == "gmm" else points.astype("f4")
    model = estimator(case)
    # Having no handler, the signal ends even compiled code.
    signal.alarm(case["limit"])
    start = time.perf_counter()
    theirs = model.fit(given[:taught], truth[:taught]).predict(given) if classifies else model.fit_predict(given)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    print(json.dumps({"seconds": seconds, "score": score(theirs), "agreement": adjusted_rand_score(ours, theirs)}))


if __name__ == "__main__":
    main()
