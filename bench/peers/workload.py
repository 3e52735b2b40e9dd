"""Makes, from any JSON Lines file with `time` and `text`, an input and pairs that all contenders can read."""

import random
import re
import subprocess
import unicodedata
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import orjson

Record = dict[str, Any]

ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
UNICODE_WORD = re.compile(r"[^\W_]+")
STOP_WORDS = 100  # the commonest words, which nobody would watch
KEYWORDS = 2000


def unix_seconds(time: str | float) -> int:
    if not isinstance(time, str):
        while abs(time) >= 1e11:  # milliseconds or finer
            time /= 1000
        return int(time)
    instant = datetime.fromisoformat(time.replace("Z", "+00:00"))
    return int(instant.replace(tzinfo=instant.tzinfo or timezone.utc).timestamp())


def read_records(path: Path) -> list[Record]:
    """In time order, with times in Unix seconds."""
    lines = subprocess.run(["zstd", "-dcf", path], check=True, stdout=subprocess.PIPE).stdout.splitlines()
    records = [orjson.loads(line) for line in lines if line.strip()]
    for record in records:
        record["time"] = unix_seconds(record["time"])
    return sorted(records, key=lambda record: record["time"])


def write_input(path: Path, records: list[Record], copies: int) -> None:
    """Each copy follows the one before it in time."""
    span = records[-1]["time"] - records[0]["time"] + 1
    with path.open("wb") as file:
        for copy in range(copies):
            for record in records:
                file.write(orjson.dumps(record | {"time": record["time"] + copy * span}) + b"\n")


def ascii_words(text: str) -> set[str]:
    return {word.lower() for word in ASCII_WORD.findall(text)}


def choose_keywords(records: list[Record]) -> list[str]:
    """Frequent words, less those that the peers would also find inside a word such as "café"."""
    counts: Counter[str] = Counter()
    disputed: set[str] = set()
    for record in records:
        text = record["text"]
        words = ascii_words(text)
        counts.update(sorted(words))
        if not text.isascii():
            disputed |= words ^ set(UNICODE_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))
    frequent = [word for word, _ in counts.most_common() if word.isalpha() and word not in disputed]
    return frequent[STOP_WORDS : STOP_WORDS + KEYWORDS]


def choose_pairs(records: list[Record], count: int) -> list[tuple[str, str]]:
    """Up to half are pairs seen together in a record, and the rest are drawn at random. Repeatable."""
    keywords = choose_keywords(records)
    if len(keywords) * (len(keywords) - 1) // 2 < count:
        raise SystemExit(f"the input has too few distinct words for {count} pairs")
    watched = set(keywords)
    chance = random.Random(1)
    pairs: set[tuple[str, str]] = set()

    def add_two_of(words: list[str]) -> None:
        a, b = sorted(chance.sample(words, 2))
        pairs.add((a, b))

    for record in chance.choices(records, k=10 * count):
        if len(pairs) >= count // 2:
            break
        if len(words := sorted(ascii_words(record["text"]) & watched)) > 1:
            add_two_of(words)
    while len(pairs) < count:
        add_two_of(keywords)
    return sorted(pairs)
