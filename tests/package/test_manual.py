"""The man page, as `man` shows it."""

import os
import re
import subprocess
import unittest

from program import cbmon, commands, long_options


class Manual(unittest.TestCase):
    def setUp(self) -> None:
        self.man = subprocess.run(
            ["man", "--warnings=w", "--local-file", "-"],
            input=cbmon("manual"),
            env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "MANWIDTH": "80"},
            check=True,
            capture_output=True,
            text=True,
        )

    def section(self, command: str) -> str:
        return "".join(re.findall(rf"^cbmon {command}\n(.*?)^\S", self.man.stdout, re.MULTILINE | re.DOTALL))

    def test_renders_without_warnings(self) -> None:
        self.assertEqual(self.man.stderr, "")

    def test_has_every_option_of_every_command(self) -> None:
        self.assertIn("coordinator", commands())
        for command in commands():
            text = self.section(command)
            text += "".join(map(self.section, re.findall(r"As for cbmon (\w+)", text)))
            self.assertLessEqual(long_options(command), set(re.findall(r"--[\w-]+", text)), command)

    def test_quotes_can_be_pasted(self) -> None:
        self.assertIn("""'lang == "en"'""", self.section("run"))
