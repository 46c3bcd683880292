"""Generates the benchmark's archives."""

import csv
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

WORDS = (
    "harbour letter council ledger Bücher voyage cargo 茶叶 survey parish estate account  "
    "minutes drawing railway mill"
).split()
SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
VARIED_WORDS = list(
    dict.fromkeys("".join(random.Random(n).choices(SYLLABLES, k=2 + n % 3)) for n in range(70_000))
)[:50_000]
# As in a real language, the word of rank n comes a nth as often as the first.
FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(VARIED_WORDS) + 1)))
CONFIGURATION = """name: Benchmark
base_url: http://127.0.0.1/oai
repository_identifier: bench.example.org
admin_email: oai@example.org
"""


def records(
    count: int, stamps: int = 500, sets: int = 20, name: str = "r-{:07}"
) -> Iterator[tuple[str, str, list[str], dict[str, list[str]]]]:
    """About 1 KB each. A fifth of the sets are parents, and each record is in one of the others."""
    rng = random.Random(1)
    texts = [" ".join(rng.choices(WORDS, k=84)) for _ in range(200)]
    parents = sets // 5
    for number in range(count):
        leaf = rng.randrange(sets - parents)
        stamp = datetime(2015, 1, 1) + timedelta(
            seconds=number * stamps // count * (300_000_000 // stamps)
        )
        fields = {
            "title": [f"{' '.join(rng.choices(WORDS, k=6))} {number}"],
            "creator": rng.sample(WORDS, 2),
            "subject": rng.sample(WORDS, 3),
            "description": [rng.choice(texts)],
            "date": [str(1800 + number % 200)],
            "type": ["Text"],
            "identifier": [f"https://bench.example.org/items/{number}"],
            "language": ["eng"],
            "rights": ["http://rightsstatements.org/vocab/NKC/1.0/"],
        }
        yield (
            name.format(number),
            f"{stamp.isoformat()}Z",
            [f"fonds-{leaf % parents}:series-{leaf}"],
            fields,
        )


def varied(number: int) -> dict[str, list[str]]:
    """A real catalogue's many words, subjects and days, and its pictures."""
    rng = random.Random(number)

    def words(count: int) -> list[str]:
        return rng.choices(VARIED_WORDS, cum_weights=FREQUENCIES, k=count)

    return {
        "title": [" ".join(words(7))],
        "creator": [" ".join(words(2))],
        "subject": words(3),
        "description": [" ".join(words(70))],
        "date": [f"{datetime(1800, 1, 1) + timedelta(days=rng.randrange(73_000)):%Y-%m-%d}"],
        "coverage": words(1),
        "edm:preview": [f"https://bench.example.org/pictures/small/{number}.jpg"],
        "edm:isShownBy": [f"https://bench.example.org/pictures/full/{number}.jpg"],
    }


def begin(folder: Path, more: str = "") -> None:
    folder.mkdir(parents=True)
    (folder / "oai-static.yaml").write_text(CONFIGURATION + more)


def as_yaml(
    folder: Path,
    count: int,
    stamps: int = 500,
    sets: int = 20,
    name: str = "r-{:07}",
    is_varied: bool = False,
) -> None:
    begin(folder)
    for number, (identifier, stamp, specs, fields) in enumerate(records(count, stamps, sets, name)):
        if number % 1000 == 0:
            (box := folder / f"box-{number // 1000}").mkdir()
        if is_varied:
            fields |= varied(number)
        values = "".join(
            f"{key}: {texts[0] if len(texts) == 1 else '[' + ', '.join(texts) + ']'}\n"
            for key, texts in fields.items()
        )
        (box / f"{number}.yaml").write_text(
            f'id: {identifier}\nsets: ["{specs[0]}"]\ndatestamp: {stamp}\n{values}'
        )


def edit(folder: Path) -> None:
    """Gives an old record a title that it has not had."""
    record = folder / "box-0/150.yaml"
    record.write_text(record.read_text().replace("title: ", "title: Edited "))


def add(folder: Path) -> None:
    """Puts a new record among the old ones."""
    text = (folder / "box-0/150.yaml").read_text()
    (folder / "box-0/new.yaml").write_text(text.replace("\nsets:", "a\nsets:"))


def as_full_pages(folder: Path) -> None:
    """German and Chinese, so long that each page ends at its limit of bytes."""
    begin(folder)
    text = "Übersicht über die Bücher der Hafenbehörde. 福州茶叶贸易的账簿与书信。" * 110
    rows = (f"- {{id: {number}, title: t, description: {text}}}\n" for number in range(300))
    (folder / "all.yaml").write_text("".join(rows))


def as_csv(folder: Path, count: int) -> None:
    begin(folder, 'sources: [{files: "*.csv", separator: ";"}]\n')
    with (folder / "all.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        for number, (name, stamp, sets, fields) in enumerate(records(count)):
            sheet.writerows(
                [["id", "datestamp", "sets", *fields]] * (number == 0)
                + [[name, stamp, *sets, *map("; ".join, fields.values())]]
            )


def as_tei(folder: Path, megabytes: int) -> None:
    begin(folder)
    lines = "".join(
        f'<sp xml:id="s{number}"><l>{" ".join(WORDS[:9])} &amp; on</l></sp>\n'
        for number in range(megabytes * 9500)
    )
    title = "<titleStmt><title>A long play</title></titleStmt>"
    header = f"<teiHeader><fileDesc>{title}</fileDesc></teiHeader>"
    (folder / "play.xml").write_text(
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{lines}</body></text></TEI>'
    )


def as_ead(folder: Path, count: int) -> None:
    begin(folder, 'sources: [{files: "*.xml", components: all}]\n')
    files = "".join(
        f'<c id="c{number}"><did><unittitle>File {number}</unittitle></did></c>\n'
        for number in range(count)
    )
    series = f'<c id="s"><did><unittitle>Series</unittitle></did>{files}</c>'
    whole = f"<archdesc><did><unittitle>Fonds</unittitle></did><dsc>{series}</dsc></archdesc>"
    (folder / "fonds.xml").write_text(f"<ead>{whole}</ead>")
