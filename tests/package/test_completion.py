"""Types at real shells, on a terminal, and looks at what Tab makes of the line."""

import os
import pty
import re
import select
import signal
import tempfile
import unittest
from pathlib import Path

from program import cbmon, commands, long_options

# In each shell, Ctrl-T prints the line between marks, and empties it.
SET_UP = {
    "bash": r"""
        source /usr/share/bash-completion/bash_completion
        source ~/script
        show() { echo "<<$READLINE_LINE>>"; READLINE_LINE=; }
        bind -x '"\C-t": show'""",
    "zsh": r"""
        mv ~/script ~/_cbmon; fpath=(~ $fpath); autoload compinit; compinit -u -D
        show() { echo "<<$BUFFER>>"; BUFFER=; }
        zle -N show; bindkey -e '^t' show""",
    "fish": r"""
        source ~/script
        set -g fish_autosuggestion_enabled 0
        bind \ct 'echo "<<"(commandline)">>"; commandline ""'""",
}
START = {
    "bash": ["bash", "--rcfile", "../set_up", "-i"],
    "zsh": ["zsh", "--no-global-rcs", "-i"],
    "fish": ["fish", "--no-config", "--init-command", "source ~/set_up", "-i"],
}

# What is typed after `cbmon `, and what it is after a Tab.
LINES = {
    "coo": "coordinator",
    "--v": "--version",
    "run --prot": "run --protocol",
    "run news.jsonl --min-t": "run news.jsonl --min-together",
    "run --protocol fo": "run --protocol forward",
    "run --protocol=fo": "run --protocol=forward",
    "run --backend cu": "run --backend cuda",
    "run --format t": "run --format table",
    "run --format g": "run --format g",
    "trending --format g": "trending --format groups",
    "run ne": "run news.jsonl",
    "run --follow ne": "run --follow news.jsonl",
    "run -r my": r"run -r my\ rules.yaml",
    "run --state s": "run --state saved/",
    "run --window ne": "run --window ne",
    "generate --from ne": "generate --from news.jsonl",
    "generate ne": "generate ne",
    "compare --protocols cb,fo": "compare --protocols cb,forward",
    "bench --function vari": "bench --function variance",
    "completion z": "completion zsh",
}


class Completion(unittest.TestCase):
    def start(self, shell: str) -> None:
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        home = Path(folder.name)
        (home / "script").write_text(cbmon("completion", shell))
        (home / (".zshrc" if shell == "zsh" else "set_up")).write_text(SET_UP[shell] + "\necho '<<ready>>'\n")
        (home / "work/saved").mkdir(parents=True)
        for name in ("news.jsonl", "my rules.yaml", "stats.json"):
            (home / "work" / name).touch()
        (home / "bin").mkdir()
        (home / "bin/cbmon").symlink_to(os.environ["CBMON"])
        (home / ".local/share/fish/generated_completions").mkdir(parents=True)  # or fish reads all man pages

        process, self.terminal = pty.fork()
        if process == 0:
            os.chdir(home / "work")
            path = f"{home}/bin:{os.environ['PATH']}"
            os.execvpe(
                shell, START[shell], {"HOME": str(home), "PATH": path, "TERM": "xterm", "LC_ALL": "C.UTF-8"}
            )
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.waitpid, process, 0)
        self.addCleanup(os.kill, process, signal.SIGKILL)
        self.read_marked()

    def read_marked(self) -> str:
        seen = b""
        while not (marked := re.search(rb"<<(.*)>>", seen)):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], seen)
            seen += os.read(self.terminal, 4096)
        return marked[1].decode()

    def completed(self, typed: str) -> str:
        os.write(self.terminal, f"cbmon {typed}\t\x14".encode())
        return self.read_marked().removeprefix("cbmon ").rstrip(" ,=")

    def check(self, shell: str) -> None:
        self.start(shell)
        self.assertEqual({typed: self.completed(typed) for typed in LINES}, LINES)
        for command in commands():
            longest = max(sorted(long_options(command)), key=len)
            self.assertEqual(self.completed(f"{command} {longest[:-1]}"), f"{command} {longest}")

    def test_bash(self) -> None:
        self.check("bash")

    def test_zsh(self) -> None:
        self.check("zsh")

    def test_fish(self) -> None:
        self.check("fish")
