"""When ticks close, what is late, and what silence means."""

import json
import random
import time

from harness import EVERY_KIND, HOT, START, Case, readings, varied_lines


class LiveTime(Case):
    def test_a_pipe_needs_no_option_to_be_live(self) -> None:
        run = self.start("-")
        run.send(readings((10, 1), (70, 1)))
        run.expect("Hot firing")
        self.assertEqual(run.finish(), 0)

    def test_a_shuffled_pipe_is_sorted_however_slowly_it_comes(self) -> None:
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(2000, 1)
        random.Random(1).shuffle(lines)
        run = self.start("-")
        run.send("".join(lines[:100]))
        run.expect_error("out of order")
        run.send("".join(lines[100:]))
        self.assertEqual(run.finish(), 0)
        self.assertEqual(run.lines(), self.unbroken("".join(lines)))

    def test_disorder_within_the_lateness_changes_nothing(self) -> None:
        self.write("rules.yaml", EVERY_KIND)
        dice = random.Random(2)
        lines = sorted(varied_lines(4000, 2), key=lambda line: json.loads(line)["time"] + dice.randrange(30))
        text = "".join(lines)
        self.assertEqual(self.complete("--lateness 30s -", text).lines(), self.unbroken(text))

    def test_a_late_record_is_counted_reported_and_kept(self) -> None:
        text = readings((10, 1), (120, 1), (20, 0))
        run = self.complete("--lateness 30s --stats stats --rejects rejects -", text, status=3)
        self.assertIn("standard input:3: too late", run.errors())
        stats = json.loads((self.folder / "stats").read_text())
        self.assertEqual((stats["records"], stats["late"], stats["skipped"]), (2, 1, 0))
        self.assertEqual(json.loads((self.folder / "rejects").read_text())["record"], text.splitlines()[2])

    def test_one_record_far_ahead_makes_nothing_late(self) -> None:
        for place in (0, 1, 5):
            for leap in (3600, 3_000_000_000):
                pairs = [(30.0 * step, float(step % 6 < 3)) for step in range(12)]
                pairs.insert(place, (leap, 1))
                text = readings(*pairs)
                self.assertEqual(self.complete("--lateness 0 -", text).lines(), self.unbroken(text))

    def test_a_record_far_ahead_does_not_spoil_the_state(self) -> None:
        self.complete("--state state -", readings((0, 0), (30, 0), (3e9, 1), (3e9, 1)))
        self.assertEqual(self.complete("--state state -", readings((70, 1))).changes(), ["Hot firing"])

    def test_a_clear_level_gives_one_firing_and_one_resolution(self) -> None:
        self.write("rules.yaml", HOT + "  clear: 0.6\n")
        run = self.complete("--lateness 0 -", readings((0, 0.81), (60, 0.79), (120, 0.82), (180, 0.59)))
        self.assertEqual([alert["value"] for alert in run.alerts()], [0.81, 0.59])

    def test_a_value_does_not_depend_on_where_reading_began(self) -> None:
        rule = "{alert: Line, expr: 'correlation(x, y) >= 1', min_count: 3}"
        self.write("rules.yaml", f"window: 3 records\nevery: 1 record\nrules: [{rule}]")
        others = "".join(f"{row * 1e7 + 0.1},{-row}\n" for row in range(10_000))
        for earlier in ("", others):
            run = self.complete("--lateness 0 -", f"x,y\n{earlier}1,2\n2,4\n3,6\n")
            self.assertEqual([alert["value"] for alert in run.alerts()], [1])

    def test_a_quiet_source_has_its_last_tick_decided_and_loses_nothing(self) -> None:
        self.write("rules.yaml", HOT.replace("1m", "1s"))
        now = int(time.time()) - START
        run = self.start("--lateness 0 -")
        run.send(readings((now + 0.1, 1)))
        run.expect("Hot firing")
        run.send(readings((now + 0.2, 0)))
        self.assertEqual(run.finish(), 0)
        self.assertEqual([alert["value"] for alert in run.alerts()], [1, 0.5])

    def test_silence_is_an_alert_and_never_a_recovery(self) -> None:
        self.write("rules.yaml", HOT.replace("every: 1m", "every: 10s") + "  min_count: 30\n")
        run = self.start("--lateness 0 --stall-after 300ms -")
        run.send(readings(*((at, 1) for at in range(100))))
        run.expect("InputStalled firing")
        run.send(readings(*((at, 1) for at in range(190, 400))))
        self.assertEqual(run.finish(), 0)
        self.assertEqual(run.changes()[:3], ["Hot firing", "InputStalled firing", "InputStalled resolved"])
        self.assertEqual([change for change in run.changes() if "Hot" in change], ["Hot firing"])
        self.assertEqual(run.alerts()[1]["labels"], {"input": "standard input"})

    def test_a_recovery_during_silence_is_announced_afterwards(self) -> None:
        run = self.start("--lateness 0 --stall-after 300ms -")
        run.send(readings((0, 1), (60, 1)))
        run.expect("InputStalled firing")
        run.send(readings(*((at, 0) for at in range(200, 600, 20))))
        run.expect("Hot resolved")

    def test_a_slow_replay_loses_nothing(self) -> None:
        self.write("rules.yaml", EVERY_KIND)
        lines = varied_lines(3000, 3)
        run = self.start("--lateness 0 --stall-after 300ms -")
        run.send("".join(lines[:1505]) + lines[1505][:20])
        run.expect("InputStalled firing")
        run.send("".join(lines[1505:])[20:])
        self.assertEqual(run.finish(), 0)
        self.assertCountEqual([x for x in run.lines() if "Stalled" not in x], self.unbroken("".join(lines)))

    def test_input_that_cannot_be_live_is_refused(self) -> None:
        self.assertIn("JSON array", self.complete("--lateness 0 -", '[{"x": 1}]', status=2).errors())
        self.assertIn('field "x"', self.complete("--lateness 0 -", "time,y\n1,2\n", status=2).errors())
        self.assertIn("no record could", self.complete("--lateness 0 -", '{"x": 1}\n', status=2).errors())
        self.assertIn("line ends", self.complete("--lateness 0 -", "time,x\r1,2\r", status=2).errors())

    def test_missing_fields_and_words_for_numbers_are_reported_at_once(self) -> None:
        run = self.start("--lateness 0 -")
        run.send('{"time": 1, "y": 2}\n')
        run.expect_error('no record has the field "x"')
        run.send('{"time": 2, "x": "high"}\n')
        run.expect_error("standard input:2: words in the field")

    def test_a_line_past_the_limit_is_left_out_alone(self) -> None:
        text = readings((0, 1)) + "x" * (17 << 20) + "\n" + readings((60, 0))
        run = self.complete("--lateness 0 -", text, status=3)
        self.assertEqual(run.changes(), ["Hot firing", "Hot resolved"])
        self.assertIn("standard input:2: a record is longer", run.errors())
