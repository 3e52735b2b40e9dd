"""Times whole processes on one keyword job: cbmon with its default options, SciPy and DuckDB.

All run in turn on the same cores and the same uncompressed file, after a first round that warms the page
cache and checks that their alerts are the same.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import workload
from job import Job

THRESHOLD = 0.400001  # not round, since the peers decide an exact tie by rounding


class Timing(NamedTuple):
    wall: float
    cpu: float


def prepare(args: argparse.Namespace, folder: Path) -> Job:
    job = Job(str(folder / "input.jsonl"), str(folder / "pairs.csv"), args.every, args.window, THRESHOLD)
    records = workload.read_records(args.input)
    workload.write_input(Path(job.input), records, args.copies)
    pairs = workload.choose_pairs(records, args.pairs)
    Path(job.pairs).write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    return job


def commands_for(job: Job, program: str) -> dict[str, list[str]]:
    here = Path(__file__).parent
    arguments = [str(argument) for argument in job]
    rule = f'correlation(pairs("{job.pairs}")) > {job.threshold}'
    window = f"{job.window_panes * job.pane_seconds}s"
    timing = ["--window", window, "--every", f"{job.pane_seconds}s"]
    return {
        "cbmon": [program, "run", "-e", rule, *timing, "--min-count", "1", job.input],
        "scipy": [sys.executable, str(here / "central_scipy.py"), *arguments],
        "duckdb": [sys.executable, str(here / "central_duckdb.py"), *arguments],
    }


def run(command: list[str], output: Path) -> Timing:
    with output.open("w") as file:
        before, start = os.times(), time.perf_counter()
        process = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True)
        wall, after = time.perf_counter() - start, os.times()
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{process.stderr}")
    return Timing(
        wall, after.children_user + after.children_system - before.children_user - before.children_system
    )


def as_peer_line(line: str, job: Job) -> str:
    alert = json.loads(line)
    pane_start = workload.unix_seconds(alert["time"]) - job.pane_seconds
    direction = "up" if alert["state"] == "firing" else "down"
    return f"{pane_start},{alert['labels']['a']},{alert['labels']['b']},{direction}"


def check_agreement(commands: dict[str, list[str]], job: Job, output: Path) -> int:
    """Returns the number of alerts."""
    answers = {}
    for name, command in commands.items():
        run(command, output)
        answers[name] = output.read_text().splitlines()
    ours = [as_peer_line(line, job) for line in answers.pop("cbmon")]
    if not ours:
        sys.exit("there are no alerts to compare; try a shorter --window")
    for name, theirs in answers.items():
        if theirs != ours:
            sys.exit(f"cbmon and {name} disagree, on alerts such as {sorted(set(ours) ^ set(theirs))[:5]}")
    return len(ours)


def print_table(timings: dict[str, list[Timing]], megabytes: float) -> None:
    medians = {name: statistics.median(run.wall for run in runs) for name, runs in timings.items()}
    print(f"{'':8}{'median s':>10}{'fastest':>10}{'slowest':>10}{'CPU s':>10}{'MB/s':>10}")
    for name, runs in timings.items():
        walls = [run.wall for run in runs]
        cpu = statistics.median(run.cpu for run in runs)
        spread = f"{medians[name]:10.3f}{min(walls):10.3f}{max(walls):10.3f}"
        print(f"{name:8}{spread}{cpu:10.2f}{megabytes / medians[name]:10.0f}")
    ours = medians.pop("cbmon")
    best = min(medians, key=medians.__getitem__)
    print(f"cbmon is {medians[best] / ours:.1f} times as fast as the faster peer, {best}; the target is 10")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("input", type=Path, help="JSON Lines with time, node and text; plain, .gz or .zst")
    parser.add_argument("--program", default="build/cbmon", help="the cbmon to time")
    parser.add_argument("--pairs", type=int, default=10_000, help="keyword pairs to watch")
    parser.add_argument("--every", type=int, default=86_400, help="seconds between ticks")
    parser.add_argument("--window", type=int, default=30, help="ticks in a window")
    parser.add_argument(
        "--copies", type=int, default=1, help="lengthen the input, so that start-up counts less"
    )
    parser.add_argument("--repeat", type=int, default=5, help="timed rounds")
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)), help="cores to run on")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    cores = sorted(os.sched_getaffinity(0))[: args.cores]
    os.sched_setaffinity(0, cores)
    with tempfile.TemporaryDirectory() as folder:
        job = prepare(args, Path(folder))
        commands = commands_for(job, args.program)
        output = Path(folder) / "alerts"
        alerts = check_agreement(commands, job, output)
        megabytes = os.path.getsize(job.input) / 1e6
        print(f"{megabytes:.1f} MB, {args.pairs} pairs, {len(cores)} cores; all agree on {alerts} alerts")
        timings: dict[str, list[Timing]] = {name: [] for name in commands}
        for _ in range(args.repeat):
            for name, command in commands.items():
                timings[name].append(run(command, output))
    print_table(timings, megabytes)


if __name__ == "__main__":
    main()
