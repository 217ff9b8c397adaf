#!/usr/bin/env python3
"""Times clustering and classifying on the demo: beside scikit-learn with every row fitted, and on 1e8 rows.

Both have two cores, and the ratios and scores are printed as Markdown. Our time is the whole program's, with reading,
scaling and writing; scikit-learn's is only that of fitting and predicting. Its forest needs about 8 GB of memory, and
the large table 10 GB of disk.
"""

import argparse
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from workbench import THREADS, run

FEATURES = "ra,dec,parallax,pmra,pmdec"
# Milliard's usual settings, which the peer is told too. HDBSCAN's least size depends on the rows.
SETTINGS = {"kmeans": {"clusters": 8}, "gmm": {"clusters": 8}, "hdbscan": {"neighbours": 20},
            "forest": {"trees": 100}, "neighbours": {"neighbours": 5}}
CLASSIFIERS = ("forest", "neighbours")
SCORES = {"kmeans": "inertia per row (less is better)", "gmm": "log-likelihood per row",
          "hdbscan": "adjusted Rand index with `component`", "forest": "held-out accuracy",
          "neighbours": "held-out accuracy"}


def write_demo(options, folder, name, rows, *words):
    run(folder, options.program, "demo", name, "--rows", rows, "--columns", f"{FEATURES},component", "--force", *words)


def learn(options, folder, method, settings):
    """Our report, the seconds, and the most anonymous memory in GB."""
    task = ["classify", "--label", "component"] if method in CLASSIFIERS else ["cluster"]
    printed, seconds, memory = run(folder, options.program, *task, "stars.hdf5", "ours.hdf5", "--on", FEATURES,
                                   "--method", method, *(f"--{name}={value}" for name, value in settings.items()),
                                   "--column", "ra", "--threads", THREADS, "--force", "--json")
    return json.loads(printed), seconds, memory


def ask_peer(options, folder, method, settings):
    limit = options.limit if method == "hdbscan" else 0
    case = {"method": method, "features": FEATURES.split(","), "threads": THREADS, "limit": limit, **settings}
    peer = subprocess.run([options.sklearn_python, Path(__file__).resolve().with_name("learning_peer.py"),
                           "stars.hdf5", "ours.hdf5", json.dumps(case)], cwd=folder, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "OMP_NUM_THREADS": str(THREADS), "OPENBLAS_NUM_THREADS": str(THREADS)})
    assert peer.returncode in (0, -signal.SIGALRM), f"the peer ended with {peer.returncode}"
    return {name: value for line in peer.stdout.splitlines() for name, value in json.loads(line).items()}


def compare(options, folder, method, rows):
    settings = SETTINGS[method] | ({"min-size": max(20, rows // 2000)} if method == "hdbscan" else {})
    report, seconds, _ = learn(options, folder, method, settings | {"sample": rows})
    assert report["fitted"] + report["held_out"] == rows, report
    peer = ask_peer(options, folder, method, settings)
    ours = report["accuracy"] if method in CLASSIFIERS else peer["our_score"]
    cells = [f"more than {options.limit}", f"more than {options.limit / seconds:.1f}", SCORES[method], f"{ours:.4f}",
             "", ""]
    if "seconds" in peer:
        cells[:2] = f"{peer['seconds']:.2f}", f"{peer['seconds'] / seconds:.1f}"
        cells[4:] = f"{peer['score']:.4f}", f"{peer['agreement']:.3f}"
    print(f"| {method} | {rows:,} | {seconds:.2f} | {' | '.join(cells)} |", flush=True)


def time_fits(options, folder):
    print("| Method | Rows | Milliard, s | scikit-learn, s | Ratio | Score | Milliard | scikit-learn "
          "| Adjusted Rand index between the two |\n" + "|---" * 9 + "|")
    rows = int(options.rows)
    # scikit-learn's HDBSCAN is quadratic, and may not end on all the rows.
    for count, methods in [(rows, options.methods), (rows // 10, {"hdbscan"} & set(options.methods))]:
        write_demo(options, folder, "demo.hdf5", count + count // 5)
        run(folder, options.program, "convert", "demo.hdf5", "stars.hdf5", "--limit", count, "--force",
            "--where", FEATURES.replace(",", " + ") + " is not null")
        for method in methods:
            compare(options, folder, method, count)
    print()


def time_labelling(options, folder):
    rows = int(options.large_rows)
    write_demo(options, folder, "stars.hdf5", rows, "--float32")
    print(f"| {rows:,} rows | Rows fitted | Seconds | Anonymous memory, GB |\n|---|---|---|---|")
    for method in options.methods:
        report, seconds, memory = learn(options, folder, method, {})
        assert report["rows"] == rows, report
        print(f"| {method} | {report['fitted']:,} | {seconds:.1f} | {memory:.2f} |", flush=True)


def main():
    parts = {"fits": time_fits, "labelling": time_labelling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath, help="milliard")
    parser.add_argument("--sklearn-python", type=os.path.abspath,
                        help="a Python that has scikit-learn 1.3 or later, and h5py")
    parser.add_argument("--folder", help="where the files go")
    parser.add_argument("--rows", type=float, default=1e6, help="that are all fitted")
    parser.add_argument("--large-rows", type=float, default=1e8, help="that are labelled from a sample")
    parser.add_argument("--limit", type=int, default=300, help="seconds that scikit-learn's HDBSCAN may take")
    parser.add_argument("--methods", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    if options.only != "labelling" and not options.sklearn_python:
        parser.error("the fits need --sklearn-python")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        for part in [options.only] if options.only else parts:
            parts[part](options, Path(name))


if __name__ == "__main__":
    main()
