"""Sites that are silent, refused, retired and added."""

import signal
import subprocess
import zlib

from harness import HOT, Run, get, readings, wait_for
from site_case import SiteCase

LONG = "window: 10m\nevery: 1m\nrules:\n- {alert: Hot, expr: mean(x) > 0.8}\n"


def of_rules(run: Run) -> list[str]:
    return [line for line in run.lines() if "SiteSilent" not in line]


class Membership(SiteCase):
    def test_a_silent_site_is_named_and_the_others_lose_nothing(self) -> None:
        east, west = readings(*((at, 0) for at in range(0, 600, 30))), [(at, 2) for at in range(0, 600, 30)]
        self.write("east.jsonl", east)
        self.serve()
        coordinator = self.coordinator('--expect east,w"est --stall-after 1s --listen 0')
        port = coordinator.port_after("listening on 127.0.0.1:")
        self.node("east")
        node = self.node('w"est', "--lateness 0 -")
        node.send(readings(*west[:4]))
        coordinator.expect("Hot firing")

        node.process.send_signal(signal.SIGSTOP)
        wait_for("the metric", lambda: 'cbmon_site_silent{site="w\\"est"} 1' in get(port, "/metrics"))
        subprocess.run(["promtool", "check", "metrics"], input=get(port, "/metrics"), text=True, check=True)
        coordinator.expect("SiteSilent firing")
        self.assertIn({"site": 'w"est'}, [alert["labels"] for alert in coordinator.alerts()])
        self.assertNotIn("Hot resolved", coordinator.changes())

        node.process.send_signal(signal.SIGCONT)
        node.send(readings(*west[4:]))
        node.pipe.close()
        self.ended(coordinator)
        self.assertEqual(
            coordinator.changes().count("SiteSilent firing"),
            coordinator.changes().count("SiteSilent resolved"),
        )
        self.assertEqual(of_rules(coordinator), self.unbroken(east + readings(*west)))

    def test_a_stalled_input_is_named(self) -> None:
        self.serve()
        coordinator = self.coordinator("--expect a")
        node = self.node("a", "--stall-after 300ms -")
        coordinator.expect("SiteSilent firing")
        self.assertEqual(coordinator.alerts()[0]["reason"], "its input has stalled")
        node.send(readings((0, 0)))
        coordinator.expect("SiteSilent resolved")

    def test_sites_are_retired_and_added_and_the_others_keep_their_windows(self) -> None:
        self.write("rules.yaml", LONG)
        self.write("sites.txt", "\ufeffa\r\nb\r\n")
        self.serve()
        coordinator = self.coordinator("--expect-file sites.txt --state state")
        a, b = self.node("a", "--lateness 0 -"), self.node("b", "--lateness 0 -")
        a.send(readings((0, 0.5), (60, 0.5)))
        b.send(readings((0, 1.5), (60, 1.5)))
        coordinator.expect("Hot firing")

        b.stop(signal.SIGKILL)
        self.write("sites.txt", "")
        coordinator.process.send_signal(signal.SIGHUP)
        coordinator.expect_error("the sites stay as they were")
        self.write("sites.txt", "a\n")
        coordinator.process.send_signal(signal.SIGHUP)
        coordinator.expect_error("the site b is retired")
        a.send(readings((120, 0.5)))
        coordinator.expect("Hot resolved")
        self.assertEqual(coordinator.alerts()[-1]["counts"], {"records": 2})

        c = self.node("c", "--lateness 0 -")
        c.send(readings((0, 5), (130, 5)))
        c.expect_error("waiting to be added")
        self.assertEqual(coordinator.stop(), 0)
        coordinator = self.coordinator("--expect a,c --state state")
        a.pipe.close()
        c.pipe.close()
        self.ended(coordinator)
        self.assertEqual(coordinator.changes(), ["Hot firing"])
        self.assertEqual(coordinator.alerts()[0]["value"], (3 * 0.5 + 2 * 5) / 5)

    def test_unfit_peers_are_refused_by_name_and_malformed_messages_are_counted(self) -> None:
        self.write("other.yaml", HOT.replace("0.8", "0.9"))
        self.write("east.jsonl", readings((0, 1)))
        self.serve()
        coordinator = self.coordinator("--expect east --stats stats.json")
        for name, options, cause in [
            ("east", "--rules other.yaml", "different rules"),
            ("east", "--protocol cb", "different protocols"),
            ("stranger", "", "no site of this name"),
        ]:
            node = self.node(name, f"east.jsonl {options}")
            self.ended(node, status=2)
            self.assertIn(cause, node.errors())
            coordinator.expect_error(cause)
            self.assertRegex(coordinator.errors(), f"{name}.*{cause}")

        later_version = b"\x63" + zlib.crc32(b"\x63").to_bytes(4, "little")
        self.publish("cbmon.default.up.east.1", later_version)
        coordinator.expect_error("east is refused: they speak different wire versions")
        for subject, payload in [("east", b""), ("east", bytes(range(200))), ("e%61st", b"x")]:
            self.assertEqual(self.publish(f"cbmon.default.up.{subject}.1", payload), "PONG")
        self.node("east")
        self.ended(coordinator)
        self.assertEqual(coordinator.changes(), ["Hot firing"])
        self.assertEqual(self.stats("stats.json")["network"]["malformed"], 3)
