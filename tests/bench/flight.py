#!/usr/bin/env python3
"""Runs the steps of `milliard bench flight` through vaex too, and prints the ratios as Markdown.

FILE comes from `milliard demo FILE --columns l,b,g_mag`. At 1e9 rows, vaex needs about 20 minutes for all steps.
"""

import argparse
import statistics

import h5py
from compare import Milliard, Peer


def rows_inside(file, axes):
    """By numpy, which settles it where the two disagree. Also returns how many rows lie just on an upper edge."""
    (left, right, _), (bottom, top, _) = axes
    inside = closed = 0
    with h5py.File(file) as opened:
        columns = [opened[f"table/columns/{name}/data"] for name in "lb"]
        for first in range(0, len(columns[0]), 10**6):
            x, y = (column[first:first + 10**6].astype(float) for column in columns)
            inside += ((x >= left) & (x < right) & (y >= bottom) & (y < top)).sum()
            closed += ((x >= left) & (x <= right) & (y >= bottom) & (y <= top)).sum()
    return inside, closed - inside


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="a built milliard")
    parser.add_argument("file")
    parser.add_argument("--vaex", required=True, help="a Python that has vaex")
    parser.add_argument("--every", type=int, default=1, help="give vaex only one step in so many")
    arguments = parser.parse_args()

    flight = Milliard(arguments.program, arguments.file).ask("bench", "flight", arguments.file, "-x", "l", "-y", "b")
    steps = [step for step in flight["flight"] if step["kind"] != "one axis"][::arguments.every]
    vaex = Peer("vaex", arguments.vaex, arguments.file)
    # The first run only warms it up.
    for step in steps[:1] + steps:
        answer = vaex.run({"axes": [[name, *axis] for name, axis in zip("lb", step["axes"])]})
        step["vaex"], step["vaex inside"] = 1000 * answer["seconds"], int(answer["sum"])
    vaex.close()

    print("| Steps | Number | Milliard | vaex | Median ratio | Least ratio |\n|---|---|---|---|---|---|")
    for kind in ["all", *dict.fromkeys(step["kind"] for step in steps)]:
        chosen = [step for step in steps if kind in ("all", step["kind"])]
        ours, theirs = (statistics.median(step[key] for step in chosen) for key in ("ms", "vaex"))
        ratios = [step["vaex"] / step["ms"] for step in chosen]
        print(f"| {kind} | {len(chosen)} | {ours:.1f} ms | {theirs:,.0f} ms | **{statistics.median(ratios):,.0f}×** "
              f"| {min(ratios):,.0f}× |")
    disputed = [step for step in steps if step["vaex inside"] != step["inside"]]
    print(f"\nvaex finds the same number of rows in view at {len(steps) - len(disputed)} of these steps.")
    for step in disputed:
        inside, on_edge = rows_inside(arguments.file, step["axes"])
        print(f"In {step['axes']}, Milliard finds {step['inside']}, vaex {step['vaex inside']} and numpy {inside}; "
              f"{on_edge} rows lie on an upper edge.")


if __name__ == "__main__":
    main()
