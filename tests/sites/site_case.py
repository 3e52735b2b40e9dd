"""Starts servers, nodes and coordinators in a temporary folder."""

import json
import socket
from typing import Any

from harness import EVERY_KIND, PROGRAM, Case, Run, varied_lines
from local_sites import Server, deal_to_sites

SITES = ["a", "b", "c"]


class SiteCase(Case):
    server: Server

    def serve(self, config: str = "") -> None:
        self.server = Server(self.folder, config)
        self.addCleanup(self.server.kill)

    def peer(self, command: str, *arguments: str, **environment: str) -> Run:
        variables = [
            f"{name}={value}" for name, value in ({"NATS_URL": self.server.url} | environment).items()
        ]
        rules = [] if "--rules" in arguments else ["--rules", "rules.yaml"]
        return self.spawn("env", *variables, PROGRAM, command, *rules, "--threads", "1", *arguments)

    def node(self, name: str, arguments: str = "", **environment: str) -> Run:
        return self.peer("node", "--name", name, *(arguments or f"{name}.jsonl").split(), **environment)

    def coordinator(self, arguments: str = "--expect a,b,c", **environment: str) -> Run:
        return self.peer("coordinator", *arguments.split(), **environment)

    def write_varied(self, count: int = 2000) -> list[str]:
        """Gives each of SITES a file, and returns the alerts of `run` on all their records."""
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(count, 5)
        for site, text in zip(SITES, deal_to_sites(lines, len(SITES)), strict=True):
            self.write(f"{site}.jsonl", text)
        expected = self.unbroken("".join(lines))
        self.assertGreater(len(expected), 10)
        return expected

    def ended(self, *runs: Run, status: int = 0) -> None:
        for run in runs:
            run.pipe.close()
        for run in runs:
            self.assertEqual(run.finish(), status, run.errors())

    def stats(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def publish(self, subject: str, payload: bytes, **credentials: str) -> str:
        """As another client of the test's server. Returns what that answers."""
        with socket.create_connection(("127.0.0.1", self.server.port), timeout=30) as connection:
            greeting = json.dumps({"verbose": False} | credentials)
            start = f"CONNECT {greeting}\r\nPUB {subject} {len(payload)}\r\n"
            connection.sendall(start.encode() + payload + b"\r\nPING\r\n")
            with connection.makefile() as replies:
                return next(line for line in replies if not line.startswith("INFO")).strip()
