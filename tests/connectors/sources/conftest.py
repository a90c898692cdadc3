from datetime import date

import pytest

from connectors.http import Client
from connectors.records import Listing
from connectors.target import Target
from tests.fakes.web import serve


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("BRIGHTDATA", "CENSUS", "CDSS", "GOOGLE_MAPS", "RENTCAST"):
        monkeypatch.delenv(f"{name}_API_KEY", raising=False)


@pytest.fixture
def web():
    with serve() as web:
        yield web


@pytest.fixture
def elsewhere():
    """A host that is not the source's own."""
    with serve() as web:
        yield web


@pytest.fixture
async def client():
    async with Client(retries=0, per_host_seconds=0) as client:
        yield client


@pytest.fixture
def target():
    home = Listing(
        "h1",
        "for_sale",
        address="100 Orchard Ave",
        zip="81428",
        lat=38.87,
        lon=-107.6,
        parcel="5000001",
    )
    return Target(date(2026, 4, 20), zips=("81428",), home=home)


@pytest.fixture
def samples(shared):
    return shared / "sources" / "samples"


@pytest.fixture
def said(client, target):
    """Fetches from a source, and gives its facts' sentences by key."""

    async def fetch(source, about=target):
        return {fact.key: fact.text for fact in (await source.fetch(client, about)).facts}

    return fetch
