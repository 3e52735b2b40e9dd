"""A real nats-server on loopback, and jobs on it: for the tests, the cases and the benchmark."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast


class Server:
    """Runs in `folder`, on free ports that it keeps when it is started again."""

    def __init__(self, folder: Path, config: str = "") -> None:
        self.folder = folder
        self.own = Path(tempfile.mkdtemp(dir=folder))
        (self.own / "server.conf").write_text(config)
        self.port = self.http_port = -1
        self.start()

    @property
    def url(self) -> str:
        return f"nats://127.0.0.1:{self.port}"

    def start(self) -> None:
        # Debian keeps it in /usr/sbin.
        program = shutil.which("nats-server", path=os.environ["PATH"] + ":/usr/sbin") or "nats-server"
        options = ["-a", "127.0.0.1", "-p", str(self.port), "-m", "-1", "-c", str(self.own / "server.conf")]
        log = self.own / "log"
        with open(log, "w") as output:
            self.process = subprocess.Popen([program, *options], cwd=self.folder, stderr=output)
        while "Server is ready" not in (text := log.read_text()):
            if self.process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.01)
        self.port = int(re.findall(r"client connections on \S+:(\d+)", text)[0])
        self.http_port = int(re.findall(r"http monitor on \S+:(\d+)", text)[0])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def counters(self) -> Any:
        """Among them `in_msgs` and `in_bytes`: what all clients have published, in bytes of payload."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.http_port}/varz", timeout=30) as reply:
            return json.load(reply)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


def deal_to_sites(lines: Iterable[str], count: int) -> list[str]:
    """The text of each site. A node's JSON lines stay together, and the largest nodes are dealt first."""
    node_field = re.compile(r'"node": *("[^"]*"|[^,}]*)')
    records = [(found[1] if (found := node_field.search(line)) else "", line) for line in lines]
    by_size = Counter(node for node, _ in records).most_common()
    site_of = {node: rank % count for rank, (node, _) in enumerate(by_size)}
    sites: list[list[str]] = [[] for _ in range(count)]
    for node, line in records:
        sites[site_of[node]].append(line.removesuffix("\n") + "\n")
    return ["".join(site) for site in sites]


def write_sites(folder: Path, lines: Iterable[str], count: int) -> list[str]:
    """Writes site1.jsonl and so on, and returns the sites' names."""
    names = [f"site{number + 1}" for number in range(count)]
    for name, text in zip(names, deal_to_sites(lines, count), strict=True):
        (folder / f"{name}.jsonl").write_text(text, encoding="utf-8")
    return names


class Processes(ExitStack):
    """A server, and the processes on it by their names. Those that are left at the exit are killed."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        self.server = self.enter_context(Server(self.folder))
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: list[str]) -> None:
        """Its output is added to that of earlier processes of this name."""
        with open(self.folder / f"{name}.out", "a") as out, open(self.folder / f"{name}.err", "a") as err:
            process = subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.PIPE, stdout=out, stderr=err
            )
        self.running[name] = self.enter_context(process)
        self.callback(process.kill)

    def kill_and_restart(self, name: str) -> None:
        if name == "server":
            self.server.kill()
            self.server.start()
            return
        process = self.running[name]
        process.kill()
        self.require(name, -signal.SIGKILL)
        self.start(name, cast(list[str], process.args))

    def require(self, name: str, status: int = 0) -> None:
        process = self.running[name]
        if process.wait(300) != status:
            errors = (self.folder / f"{name}.err").read_text()
            raise subprocess.CalledProcessError(process.returncode, process.args, stderr=f"{name}: {errors}")

    def output(self) -> str:
        return (self.folder / "coordinator.out").read_text()


@dataclass
class Job:
    """Sites whose files `write_sites` has put in `folder`. Its runs return the coordinator's output."""

    program: Path
    rules: Path
    folder: Path
    sites: list[str]
    coordinator_options: list[str]
    # After `run`: the coordinator's --stats, and the server's counters.
    stats: Any = field(init=False)
    counters: Any = field(init=False)

    def start(self, processes: Processes, piped_site: str = "", saving: bool = False) -> None:
        common = ["--nats", processes.server.url, "--rules", str(self.rules.resolve())]
        coordinator = ["coordinator", "--expect", ",".join(self.sites), "--stats", "stats.json"]
        commands = {"coordinator": coordinator + self.coordinator_options}
        for site in self.sites:
            source = ["--lateness", "0", "-"] if site == piped_site else [str(self.folder / f"{site}.jsonl")]
            commands[site] = ["node", "--name", site, *source]
        for name, command in commands.items():
            state = ["--state", name] if saving else []
            processes.start(name, [str(self.program.resolve()), *command, *common, *state])

    def run(self) -> str:
        with Processes(self.folder) as processes:
            self.start(processes)
            for name in processes.running:
                processes.require(name)
            self.stats = json.loads((processes.folder / "stats.json").read_text())
            self.counters = processes.server.counters()
            return processes.output()

    def run_with_kills(self) -> str:
        """The first site gets its records in pieces, so that each kill comes in mid-run."""
        victims = [["coordinator"], [self.sites[1]], ["server"], [self.sites[-1], "coordinator"], []]
        text = (self.folder / f"{self.sites[0]}.jsonl").read_bytes()
        size = len(text) // len(victims) + 1
        with Processes(self.folder) as processes:
            self.start(processes, piped_site=self.sites[0], saving=True)
            pipe = processes.running[self.sites[0]].stdin
            assert pipe
            for piece, names in enumerate(victims):
                before, deadline = processes.output(), time.monotonic() + 10
                pipe.write(text[piece * size : (piece + 1) * size])
                pipe.flush()
                while names and processes.output() == before and time.monotonic() < deadline:
                    time.sleep(0.005)
                for name in names:
                    processes.kill_and_restart(name)
            pipe.close()
            for name in processes.running:
                processes.require(name)
            # A kill may make the coordinator repeat its last lines.
            return "".join(dict.fromkeys(processes.output().splitlines(keepends=True)))
