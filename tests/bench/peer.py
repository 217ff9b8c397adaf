"""Times one peer for the other benchmarks: it answers each line of its input, a case, with a line of JSON.

usage: peer.py vaex|datashader FILE LAYOUT
LAYOUT is JSON: {"rows": N, "type": "<f8", "offsets": {COLUMN: BYTE}}
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy


def vaex_runner(columns):
    import vaex

    vaex.cache.off()
    frame = vaex.from_arrays(**columns)

    def run(case):
        grid = {"binby": [axis[0] for axis in case["axes"]], "limits": [axis[1:3] for axis in case["axes"]],
                "shape": [axis[3] for axis in case["axes"]]}
        if "lasso" in case:
            frame.select_lasso("l", "b", case["lasso"][0::2], case["lasso"][1::2])
            return frame.count(selection=True, **grid)
        if "arrows" in case:
            return numpy.hypot(*frame.mean(case["arrows"], **grid))
        if "tensor" in case:
            return frame.cov(*case["tensor"], **grid)[..., 0, 1]
        return frame.mean(case["mean"], **grid) if "mean" in case else frame.count(**grid)

    return run


def datashader_runner(columns):
    import datashader
    import pandas

    middle = len(columns["l"]) // 2
    # It uses one thread a call, so each of two threads gets half the rows.
    halves = [pandas.DataFrame({name: values[part] for name, values in columns.items()}, copy=False)
              for part in (slice(None, middle), slice(middle, None))]
    pool = ThreadPoolExecutor(2)

    def run(case):
        x, y = case["axes"]
        canvas = datashader.Canvas(x[3], y[3], x_range=tuple(x[1:3]), y_range=tuple(y[1:3]))
        first, second = pool.map(lambda half: canvas.points(half, x[0], y[0]).values, halves)
        return (first + second).T

    return run


def main():
    name, file, layout = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
    columns = {column: numpy.asarray(numpy.memmap(file, layout["type"], "r", offset, layout["rows"]))
               for column, offset in layout["offsets"].items()}
    run = {"vaex": vaex_runner, "datashader": datashader_runner}[name](columns)
    for line in sys.stdin:
        case = json.loads(line)
        start = time.perf_counter()
        values = run(case)
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "sum": float(numpy.nansum(values))}), flush=True)


if __name__ == "__main__":
    main()
