"""Jobs in which nothing fails."""

import json
import time

from harness import HOT, START, readings
from site_case import SITES, SiteCase


class Jobs(SiteCase):
    def test_the_alerts_are_those_of_run_and_the_server_counts_what_the_stats_say(self) -> None:
        expected = self.write_varied(6000)
        self.serve()
        coordinator = self.coordinator("--expect a,b,c --stats stats.json")
        self.ended(coordinator, *[self.node(site, f"{site}.jsonl --stats {site}.json") for site in SITES])
        self.assertEqual(coordinator.lines(), expected)

        stats, seen = self.stats("stats.json"), self.server.counters()
        network = stats["network"]
        self.assertEqual(stats["records"], 6000)
        self.assertEqual(sum(self.stats(f"{site}.json")["records"] for site in SITES), 6000)
        self.assertAlmostEqual(network["bytes"] / seen["in_bytes"], 1, delta=0.02)
        self.assertAlmostEqual(network["messages"] / seen["in_msgs"], 1, delta=0.1)
        apart = sum(network[kind]["bytes"] for kind in ("heartbeats", "control", "repeats"))
        self.assertAlmostEqual((stats["bytes"] + apart) / seen["in_bytes"], 1, delta=0.1)

    def test_any_process_may_start_first_and_messages_fit_a_small_limit(self) -> None:
        expected = self.write_varied()
        self.serve("max_payload: 128")
        self.server.kill()
        early = [self.node("a"), self.coordinator("--expect a,b,c --protocol forward --stats stats.json")]
        for run in early:
            run.expect_error("waiting for the NATS server")
        self.server.start()
        for run in early:
            run.expect_error("connected to the NATS server")
        self.ended(*early, self.node("b"), self.node("c"))
        self.assertEqual(early[1].lines(), expected)
        self.assertEqual(self.stats("stats.json")["protocol"], "forward")

    def test_shards_and_jobs_share_a_server(self) -> None:
        expected = self.write_varied()
        self.serve()
        shards = [self.coordinator(f"--expect a,b,c --shard {shard}/2") for shard in (1, 2)]
        nodes = [self.node("a"), self.node("b")]
        nodes += [self.node("c", f"c.jsonl --shard {shard}/2") for shard in (1, 2)]
        other = self.coordinator("--expect a --job other.> --protocol forward")
        self.ended(*shards, *nodes, other, self.node("a", "a.jsonl --job other.>"))
        self.assertTrue(all(shard.lines() for shard in shards))
        self.assertEqual(sorted(shards[0].lines() + shards[1].lines()), sorted(expected))
        self.assertEqual(other.lines(), self.complete("a.jsonl").lines())

    def test_a_node_reads_what_run_reads(self) -> None:
        self.write("unsorted.csv", f"time,x\r\n{START + 300},0\r\n{START},1\r\nsoon,1\r\n{START + 130},0\r\n")
        self.write("empty.jsonl", "")
        self.write("late.jsonl", readings((121, 3), (122, 3), (600, 1)))
        expected = self.complete("unsorted.csv late.jsonl", status=3).lines()
        self.serve()
        names = ["eu.west *", "Zürich>", "pipe"]
        coordinator = self.peer("coordinator", "--expect", ", ".join(names))
        untidy = self.node(names[0], "unsorted.csv --rejects rejects.jsonl --nodes 2")
        empty = self.node(names[1], "empty.jsonl")
        pipe = self.node(names[2], "--lateness 0 -")
        pipe.send((self.folder / "late.jsonl").read_text())
        self.ended(coordinator, empty, pipe)
        self.ended(untidy, status=3)
        self.assertEqual(coordinator.lines(), expected)
        self.assertIn("unsorted.csv:4", untidy.errors())
        self.assertIn("soon", (self.folder / "rejects.jsonl").read_text())

    def test_a_site_may_lack_the_fields_of_some_rules(self) -> None:
        self.write("rules.yaml", HOT + "- {alert: Wet, expr: mean(y) > 0}\n")
        self.write("a.jsonl", readings((0, 1)))
        self.write("b.csv", f"time,y\n{START},1\n")
        self.write("c.csv", f"time,z\n{START},1\n")
        self.serve()
        coordinator, a = self.coordinator("--expect a,b"), self.node("a")
        self.ended(coordinator, a, self.node("b", "b.csv"))
        self.assertEqual(coordinator.changes(), ["Hot firing", "Wet firing"])
        self.assertIn('no record of this site has the field "y"', a.errors())
        self.ended(self.node("c", "c.csv"), status=2)

    def test_the_clock_closes_the_ticks_of_quiet_sites(self) -> None:
        self.write("rules.yaml", "window: 1m\nevery: 200ms\nrules:\n- {alert: Hot, expr: mean(x) > 0.8}\n")
        self.serve()
        coordinator = self.coordinator("--expect busy,idle")
        self.node("idle", "--lateness 0 --idle-after 100ms -")
        self.node("busy", "--lateness 0 -").send(json.dumps({"time": time.time(), "x": 1}) + "\n")
        coordinator.expect("Hot firing")

    def test_sites_do_not_wait_for_a_coordinator_that_has_met_a_mistake(self) -> None:
        self.write("rules.yaml", HOT.replace("window: 1m", "window: 5 records"))
        self.write("a.jsonl", json.dumps({"time": START, "node": "twice", "x": 1}))
        self.serve()
        coordinator = self.coordinator("--expect a,b,live")
        nodes = [self.node(site, "a.jsonl") for site in "ab"]
        live = self.node("live", "--lateness 0 -")
        live.send(readings((0, 1), (60, 1)))
        self.ended(coordinator, *nodes, status=2)
        self.assertIn("at both site a and site b", coordinator.errors())
        self.assertIn("stopped with an error", nodes[0].errors())
        live.expect_error("waiting for another")

    def test_a_site_names_the_shard_that_it_waits_for(self) -> None:
        self.write("a.jsonl", readings((0, 1)))
        self.serve()
        node = self.node("a")
        self.ended(self.coordinator("--expect a --shard 1/2"))
        node.expect_error("waiting for the coordinator --shard 2/2")
        self.ended(self.coordinator("--expect a --shard 2/2"), node)

    def test_mistakes_are_refused_at_once(self) -> None:
        self.write(
            "counted.yaml", "window: 5 records\nevery: 1 record\nrules: [{alert: A, expr: mean(x) > 1}]"
        )
        self.write("a.jsonl", readings((0, 1)))
        self.serve()
        self.complete("--state of-run a.jsonl")
        for run, message in [
            (self.node("a", "a.jsonl --rules counted.yaml"), "records"),
            (self.coordinator("--expect a --rules counted.yaml"), "records"),
            (self.node("a", "missing.jsonl"), "missing.jsonl"),
            (self.node("a\nb", "a.jsonl"), "cannot name a site"),
            (self.node("a", "a.jsonl --state of-run"), "is that of `cbmon run`"),
            (self.coordinator("--expect a,a"), "expected twice"),
            (self.coordinator(""), "no site is expected"),
        ]:
            self.ended(run, status=2)
            self.assertIn(message, run.errors())
