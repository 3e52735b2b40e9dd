"""Kills and restarts, which must change no alert."""

import shutil
import signal
from pathlib import Path

from harness import EVERY_KIND, Run, readings, varied_lines, wait_for
from local_sites import deal_to_sites
from site_case import SITES, SiteCase


class Failures(SiteCase):
    def test_kills_of_nodes_coordinator_and_server_change_no_alert(self) -> None:
        victims = ["a", "coordinator", "server", "b c coordinator server"]
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(1000 * (len(victims) + 1), 5)
        expected = self.unbroken("".join(lines))
        logs = [text.splitlines(keepends=True) for text in deal_to_sites(lines, len(SITES))]
        self.serve()
        coordinators: list[Run] = []

        def start(name: str) -> Run:
            if name in SITES:
                return self.node(name, f"--follow --lateness 0 --state {name} {name}.jsonl")
            coordinators.append(self.coordinator("--expect a,b,c --state state"))
            return coordinators[-1]

        def append(part: int) -> None:
            parts = len(victims) + 1
            for site, log in zip(SITES, logs, strict=True):
                text = "".join(log[len(log) * part // parts : len(log) * (part + 1) // parts])
                self.write(f"{site}.jsonl", text, "a")

        def seen() -> list[str]:
            return list(dict.fromkeys(line for run in coordinators for line in run.lines()))

        def wait_for_more_than(count: int) -> None:
            wait_for("more alerts", lambda: len(seen()) > count)

        append(0)
        running = {name: start(name) for name in [*SITES, "coordinator"]}
        for part, names in enumerate(victims, start=1):
            count = len(seen())
            append(part)
            wait_for_more_than(count)
            for name in names.split():
                if name == "server":
                    self.server.kill()
                    self.server.start()
                else:
                    self.assertEqual(
                        running[name].stop(signal.SIGKILL), -signal.SIGKILL, running[name].errors()
                    )
                    running[name] = start(name)

        for site in SITES:
            running[site].stop(signal.SIGKILL)
        self.ended(
            running["coordinator"], *[self.node(site, f"--state {site} {site}.jsonl") for site in SITES]
        )
        self.assertEqual(seen(), expected)

    def test_a_job_goes_on_with_what_was_appended_after_its_end(self) -> None:
        self.write("rules.yaml", "window: 2m\nevery: 1m\nrules:\n- {alert: Hot, expr: mean(x) > 0.8}\n")
        self.serve()
        changes = []
        for a, b in [(readings((0, 1), (60, 1)), readings((0, 1))), (readings((120, 1)), readings((70, -9)))]:
            self.write("a.jsonl", a, "a")
            self.write("b.jsonl", b, "a")
            nodes = [self.node(site, f"--state {site} {site}.jsonl") for site in "ab"]
            coordinator = self.coordinator("--expect a,b --state state")
            self.ended(coordinator, *nodes)
            changes += coordinator.changes()
        self.assertEqual(changes, ["Hot firing", "Hot resolved"])
        self.assertIn("1 record came after", nodes[1].errors())

    def test_the_stored_states_of_version_2_open(self) -> None:
        """Never make `stored` again: it stands for the folders that users have."""
        shutil.copytree(Path(__file__).parent / "stored", self.folder, dirs_exist_ok=True)
        self.serve()
        coordinator = self.coordinator("--expect a,b --state coordinator")
        pipe = self.node("a", "--state a --lateness 0 -")
        pipe.send((self.folder / "a.jsonl").read_text())
        self.ended(coordinator, pipe, self.node("b", "--state b b.jsonl"))
        lines = coordinator.alerts()
        changes = [" ".join(line[key] for key in ("time", "alert", "state", "since")) for line in lines]
        self.assertEqual(changes, (self.folder / "expected.txt").read_text().splitlines())
        self.assertNotIn("warning", coordinator.errors())

    def test_a_pipe_goes_on_after_a_clean_stop(self) -> None:
        self.write("rules.yaml", "window: 2m\nevery: 1m\nrules:\n- {alert: Hot, expr: mean(x) > 0.8}\n")
        first, second = readings((0, 1), (30, 1), (60, 1)), readings((120, 0), (180, 0))
        self.serve()
        coordinator = self.coordinator("--expect a")
        node = self.node("a", "--state a --lateness 0 -")
        node.send(first)
        coordinator.expect("Hot firing")
        self.assertEqual(node.stop(), 0)
        node = self.node("a", "--state a --lateness 0 -")
        node.send(second)
        node.pipe.close()
        self.ended(coordinator)
        self.assertEqual(coordinator.lines(), self.unbroken(first + second))
        self.assertNotIn("without all of its records", coordinator.errors())

    def test_records_lost_with_a_pipe_do_not_look_like_a_recovery(self) -> None:
        self.write("rules.yaml", "window: 10m\nevery: 1m\nrules:\n- {alert: Hot, expr: mean(x) > 0.8}\n")
        self.serve()
        coordinator = self.coordinator("--expect a")
        node = self.node("a", "--lateness 0 -")
        node.send(readings((0, 9), (60, 9)))
        coordinator.expect("Hot firing")
        node.stop(signal.SIGKILL)
        node = self.node("a", "--lateness 0 -")
        node.send(readings((120, 0), (180, 0)))
        node.pipe.close()
        self.ended(coordinator)
        self.assertEqual(coordinator.changes(), ["Hot firing"])
        self.assertIn("without all of its records", coordinator.errors())
