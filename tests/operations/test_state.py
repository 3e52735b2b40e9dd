"""Restarts. $CBMON_KILLS sets the number of kills."""

import gzip
import os
import random
import shutil
import signal
import time
from pathlib import Path

from harness import EVERY_KIND, HOT, PROGRAM, Case, readings, varied_lines, wait_for

PROTOCOLS = ("auto", "cb", "cb-lazy", "fgm", "forward", "naive")
STORED = Path(__file__).parent / "stored"


class State(Case):
    def contents(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in (self.folder / "state").iterdir()}

    def test_every_kind_of_rule_resumes_under_every_protocol(self) -> None:
        lines = varied_lines(6000, 4)
        listed = EVERY_KIND.replace("all_pairs()", 'all_pairs("words.txt")')
        self.write("words.txt", "".join(f"w{word}\n" for word in range(6)))
        for rules, protocols in ((EVERY_KIND, ("auto", "forward")), (listed, PROTOCOLS)):
            self.write("rules.yaml", rules)
            shutil.rmtree(self.folder / "state", ignore_errors=True)
            alerts = []
            for part, first in enumerate(range(0, len(lines), 240)):
                options = f"--state state --protocol {protocols[part % len(protocols)]} -"
                alerts += self.complete(options, "".join(lines[first : first + 240])).lines()
            self.assertEqual(alerts, self.unbroken("".join(lines)))
            resolved = {line.split('"')[7] for line in alerts if '"resolved"' in line}
            self.assertEqual(len(resolved), rules.count("alert:"), resolved)

    def test_kills_lose_no_change(self) -> None:
        kills = int(os.environ.get("CBMON_KILLS", "12"))
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(2000 * kills, 5)
        expected = self.unbroken("".join(lines))
        self.write("app.log", "")
        dice = random.Random(5)
        command = "--follow --lateness 0 --state state app.log"
        checkpoint = self.folder / "state/checkpoint"
        seen: list[str] = []
        for kill in range(kills):
            text = "".join(lines[2000 * kill : 2000 * (kill + 1)])
            run = self.start(command)
            pause = dice.uniform(0, 0.06)
            for first in range(0, len(text), len(text) // 7):
                self.write("app.log", text[first : first + len(text) // 7], "a")
                time.sleep(pause)
            if kill == 0:  # on a slow disk, all the other kills may come before any save
                wait_for("a saved alert", lambda: checkpoint.exists() and b"since" in checkpoint.read_bytes())
            self.assertEqual(run.stop(signal.SIGKILL), -signal.SIGKILL, run.errors())
            seen += run.lines()
        saved_progress = self.complete("--state state app.log").lines()
        self.assertLess(len(saved_progress), len(expected))
        self.assertEqual(list(dict.fromkeys(seen + saved_progress)), expected)

    def test_a_restart_keeps_the_alert_and_its_timers(self) -> None:
        self.write("rules.yaml", HOT + "  for: 5m\n")
        run = self.start("--state state -")
        run.send(readings(*((at, 1) for at in range(-60, 420, 10))))
        run.expect("Hot firing")
        self.assertEqual(run.alerts()[0]["time"], "2025-03-01T10:05:00Z")
        run.stop(signal.SIGKILL)
        again = self.complete("--state state -", readings((420, 1), (480, 0)))
        news = [alert for alert in again.alerts() if alert != run.alerts()[0]]
        self.assertEqual([(x["state"], x["since"]) for x in news], [("resolved", "2025-03-01T10:00:00Z")])

    def test_sigterm_keeps_what_the_pipe_holds_and_leaves_the_tick_open(self) -> None:
        run = self.start("--state state -")
        wait_for("the start", (self.folder / "state/records-1").exists)
        run.process.send_signal(signal.SIGSTOP)
        run.send(readings((0, 2)))
        run.process.send_signal(signal.SIGTERM)
        self.assertEqual((run.stop(signal.SIGCONT), run.lines()), (0, []))
        self.assertEqual(self.complete("--state state -", readings((9, 0))).alerts()[0]["value"], 1)

    def test_rejects_outlast_a_restart(self) -> None:
        self.write("app.log", readings((0, 1)) + "torn\n")
        self.complete("--state state --rejects rejects app.log", status=3)
        self.complete("--state state --rejects rejects app.log")
        self.complete("--state state --rejects rejects -", readings((9, 1)) + "bent\n", status=3)
        self.assertRegex((self.folder / "rejects").read_text(), r'^.*"torn".*\n.*"bent".*\n$')

    def test_a_tick_that_the_input_ended_in_stays_open_to_records(self) -> None:
        self.assertEqual(self.complete("--state state -", readings((0, 0.7))).changes(), [])
        self.assertEqual(self.complete("--state state -", readings((9, 1))).alerts()[0]["value"], 0.85)

    def test_ticks_in_records_resume(self) -> None:
        self.write("rules.yaml", "window: 50 records\nevery: 20 records\n" + HOT.split("\n", 2)[2])
        lines = varied_lines(3010, 6)
        alerts = []
        for first in range(0, len(lines), 500):
            alerts += self.complete("--state state -", "".join(lines[first : first + 500])).lines()
        self.assertGreater(len(alerts), 2)
        self.assertEqual(alerts, self.unbroken("".join(lines)))

    def test_files_are_sorted_and_read_once(self) -> None:
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(8000, 7)
        parts = ["".join(reversed(lines[:4000])), "".join(reversed(lines[4000:]))]
        alerts = []
        for part in [*parts, ""]:
            with gzip.open(self.folder / "log.gz", "at") as file:
                file.write(part)
            alerts += self.complete("--state state log.gz").lines()
        self.assertEqual(alerts, self.unbroken("".join(parts)))
        self.write("old.jsonl", lines[0])
        self.assertIn("old.jsonl:1: too late", self.complete("--state state old.jsonl", status=3).errors())

    def test_damage_is_refused_and_nothing_is_touched(self) -> None:
        self.complete("--state state -", readings((0, 1), (60, 1)))
        whole = self.contents()
        for name, good in whole.items():
            flipped = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
            for bad in (flipped, good[:-1], b"", None):
                file = self.folder / "state" / name
                file.unlink() if bad is None else file.write_bytes(bad)
                before = self.contents()
                self.assertIn("cannot resume", self.complete("--state state -", status=2).errors())
                self.assertEqual(self.contents(), before)
                file.write_bytes(good)
        (self.folder / "state/checkpoint").write_bytes(whole["checkpoint"].replace(b"state 2", b"state 9"))
        self.assertIn("later version", self.complete("--state state -", status=2).errors())

    def test_a_second_process_is_refused(self) -> None:
        first = self.start("--state state -")
        wait_for("the first process", (self.folder / "state/checkpoint").exists)
        self.assertIn("in use", self.complete("--state state -", status=2).errors())
        self.assertEqual(first.stop(), 0)

    def test_a_save_that_fails_leaves_the_last_state(self) -> None:
        self.write("app.log", readings((0, 1), (60, 1)))
        self.complete("--state state app.log")
        self.write("app.log", readings(*((120 + step / 100, 0) for step in range(5000))), "a")
        limited = 'ulimit -f 8; exec "$0" run --rules rules.yaml --state state app.log'
        run = self.spawn("bash", "-c", limited, PROGRAM)
        self.assertEqual(run.finish(), 1)
        self.assertIn("cannot save the state", run.errors())
        self.assertEqual(self.complete("--state state app.log").changes(), ["Hot resolved"])

    def test_the_stored_state_of_version_1_opens(self) -> None:
        """Never make `stored` again: it stands for the folders that users have."""
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)
        run = self.complete("--state state later.jsonl")
        changes = [[alert[key] for key in ("time", "alert", "state", "since")] for alert in run.alerts()]
        self.assertEqual(
            changes, [line.split() for line in (STORED / "expected.txt").read_text().splitlines()]
        )
