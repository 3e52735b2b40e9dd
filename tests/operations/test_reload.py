"""Rules that change, by SIGHUP or between two runs."""

import signal

from harness import EVERY_KIND, HOT, Case, readings, varied_lines

LONG = HOT.replace("window: 1m", "window: 10m")
NEW_RULE = "- {alert: New, expr: 'share(\"w5\") > 0.25', where: 'node == \"n1\"'}\n"


class Reload(Case):
    def test_old_rules_go_on_and_a_new_one_starts_empty(self) -> None:
        lines = varied_lines(5000, 8)
        earlier, later = "".join(lines[:2405]), "".join(lines[2405:])
        self.write("rules.yaml", EVERY_KIND.split("max_age")[0] + "rules:\n" + NEW_RULE)
        of_the_new_rule = self.unbroken(later)
        self.assertTrue(of_the_new_rule)
        self.write("rules.yaml", EVERY_KIND)
        of_the_old_rules = self.unbroken(earlier + later)

        run = self.start("--state state --stall-after 0 -")
        run.send(earlier + "a sign that all has been read\n")
        run.expect_error("standard input:2406")
        self.write("rules.yaml", EVERY_KIND.replace("rules:\n", "rules:\n" + NEW_RULE))
        run.process.send_signal(signal.SIGHUP)
        run.expect_error("reloaded")
        run.send("".join(lines[2405:2500]) + "another\n")
        run.expect_error("standard input:2502")
        self.assertEqual(run.stop(), 0)
        alerts = run.lines() + self.complete("--state state -", "".join(lines[2500:])).lines()
        self.assertEqual([line for line in alerts if '"New"' in line], of_the_new_rule)
        self.assertEqual([line for line in alerts if '"New"' not in line], of_the_old_rules)
        self.assertEqual(alerts, sorted(alerts, key=lambda line: line[:30]))

    def test_bad_rules_change_nothing(self) -> None:
        run = self.start("--lateness 0 -")
        run.send(readings((0, 1), (60, 0)))
        run.expect("Hot firing")
        self.write("rules.yaml", HOT + "  treshold: 2\n")
        run.process.send_signal(signal.SIGHUP)
        run.expect_error("treshold")
        self.assertEqual(run.finish(), 0)
        self.assertEqual(run.alerts()[1]["value"], 0)

    def test_a_changed_rule_resolves_and_starts_empty(self) -> None:
        self.write("rules.yaml", LONG)
        self.complete("--state state -", readings((0, 5), (60, 5)))
        self.write("rules.yaml", LONG + "  annotations: {summary: 'at {{ $value }}'}\n")
        self.assertEqual(self.complete("--state state -", readings((120, 5))).changes(), [])
        self.write("rules.yaml", LONG.replace("0.8", "0.9"))
        run = self.complete("--state state -", readings((180, 1)))
        self.assertEqual(
            [(x["state"], x["value"]) for x in run.alerts()], [("resolved", None), ("firing", 1)]
        )
        self.assertIn("changed", run.alerts()[0]["reason"])
