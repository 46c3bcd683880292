"""Generates the benchmark's archives."""

import csv
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

WORDS = (
    "harbour letter council ledger Bücher voyage cargo 茶叶 survey parish estate account  "
    "minutes drawing railway mill"
).split()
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


def begin(folder: Path, more: str = "") -> None:
    folder.mkdir(parents=True)
    (folder / "oai-static.yaml").write_text(CONFIGURATION + more)


def as_yaml(
    folder: Path, count: int, stamps: int = 500, sets: int = 20, name: str = "r-{:07}"
) -> None:
    begin(folder)
    for number, (identifier, stamp, specs, fields) in enumerate(records(count, stamps, sets, name)):
        if number % 1000 == 0:
            (box := folder / f"box-{number // 1000}").mkdir()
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
