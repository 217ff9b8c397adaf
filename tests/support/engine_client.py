"""A second client of the engine's protocol, written from docs/remote.md, for tests of the server."""

import ctypes
import http.client
import io
import struct
from urllib.parse import urlsplit

import numpy

ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_compress.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_size_t
ESTIMATE, PART, EXACT, FAILED = range(4)
REMEMBERED, INDEX = 0, 5
TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", None, "i8"]


def natural(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + natural(number >> 7)


def whole(number):
    return natural(2 * number if number >= 0 else -2 * number - 1)


def real(*numbers):
    return struct.pack(f"<{len(numbers)}d", *numbers)


def text(words):
    return natural(len(words.encode())) + words.encode()


def listed(items):
    return natural(len(items)) + b"".join(items)


def optional(item):
    return b"\0" if item is None else b"\1" + item


def framed(message):
    packed = ctypes.create_string_buffer(2 * len(message) + 100)
    size = ZSTD.ZSTD_compress(packed, ctypes.c_size_t(len(packed)), message, ctypes.c_size_t(len(message)), 1)
    return struct.pack("<II", size, len(message)) + packed.raw[:size]


def counts(*axes):
    """A request for a grid on the lattice. An axis is its expression, level, first bin and number of bins."""
    bins = [text(name) + b"\1" + whole(level) + whole(first) + whole(count) + real(0, 0)
            for name, level, first, count in axes]
    return b"\0" + listed(bins) + listed([b"\0\0\0"])


def summary(*expressions):
    return b"\1" + listed([text(each) for each in expressions])


def nearest(x, y, place, reach):
    return b"\3" + text(x) + text(y) + real(*place, *reach)


def rows(*expressions, first=0, limit=2**63 - 1):
    return b"\6" + listed([text(each) for each in expressions]) + whole(first) + whole(limit)


def page(expression, order, first, count):
    return b"\12" + listed([text(expression)]) + optional(text(order) + b"\0") + whole(first) + whole(count) + b"\0"


def find(expression, value):
    return b"\13" + text(expression) + text(value)


class Reader(io.BytesIO):
    def natural(self):
        byte = self.read(1)[0]
        return byte if byte < 128 else byte - 128 + (self.natural() << 7)

    def whole(self):
        number = self.natural()
        return -(number + 1) // 2 if number & 1 else number // 2

    def real(self):
        return struct.unpack("<d", self.read(8))[0]

    def text(self):
        return self.read(self.natural()).decode()

    def listed(self, read):
        return [read() for _ in range(self.natural())]

    def optional(self, read):
        return read() if self.natural() else None

    def numbers(self):
        count = self.natural()
        if self.natural() == 0:
            return numpy.frombuffer(self.read(8 * count))
        unit = self.real()
        steps = numpy.frombuffer(self.read(count), "u1").astype("i8")
        for place in numpy.flatnonzero(steps == 255):
            steps[place] += self.natural()
        return numpy.cumsum((steps >> 1) ^ -(steps & 1)) * unit

    def chunk(self):
        kind, count = TYPES[self.natural()], self.natural()
        self.optional(lambda: self.read(count))
        if kind is None:
            return [self.text() for _ in range(count)]
        return numpy.frombuffer(self.read(count * numpy.dtype(kind).itemsize), kind)

    def batch(self):
        self.natural()
        return self.listed(self.chunk)

    def grid(self):
        self.listed(lambda: (self.natural(), self.whole(), self.whole(), self.whole(), self.real(), self.real()))
        return self.listed(lambda: (self.numbers(), self.natural(), self.natural()))[0][0]

    def page(self):
        return {"total": self.whole(), "first": self.whole(), "rows": self.listed(self.natural), "values": self.batch()}

    def result(self):
        """Of a summary, only its number of rows."""
        return {0: self.grid, 1: self.whole, 3: lambda: self.optional(self.whole), 6: self.batch,
                10: self.page}[self.natural()]()

    def answer(self):
        return {"status": self.natural(), "progress": self.real(), "way": self.natural(), "share": self.real(),
                "work": (self.whole(), self.whole(), self.whole()), "error": self.text(),
                "result": self.optional(self.result)}


class Refused(Exception):
    pass


class Client:
    def __init__(self, url, table, session=1):
        self.address, self.table, self.session = urlsplit(url).netloc, table, session
        (offer,) = self.messages(self.post("open", text(table)))
        self.version = natural(offer.natural()) + natural(offer.natural())

    def post(self, verb, body, version=1):
        """Returns the reply once its head has come. Closing it hangs up."""
        connection = http.client.HTTPConnection(self.address, timeout=120)
        connection.request("POST", f"/engine/{version}/{verb}", body, {"Connection": "close"})
        reply = connection.getresponse()
        if reply.status != 200:
            raise Refused(f"{reply.status} {reply.read().decode(errors='replace')}")
        return reply

    @staticmethod
    def messages(reply):
        while head := reply.read(8):
            packed, size = struct.unpack("<II", head)
            if size:
                plain = ctypes.create_string_buffer(size)
                ZSTD.ZSTD_decompress(plain, ctypes.c_size_t(size), reply.read(packed), ctypes.c_size_t(packed))
                yield Reader(plain.raw)

    def question(self, request, where=None, watch=0, estimates=False, reuse=True, hand=False, provisional=False):
        return (natural(self.session) + text(self.table) + self.version + natural(watch)
                + optional(where and text(where)) + request + bytes([estimates, reuse, hand, provisional]))

    def start(self, request, **options):
        return self.post("ask", self.question(request, **options))

    def ask(self, request, **options):
        return [message.answer() for message in self.messages(self.start(request, **options))]

    def is_idle(self, kept=(), ended=()):
        news = natural(self.session) + listed([*map(natural, kept)]) + listed([*map(natural, ended)])
        (state,) = self.messages(self.post("watch", news))
        return bool((state.text(), state.real(), state.natural())[2])
