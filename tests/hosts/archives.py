"""Seeded random archives, and the simple filter that says what a selection must list."""

import json
from datetime import datetime, timedelta

from harvester import Record

SETS = ["a", "a:b", "a:b:c", "ab", "0", "it's(1)", "x.y~!*"]
AWKWARD = [
    "A+B",
    "A",
    "a",
    "a b",
    "a/b",
    "a%2Fb",
    "50%",
    "q?x=1&y",
    "书信",
    "$oai_name",
    "${x}",
    "it's",
    "<b>",
    'say "x"',
    "a\\b",
    "a#b",
]
AWKWARD += ["..", "../x", "con", "0", "-->", "a;b", "😀", "x" * 900, "é" * 150, "a{b}`c"]
FOREIGN = [
    "https://example.org/a?b=1&c=2#d",
    "hdl:1765/9",
    "urn:x:书",
    "oai:other.org:a b",
    "plain",
    "x:[1]",
    "oai:test.example.org:a+b",
]
TEXT = '<!--#echo var="oai_name" --> & $oai_root ]]> p < 0.05 书'


def configure(folder, **settings):
    required = {
        "name": "Images & Documents",
        "base_url": "https://test.example.org/oai",
        "admin_email": "oai@example.org",
    }
    folder.mkdir(exist_ok=True)
    (folder / "oai-static.yaml").write_text(json.dumps({**required, **settings}))
    return folder


def write(folder, records):
    (folder / "records.jsonl").write_text(
        "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    )


def local(name):
    legal = "-_.!~*'();/?:@&=+$,"
    encoded = (
        chr(byte) if byte < 128 and (chr(byte).isalnum() or chr(byte) in legal) else f"%{byte:02X}"
        for byte in name.encode()
    )
    return "oai:test.example.org:" + "".join(encoded)


def random_archive(folder, rng, count, stamps=12, granularity="seconds", page_size=7):
    """Writes the sources, and gives the records that they must become."""
    configure(folder, page_size=page_size, granularity=granularity)
    moments = [
        datetime(2020, 2, 28)
        + timedelta(
            seconds=rng.choice([0, 1, 86399, rng.randrange(86400)]), days=rng.randrange(5) ** 4
        )
        for _ in range(stamps)
    ]
    names = [("id", name) for name in AWKWARD + [f"r-{number}" for number in range(count)]] + [
        ("oai_identifier", name) for name in FOREIGN
    ]
    sources, expected = [], []
    for key, name in names:
        sets, deleted = rng.sample(SETS, rng.randrange(3)), rng.random() < 0.1
        stamp = rng.choice(moments).strftime("%Y-%m-%dT%H:%M:%SZ")
        sources.append(
            {key: name, "sets": sets, "datestamp": stamp, "deleted": deleted, "title": [name, TEXT]}
        )
        innermost = tuple(
            sorted(spec for spec in sets if not any(other.startswith(spec + ":") for other in sets))
        )
        values = () if deleted else (("title", name), ("title", TEXT))
        expected.append(
            Record(
                local(name) if key == "id" else name,
                stamp[: 20 if granularity == "seconds" else 10],
                innermost,
                deleted,
                values,
            )
        )
    write(folder, sources)
    return expected


def random_selection(rng, records):
    width = rng.choice([10, len(records[0].datestamp)])

    def bound():
        moment = datetime.fromisoformat(rng.choice(records).datestamp.rstrip("Z")) + timedelta(
            seconds=rng.choice([0, 0, 0, 1, -1, 86400, -86400])
        )
        return moment.strftime("%Y-%m-%dT%H:%M:%SZ")[:width]

    low, high = sorted([bound(), bound()])
    window = rng.choice(
        [
            {},
            {"from": low},
            {"until": high},
            {"from": low, "until": high},
            {"from": low, "until": low},
        ]
    )
    return {**window, **rng.choice([{}, {"set": rng.choice(SETS)}])}


def selected(records, selection):
    def holds(record):
        in_set = "set" not in selection or any(
            (spec + ":").startswith(selection["set"] + ":") for spec in record.sets
        )
        return (
            in_set
            and selection.get("from", "") <= record.datestamp <= selection.get("until", "9") + "~"
        )

    return sorted(filter(holds, records))
