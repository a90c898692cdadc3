"""The assessor's record of one property, from a county's Tyler EagleWeb site."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

from bs4 import BeautifulSoup, Tag
from pydantic import Field

from connectors.errors import Blocked, SourceFailed
from connectors.hosts import is_own
from connectors.http import Client
from connectors.records import Fact, Harvest, Sale
from connectors.reply import Reply
from connectors.source import Target
from connectors.sources import eagleweb
from connectors.sources.base import Base, Connector, Options
from connectors.sources.pages import link, parse, text_of
from connectors.sources.streets import Street

MAX_DETAIL_PAGES = 3
MAX_TRANSFERS = 10
_ACCOUNT = re.compile(r"accountNum=(R\w+)")
_DETAIL = re.compile(r"resid|building|improve|land", re.IGNORECASE)


class CountyOptions(Options):
    url: Base
    doc_types: int = Field(4, ge=1)  # the search form's `docTypeTotal`, which differs by county


class County(Connector[CountyOptions]):
    name = "county"
    tier = 2
    topics = ("county",)
    credit = "County assessor"
    shape = CountyOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        home = target.home
        parcel = _plain(
            (target.parcel.key if target.parcel else None) or (home.parcel if home else None) or ""
        )
        street = Street.of(home.address if home else None)
        house = street.house_pattern if street else None
        if parcel:
            search = {"ParcelNumberID": parcel}
        elif street and street.number:
            search = {
                "SitusIDHouseNumber": street.number,
                "SitusIDStreetName": street.bare_name.upper(),
            }
        else:
            return _only(
                "This home has no parcel number or house number, so the assessor could not be asked."
            )

        await self._sign_in(client)
        reply, page = await self._search(client, search)
        if not page.select_one(".accountSummary"):
            accounts = _accounts(reply, page, None if parcel else house)
            if len(accounts) != 1:
                found = "several accounts" if accounts else "no account"
                return _only(
                    f"The assessor's search found {found} for this home, so no record is shown."
                )
            reply = await client.get(self._account_url(accounts[0]))
            page = await _opened(reply)
        summary = page.select_one(".accountSummary")
        label = (
            eagleweb.labelled(summary, "parcel" if parcel else "situs.*address|^situs$")
            if summary
            else None
        )
        if summary is None or (label is None and not parcel):
            raise reply.unparsed("it is not an EagleWeb account page")
        # A search matches by prefix, so a lone result may be a neighbour.
        if label and not (
            _plain(label[1]) == parcel if parcel else house and house.search(label[1])
        ):
            return _only(
                "The assessor's search found only another property, so no record is shown."
            )
        return await self._record(client, target, reply, page, summary)

    async def probe(self, client: Client) -> None:
        await self._sign_in(client)
        reply, page = await self._search(client, {"ParcelNumberID": "999999999999"})
        if not page.select_one(".accountSummary"):
            _accounts(reply, page, None)

    async def _sign_in(self, client: Client) -> None:
        """As the public guest that the site's own button offers."""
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
        value = eagleweb.valuation(summary)
        transfers = eagleweb.transfers(page)
        said = {
            "account": value
            or "The assessor has an account for this property, but its value could not be read."
        }
        if not transfers:
            said["transfers"] = (
                "The assessor's page lists no transfers, though older ones may not be online."
                if transfers is not None
                else "The sale history on the assessor's page was not parsed. That does not mean there were no sales."
            )
        warnings = []
        for url in self._side_links(reply, page):
            try:
                detail = await _opened(await client.get(url))
            except SourceFailed as error:
                warnings.append(f"One of the assessor's detail pages is missing: {error}")
                if isinstance(error, Blocked):
                    break
                continue
            for key, read in (
                ("building", eagleweb.building),
                ("land", eagleweb.land),
                ("tax", eagleweb.tax),
            ):
                if text := read(detail):
                    said.setdefault(key, text)

        # The reply's own address can hold a session id.
        account = _ACCOUNT.search(f"{reply.url} {page.select_one('#left_column')}")
        cited = self._account_url(account[1]) if account else None
        facts = [Fact("county", key, text, url=cited) for key, text in said.items()]
        recent = (transfers or [])[:MAX_TRANSFERS]
        facts += {
            f.key: f for f in (_transfer_fact(transfer, cited) for transfer in recent)
        }.values()
        home = target.home
        sales = (
            tuple(Sale(home.key, t.day, t.price, caveat=t.caveat) for t in recent if t.price > 0)
            if home
            else ()
        )
        listings = (home,) if home and sales else ()
        return Harvest(listings=listings, sales=sales, facts=tuple(facts), warnings=tuple(warnings))

    def _side_links(self, reply: Reply, page: Tag) -> Iterator[str]:
        links = {
            url: text_of(anchor)
            for anchor in page.select("#left_column a[href]")
            if (url := link(reply.url, str(anchor["href"]))) and is_own(url, [self.options.url])
        }
        documents = [url for url in links if "doc=" in url]
        yield from ([url for url in documents if _DETAIL.search(links[url])] or documents)[
            :MAX_DETAIL_PAGES
        ]
        yield from [url for url, label in links.items() if "tax history" in label.lower()][:1]


async def _opened(reply: Reply) -> BeautifulSoup:
    page = await parse(reply.text)
    if "login" in reply.response.url.path.lower() or page.select_one("form[action*=loginPOST]"):
        raise SourceFailed(
            f"{reply.host} sent the guest back to its login page. Check that it allows public access."
        )
    if "unable to complete your request" in text_of(page).lower():
        raise SourceFailed(f"{reply.host} was unable to complete the request. Try again later.")
    return page


def _accounts(reply: Reply, page: Tag, house: re.Pattern[str] | None) -> list[str]:
    """The real-property accounts among the results, narrowed to those that show the address if any does."""
    rows = page.select("#searchResultsTable .tableRow1, #searchResultsTable .tableRow2")
    if not rows and not re.search(r"Showing 0\b", text_of(page)):
        raise reply.unparsed("it is not an EagleWeb results page")
    chosen = [row for row in rows if house and house.search(text_of(row))] or rows
    return list(dict.fromkeys(match[1] for row in chosen if (match := _ACCOUNT.search(str(row)))))


def _transfer_fact(transfer: eagleweb.Transfer, url: str | None) -> Fact:
    price = f"for ${transfer.price:,}" if transfer.price else "with no price recorded"
    text = (
        f"Transferred on {transfer.day} {price}{f', by {transfer.deed}' if transfer.deed else ''}."
    )
    text += " That may not have been an open-market sale." if transfer.caveat else ""
    return Fact("county", f"transfer-{transfer.day}-{transfer.price}", text, transfer.day, url)


def _plain(parcel: str) -> str:
    return re.sub(r"[\W_]", "", parcel).upper()


def _only(text: str) -> Harvest:
    return Harvest(facts=(Fact("county", "account", text),))
