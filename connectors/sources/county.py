"""The assessor's record of one property, from a county's Tyler EagleWeb site."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from bs4 import BeautifulSoup, Tag
from pydantic import Field

from connectors.errors import Blocked, SourceFailed
from connectors.hosts import is_own
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.records import Fact, Harvest, Sale
from connectors.reply import Reply
from connectors.services import eagleweb
from connectors.services.pages import link, parse, text_of
from connectors.source import Source
from connectors.streets import Street
from connectors.target import Target

MAX_DETAIL_PAGES = 3
MAX_TRANSFERS = 10
_ACCOUNT = re.compile(r"accountNum=(R\w+)")
_DETAIL = re.compile(r"resid|building|improve|land", re.IGNORECASE)
_DETAIL_READERS = {"building": eagleweb.building, "land": eagleweb.land, "tax": eagleweb.tax}
_NOT_AN_ACCOUNT = "it is not an EagleWeb account page"
_NOTHING_TO_ASK_BY = (
    "This home has no parcel number or house number, so the assessor could not be asked."
)
_VALUE_UNREAD = "The assessor has an account for this property, but its value could not be read."
_NO_TRANSFERS = "The assessor's page lists no transfers, though older ones may not be online."
_TRANSFERS_UNREAD = (
    "The sale history on the assessor's page was not parsed. "
    "That does not mean there were no sales."
)


class CountyOptions(Options):
    url: BaseAddress
    doc_types: int = Field(4, ge=1)  # the search form's `docTypeTotal`, which differs by county


class County(Source[CountyOptions]):
    name = "county"
    tier = 2
    gives = "the assessor's record"
    topics = ("county",)
    credit = "County assessor"
    options_type = CountyOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        parcel = _plain(target.parcel_number or "")
        street = Street.of(target.home.address if target.home else None)
        house = street.house_pattern if street else None
        if parcel:
            search = {"ParcelNumberID": parcel}
        elif street and street.number:
            name = street.bare_name.upper()
            search = {"SitusIDHouseNumber": street.number, "SitusIDStreetName": name}
        else:
            return _only(_NOTHING_TO_ASK_BY)

        await self._sign_in(client)
        reply, page = await self._search(client, search)
        if not page.select_one(".accountSummary"):
            accounts = _accounts(reply, page, None if parcel else house)
            if len(accounts) != 1:
                found = "several accounts" if accounts else "no account"
                return _not_shown(f"{found} for this home")
            reply = await client.get(self._account_url(accounts[0]))
            page = await _opened(reply)
        summary = page.select_one(".accountSummary")
        if summary is None:
            raise reply.unparsed(_NOT_AN_ACCOUNT)
        # A search matches by prefix, so a lone result may be a neighbor.
        if _is_another(reply, summary, parcel, house):
            return _not_shown("only another property")
        return await self._record(client, target, reply, page, summary)

    async def probe(self, client: Client) -> None:
        await self._sign_in(client)
        reply, page = await self._search(client, {"ParcelNumberID": "999999999999"})
        if not page.select_one(".accountSummary"):
            _accounts(reply, page, None)

    async def _sign_in(self, client: Client) -> None:
        """Sign in as the public guest that the site's own button offers."""
        await client.get(f"{self.options.url}/web/")
        await client.post(
            f"{self.options.url}/web/loginPOST.jsp", form={"submit": "Login", "guest": "true"}
        )

    async def _search(
        self, client: Client, fields: Mapping[str, str]
    ) -> tuple[Reply, BeautifulSoup]:
        form = {"AllTypes": "ALL", "docTypeTotal": str(self.options.doc_types), **fields}
        reply = await client.post(f"{self.options.url}/taxweb/results.jsp", form=form)
        return reply, await _opened(reply)

    def _account_url(self, account: str) -> str:
        return f"{self.options.url}/taxweb/account.jsp?{urlencode({'accountNum': account})}"

    async def _record(
        self, client: Client, target: Target, reply: Reply, page: Tag, summary: Tag
    ) -> Harvest:
        transfers = eagleweb.transfers(page)
        said = {"account": eagleweb.valuation(summary) or _VALUE_UNREAD}
        if transfers is None:
            said["transfers"] = _TRANSFERS_UNREAD
        elif not transfers:
            said["transfers"] = _NO_TRANSFERS
        details, warnings = await self._details(client, reply, page)
        said |= details

        # The reply's own address can hold a session id.
        account = _ACCOUNT.search(f"{reply.url} {page.select_one('#left_column')}")
        cited = self._account_url(account[1]) if account else None
        facts = {key: Fact("county", key, text, url=cited) for key, text in said.items()}
        sales = []
        home = target.home
        for transfer in (transfers or [])[:MAX_TRANSFERS]:
            fact = _transfer_fact(transfer, cited)
            facts[fact.key] = fact
            if home and transfer.price > 0:
                sales.append(Sale(home.key, transfer.day, transfer.price, caveat=transfer.caveat))
        return Harvest(
            listings=(home,) if home and sales else (),
            sales=tuple(sales),
            facts=tuple(facts.values()),
            warnings=tuple(warnings),
        )

    async def _details(
        self, client: Client, reply: Reply, page: Tag
    ) -> tuple[dict[str, str], list[str]]:
        """Read an account's other pages. Give their sentences by key, and warnings."""
        said: dict[str, str] = {}
        warnings = []
        for url in self._detail_links(reply, page):
            try:
                detail = await _opened(await client.get(url))
            except SourceFailed as error:
                warnings.append(f"One of the assessor's detail pages is missing: {error}")
                if isinstance(error, Blocked):
                    break
                continue
            for key, read in _DETAIL_READERS.items():
                if text := read(detail):
                    said.setdefault(key, text)
        return said, warnings

    def _detail_links(self, reply: Reply, page: Tag) -> list[str]:
        labels = {}
        for anchor in page.select("#left_column a[href]"):
            url = link(reply.url, str(anchor["href"]))
            if url and is_own(url, [self.options.url]):
                labels[url] = text_of(anchor)
        documents = [url for url in labels if "doc=" in url]
        likeliest = [url for url in documents if _DETAIL.search(labels[url])] or documents
        taxes = [url for url, label in labels.items() if "tax history" in label.lower()]
        return likeliest[:MAX_DETAIL_PAGES] + taxes[:1]


def _is_another(reply: Reply, summary: Tag, parcel: str, house: re.Pattern[str] | None) -> bool:
    """Say whether an account is for another property than the one that was searched for."""
    if parcel:
        number = eagleweb.labeled(summary, "parcel")
        return number is not None and _plain(number.value) != parcel
    address = eagleweb.labeled(summary, "situs.*address|^situs$")
    if address is None:
        raise reply.unparsed(_NOT_AN_ACCOUNT)
    return not (house and house.search(address.value))


async def _opened(reply: Reply) -> BeautifulSoup:
    page = await parse(reply.text)
    if "login" in reply.response.url.path.lower() or page.select_one("form[action*=loginPOST]"):
        raise SourceFailed(
            f"{reply.host} sent the guest back to its login page. "
            "Check that it allows public access."
        )
    if "unable to complete your request" in text_of(page).lower():
        raise SourceFailed(f"{reply.host} was unable to complete the request. Try again later.")
    return page


def _accounts(reply: Reply, page: Tag, house: re.Pattern[str] | None) -> list[str]:
    """List the results' real-property accounts: only those with the address, if any has it."""
    rows = page.select("#searchResultsTable .tableRow1, #searchResultsTable .tableRow2")
    if not rows and not re.search(r"Showing 0\b", text_of(page)):
        raise reply.unparsed("it is not an EagleWeb results page")
    chosen = [row for row in rows if house and house.search(text_of(row))] or rows
    matches = [_ACCOUNT.search(str(row)) for row in chosen]
    return list(dict.fromkeys(match[1] for match in matches if match))


def _transfer_fact(transfer: eagleweb.Transfer, url: str | None) -> Fact:
    price = f"for ${transfer.price:,}" if transfer.price else "with no price recorded"
    deed = f", by {transfer.deed}" if transfer.deed else ""
    text = f"Transferred on {transfer.day} {price}{deed}."
    if transfer.caveat:
        text += " That may not have been an open-market sale."
    return Fact("county", f"transfer-{transfer.day}-{transfer.price}", text, transfer.day, url)


def _plain(parcel: str) -> str:
    return re.sub(r"[\W_]", "", parcel).upper()


def _only(text: str) -> Harvest:
    return Harvest.of(Fact("county", "account", text))


def _not_shown(found: str) -> Harvest:
    return _only(f"The assessor's search found {found}, so no record is shown.")
