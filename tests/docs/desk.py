"""Where one page's examples are run: a folder with the stand-in files, and the servers that they start."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
import unittest.mock
from pathlib import Path

PATIENCE = 120
TABLE_SUFFIXES = ".csv", ".fits", ".h5", ".hdf5"
# Nothing else that a page names is started, since it might install something.
PROGRAMS = "milliard", "echo", "mkdir", "openssl", "receiver"
USUAL_PORT = "8642"


def commands_in(line):
    """The words of each command of a pipeline or a list, without the variables that are set for it."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    commands = [[]]
    for word in lexer:
        if word in ("|", "&&", "||", ";", "&"):
            commands.append([])
        elif commands[-1] or not re.match(r"[A-Z_]+=", word):
            commands[-1].append(word)
    return commands


class Desk(contextlib.ExitStack):
    """While it is open, its folder is the working one and the home."""

    def __init__(self, program, stand_ins, subcommands):
        super().__init__()
        self.program, self.subcommands = program, subcommands
        # Patterns, and what takes their place in every example.
        self.changes = {r"--rows 1e9": "--rows 1e5", r"--bind 0\.0\.0\.0": "--bind 127.0.0.1"}
        # What the page takes for granted: lines before a script, a namespace for Python, and a query's options.
        self.first_lines, self.names, self.query_options = [], {}, []
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        for file in stand_ins.iterdir():
            (self.folder / file.name).symlink_to(file)
        (self.folder / "milliard").symlink_to(program)
        self.enter_context(contextlib.chdir(self.folder))
        self.enter_context(unittest.mock.patch.dict(os.environ, HOME=str(self.folder),
                                                    PATH=f"{self.folder}:{os.environ['PATH']}"))
        self.windows = 0

    def adapted(self, text):
        for pattern, replacement in self.changes.items():
            text = re.sub(pattern, replacement, text)
        for host in re.findall(r"://([^/\s'\"]*)", text):
            assert re.fullmatch(rf"127\.0\.0\.1:(?!{USUAL_PORT}$)\d+", host), f"nothing stands for {host}"
        return text

    def run(self, *words, script=""):
        ended = subprocess.run(words, input=script, capture_output=True, text=True, timeout=PATIENCE)
        assert ended.returncode == 0 and "milliard:" not in ended.stderr, f"{words}: {ended.stderr}"
        return ended.stdout

    def start(self, line):
        """Returns its first line of output. It gets Ctrl+C when the page is done."""
        process = self.enter_context(subprocess.Popen(["bash", "-c", f"exec env {line}"], stdin=subprocess.DEVNULL,
                                                      stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        self.callback(process.send_signal, signal.SIGINT)
        first = process.stdout.readline()
        assert first, f"{line}: {process.stderr.read()}"
        return first

    def sh(self, line):
        """A server gets a free port, and a window is drawn into a file."""
        line = self.adapted(line.replace(f" --port {USUAL_PORT}", ""))
        commands = commands_in(line)
        assert all(words[0] in PROGRAMS for words in commands), f"it needs an exemption: {line}"
        words = commands[-1]
        if words[:2] == ["milliard", "serve"]:
            url = json.loads(self.start(f"{line} --port 0 --json"))["url"]
            self.changes[rf":{USUAL_PORT}\b"] = ":" + url.rpartition(":")[2]
            return url
        if words[0] == "milliard" and not set(words[1:2]) & self.subcommands:
            self.windows += 1
            return self.run("bash", "-c", f"{line} --screenshot window-{self.windows}.png")
        return self.start(line) if "--follow" in words else self.run("bash", "-o", "pipefail", "-c", line)

    def console(self, text):
        """A command, and all that it prints."""
        line, _, expected = text.partition("\n")
        printed = self.sh(line.removeprefix("$ "))
        assert printed == expected, printed

    def mil(self, text):
        self.run(self.program, "run", "-", script=self.adapted("\n".join([*self.first_lines, text])))

    def python(self, text):
        exec(self.adapted(text), self.names)

    def sql(self, text):
        self.run(self.program, "query", self.adapted(text), *self.query_options, "-o", "result.fits", "--force")

    def expr(self, text):
        self.run(self.program, "stats", "demo.hdf5", *text.splitlines())

    def empty_tables(self):
        """An example that finds no rows shows nothing."""
        written = [file for file in self.folder.iterdir() if file.suffix in TABLE_SUFFIXES and not file.is_symlink()]
        return [file.name for file in written
                if json.loads(self.run(self.program, "info", file, "--json"))["tables"][0]["rows"] == 0]
