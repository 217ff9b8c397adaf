#!/usr/bin/python3
"""Flies through a file, and through the same file served on loopback. Prints the times and the bytes of a step.

FILE comes from `milliard demo FILE --rows 1e8 --columns l,b`. It fails if a count differs or a target is missed.
"""

import argparse
import json
import os
import select
import socket
import socketserver
import statistics
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import node  # noqa: E402


class Scales(socketserver.BaseRequestHandler):
    """A relay that notes the bytes of each request with its reply, headers included."""

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target)) as server:
            weight = [0]
            while True:
                source = select.select([self.request, server], [], [])[0][0]
                if not (data := source.recv(1 << 20)):
                    return
                if data.startswith(b"POST /engine/1/ask"):
                    self.server.weights.append(weight := [0])
                weight[0] += len(data)
                (server if source is self.request else self.request).sendall(data)


def fly(program, source):
    with tempfile.TemporaryDirectory() as cache:
        printed = subprocess.check_output([program, "bench", "flight", source, "-x", "l", "-y", "b", "--json",
                                           "--repeat", "1"],
                                          env={**os.environ, "MILLIARD_CACHE_DIR": cache})
    return json.loads(printed)["flight"]


def fly_served(program, file):
    """Each flight has a new server, since an old one would remember its tiles."""
    with node.server(program, f"t={file}") as url:
        return fly(program, f"milliard://{urlsplit(url).netloc}/t")


def weigh(program, file):
    """Of every query of a flight, also the first picture with its estimates."""
    with node.server(program, f"t={file}") as url, socketserver.ThreadingTCPServer(("127.0.0.1", 0), Scales) as relay:
        relay.target, relay.weights = urlsplit(url).port, []
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        steps = fly(program, f"milliard://127.0.0.1:{relay.server_address[1]}/t")
        relay.shutdown()
    weights = [weight for weight, in relay.weights]
    # After the steps, the flight times a plain scan, with a summary, a checksum and a grid.
    end = len(weights) - 3
    return weights[end - len(steps):end], max(weights[:end - len(steps)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="a built milliard")
    parser.add_argument("file")
    parser.add_argument("--repeat", type=int, default=3, help="each step's time is the median of so many flights")
    arguments = parser.parse_args()

    flights = [way(arguments.program, arguments.file) for _ in range(arguments.repeat) for way in (fly, fly_served)]
    if len({json.dumps([[step["axes"], step["inside"]] for step in flight]) for flight in flights}) > 1:
        return "the counts differ"
    local, served = ([statistics.median(step["ms"] for step in same) for same in zip(*flights[start::2])]
                     for start in (0, 1))
    weights, first = weigh(arguments.program, arguments.file)

    print(f"| {len(local)} steps | Median | 95% | Worst |\n|---|---|---|---|")
    for label, values in [("local, ms", local), ("served, ms", served),
                          ("more, ms", [there - here for here, there in zip(local, served)]),
                          ("kB", [weight / 1000 for weight in weights])]:
        print(f"| {label} | {statistics.median(values):.1f} | {statistics.quantiles(values, n=20)[-1]:.1f} "
              f"| {max(values):.1f} |")
    slow = sum(there > max(3 * here, here + 20) for here, there in zip(local, served))
    heavy = sum(weight >= 1e6 for weight in weights)
    print(f"\nThe counts agree. {slow} steps are too slow, and {heavy} too large. "
          f"Before the flight, the largest answer with its estimates took {first / 1000:.0f} kB.")
    return 1 if slow or heavy else 0


if __name__ == "__main__":
    sys.exit(main())
