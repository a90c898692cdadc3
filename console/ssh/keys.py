"""Key files: the public keys that an operator allows, and this home's own host key."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncssh

from agents.errors import BadInput, HomeZeroError

HOST_KEY = "ssh_host_key"
MAX_KEY_BYTES = 20_000


def read_public(path: Path) -> tuple[str, str]:
    """The key's fingerprint, as `ssh-keygen -l` prints it, and its comment."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_KEY_BYTES + 1)
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {error.strerror}. Give a public key, such as id_ed25519.pub."
        ) from None
    if b"PRIVATE KEY" in data:
        raise BadInput(
            f"{path} is a private key, which should stay with its owner. Give the .pub file beside it."
        )
    lines = [
        line
        for line in data.removeprefix(b"\xef\xbb\xbf").strip().splitlines()
        if line.strip()[:1] not in b"#"
    ]
    if sum(line.startswith((b"ssh-", b"ecdsa-", b"sk-")) for line in lines) > 1:
        raise BadInput(f"{path} holds several keys. Allow each from a file of its own.")
    try:
        key = asyncssh.import_public_key(b"\n".join(lines) if len(data) <= MAX_KEY_BYTES else b"")
    except ValueError:
        raise BadInput(
            f"{path} is not an OpenSSH public key. `ssh-keygen -t ed25519` makes one."
        ) from None
    return key.get_fingerprint(), (key.get_comment_bytes() or b"").decode(errors="replace")


def host_key(root: Path) -> asyncssh.SSHKey:
    """Made once and kept, so that clients go on knowing this server."""
    path = root / HOST_KEY
    if not path.exists():
        root.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Linked into place whole: a crash leaves no half key, and of two daemons that start together one wins.
        with tempfile.NamedTemporaryFile(dir=root) as file, suppress(FileExistsError):
            file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            file.flush()
            os.fsync(file.fileno())
            os.link(file.name, path)
    try:
        return asyncssh.import_private_key(path.read_bytes())
    except ValueError:
        raise HomeZeroError(
            f"The host key {path} is damaged. Put a copy back, or delete it: clients will then warn of a new key."
        ) from None
