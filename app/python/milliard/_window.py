"""Milliard's own window. It is a process of its own, so Python goes on while it is open."""

from __future__ import annotations

import json
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Sequence

import numpy
from numpy.typing import NDArray

from . import _table
from ._native import Error
from ._programs import PROGRAM
from ._table import Table


class Window:
    """See show(). Its selections can be read at any time, also after it has closed."""

    def __init__(self, table: Table, shown: Table, script: Path) -> None:
        """`shown` has the same rows as `table`, and is what the script opens."""
        self._table, self._shown = table, shown
        self._report: dict[str, Any] = {}
        self._has_started = threading.Event()
        with tempfile.TemporaryFile() as errors:
            # In a session of its own, it does not get the Ctrl+C that is meant for a cell.
            self._process = subprocess.Popen([PROGRAM, "--attach", script], stdin=subprocess.PIPE,
                                             stdout=subprocess.PIPE, stderr=errors, start_new_session=True)
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
            try:
                self._has_started.wait()
            except BaseException:
                self._hang_up()
                raise
            if not self._report:
                errors.seek(0)
                cause = errors.read().decode(errors="replace").strip().rpartition("milliard: ")[2]
                raise Error(f"the window has not opened: {cause or f'it ended with status {self._process.returncode}'}")

    @property
    def is_open(self) -> bool:
        return self._listener.is_alive()

    @property
    def selections(self) -> list[str]:
        """Their names."""
        return list(self._report["selections"])

    def mask(self, name: str | None = None) -> NDArray[numpy.bool_]:
        """For each row of the table, whether it is in that selection, or else in the current one.

        While there is no selection, no row is.
        """
        return self._shown.mask(self._condition(name))

    def selected(self, name: str | None = None) -> Table:
        """The same rows as a table. This also serves where a mask would be too long, or the rows have no order."""
        return self._table.where(self._condition(name) if self._shown is self._table else self.mask(name))

    def wait(self) -> Window:
        """Returns the window once the user has closed it: `milliard.show(table).wait().mask()`."""
        self._listener.join()
        return self

    def close(self) -> None:
        """Unsaved edits make the window ask first."""
        self._hang_up()
        self.wait()

    def __repr__(self) -> str:
        return f"<milliard.Window of {self._table.name}, {'open' if self.is_open else 'closed'}>"

    def _hang_up(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()

    def _listen(self) -> None:
        try:
            with self._process:
                for line in self._process.stdout or ():
                    # A script that is run in the window's console may print too.
                    if line.startswith(b'{"current":') and line.endswith(b"\n"):
                        self._report = json.loads(line)
                        self._has_started.set()
        finally:
            self._has_started.set()

    def _condition(self, name: str | None) -> str:
        report = self._report
        if name is None and (name := report["current"]) is None:
            return "false"
        if name not in report["selections"]:
            raise Error(f"the window has no selection {name!r}; it has {list(report['selections'])}")
        if problem := report["selections"][name].get("problem"):
            raise Error(f"the selection {name!r} cannot be read, since {problem}; export it from the window")
        return str(report["selections"][name]["condition"])


def show(table: Table, x: str | None = None, y: str | None = None, *, columns: Sequence[str] | None = None) -> Window:
    """Opens the window on a table, with a map of `x` and `y` or a histogram of `x` if they are given.

    It returns once the table is there. The window opens a file or a server by itself. Any other table is handed over
    in a temporary file, and so is one of which only some `columns` are wanted.
    """
    if x is None and y is not None:
        raise TypeError("show() takes y only with x")
    shown, lines = table, _table._state_of(table).script(table.name, x, y)
    with tempfile.TemporaryDirectory(prefix="milliard-") as folder:
        if not lines or columns is not None:
            # Both processes map the file, so its rows outlast its name.
            table.export(rows := Path(folder, "rows.hdf5"), columns)
            shown = _table.open(rows)
            lines = shown._state.script(table.name, x, y)
        script = Path(folder, "show.mil")
        script.write_text("\n".join(lines), encoding="utf-8")
        return Window(table, shown, script)
