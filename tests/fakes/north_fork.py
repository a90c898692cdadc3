"""Every source of the north-fork preset, served on loopback.

The replies are made up from each service's documented shape. Given `shared`, the first three listings and the town's
agenda are the recorded ones. Everything is on one port, so a client should have `per_host_seconds=0`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from connectors.presets import PRESETS
from tests.fakes import north_fork_replies as replies
from tests.fakes.web import Request, Response, Web, serve

PRESET = PRESETS["north-fork"]


class NorthFork:
    def __init__(self, web: Web, shared: Path | None) -> None:
        self.web = web
        self.options = _options(web.url)
        self.env = {
            name: f"dummy-{name.lower()}"
            for name in ("BRIGHTDATA_API_KEY", "CENSUS_API_KEY", "CDSS_API_KEY")
        }
        self.calls: Counter[str] = Counter()
        self.listings = 3
        self.parcels = 25  # the nth parcel is the nth listing's
        self.today = date.today()  # the date of the news
        self.starts_with_an_empty_page = False  # where a service says if there is a next one
        self._failing: dict[str, int] = {}
        self._recorded: list[dict[str, Any]] = []
        self._agenda = replies.pdf(
            "Town Board Agenda", "1) Ordinance on short-term rentals", "2) Water tap moratorium"
        )
        if shared:
            samples = shared / "sources" / "samples"
            self._recorded = json.loads(
                (samples / "brightdata_zillow_paonia_snapshot.json").read_bytes()
            )
            self._agenda = (samples / "paonia_agenda_2026-04-14.pdf").read_bytes()
        for source in self.options.keys() - {"mentions"}:
            web.on(f"/{source}/", partial(self.answer, source))

    def fail(self, source: str, status: int) -> None:
        self._failing[source] = status

    def mend(self, source: str) -> None:
        self._failing.pop(source, None)

    def answer(self, source: str, request: Request) -> Any:
        self.calls[source] += 1
        if source in self._failing:
            return Response(b"made to fail", self._failing[source], {"Retry-After": "0"})
        return getattr(self, f"_{source}")(request)

    def _next_page(self, request: Request) -> str | None:
        if not self.starts_with_an_empty_page or "page" in request.query:
            return None
        return f"{self.web.url}{request.path}?{urlencode(request.query | {'page': 2})}"

    def _home(self, n: int) -> dict[str, Any]:
        return self._recorded[n] if n < len(self._recorded) else replies.listing(n, PRESET.zips)

    def _zillow(self, request: Request) -> Any:
        if request.path.endswith("/trigger"):
            return {"snapshot_id": "s_madeup"}
        if request.path.endswith("/snapshots"):
            return []
        if "/progress/" in request.path:
            return {
                "snapshot_id": "s_madeup",
                "status": "ready",
                "records": self.listings,
                "errors": 0,
            }
        size = int(request.query.get("batch_size", self.listings))
        start = (int(request.query.get("part", 1)) - 1) * size
        return [self._home(n) for n in range(self.listings)[start : start + size]]

    def _parcels(self, request: Request) -> Any:
        if "returnCountOnly" in request.query:
            return {"count": self.parcels}
        start = int(request.query.get("resultOffset", 0))
        end = start + min(2000, int(request.query["resultRecordCount"]))
        features = [replies.parcel(n, self._home(n)) for n in range(self.parcels)[start:end]]
        return {"features": features, "exceededTransferLimit": end < self.parcels}

    def _news(self, request: Request) -> Any:
        paper = int(request.path.rpartition("/")[2])
        title, summary = replies.HEADLINES[paper]
        return replies.feed(
            (title, f"{self.web.url}/news/{paper}/article_{paper}.html", self.today, summary)
        )

    def _civic(self, request: Request) -> Any:
        if request.path.endswith("/Events"):
            if link := self._next_page(request):
                return {"value": [], "@odata.nextLink": link}
            day = _within(
                *map(date.fromisoformat, re.findall(r"\d{4}-\d\d-\d\d", request.query["$filter"]))
            )
            return {"value": [replies.event(1, day, Agenda=101)]}
        if "GetMeetingFileStream" in request.path:
            return self._agenda
        if request.path.endswith("/Search/"):
            span = (
                datetime.strptime(request.query[end], "%m/%d/%Y").date()
                for end in ("startDate", "endDate")
            )
            return replies.agenda_center("/civic/delta/AgendaCenter", _within(*span))
        if "/ViewFile/" in request.path:
            return replies.pdf(
                "Board of County Commissioners", "1) Paving contract for Black Bridge Road"
            )
        if request.path.endswith(".pdf"):
            return replies.pdf(
                "Town Council Minutes", "The council approved a subdivision of twelve lots."
            )
        return '<h1>Agendas and minutes</h1><a href="files/council-minutes.pdf">Council minutes</a>'

    def _schools(self, request: Request) -> Any:
        if "returnCountOnly" in request.query:
            return {"count": 1}
        if request.path.endswith("/query"):
            return replies.features(
                {"NAME": "Mesa View K-8", "LEAID": "0899999", "NCESSCH": "089999900001"}
            )
        if link := self._next_page(request):
            return {"count": 1, "next": link, "results": []}
        school = {
            "ncessch": "089999900001",
            "school_level": 1,
            "enrollment": 212,
            "teachers_fte": 14.5,
        }
        return {"count": 1, "next": None, "results": [school]}

    def _census(self, request: Request) -> Any:
        return replies.acs(request)

    def _permits(self, request: Request) -> Any:
        return replies.permit_file(request.path)

    def _county(self, request: Request) -> Any:
        if request.path.endswith("/web/"):
            return Response(
                "<p>Welcome</p>", headers={"Set-Cookie": "JSESSIONID=madeup; Path=/county"}
            )
        if request.path.endswith("loginPOST.jsp"):
            return "<p>Search</p>"
        if "JSESSIONID=madeup" not in request.headers.get("Cookie", ""):
            return '<form action="loginPOST.jsp"></form>'
        if request.path.endswith("results.jsp"):
            parcel = request.form.get("ParcelNumberID")
            return replies.search_results(*([(f"R{parcel}", "")] if parcel else []))
        if "doc" in request.query:
            return replies.BUILDING
        return (
            replies.TAXES
            if "tax.jsp" in request.path
            else replies.account(request.query["accountNum"][1:])
        )

    def _water(self, request: Request) -> Any:
        pages = 2 if self.starts_with_an_empty_page else 1
        if int(request.query["pageIndex"]) < pages:
            return replies.cdss(pages=pages)
        here = (float(request.query["latitude"]), float(request.query["longitude"]))
        row = (
            replies.well
            if "well" in request.path
            else replies.ditch
            if "struct" in request.path
            else replies.right
        )
        return replies.cdss(row(*here), pages=pages)

    def _maps(self, request: Request) -> Any:
        if "/table/" in request.path:
            points = range(request.path.count(";") + 1)
            return {
                "code": "Ok",
                "durations": [[n * 480 for n in points]],
                "distances": [[n * 8000 for n in points]],
            }
        store = {
            "lat": 38.87,
            "lon": -107.59,
            "tags": {"shop": "supermarket", "name": "Valley Grocer"},
        }
        return {"elements": [store]}

    def _flood(self, request: Request) -> Any:
        if "/3/" in request.path:
            return replies.features({"FIRM_PAN": "08029C0000X", "EFF_DATE": 1282262400000})
        return replies.features(
            {"FLD_ZONE": "X", "ZONE_SUBTY": "AREA OF MINIMAL FLOOD HAZARD", "SFHA_TF": "F"}
        )

    def _wildfire(self, request: Request) -> Any:
        if request.path.endswith("/identify"):
            return {"value": "3"}
        return replies.features({"WFIR_RISKR": "Relatively High", "NRI_VER": "December 2025"})

    def _soils(self, request: Request) -> Any:
        return replies.SOIL


def _within(start: date, end: date) -> date:
    """A meeting in the span asked for: in the default span, a few days ago."""
    return max(start, end - timedelta(35))


def _options(url: str) -> dict[str, dict[str, Any]]:
    feeds = [
        {**feed, "url": f"{url}/news/{n}"} for n, feed in enumerate(PRESET.sources["news"]["feeds"])
    ]
    paonia, delta, hotchkiss = PRESET.sources["civic"]["towns"]
    towns = [
        {**paonia, "url": f"{url}/civic/paonia/v1", "portal_url": f"{url}/civic/portal"},
        {**delta, "url": f"{url}/civic/delta/AgendaCenter"},
        {**hotchkiss, "url": f"{url}/civic/hotchkiss/"},
    ]
    addresses = {
        **dict.fromkeys(
            ("parcels", "zillow", "census", "permits", "county", "water", "flood", "soils"),
            ("url",),
        ),
        "schools": ("locations_url", "directory_url"),
        "maps": ("osrm_url", "overpass_url", "geocode_url", "routes_url", "places_url"),
        "wildfire": ("hazard_url", "risk_url"),
    }
    others: dict[str, Any] = {
        "zillow": {"poll_seconds": 0},
        "news": {"feeds": feeds},
        "civic": {"towns": towns},
    }
    return {
        source: {
            **preset,
            **{option: f"{url}/{source}/{option}" for option in addresses.get(source, ())},
            **others.get(source, {}),
        }
        for source, preset in PRESET.sources.items()
    }


@contextmanager
def north_fork(shared: Path | None = None) -> Iterator[NorthFork]:
    with serve() as web:
        yield NorthFork(web, shared)
