"""Throw-away certificates and NATS accounts, made with the openssl command."""

import base64
import binascii
import json
import os
import subprocess
from pathlib import Path
from typing import Any


def openssl(folder: Path, arguments: str) -> bytes:
    return subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True).stdout


def make_certificate(folder: Path, name: str, issuer: str = "") -> None:
    """Writes NAME.pem and NAME.key, for localhost. Without an issuer they are an authority's."""
    signing = f"-CA {issuer}.pem -CAkey {issuer}.key -addext subjectAltName=DNS:localhost" if issuer else ""
    key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key"
    openssl(folder, f"req -x509 {key} -out {name}.pem -subj /CN={name} -days 2 {signing}")


def nkey_text(raw: bytes) -> str:
    return base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")).decode().rstrip("=")


def url_safe(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class NKey:
    """An Ed25519 key of an operator, an account or a user. Its text starts with the kind's initial."""

    def __init__(self, folder: Path, kind: str) -> None:
        self.folder, self.kind = folder, kind
        self.file = f"{os.urandom(8).hex()}.der"
        openssl(folder, f"genpkey -algorithm ed25519 -outform DER -out {self.file}")
        initial = ord(kind[0]) - ord("a")
        public = openssl(folder, f"pkey -inform DER -in {self.file} -pubout -outform DER")[-32:]
        self.public = nkey_text(bytes([initial << 3]) + public)
        seed_prefix = (ord("s") - ord("a")) << 11 | initial << 6
        self.seed = nkey_text(seed_prefix.to_bytes(2, "big") + (folder / self.file).read_bytes()[-32:])

    def vouch_for(self, subject: "NKey", **claims: Any) -> str:
        """A JWT."""
        body = {
            "iss": self.public,
            "sub": subject.public,
            "nats": {"type": subject.kind, "version": 2} | claims,
        }
        text = ".".join(
            url_safe(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body)
        )
        (self.folder / "unsigned").write_text(text)
        signature = openssl(self.folder, f"pkeyutl -sign -rawin -keyform DER -inkey {self.file} -in unsigned")
        return f"{text}.{url_safe(signature)}"


def make_account(folder: Path) -> tuple[str, str]:
    """A server's configuration, and the credentials of a user whom it admits."""
    operator, account, user = (NKey(folder, kind) for kind in ("operator", "account", "user"))
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    account_jwt = operator.vouch_for(account, limits=unlimited | {"conn": -1})
    config = f'operator: "{operator.vouch_for(operator)}"\nresolver: MEMORY\n'
    config += f'resolver_preload: {{{account.public}: "{account_jwt}"}}\n'
    parts = {"NATS USER JWT": account.vouch_for(user, **unlimited), "USER NKEY SEED": user.seed}
    return config, "".join(
        f"-----BEGIN {name}-----\n{text}\n------END {name}------\n" for name, text in parts.items()
    )
