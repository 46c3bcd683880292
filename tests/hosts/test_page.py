"""The page for people, in headless Chromium."""

import json
import shutil
import subprocess

import pytest
from archives import configure, write
from hosting import publish
from servers import NODE

MARKUP = '<img src=x onerror="throw 1"><b>bold</b></script>'


@pytest.mark.parametrize("host", ["nginx", "caddy"])
def test_a_reader_pages_through_a_set_and_sees_markup_only_as_text(servers, tmp_path, host):
    records = [
        {
            "id": number,
            "title": f"{number} {MARKUP}",
            "identifier": "x" * 200,
            "sets": ["s"],
            "datestamp": f"202{number}-01-01",
        }
        for number in range(3)
    ]
    write(
        configure(
            tmp_path, name=MARKUP, description=MARKUP, page_size=2, sets={"s": {"name": MARKUP}}
        ),
        [*records, {"id": "other", "title": "t"}],
    )
    site = publish(servers, host, tmp_path)
    seen = json.loads(
        subprocess.check_output(
            ["node", NODE / "page.mjs", shutil.which("chromium"), f"{site.url}/index.html", MARKUP]
        )
    )
    first = [f"0 {MARKUP}", f"1 {MARKUP}"]
    assert seen["pages"] == [first, [f"2 {MARKUP}"], first]
    assert (seen["copied"], seen["errors"], seen["injected"], seen["widthOnPhone"]) == (
        site.url,
        [],
        0,
        360,
    )
    assert all(url.startswith(site.url) for url in seen["requests"])
    assert all(
        part in seen["text"]
        for part in ["4 records", "2021", "oai_dc", "ListIdentifiers", "x" * 200]
    )
