"""The job that the peers are given, from their command line:

    INPUT.jsonl PAIRS.csv PANE_SECONDS WINDOW_PANES THRESHOLD

The input has `time` in Unix seconds, in order, and `text`. The pairs are lower case, below a header. A word
is a run of ASCII letters and digits. A peer prints `pane_start,a,b,up` or `...,down` whenever a pair's
correlation over the window passes the threshold; undefined counts as below.
"""

import sys
from typing import NamedTuple


class Job(NamedTuple):
    input: str
    pairs: str
    pane_seconds: int
    window_panes: int
    threshold: float


def job_from_arguments() -> Job:
    path, pairs, pane_seconds, window_panes, threshold = sys.argv[1:]
    return Job(path, pairs, int(pane_seconds), int(window_panes), float(threshold))
