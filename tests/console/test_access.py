from dataclasses import replace

import asyncssh
import pytest

from agents.errors import BadInput, Forbidden, NotFound
from agents.fleet.action import Caller, Role
from agents.fleet.actions import access, runs, storage
from console.ssh import keys
from tests.harness import dump, homezero


async def test_a_token_is_stored_only_as_a_hash_and_works_until_revoked(world):
    made = await access.new_token(world.caller, Role.VIEWER, label="grafana")
    token = made.token
    stored = dump(world.fleet.root / "fleet.db")
    assert "grafana" in stored and token.removeprefix("hz_") not in stored
    caller = Caller.holding(await access.authenticate(world.fleet, "token", token), world.fleet)
    assert (caller.name, caller.role, caller.remote) == ("http:grafana", Role.VIEWER, True)
    proof = (await world.fleet.db.query("SELECT proof FROM credentials"))[0]["proof"]
    for kind, presented in [
        ("token", proof),
        ("ssh", proof),
        ("token", made.id),
        ("token", token + "x"),
    ]:
        assert (await access.authenticate(world.fleet, kind, presented)) is None
    await access.revoke(world.caller, "token", token)
    assert (await access.authenticate(world.fleet, "token", token)) is None
    with pytest.raises(NotFound) as error:
        await access.revoke(world.caller, "token", token)
    assert token not in str(error.value)


@pytest.mark.parametrize("role", [Role.VIEWER, Role.BUYER])
async def test_only_an_operator_grants_lists_or_revokes(world, role):
    made = await access.new_token(world.caller, Role.VIEWER)
    other = replace(world.caller, name="other", role=role)
    for attempt in (
        access.new_token(other, Role.OPERATOR),
        access.allow_key(other, "SHA256:x", Role.OPERATOR),
        access.credentials(other, "token"),
        access.revoke(other, "token", made.id),
    ):
        with pytest.raises(Forbidden):
            await attempt
    allowed = [row.allowed for row in await runs.audit(world.caller) if row.who == "other"]
    assert allowed == [False] * 4
    assert [each.id for each in await access.credentials(world.caller, "token")] == [made.id]


async def test_an_operator_from_afar_may_revoke_but_not_grant(world):
    made = await access.new_token(world.caller, Role.VIEWER)
    afar = replace(world.caller, remote=True)
    with pytest.raises(Forbidden):
        await access.new_token(afar, Role.OPERATOR)
    with pytest.raises(Forbidden):
        await access.allow_key(afar, "SHA256:x", Role.OPERATOR)
    await access.revoke(afar, "token", made.id)
    assert await access.credentials(afar, "token") == []


async def test_a_buyer_needs_an_advisor_and_goes_with_it(world):
    await world.market(sold=0, for_sale=0)
    await world.advisor()
    for role, agent in [
        (Role.BUYER, None),
        (Role.BUYER, "m"),
        (Role.BUYER, "nobody"),
        (Role.VIEWER, "a"),
    ]:
        with pytest.raises(BadInput):
            await access.new_token(world.caller, role, agent)
    made = await access.new_token(world.caller, Role.BUYER, "a")
    token = made.token
    credential = await access.authenticate(world.fleet, "token", token)
    assert (made.agent, credential.household) == ("advisor/a", (await world.status("a")).id)
    await storage.remove(world.caller, "a")
    assert (await access.authenticate(world.fleet, "token", token)) is None


async def test_allowing_a_key_again_changes_nothing_unless_the_grant_differs(world):
    first = await access.allow_key(world.caller, "SHA256:one", Role.OPERATOR, comment="ann@laptop")
    assert await access.allow_key(world.caller, "SHA256:one", Role.OPERATOR) == first
    demoted = await access.allow_key(world.caller, "SHA256:one", Role.VIEWER)
    assert (demoted.label, demoted.role) == ("ann@laptop", Role.VIEWER)
    assert (await access.by_id(world.fleet, first.id)) is None
    second = await access.allow_key(world.caller, "SHA256:two", Role.VIEWER, comment="ann@laptop")
    assert second.label == f"ann@laptop-{second.id}"
    with pytest.raises(BadInput, match="in use"):
        await access.allow_key(world.caller, "SHA256:three", Role.VIEWER, label="ann@laptop")


def test_what_is_not_one_public_key_is_refused(tmp_path):
    key = asyncssh.generate_private_key("ssh-ed25519")
    file = tmp_path / "key"
    for content, said in [
        (key.export_private_key(), "is a private key"),
        (key.export_public_key() * 2, "several keys"),
        (b"ssh-ed25519 AAAA", "not an OpenSSH public key"),
        (bytes(range(256)) * 1000, "not an OpenSSH public key"),
        (b"", "not an OpenSSH public key"),
    ]:
        file.write_bytes(content)
        with pytest.raises(BadInput, match=said):
            keys.read_public(file)


def test_the_commands(tmp_path):
    key = asyncssh.generate_private_key("ssh-ed25519", "ann")
    file = tmp_path / "key.pub"
    root = tmp_path / "home"
    key.write_public_key(file)
    homezero(root, "ssh", "allow", file, "--role", "viewer")
    (listed,) = homezero(root, "ssh", "list")
    assert (listed["label"], listed["role"], listed["fingerprint"]) == (
        "ann",
        "viewer",
        key.get_fingerprint(),
    )
    assert homezero(root, "ssh", "revoke", file) == listed
    made = homezero(root, "token", "new", "--role", "operator", "--label", "ci")
    (listed,) = homezero(root, "token", "list")
    assert (
        listed["id"] == made["id"]
        and listed["fingerprint"] is None
        and made["token"] not in str(listed)
    )
    assert homezero(root, "token", "revoke", "ci") == listed
