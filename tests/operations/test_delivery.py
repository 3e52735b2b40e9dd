"""The real Alertmanager and promtool, on loopback."""

import json
import signal
import socket
import subprocess
from typing import Any

from harness import HOT, Case, Run, get, readings, wait_for


class Delivery(Case):
    def start_alertmanager(self, port: int) -> Run:
        self.write("alertmanager.yml", "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
        run = self.spawn(
            "prometheus-alertmanager",
            "--config.file=alertmanager.yml",
            "--storage.path=alertmanager",
            f"--web.listen-address=127.0.0.1:{port}",
            "--cluster.listen-address=",
        )
        run.expect_error("Listening on")
        return run

    def test_an_alert_fires_survives_restarts_of_both_sides_and_resolves(self) -> None:
        self.write("rules.yaml", HOT + "  labels: {team: ops}\n  annotations: {summary: 'at {{ $value }}'}\n")
        alertmanager = self.start_alertmanager(0)
        port = alertmanager.port_after("address=127.0.0.1:")

        def active() -> Any:
            return json.loads(get(port, "/api/v2/alerts"))

        command = f"--state state --lateness 0 --stall-after 0 --alertmanager http://127.0.0.1:{port} -"
        run = self.start(command)
        run.send(readings((0, 1), (60, 1)))
        wait_for("the alert", active)
        (first,) = active()
        self.assertEqual(first["labels"], {"alertname": "Hot", "team": "ops"})
        self.assertEqual((first["annotations"]["summary"], first["annotations"]["value"]), ("at 1", "1"))

        alertmanager.stop()
        self.start_alertmanager(port)
        wait_for("its repetition", active)
        (repeated,) = active()
        self.assertEqual(repeated["startsAt"], first["startsAt"])

        self.assertEqual(run.stop(), 0)
        run = self.start(command)
        wait_for("the new process", lambda: active()[0]["endsAt"] > repeated["endsAt"])
        self.assertEqual(active()[0]["startsAt"], first["startsAt"])
        run.send(readings((120, 0), (180, 0)))
        wait_for("the resolution", lambda: not active())
        self.assertEqual(run.changes(), ["Hot resolved"])

    def test_a_server_that_never_answers_holds_nothing_up(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as silent:
            run = self.start(f"--lateness 0 --alertmanager http://127.0.0.1:{silent.getsockname()[1]}/ -")
            run.send(readings((0, 1), (60, 0)))
            with silent.accept()[0]:
                run.send(readings((120, 0)))
                run.expect("Hot resolved")
                run.expect_error("cannot deliver")
            self.assertEqual(run.stop(), 0)

    def test_the_status_pages(self) -> None:
        run = self.start("--lateness 0 --state state --listen 0 -")
        port = run.port_after("listening on 127.0.0.1:")
        self.assertEqual(get(port, "/healthz"), "ok\n")
        run.send(readings((0, 1), (60, 0)))
        wait_for("the metric", lambda: "cbmon_alerts_firing 1" in get(port, "/metrics"))
        subprocess.run(["promtool", "check", "metrics"], input=get(port, "/metrics"), text=True, check=True)
        run.expect("Hot firing")
        self.assertEqual(json.loads(get(port, "/alerts")), run.alerts())
        self.assertIn("cannot listen", self.complete(f"--listen {port} -", status=2).errors())
        run.send(readings((120, 0)))
        run.expect("Hot resolved")
        self.assertEqual(json.loads(get(port, "/alerts")), [])
        self.assertEqual(run.stop(signal.SIGINT), 0)

    def test_bad_addresses_are_refused(self) -> None:
        self.assertIn("takes a URL", self.complete("--alertmanager ftp:x -", status=2).errors())
        self.assertIn("takes a port", self.complete("--listen 99999 -", status=2).errors())
