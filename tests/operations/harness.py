"""Runs the program named by $CBMON in a temporary folder."""

import http.client
import json
import os
import random
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = os.path.abspath(os.environ["CBMON"])
START = 1_740_823_200  # 2025-03-01T10:00:00Z
HOT = "window: 1m\nevery: 1m\nrules:\n- alert: Hot\n  expr: mean(x) > 0.8\n"

EVERY_KIND = """
window: 2m
every: 10s
max_age: 5m
rules:
- {alert: Pair, expr: 'correlation("w0", "w1") > 0.4', clear: 0.1, for: 20s, keep_firing_for: 30s}
- {alert: Low, expr: 'correlation("w2", "w3") < 0', window: 40 records, where: 'side == "a"'}
- {alert: Phrase, expr: 'share("w0 w1") > 0.1', clear: 0.06}
- alert: Trending
  expr: correlation(all_pairs()) > 0.3
  clear: 0.1
  for: 10s
  keep_firing_for: 20s
  min_together: 4
  min_nodes: 2
  unless_before: {window: 3m, above: 0.2}
- {alert: Mean, expr: mean(x) > 0.5, clear: 0.3, for: 30s, keep_firing_for: 20s}
- {alert: Spread, expr: variance(y) > 1.5, clear: 1.3, window: 25 records}
- {alert: Together, expr: 'correlation(x, y) > 0.4', clear: 0.2, keep_firing_for: 40s}
- {alert: Shape, expr: 'pca_score([x, y], 1) > 0.75', for: 10s}
- {alert: Angle, expr: 'cosine([x, y], [y, x]) > 0.5', where: 'side != "a"'}
"""

Alert = dict[str, Any]


def readings(*pairs: tuple[float, float]) -> str:
    """Lines for pairs of seconds after START and x."""
    return "".join(json.dumps({"time": START + at, "x": x}) + "\n" for at, x in pairs)


def varied_lines(count: int, seed: int) -> list[str]:
    """Two records a second, in order, on which each of EVERY_KIND fires and resolves."""
    dice = random.Random(seed)
    lines = []
    for number in range(count):
        if number % 400 == 0:
            lead, coupling, level = 2 * dice.randrange(3), dice.choice([0, 0.9]), dice.choice([0, 1])
        words = {word for word in range(6) if dice.random() < 0.2}
        if lead in words and dice.random() < coupling:
            words.add(lead + 1)
        x = dice.gauss(level, 1)
        record = {
            "time": START + number // 2,
            "node": f"n{dice.randrange(4)}",
            "side": dice.choice("ab"),
            "text": " ".join(f"w{word}" for word in sorted(words)),
            "x": round(x, 2),
            "y": round(coupling * x + dice.gauss(0, 1), 2),
        }
        lines.append(json.dumps(record) + "\n")
    return lines


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.01)


def get(port: int, path: str) -> str:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", path)
        reply = connection.getresponse()
        assert reply.status == 200, reply.status
        return reply.read().decode()
    finally:
        connection.close()


class Run:
    """One process. Its output goes to files, so it never blocks."""

    def __init__(self, folder: Path, command: list[str]) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        with open(self.folder / "out", "w") as out, open(self.folder / "err", "w") as err:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=out, stderr=err, text=True
            )
        assert self.process.stdin
        self.pipe = self.process.stdin

    def send(self, text: str) -> None:
        self.pipe.write(text)
        self.pipe.flush()

    def lines(self) -> list[str]:
        return (self.folder / "out").read_text().split("\n")[:-1]

    def alerts(self) -> list[Alert]:
        return [json.loads(line) for line in self.lines()]

    def changes(self) -> list[str]:
        return [f"{alert['alert']} {alert['state']}" for alert in self.alerts()]

    def errors(self) -> str:
        return (self.folder / "err").read_text()

    def expect(self, change: str) -> None:
        wait_for(change, lambda: change in self.changes() or self.process.poll() is not None)
        assert change in self.changes(), self.errors()

    def expect_error(self, text: str) -> None:
        wait_for(text, lambda: text in self.errors() or self.process.poll() is not None)
        assert text in self.errors(), self.errors()

    def port_after(self, text: str) -> int:
        """The number that follows this on standard error."""
        self.expect_error(text)
        return int(self.errors().split(text)[1].split()[0])

    def finish(self) -> int:
        """Ends the input, and returns the exit status."""
        self.pipe.close()
        return self.process.wait(300)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        status = self.process.wait(300)
        self.pipe.close()
        return status


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("rules.yaml", HOT)

    def write(self, name: str, text: str, mode: str = "w") -> None:
        with open(self.folder / name, mode) as file:
            file.write(text)

    def spawn(self, *command: str) -> Run:
        run = Run(self.folder, list(command))
        self.addCleanup(run.stop, signal.SIGKILL)
        return run

    def start(self, arguments: str) -> Run:
        return self.spawn(PROGRAM, "run", "--rules", "rules.yaml", "--threads", "1", *arguments.split())

    def complete(self, arguments: str, text: str = "", status: int = 0) -> Run:
        run = self.start(arguments)
        run.send(text)
        self.assertEqual(run.finish(), status, run.errors())
        return run

    def unbroken(self, text: str) -> list[str]:
        """The alerts of an ordinary run over a file."""
        self.write("whole.jsonl", text)
        return self.complete("whole.jsonl").lines()
