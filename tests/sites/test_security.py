"""TLS, credentials and permissions."""

import os
import re
from pathlib import Path
from unittest import mock

from harness import Run, readings
from keys import make_account, make_certificate
from site_case import SiteCase

SECRET = "hunter2"


class Security(SiteCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("east.jsonl", readings((0, 1)))

    def works(self, coordinator: Run, *nodes: Run) -> None:
        self.ended(coordinator)
        self.assertEqual(coordinator.changes(), ["Hot firing"])
        self.assertNotIn(SECRET, "".join(run.errors() for run in (coordinator, *nodes)))

    def is_refused(self, run: Run, cause: str) -> None:
        self.ended(run, status=2)
        self.assertRegex(run.errors(), cause)
        self.assertNotIn(SECRET, run.errors())

    def test_tls_checks_both_sides(self) -> None:
        for name, issuer in [("ca", ""), ("other", ""), ("server", "ca"), ("client", "ca")]:
            make_certificate(self.folder, name, issuer)
        self.serve("tls {cert_file: server.pem, key_file: server.key, ca_file: ca.pem, verify: true}")
        url = f"--nats tls://localhost:{self.server.port}"
        client = "--tls-cert client.pem --tls-key client.key"
        for run, cause in [
            (self.node("east", f"east.jsonl {url} {client} --tls-ca other.pem"), "certificate"),
            (self.node("east", f"east.jsonl {url} {client}"), "certificate"),
            (self.node("east", f"east.jsonl {url} --tls-ca ca.pem"), "certificate"),
            (self.node("east", f"east.jsonl {client} --tls-ca ca.pem"), "mismatch"),  # by its address
            (self.node("east", f"east.jsonl {url} --tls-ca missing.pem"), "cannot read"),
        ]:
            self.is_refused(run, cause)
        right = f"{url} {client} --tls-ca ca.pem"
        node = self.node("east", f"east.jsonl {right}")
        self.works(self.coordinator(f"--expect east {right}"), node)
        self.ended(node)

    def test_tls_never_falls_back_to_plain_text(self) -> None:
        self.serve()
        self.is_refused(
            self.node("east", f"east.jsonl --nats tls://127.0.0.1:{self.server.port}"), "(?i)secure"
        )

    def test_tokens_work_and_are_never_shown(self) -> None:
        self.serve(f"authorization {{token: {SECRET}}}")
        url = self.server.url.replace("//", f"//{SECRET}@")
        for run, cause in [
            (self.node("east"), "(?i)auth"),
            (self.node("east", NATS_TOKEN=SECRET + "x"), "(?i)auth"),
            (self.node("east", NATS_URL=url.replace("@", "x@")), "(?i)auth"),
            (self.node("east", NATS_URL=url + "x"), "takes a URL"),
            (self.node("east", url), "cannot read"),
            (self.coordinator(f"--expect east --nat {url}"), "not expected"),
        ]:
            self.is_refused(run, cause)
        coordinator = self.coordinator(f"--expect east --nats {url} --stats stats.json")
        self.works(coordinator, self.node("east", NATS_TOKEN=SECRET))
        self.assertNotIn(SECRET, (self.folder / "stats.json").read_text())

    def test_a_password_may_have_any_character(self) -> None:
        password = SECRET + '"\\,@/'
        self.serve(f"authorization {{user: ann, password: '{password}'}}")
        url = self.server.url.replace("//", f"//ann:{password}@")
        self.works(
            self.coordinator("--expect east", NATS_URL=url),
            self.node("east", NATS_USER="ann", NATS_PASSWORD=password),
        )

    def test_a_credentials_file_works(self) -> None:
        config, credentials = make_account(self.folder)
        self.write("user.creds", credentials)
        self.write("stranger.creds", make_account(self.folder)[1])
        self.write("broken.creds", SECRET)
        self.serve(config)
        for name in ("stranger", "broken", "missing"):
            self.is_refused(self.node("east", f"east.jsonl --creds {name}.creds"), "cannot")
        self.works(
            self.coordinator("--expect east --creds user.creds"), self.node("east", NATS_CREDS="user.creds")
        )

    def test_the_documented_permissions_keep_a_site_to_its_own_name(self) -> None:
        page = (Path(__file__).parents[2] / "docs/sites.md").read_text()
        (config,) = re.findall(r"```\n(authorization .*?)```", page, re.DOTALL)
        users = ("coordinator", "east", "west")
        with mock.patch.dict(os.environ, {f"{user.upper()}_PASSWORD": SECRET + user for user in users}):
            self.serve(config)
        coordinator, east, west = ({"NATS_USER": user, "NATS_PASSWORD": SECRET + user} for user in users)

        self.is_refused(self.node("west", "east.jsonl", **east), "Permissions Violation.*west")
        self.is_refused(self.coordinator("--expect west", **east), "Permissions Violation")
        for subject, answer in [("up.east", "PONG"), ("up.west", "Violation"), ("down.west", "Violation")]:
            self.assertIn(
                answer,
                self.publish(f"cbmon.default.{subject}.1", b"", **{"user": "east", "pass": SECRET + "east"}),
            )
        nodes = self.node("east", **east), self.node("west", "east.jsonl", **west)
        self.works(self.coordinator("--expect east,west", **coordinator), *nodes)
