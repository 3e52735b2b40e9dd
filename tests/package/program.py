"""The program under test, and what its help says."""

import os
import re
import subprocess

PROGRAM = os.environ["CBMON"]


def cbmon(*arguments: str) -> str:
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


def commands() -> list[str]:
    return re.findall(r"^  (\w+) ", cbmon("--help"), re.MULTILINE)


def long_options(command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", cbmon(command, "--help"), re.MULTILINE))
