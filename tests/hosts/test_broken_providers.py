"""Imports from a provider that has the faults of real ones."""

import re
import sqlite3
from datetime import datetime, timedelta, timezone

import pytest
from hosting import publish
from test_import import NAMES, Old

XML = {"Content-Type": "text/xml"}


@pytest.fixture
def old(servers, tmp_path):
    return Old(servers, tmp_path)


def is_second_page(query):
    return "ListRecords" in query and "cursor%253D5" in query


@pytest.mark.parametrize(
    "spoiled",
    [
        lambda page: page[:-200],
        lambda page: page.replace(b"</header>", b""),
        lambda _: (500, {}, b""),
    ],
    ids=["cut short", "ill-formed", "always an error"],
)
def test_a_bad_page_is_fetched_record_by_record(servers, old, spoiled):
    old.spoil = lambda query: spoiled(old.respond(query)) if is_second_page(query) else None
    assert old.fetch()["problems"] == []
    old.assert_replaced(servers)


def test_a_lost_record_is_named_and_the_next_run_fetches_it(servers, old):
    old.spoil = lambda query: old.respond(query).replace(b"T 6 ", b"<broken")
    found = old.fetch()
    assert found["saved"] == len(NAMES) - 1
    assert f'"{NAMES[6]}" could not be fetched' in found["problems"][0]["cause"]
    old.spoil = lambda query: None
    assert old.fetch()["saved"] == 1
    old.assert_replaced(servers)


def in_latin_1(page):
    text = re.sub(r"<\?xml.*?\?>", "", page.decode()).replace("</request>", "</request><!--é-->")
    body = text.encode("latin-1", "xmlcharrefreplace")
    return 200, {"Content-Type": "text/xml; charset=ISO-8859-1"}, body


@pytest.mark.parametrize(
    "spoiled",
    [
        lambda page: b"<br />\n<b>Notice</b>: oai.php\n" + page + b"<b>Warning</b>",
        lambda page: page.replace(b"<metadata>", b"<metadata><?xml version='1.0'?>"),
        lambda page: page.replace(b"&lt;&amp;", b"&LT;&"),
        in_latin_1,
    ],
    ids=["notices", "inner declaration", "HTML entities", "charset in the header"],
)
def test_responses_are_mended(servers, old, spoiled):
    old.spoil = lambda query: spoiled(old.respond(query))
    assert old.fetch()["problems"] == []
    old.assert_replaced(servers)


def test_a_token_that_needs_its_prefix(servers, old):
    def spoil(query):
        if "ListSets" not in query and "resumptionToken" in query:
            bare, found, _ = query.partition("&metadataPrefix=")
            return old.respond(bare if found else "verb=ListRecords")
        return None

    old.spoil = spoil
    old.fetch()
    assert not [query for query in old.queries if "GetRecord" in query]
    old.assert_replaced(servers)


def test_a_token_that_needs_a_cookie(servers, old):
    def answer(request, _):
        query = request.path.partition("?")[2]
        if "resumptionToken" in query and request.headers.get("Cookie") != "session=1":
            query = "verb=ListRecords&resumptionToken=x"
        return 200, {**XML, "Set-Cookie": "session=1; Path=/"}, old.respond(query)

    plain, old.url = old.url, servers.mock(answer) + "/oai"
    old.fetch()
    old.url = plain
    old.assert_replaced(servers)


def test_a_response_date_in_local_time_hides_no_change(servers, old):
    local = (datetime.now(timezone.utc) + timedelta(hours=2)).strftime("%Y-%m-%dT%H:%M:%SZ")
    old.spoil = lambda query: re.sub(
        b"(?<=<responseDate>)[^<]*", local.encode(), old.respond(query)
    )
    old.fetch()
    old.edit(NAMES[0])
    assert old.fetch()["saved"] == 1
    old.assert_replaced(servers)


def test_a_short_list_is_told_and_completed_later(servers, old):
    ending = b'<resumptionToken completeListSize="%d"/>' % len(NAMES)
    old.spoil = lambda query: re.sub(
        rb"<resumptionToken.*</resumptionToken>", ending, old.respond(query), flags=re.DOTALL
    )
    assert [problem["kind"] for problem in old.fetch()["problems"]] == ["short list"]
    old.spoil = lambda query: None
    assert old.fetch()["saved"] == len(NAMES) - 5
    old.assert_replaced(servers)


def test_edits_to_the_sets_survive_and_new_sets_still_come(old):
    old.fetch()
    [file] = old.source.rglob("sets.xml")
    file.write_text(file.read_text().replace("Nothing yet", "Mine"))
    new = b"<ListSets><set><setSpec>new</setSpec><setName>Fresh</setName></set>"
    old.spoil = lambda query: old.respond(query).replace(b"<ListSets>", new)
    for _ in range(2):
        old.fetch()
    assert (file.read_text().count("Mine"), file.read_text().count("Fresh")) == (1, 1)


def test_a_deletion_that_the_provider_does_not_track_is_noticed(servers, old):
    old.fetch()
    with sqlite3.connect(old.path) as database:
        database.execute("delete from records where identifier = ?", (NAMES[0],))
    assert [old.fetch()["saved"] for _ in range(2)] == [1, 0]
    records = publish(servers, "serve", old.source).harvester.records(set="maps:sea")
    assert [record.deleted for record in records if record.identifier == NAMES[0]] == [True]
