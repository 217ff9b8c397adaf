#!/usr/bin/env python3
"""Runs the steps of `milliard bench flight` through vaex too, and prints the ratios as Markdown.

FILE comes from `milliard demo FILE --columns l,b,g_mag`. At 1e9 rows, vaex needs about half an hour for all steps.
"""

import argparse
import statistics

from compare import Milliard, Peer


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
        step["vaex"], step["agrees"] = 1000 * answer["seconds"], answer["sum"] == step["inside"]
    vaex.close()

    print("| Steps | Number | Milliard | vaex | Median ratio | Least ratio |\n|---|---|---|---|---|---|")
    for kind in ["all", *dict.fromkeys(step["kind"] for step in steps)]:
        chosen = [step for step in steps if kind in ("all", step["kind"])]
        ours, theirs = (statistics.median(step[key] for step in chosen) for key in ("ms", "vaex"))
        ratios = [step["vaex"] / step["ms"] for step in chosen]
        print(f"| {kind} | {len(chosen)} | {ours:.1f} ms | {theirs:,.0f} ms | **{statistics.median(ratios):,.0f}×** "
              f"| {min(ratios):,.0f}× |")
    print(f"\nvaex finds the same number of rows in view at {sum(step['agrees'] for step in steps)} of these steps.")


if __name__ == "__main__":
    main()
