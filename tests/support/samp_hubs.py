#!/usr/bin/python3
"""SAMP hubs for tests, each with a lock file of its own, and astropy's client as another program.

usage: samp_hubs.py LOCK    runs astropy's hub and a peer. The peer calls Milliard with each line of standard input, an
                            MType and its parameters as JSON, and prints the answer. It also prints what it gets.
"""

import contextlib
import io
import json
import os
import queue
import subprocess
import sys
import time
import urllib.request

from astropy import log
from astropy.samp import SAMPHubServer, SAMPIntegratedClient, conf
from astropy.table import Table

# Otherwise astropy probes an outside host.
conf.use_internet = False
log.setLevel("ERROR")

JSAMP_JAR = "/usr/share/java/jsamp.jar"
JSAMP = ["java", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-Djava.awt.headless=true", "-Djsamp.localhost=127.0.0.1",
         "-cp", JSAMP_JAR, "org.astrogrid.samp.JSamp"]
TABLE, FITS, ROWS = "table.load.votable", "table.load.fits", "table.select.rowList"
ROW, POSITION = "table.highlight.row", "coord.pointAt.sky"
PATIENCE = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it has not come to pass"
        time.sleep(0.02)
    return result


def use_lock(lock):
    os.environ["SAMP_HUB"] = f"std-lockurl:file://{lock}"


@contextlib.contextmanager
def astropy_hub(lock):
    use_lock(lock)
    hub = SAMPHubServer(addr="127.0.0.1", web_profile=False, lockfile=str(lock))
    hub.start()
    try:
        yield hub
    finally:
        hub.stop()


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def jsamp_hub(lock):
    """It listens on every interface, so it belongs in a network namespace."""
    use_lock(lock)
    with running([*JSAMP, "hub", "-mode", "no-gui", "-profiles", "std"], stderr=subprocess.DEVNULL) as hub:
        until(lambda: lock.exists() and "samp.hub.xmlrpc.url" in lock.read_text())
        yield hub


class Peer:
    """`answer` gives the response to a call, or None for none at all."""

    def __init__(self, name, mtypes=(TABLE, ROWS, ROW, POSITION)):
        self.messages, self.responses = queue.Queue(), queue.Queue()
        self.answer = lambda: {"samp.status": "samp.ok", "samp.result": {}}
        self.client = SAMPIntegratedClient(name=name, addr="127.0.0.1")
        self.client.connect()
        self.client.bind_receive_response("asked", lambda _key, _id, _tag, response: self.responses.put(response))
        for mtype in mtypes:
            self.client.bind_receive_notification(mtype, self.notified)
            self.client.bind_receive_call(mtype, self.called)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()

    def notified(self, _key, _sender, mtype, parameters, _extra):
        if mtype in (TABLE, FITS):
            with urllib.request.urlopen(parameters["url"]) as stream:
                parameters["table"] = Table.read(io.BytesIO(stream.read()), format=mtype.split(".")[-1])
        self.messages.put((mtype, parameters))

    def called(self, key, sender, message, mtype, parameters, extra):
        self.notified(key, sender, mtype, parameters, extra)
        if response := self.answer():
            self.client.reply(message, response)

    def next(self):
        return self.messages.get(timeout=PATIENCE)

    def milliard(self):
        """Its id, once it listens."""
        def find():
            with contextlib.suppress(Exception):
                return [one for one in self.client.get_subscribed_clients(ROWS)
                        if self.client.get_metadata(one).get("samp.name") == "Milliard"]
        return until(find)[0]

    def call(self, mtype, **parameters):
        """Returns the error, or nothing."""
        message = {"samp.mtype": mtype, "samp.params": {k.replace("_", "-"): v for k, v in parameters.items()}}
        # With call_and_wait, astropy's hub loses an answer that comes quickly.
        self.client.call(self.milliard(), "asked", message)
        response = self.responses.get(timeout=PATIENCE)
        return "" if response["samp.status"] == "samp.ok" else response["samp.error"]["samp.errortxt"]


class PrintingPeer(Peer):
    def notified(self, key, sender, mtype, parameters, extra):
        super().notified(key, sender, mtype, parameters, extra)
        mtype, parameters = self.next()
        if "table" in parameters:
            parameters["table"] = [str(value) for value in parameters["table"]["id"]]
        say({"mtype": mtype, **parameters})


def say(words):
    os.write(1, json.dumps(words).encode() + b"\n")


def main(lock):
    with astropy_hub(lock), PrintingPeer("Other Tool") as peer:
        say({"ready": "yes"})
        for line in sys.stdin:
            mtype, _, parameters = line.partition(" ")
            say({"answer": peer.call(mtype, **json.loads(parameters))})


if __name__ == "__main__":
    main(*sys.argv[1:])
