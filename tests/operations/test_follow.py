"""Files that grow and are rotated."""

import json
import os
import shutil

from harness import START, Case, Run, readings, wait_for

FOLLOW = "--follow --lateness 0 --state state --stats stats app.log"


def minutes(first: int, last: int) -> str:
    """Each changes the alert, when the next one comes."""
    return readings(*((60 * minute, 1 - minute % 2) for minute in range(first, last)))


class Follow(Case):
    def reach(self, run: Run, changes: int) -> None:
        wait_for(f"{changes} changes", lambda: len(run.lines()) >= changes)

    def stop_after(self, run: Run, records: int) -> None:
        self.assertEqual(run.stop(), 0)
        stats = json.loads((self.folder / "stats").read_text())
        self.assertEqual((stats["records"], stats["late"], stats["skipped"]), (records, 0, 0), run.errors())

    def test_rotation_by_renaming(self) -> None:
        self.write("app.log", minutes(0, 3))
        run = self.start(FOLLOW)
        self.reach(run, 2)
        os.rename(self.folder / "app.log", self.folder / "app.log.1")
        self.write("app.log", "")
        self.write("app.log.1", minutes(3, 5), "a")
        self.reach(run, 4)
        self.write("app.log.1", minutes(5, 6).rstrip(), "a")
        self.write("app.log", minutes(6, 9), "a")
        self.reach(run, 8)
        self.stop_after(run, 9)
        self.assertEqual(run.lines(), self.unbroken(minutes(0, 8)))

    def test_rotation_by_copying_and_emptying(self) -> None:
        self.write("app.log", minutes(0, 3))
        run = self.start(FOLLOW)
        self.reach(run, 2)
        shutil.copy(self.folder / "app.log", self.folder / "app.log.1")
        self.write("app.log.1", minutes(3, 5), "a")
        self.write("app.log", minutes(5, 12))
        self.reach(run, 11)
        self.stop_after(run, 12)

    def test_two_rotations_while_it_was_down(self) -> None:
        self.write("app.log", minutes(0, 3))
        run = self.start(FOLLOW)
        self.reach(run, 2)
        self.stop_after(run, 3)
        for age, name, text in ((2, "app.log.2", minutes(0, 5)), (1, "app.log.1", minutes(5, 7))):
            self.write(name, text)
            os.utime(self.folder / name, (START - age, START - age))
        self.write("app.log", minutes(7, 9))
        run = self.start(FOLLOW)
        self.reach(run, 6)
        self.stop_after(run, 6)

    def test_csv_with_a_mark_and_a_torn_row_resumes(self) -> None:
        self.write("app.log", f"\ufefftime;x\r\n{START};1,0\r\n{START + 60};0\r\n{START + 120};0,")
        run = self.start(FOLLOW)
        self.reach(run, 1)
        self.stop_after(run, 2)
        self.write("app.log", f"9\r\nsoon;1\r\n{START + 180};0\r\n", "a")
        run = self.start(FOLLOW)
        self.reach(run, 2)
        self.assertEqual([alert["value"] for alert in run.alerts()], [0, 0.9])
        self.assertIn("app.log:5:", run.errors())

    def test_an_input_with_a_backlog_is_waited_for(self) -> None:
        self.write("app.log", minutes(0, 30))
        self.write("slow.log", readings(*((step / 20, 0.9) for step in range(36_000))) + readings((1860, 1)))
        self.write("app.log", readings((1860, 1)), "a")
        self.write("rules.yaml", "window: 1m\nevery: 1m\nrules: [{alert: Gap, expr: mean(x) > 0}]")
        run = self.start(FOLLOW + " slow.log")
        run.expect("Gap resolved")
        self.stop_after(run, 36_032)

    def test_an_input_that_never_delivers_is_named_and_holds_no_tick_back(self) -> None:
        self.write("app.log", minutes(0, 2))
        self.write("empty.log", "")
        run = self.start(FOLLOW + " --stall-after 1s empty.log")
        run.expect("Hot firing")
        wait_for("the stall", lambda: {"input": "empty.log"} in [alert["labels"] for alert in run.alerts()])
