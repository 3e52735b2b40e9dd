"""Sliding-window keyword correlations in one place, streaming, with scipy.sparse. See job.py."""

import csv

import numpy as np
import scipy.sparse
from job import Job, job_from_arguments
from orjson import loads

DENSE_KEYWORDS = 4096  # up to here, a dense gather beats searching unsorted rows
FOLD = bytes(ord(chr(c).lower()) if c < 128 and chr(c).isalnum() else ord(" ") for c in range(256))


class Window:
    """Counts of records, keywords and pairs, in a ring of panes."""

    def __init__(self, job: Job) -> None:
        self.job = job
        with open(job.pairs) as file:
            self.pairs = list(csv.reader(file))[1:]
        self.ids: dict[bytes, int] = {}
        ids = [[self.ids.setdefault(word.encode(), len(self.ids)) for word in pair] for pair in self.pairs]
        self.a, self.b = np.array(ids).T
        self.ring = np.zeros((job.window_panes, 1 + len(self.ids) + len(self.pairs)), np.int64)
        self.total = self.ring[0].copy()
        self.above = np.zeros(len(self.pairs), bool)

    def close(self, pane: int, words: list[bytes], starts: list[int]) -> None:
        """Adds a pane, whose records begin at `starts` in `words`, and prints the changes."""
        keywords, records = len(self.ids), len(starts) - 1
        columns = np.fromiter(map(self.ids.__getitem__, words), np.int32, len(words))
        hits = scipy.sparse.csr_array(
            (np.ones(len(words), np.int32), columns, starts), shape=(records, keywords)
        )
        together = hits.T @ hits
        together = together.toarray() if keywords <= DENSE_KEYWORDS else together.tocsr()
        row = np.concatenate(([records], together.diagonal(), together[self.a, self.b]))
        slot = pane % self.job.window_panes
        self.total += row - self.ring[slot]
        self.ring[slot] = row

        total = self.total.astype(float)
        n, x, y, z = total[0], total[1 + self.a], total[1 + self.b], total[1 + keywords :]
        spread = np.sqrt(x * (n - x) * y * (n - y))
        above = (spread > 0) & (n * z - x * y > self.job.threshold * spread)
        for i in np.flatnonzero(above != self.above):
            print(pane * self.job.pane_seconds, *self.pairs[i], "up" if above[i] else "down", sep=",")
        self.above = above


def main(job: Job) -> None:
    window = Window(job)
    watched = frozenset(window.ids).intersection
    pane_seconds = job.pane_seconds
    current = None
    words: list[bytes] = []
    starts = [0]
    with open(job.input, "rb", buffering=1 << 20) as file:
        for line in file:
            record = loads(line)
            pane = int(record["time"] // pane_seconds)
            if pane != current:
                if current is None:
                    current = pane
                if pane < current:
                    raise SystemExit("the input is not in time order")
                while current < pane:
                    window.close(current, words, starts)
                    current, words, starts = current + 1, [], [0]
            words += watched(record["text"].encode().translate(FOLD).split())
            starts.append(len(words))
    if current is not None:
        window.close(current, words, starts)


if __name__ == "__main__":
    main(job_from_arguments())
