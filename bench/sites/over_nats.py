"""Ticks a second with quiet sites, and the bytes of `auto` and `forward` as the server counted them."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from local_sites import Job, write_sites

QUIET_RULES = """
window: 10m
every: 1s
rules:
- {alert: Hot, expr: mean(x) > 100}
- {alert: Pair, expr: 'correlation("disk", "timeout") > 0.9'}
"""
WORD_RULES = """
window: 90d
every: 1d
rules:
- {alert: Pairs, expr: 'correlation(all_pairs("words.txt")) > 0.4'}
"""


def tick_rate(program: Path, folder: Path, ticks: int, repeat: int) -> None:
    """Each site has a record in each tick, so none can be stepped over, and all stay far from the levels."""
    rules = folder / "quiet.yaml"
    rules.write_text(QUIET_RULES)
    dice = random.Random(1)
    texts = ["disk", "timeout", "disk timeout", "fine"]
    records = (
        {"time": 1_700_000_000 + tick, "node": node, "x": dice.randrange(10), "text": dice.choice(texts)}
        for tick in range(ticks)
        for node in "abc"
    )
    job = Job(program, rules, folder, write_sites(folder, map(json.dumps, records), 3), [])
    rates = []
    for _ in range(repeat):
        job.run()
        assert job.stats["ticks"] == ticks
        rates.append(ticks / job.stats["seconds"])
    print(
        f"3 quiet sites, {ticks:,} ticks: {statistics.median(rates):,.0f} ticks a second",
        f"({min(rates):,.0f} to {max(rates):,.0f}), start included;",
        f"{job.counters['in_msgs'] / ticks:.1f} messages and",
        f"{job.counters['in_bytes'] / ticks:.0f} bytes a tick",
    )


def generated_job(program: Path, folder: Path) -> tuple[Path, Path]:
    stream, rules = folder / "stream.jsonl", folder / "words.yaml"
    rules.write_text(WORD_RULES)
    with open(stream, "w") as records, open(folder / "words.txt", "w") as words:
        options = ["--records", "1000000", "--bursts-file", str(folder / "bursts.txt")]
        subprocess.run([program, "generate", *options], stdout=records, check=True)
        subprocess.run([program, "keywords", "--top", "90", stream], stdout=words, check=True)
    return rules, stream


def dealt(stream: Path, nodes: int, folder: Path) -> Path:
    """The stream with its records dealt to the nodes in turn, as `--nodes` does."""
    with open(stream, encoding="utf-8") as lines, open(folder / "dealt.jsonl", "w") as out:
        for number, line in enumerate(lines):
            print(json.dumps(json.loads(line) | {"node": number % nodes}), file=out)
    return folder / "dealt.jsonl"


def traffic(program: Path, folder: Path, rules: Path, stream: Path, site_count: int) -> None:
    with open(stream, encoding="utf-8") as lines:
        sites = write_sites(folder, lines, site_count)
    outputs, sizes = [], []
    for protocol in ("forward", "auto"):
        job = Job(program, rules, folder, sites, ["--protocol", protocol])
        outputs.append(job.run())
        network, seen = job.stats["network"], job.counters["in_bytes"]
        apart = sum(network[kind]["bytes"] for kind in ("heartbeats", "control", "repeats"))
        sizes.append(seen)
        print(
            f"{site_count} sites, {job.stats['nodes']} nodes, {protocol}: the server saw {seen:,} bytes in",
            f"{job.counters['in_msgs']:,} messages; --stats has {job.stats['bytes']:,} and {apart:,} apart",
            f"({(job.stats['bytes'] + apart) / seen - 1:+.1%})",
        )
    assert outputs[0] == outputs[1]
    print(f"{site_count} sites: auto / forward = {sizes[1] / sizes[0]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["ticks", "traffic"])
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--ticks", type=int, default=20_000)
    parser.add_argument("--repeat", type=int, default=5, help="for ticks")
    parser.add_argument("--rules", type=Path, help="for traffic, with --input (default: a generated stream)")
    parser.add_argument("--input", type=Path, help="plain JSON Lines")
    parser.add_argument("--nodes", type=int, help="for traffic (default: the input's own)")
    parser.add_argument("--sites", type=int, nargs="+", default=[3, 10], help="for traffic")
    args = parser.parse_args()
    if bool(args.rules) != bool(args.input):
        parser.error("--rules and --input go together")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "ticks" in args.parts:
            tick_rate(args.program, folder, args.ticks, args.repeat)
        if "traffic" in args.parts:
            rules, stream = (args.rules, args.input) if args.rules else generated_job(args.program, folder)
            if args.nodes:
                stream = dealt(stream, args.nodes, folder)
            for count in args.sites:
                traffic(args.program, folder, rules, stream, count)


if __name__ == "__main__":
    main()
