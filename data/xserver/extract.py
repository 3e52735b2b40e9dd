#!/usr/bin/env python3
"""Turns the X server's upstream changelog into a stream of commit messages with no personal names.

usage: extract.py /usr/share/doc/xserver-common/changelog.gz | zstd -19 > commits.jsonl.zst
"""

import gzip
import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timezone

COMMIT = re.compile(r"^commit \w{40}\n(?:Merge: .*\n)?Author: .*\nDate: +(.*)\n\n((?: {4}.*\n)+)", re.M)
PERSON = re.compile(r"^(?:Author| +[\w-]+-by): ([^<\n]*)<([^@>\n]*)", re.M | re.I)
SUBSYSTEM = re.compile(r"(?:hw/)?([\w-]+)[\w/.-]*:")
WORD = re.compile(r"[^\W\d_]+")
# Addresses, links, trailers, credits, and two capitalised words in a row, which may be anyone's name.
PERSONAL = re.compile(
    r"@|://|/home/|/Users/|\b[A-Z][a-zà-ÿ]+(?: [A-Z]\.| van| von| de)? [A-ZÀ-Þ][a-zà-ÿ]"
    r"|\b(?:by|from|to|per|with) [A-ZÀ-Þ][a-zà-ÿ]|(?i:-by\b|\bcc:|thank|author|copyright|cherry.picked)"
)
# Words that are also somebody's name or mail account.
ORDINARY = """amd blank bugs build close code debian dev ext for freebsd freedesktop from git info intel just
kernel link linux lists max may net noise nvidia org root sed stdout test tools warp who"""
FIRST_YEAR = 2005  # earlier entries are bulk imports, each of many changes
SMALLEST_NODE = 40  # commits; smaller subsystems count as "other"


@dataclass
class Commit:
    time: datetime
    subsystem: str
    text: str


def find_names(changelog: str) -> set[str]:
    """The words that may name a person, in lower case.

    They are the parts of contributors' names and mail accounts, and the words that are only ever capitalised.
    """
    people = " ".join(" ".join(person) for person in PERSON.findall(changelog))
    contributors = {word for word in WORD.findall(people.lower()) if len(word) > 2}
    words = set(WORD.findall(re.sub(r"\S*(?:@|://)\S*", "", changelog)))
    proper_nouns = {word.lower() for word in words if word.istitle() and word.lower() not in words}
    return (contributors | proper_nouns) - set(ORDINARY.split())


def is_impersonal(line: str, names: set[str]) -> bool:
    return not PERSONAL.search(line) and names.isdisjoint(WORD.findall(line.lower()))


def read_commits(changelog: str) -> list[Commit]:
    """The commits in time order, less merges and every line that may name a person."""
    names = find_names(changelog)
    commits = []
    for date, message in COMMIT.findall(changelog):
        lines = [line.strip() for line in message.splitlines()]
        kept = [line for line in lines if is_impersonal(line, names)]
        text = " ".join(" ".join(kept).split())
        time = datetime.strptime(date, "%a %b %d %H:%M:%S %Y %z").astimezone(timezone.utc)
        if lines[0].startswith("Merge ") or not text or time.year < FIRST_YEAR:
            continue
        prefix = SUBSYSTEM.match(lines[0])
        commits.append(Commit(time, prefix[1].lower() if prefix else "other", text))
    return sorted(commits, key=lambda commit: commit.time)


def main(path: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8", errors="replace") as file:
        commits = read_commits(file.read())
    sizes = Counter(commit.subsystem for commit in commits)
    for commit in commits:
        node = commit.subsystem if sizes[commit.subsystem] >= SMALLEST_NODE else "other"
        record = {"time": f"{commit.time:%Y-%m-%dT%H:%M:%SZ}", "node": node, "text": commit.text}
        print(json.dumps(record, separators=(",", ":")))


if __name__ == "__main__":
    main(sys.argv[1])
