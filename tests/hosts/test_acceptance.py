"""Generated records, judged by the aggregators' own schemas and rules."""

import csv
import random
import re
from collections import Counter

import pytest
import yaml
from archives import configure, local, write
from hosting import publish
from tool import PROJECT, SAMPLE, SHARED, accepted, needs_shared, report

CONFIGURATIONS = sorted((PROJECT / "tests/fixtures/acceptance").glob("*.yaml"))


@pytest.mark.parametrize("prefix", ["edm", "mods", "marc21", "oai_openaire"])
def test_the_sample_is_accepted(servers, prefix):
    taken, offered, faults = accepted(prefix, publish(servers, "nginx", SAMPLE).url, shapes=39)
    assert (taken, offered) == (39, 39), faults


@needs_shared
@pytest.mark.parametrize("configuration", CONFIGURATIONS, ids=lambda path: path.stem)
def test_a_real_collection_is_accepted(servers, configuration):
    """The rights and addresses in these configurations are made up for the test."""
    assert len(configuration.read_text().splitlines()) <= 25
    source = [SHARED / "corpus" / configuration.stem, "--config", configuration]
    site, checked = publish(servers, "nginx", *source), report("check", *source, "--for=europeana")
    for prefix in yaml.safe_load(configuration.read_text())["generate"]:
        taken, offered, faults = accepted(prefix, site.url)
        print(f"{configuration.stem} {prefix}: {taken} of {checked['records']}")
        assert taken == offered >= 0.95 * checked["records"], faults
    tiers = Counter(one.get("tier") for one in checked["aggregators"][0]["records"])
    print(tiers)
    assert tiers["B"] + tiers["C"] >= 0.75 * checked["records"]


CHOICES = {
    "title": ["Harbour", "A < B & C", "**Bold**", "港口"],
    "description": ["Boats", "<p>At <i>low</i> tide</p>"],
    "creator": ["Doe, Jane", "[Doe](http://viaf.org/viaf/1)", "[Doe](https://x.org/a b)"],
    "subject": ["Ships", "[Ships](http://www.wikidata.org/entity/Q11446)"],
    "dcterms:spatial": ["Kiel", "[Kiel](https://sws.geonames.org/2891122/)"],
    "date": ["1900", "c.1900", "After 1990", "300 BCE", "19th century", "3/4/1900", "undated"],
    "type": ["Text", "Photograph", "Sound", "Film", "Work", "Dataset"],
    "edm:type": ["IMAGE", "text", "3D", "picture", None, None, None],
    "language": ["German", "en", "Elvish"],
    "rights": [
        "CC BY 4.0",
        "https://creativecommons.org/publicdomain/zero/1.0",
        "In Copyright",
        "Public Domain Mark",
        "http://rightsstatements.org/vocab/NKC/1.0/",
        "Ask us",
    ],
    "edm:isShownAt": ["https://x.org/{}", "https://x.org/é {}|%", "x.org/{}", "https://x.org/#{}#"],
    "edm:isShownBy": ["https://x.org/{}.jpg", "https://x.org/{}", "scan{}.tif"],
}


def random_item(rng, number):
    chosen = {key: rng.choice(values) for key, values in CHOICES.items() if rng.random() < 0.8}
    return {"id": f"r{number}"} | {key: text.format(number) for key, text in chosen.items() if text}


@pytest.mark.parametrize("seed", [1, 2])
def test_check_agrees_with_europeana(servers, tmp_path, seed):
    rng = random.Random(seed)
    configure(tmp_path, generate=["edm"], sources=[{"files": "*", "normalise": seed == 1}])
    write(tmp_path, [random_item(rng, number) for number in range(80)])
    [verdict] = report("check", tmp_path, "--for", "europeana")["aggregators"]
    site = publish(servers, "serve", tmp_path)
    served = {record.identifier for record in site.harvester.records(prefix="edm")}
    # Europeana takes a record of content tier 0, and then hides it.
    hidden = {one["identifier"] for one in verdict["records"] if one.get("content_tier") == 0}
    shown = {one["identifier"] for one in verdict["records"] if one["accepted"]}
    assert served - hidden == shown and len(shown) == verdict["accepted"]
    assert 10 < len(served) < 70
    taken, _, faults = accepted("edm", site.url, shapes=80)
    assert taken == len(served), faults


def vocabulary(name):
    with (SHARED / "vocab" / name).open() as table:
        options = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if name.endswith("tsv") else {}
        return list(csv.DictReader(table, **options))


@needs_shared
def test_the_rights_are_those_on_the_aggregators_lists(tmp_path):
    rows = vocabulary("dpla-rights.tsv")
    item = {
        "title": "T",
        "type": "Text",
        "language": "en",
        "publisher": "P",
        "identifier": "https://x.org/",
    }
    write(
        configure(tmp_path),
        [item | {"id": f"r{number}", "rights": row["uri"]} for number, row in enumerate(rows)],
    )
    dpla, europeana = (
        {one["identifier"]: one["accepted"] for one in verdict["records"]}
        for verdict in report("check", tmp_path, "--for", "dpla,europeana")["aggregators"]
    )
    assert not [
        row
        for number, row in enumerate(rows)
        if (dpla[local(f"r{number}")], europeana[local(f"r{number}")])
        != (True, row["europeana"] == "yes")
    ]


def normalised(servers, folder, dates):
    """For each of a column's dates what is served, or None if it was not understood."""
    configure(folder, sources=[{"files": "*", "normalise": True}])
    write(folder, [{"id": str(at), "title": "T", "date": date} for at, date in enumerate(dates)])
    unread = {dates[problem["line"] - 1] for problem in report("check", folder)["problems"]}
    served = {
        record.identifier: [text for element, text in record.values if element == "date"]
        for record in publish(servers, "serve", folder).harvester.records()
    }
    return [None if date in unread else served[local(str(at))] for at, date in enumerate(dates)]


@needs_shared
def test_most_real_dates_are_understood(servers, tmp_path):
    rows = vocabulary("date-spellings.tsv")
    read = normalised(servers, tmp_path, [row["example"] for row in rows])
    weights = [int(row["distinct values"]) for row in rows]
    understood = sum(weight for weight, one in zip(weights, read, strict=True) if one is not None)
    print(f"{understood} of {sum(weights)}")
    assert understood >= 0.9 * sum(weights)


def years(dates):
    """The first and the last year of some EDTF or ISO dates."""
    ends = [end for date in dates for end in date.split("/")]
    found = [year for end in ends for year in re.findall(r"^-?[\dX]{4}", end)]
    first = -9999 if ends[0] == ".." else min(int(year.replace("X", "0")) for year in found)
    last = 9999 if ends[-1] == ".." else max(int(year.replace("X", "9")) for year in found)
    return first, last


@needs_shared
def test_no_date_contradicts_the_german_rules(servers, tmp_path):
    rows = [row for row in vocabulary("ddb-date-rules.csv") if row["output example ISO"]]
    read = normalised(servers, tmp_path, [row["input example"] for row in rows])
    pairs = {
        row["input example"]: (years(ours), years([row["output example ISO"]]))
        for row, ours in zip(rows, read, strict=True)
        if ours
    }
    same = sum(ours == theirs for ours, theirs in pairs.values())
    print(f"{len(pairs)} of {len(rows)} understood, {same} with the same years")
    assert len(pairs) > 100
    # Those rules widen "about" and close open ends by amounts of their own.
    assert not {
        text for text, (ours, theirs) in pairs.items() if ours[0] > theirs[1] or theirs[0] > ours[1]
    }
