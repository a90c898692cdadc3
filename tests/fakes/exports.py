"""Made-up export files, with real formats' headers."""

import csv
import math
import random
from datetime import date, timedelta

AREAS = {"Old Town": -0.15, "Riverside": 0.0, "Hilltop": 0.25}
REDFIN = (
    "SALE TYPE,SOLD DATE,PROPERTY TYPE,ADDRESS,CITY,STATE OR PROVINCE,ZIP OR POSTAL CODE,PRICE,BEDS,BATHS,LOCATION,"
    "SQUARE FEET,LOT SIZE,YEAR BUILT,DAYS ON MARKET,STATUS,URL (SEE THE SITE FOR INFO ON PRICING),LATITUDE,LONGITUDE"
)


def homes(count, seed=1, prefix="h"):
    """Houses whose price follows their size, lot, age and area."""
    dice = random.Random(seed)
    for number in range(1, count + 1):
        area = dice.choice(list(AREAS))
        sqft = dice.randrange(900, 3200, 10)
        lot = dice.randrange(4000, 40000, 100)
        built = dice.randrange(1920, 2020)
        worth = (
            300_000
            * (sqft / 1800) ** 0.7
            * (lot / 12000) ** 0.1
            * math.exp(AREAS[area] + (built - 1970) / 500)
        )
        yield {
            "id": f"{prefix}{number}",
            "address": f"{number} {prefix.upper()}{seed} Orchard Rd",
            "zip": "81428",
            "neighborhood": area,
            "type": "house",
            "beds": max(1, round(sqft / 600)),
            "baths": max(1, round(sqft / 900)),
            "sqft": sqft,
            "lot_sqft": lot,
            "year_built": built,
            "lat": round(38.86 + AREAS[area] / 10 + dice.uniform(-0.005, 0.005), 5),
            "lon": round(-107.59 + dice.uniform(-0.01, 0.01), 5),
            "price": int(round(worth * math.exp(dice.gauss(0, 0.05)), -2)),
        }


def sold(count, until=date(2026, 5, 20), seed=1):
    dice = random.Random(seed)
    return [
        home | {"sale_date": until - timedelta(dice.randrange(360))}
        for home in homes(count, seed, "s")
    ]


def for_sale(count, seed=2):
    return list(homes(count, seed))


def write(path, rows):
    """A plain CSV."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_redfin(path, rows):
    """The same rows as a Redfin download. Each home's id is 9000 plus the number in its own."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(REDFIN.split(","))
        for row in rows:
            day = row.get("sale_date")
            url = f"https://www.redfin.example/CO/Paonia/x/home/{9000 + int(row['id'][1:])}"
            head = ["PAST SALE", f"{day:%B}-{day.day}-{day.year}"] if day else ["MLS Listing", ""]
            place = ["Single Family Residential", row["address"], "Paonia", "CO", row["zip"]]
            facts = [
                row[name]
                for name in (
                    "price",
                    "beds",
                    "baths",
                    "neighborhood",
                    "sqft",
                    "lot_sqft",
                    "year_built",
                )
            ]
            writer.writerow(
                [
                    *head,
                    *place,
                    *facts,
                    "",
                    "Sold" if day else "Active",
                    url,
                    row["lat"],
                    row["lon"],
                ]
            )
    return path
