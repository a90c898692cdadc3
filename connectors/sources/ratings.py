"""School ratings, from a CSV file that the operator supplies. It makes no call."""

import asyncio
import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from connectors.cells import counted, words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import Name, Options, WholePath
from connectors.readers.text import decode
from connectors.records import District, Fact, Harvest
from connectors.source import Source
from connectors.target import Target

MAX_FILE_MB = 50
_TOPIC = "school ratings"
_SEPARATORS = ",;\t"
# Words that one list puts in a district's name, and another leaves out.
_DISTRICT_WORDS = re.compile(r"\b(public|schools?|district|unified|independent|i?sd|usd|no)\b")
_NO_RATING = ("", "-", "--", "n/a", "na", "nr", "none", "null", "*")


class RatingColumns(Options):
    """The file's own column names, in any case. Only the first two must be in it."""

    school: Name = "school"
    rating: Name = "rating"
    district: str = "district"
    nces: str = "nces"  # a school's 12-digit NCES number, which begins with its district's
    zip: str = "zip"
    year: str = "year"


class RatingOptions(Options):
    path: WholePath
    rated_by: Name
    scale: str = ""  # follows each rating, such as "out of 10"
    fields: RatingColumns = RatingColumns()
    limit: int = Field(10, ge=1, le=50)


@dataclass(frozen=True, slots=True)
class _Rating:
    school: str
    rating: str
    district: str
    nces: str
    zip: str
    year: str

    def is_in(self, district: District) -> bool:
        if self.nces:
            return self.nces.zfill(12).startswith(district.code)
        return bool(self.district) and _plain(self.district) == _plain(district.name)


class Ratings(Source[RatingOptions]):
    name = "ratings"
    tier = 2
    gives = "school ratings, from your own file"
    topics = (_TOPIC,)
    options_type = RatingOptions

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.credit = self.options.rated_by

    async def fetch(self, client: Client, target: Target) -> Harvest:
        zip_code = target.home.zip if target.home else None
        if not (target.districts or zip_code):
            text = "This home has no known school district or ZIP code to find ratings by."
            return Harvest.of(Fact(_TOPIC, "summary", text))
        ratings = await asyncio.to_thread(self._read)
        where, found = _of_home(ratings, target.districts, zip_code)
        shown = found[: self.options.limit]
        summary = f"The ratings on file cover {counted(len(found), 'school')} in {where}."
        if len(shown) < len(found):
            summary += f" These are {len(shown)} of them."
        if found:
            summary += " They do not show which school serves this address."
        facts = [self._fact(number, rating) for number, rating in enumerate(shown)]
        return Harvest.of(Fact(_TOPIC, "summary", summary), *facts)

    async def probe(self, client: Client) -> None:
        await asyncio.to_thread(self._read)

    def _fact(self, number: int, rating: _Rating) -> Fact:
        score = f"{rating.rating} {self.options.scale}".strip()
        when = f" for {rating.year}" if rating.year else ""
        return Fact(_TOPIC, f"school-{number}", f"{rating.school} is rated {score}{when}.")

    def _read(self) -> list[_Rating]:
        """Read each school's latest rating."""
        columns = {field: name.casefold() for field, name in self.options.fields}
        header, *lines = _lines(Path(self.options.path))
        names = [name.strip().casefold() for name in header]
        for field in ("school", "rating"):
            if columns[field] not in names:
                raise SourceFailed(
                    f"The ratings file has no column {columns[field]!r}. Set `fields.{field}`."
                )
        if not {columns["district"], columns["nces"], columns["zip"]} & set(filter(None, names)):
            raise SourceFailed(
                "The ratings file has no column of districts, NCES numbers or ZIP codes, so its "
                "schools cannot be matched to a home. Add one, or name it in `fields`."
            )
        ratings = []
        for line in lines:
            row = dict(zip(names, line, strict=False))
            row.pop("", None)
            cells = {field: (words(row.get(name)) or "")[:120] for field, name in columns.items()}
            if cells["school"] and cells["rating"].casefold() not in _NO_RATING:
                ratings.append(_Rating(**cells))
        ratings.sort(key=lambda each: each.year)
        latest = {(each.school, each.district, each.nces, each.zip): each for each in ratings}
        return list(latest.values())


def _lines(path: Path) -> list[list[str]]:
    try:
        if path.stat().st_size > MAX_FILE_MB * 2**20:
            raise SourceFailed(f"The ratings file is over {MAX_FILE_MB} MB. Keep only your state.")
        text = decode(path.read_bytes()).strip()
        separator = max(_SEPARATORS, key=text.partition("\n")[0].count)
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)) or [[]]
    except OSError as error:
        raise SourceFailed(f"{path} cannot be read ({error.strerror}). Check `path`.") from None
    except csv.Error:
        raise SourceFailed(f"{path} is not a CSV file. Save it as one.") from None


def _of_home(
    ratings: Sequence[_Rating], districts: Sequence[District], zip_code: str | None
) -> tuple[str, list[_Rating]]:
    """Choose the schools of a home's district, its own ZIP's first; or else those of its ZIP."""

    def is_in_zip(rating: _Rating) -> bool:
        return rating.zip.partition("-")[0].zfill(5) == zip_code

    in_district = [each for each in ratings if any(map(each.is_in, districts))]
    if in_district or not zip_code:
        in_district.sort(key=lambda each: (not is_in_zip(each), each.school))
        return "this home's district", in_district
    return f"ZIP {zip_code}", sorted(filter(is_in_zip, ratings), key=lambda each: each.school)


def _plain(district: str) -> list[str]:
    return re.findall(r"\w+", _DISTRICT_WORDS.sub("", district.casefold()))
