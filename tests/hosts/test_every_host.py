"""One table of cases for all hosts."""

import gzip
import random
from urllib.parse import quote

import pytest
from archives import configure, local, random_archive, random_selection, selected, write
from harvester import OAI, outcome, record_of, send
from hosting import EXACT, HOSTS, publish
from servers import Servers
from tool import SAMPLE, conform, report

LIST = "verb=ListRecords&metadataPrefix=oai_dc"
GET = "verb=GetRecord&metadataPrefix=oai_dc&identifier="
LETTER = "oai:archive.example.org:brief-1861-04-03"
EVERY_ITEMS_FORMATS = ["oai_dc", "edm", "marc21", "mods", "oai_openaire"]
CASES = [
    ("verb=Identify", "Identify"),
    ("&verb=Identify&", "Identify"),
    ("verb=%49dentify", "Identify"),
    ("metadataPrefix=oai%5Fdc&set=kontor%3abriefe&verb=ListIdentifiers", "ListIdentifiers"),
    (LIST + "&from=2020-02-29T23%3A59%3A59Z&until=2020-02-29T23:59:59Z&set=hafen", "ListRecords"),
    (LIST + "&from=2020-02-29&until=2020-02-29", "ListRecords"),
    (GET + "oai%3Aarchive%2Eexample%2Eorg%3AKarten%2FK-1852", "GetRecord"),
    (GET + "oai:archive.example.org:Karten/K-1852", "GetRecord"),
    (
        "verb=GetRecord&metadataPrefix=mods&identifier=oai:archive.example.org:kontor/festschrift",
        "GetRecord",
    ),
    ("verb=ListMetadataFormats&identifier=" + LETTER, "ListMetadataFormats"),
    ("", "badVerb"),
    ("verb=Identify&verb=ListSets", "badVerb"),
    ("verb=identify&x=%zz", "badVerb"),
    ("verb=Identify&x", "badArgument"),
    ("verb=Identify&a=1&b=2&c=3&d=4&e=5&f=6", "badArgument"),
    ("verb=GetRecord&identifier=" + LETTER, "badArgument"),
    (LIST + "&set=a&set=a", "badArgument"),
    (LIST + "&set=", "badArgument"),
    (LIST + "&set=%3C!--%23echo+var=%22x%22--%3E", "badArgument"),
    (LIST + "&from=2002-02-05&until=2002-02-06T05:35:00Z", "badArgument"),
    (LIST + "&from=2021-01-01&until=2020-01-01", "badArgument"),
    (LIST + "&from=2023-02-29", "badArgument"),
    (LIST + "&resumptionToken=junk", "badArgument"),
    (GET + LETTER + "%0A", "badArgument"),
    (GET + "%", "badArgument"),
    ("verb=ListRecords&resumptionToken=junk", "badResumptionToken"),
    ("verb=ListSets&resumptionToken=junk", "badResumptionToken"),
    ("verb=ListRecords&resumptionToken=..%2F..%2Fledger.jsonl", "badResumptionToken badArgument"),
    ("verb=ListRecords&metadataPrefix=ead", "cannotDisseminateFormat"),
    ("verb=GetRecord&metadataPrefix=tei&identifier=" + LETTER, "cannotDisseminateFormat"),
    ("verb=GetRecord&metadataPrefix=edm&identifier=" + LETTER, "GetRecord"),
    (GET + LETTER + "+x", "idDoesNotExist"),
    (GET + LETTER.upper(), "idDoesNotExist"),
    (GET + "invalid%22id", "idDoesNotExist"),
    (GET + "%3C!--%23include+virtual=%22/oai/ledger.jsonl%22+--%3E", "idDoesNotExist"),
    (GET + "$oai_root%24%7Boai_root%7D", "idDoesNotExist"),
    (GET + "oai:archive.example.org:../../hosts/site.json", "idDoesNotExist badArgument"),
    (GET + "%FF", "idDoesNotExist badArgument"),
    (LIST + "&from=9999-01-01", "noRecordsMatch"),
    (LIST + "&from=2020-03-02&until=2020-03-03", "noRecordsMatch"),
    (LIST + "&set=kont", "noRecordsMatch"),
    ("verb=ListRecords&metadataPrefix=tei&set=hafen", "noRecordsMatch"),
]


def on(hosts):
    return [pytest.param(host, marks=pytest.mark.xdist_group(host)) for host in hosts]


@pytest.fixture(scope="module", params=on(HOSTS))
def sample(request):
    with Servers() as servers:
        yield publish(servers, request.param, SAMPLE, "--published-at", "2025-10-01")


def test_the_table_of_cases(sample):
    assert_the_table_of_cases(sample)


def assert_the_table_of_cases(sample):
    wrong = []
    for query, expected in CASES:
        for post in [False, True][: 1 + sample.posts]:
            root = sample.harvester.raw(query, post)
            if outcome(root) not in expected.split() or (
                outcome(root) in ["badVerb", "badArgument"] and root[1].attrib
            ):
                wrong.append((query, post, outcome(root)))
            assert root[1].text == sample.url
    assert not wrong


def test_post_is_answered_or_clearly_refused(sample):
    assert send(sample.url, "POST", b"verb=Identify").status == (200 if sample.posts else 405)


def test_a_closing_slash_is_no_redirect(sample):
    assert send(sample.url + "/?verb=Identify").status == 200


def test_gzip_on_request_and_no_caching(sample):
    response = send(
        f"{sample.url}?{LIST}",
        headers={"Accept-Encoding": "gzip", "If-Modified-Since": "Fri, 01 Jan 2100 00:00:00 GMT"},
    )
    assert response.getheader("Content-Encoding") == "gzip"
    assert gzip.decompress(response.body).rstrip().endswith(b"</OAI-PMH>")
    assert response.getheader("Cache-Control") == "no-cache"


def unpacked(url, encoding):
    """The status, and the answer after the echo of the request."""
    response = send(url, headers={"Accept-Encoding": encoding})
    is_packed = response.getheader("Content-Encoding") == "gzip"
    body = gzip.decompress(response.body) if is_packed else response.body
    return response.status, body.partition(b"</request>")[2]


def test_gzip_changes_no_answer_that_outgrows_the_buffers_of_nginx(servers, tmp_path):
    rows = [
        {"id": day, "title": "茶" * (9000 + day), "datestamp": f"2020-01-{day:02}"}
        for day in range(1, 32)
    ]
    write(configure(tmp_path), rows)
    url = f"{publish(servers, 'nginx', tmp_path).url}?{LIST}"
    for first, last in [(1, 31), (2, 30), (9, 9), (25, 31)]:
        window = f"{url}&from=2020-01-{first:02}&until=2020-01-{last:02}"
        status, body = unpacked(window, "gzip")
        assert (status, body) == unpacked(window, "identity")
        assert body.count(b"<record>") == last - first + 1 and b"<error" not in body


def test_the_ledger_and_the_page_are_served(sample):
    for name in ["ledger.jsonl", "index.html"]:
        response = send(f"{sample.url}/{name}")
        assert response.body == (sample.built / name).read_bytes()
        # PHP's own server takes no rules for the files that it serves as they lie.
        assert response.getheader("Cache-Control") == "no-cache" or sample.host == "php-alone"
    assert send(f"{sample.url}/ledger.pending.jsonl").status == 404


def test_an_item_lists_its_own_formats(sample):
    for identifier, formats in [
        (LETTER, EVERY_ITEMS_FORMATS),
        ("oai:archive.example.org:brief-1864-02-20", [*EVERY_ITEMS_FORMATS, "tei"]),
    ]:
        root = sample.harvester.ask("ListMetadataFormats", identifier=identifier)
        assert [prefix.text for prefix in root.iter(OAI + "metadataPrefix")] == formats
    assert len(sample.harvester.records(prefix="tei")) == 1


def test_verify_passes(sample):
    found = report("verify", sample.url, "--site", sample.built)
    assert found["requests"] < 80
    assert {problem["kind"] for problem in found["problems"]} == {
        "no POST" for _ in range(not sample.posts)
    } | {"plain host" for _ in range(not sample.echoes)}


def test_oai_conform_passes(sample):
    conform(
        sample.url,
        "--expect",
        40,
        "--queries",
        100,
        *["--no-post"] * (not sample.posts),
        *["--no-echo"] * (not sample.echoes),
    )


@pytest.mark.parametrize(("seed", "granularity"), [(1, "seconds"), (2, "day")])
@pytest.mark.parametrize(
    "host", [host for host in HOSTS if host not in ["apache-no-lua", "worker-s3", "php-fpm"]]
)
def test_a_random_archive_matches_a_simple_filter(servers, tmp_path, host, seed, granularity):
    rng = random.Random(seed)
    expected = random_archive(
        tmp_path,
        rng,
        60 if host not in EXACT else 110,
        granularity=granularity,
        page_size=3 if seed == 1 else 11,
    )
    site = publish(servers, host, tmp_path)
    for selection in [{}] + [random_selection(rng, expected) for _ in range(25)]:
        assert sorted(site.harvester.records(**selection)) == selected(expected, selection), (
            selection
        )
    for record in expected:
        root = site.harvester.ask(
            "GetRecord",
            site.posts and seed == 2,
            metadataPrefix="oai_dc",
            identifier=record.identifier,
        )
        assert outcome(root) == "GetRecord", record.identifier
        assert record_of(root[-1][0]) == record
        assert (
            not site.echoes
            or root[1].get("identifier") == record.identifier
            or record.identifier == "x:[1]"
        )
    assert outcome(site.harvester.raw(GET + quote(local("A")) + "+B")) == "idDoesNotExist"


@pytest.mark.parametrize("path", ["/", "/a%20b/B%C3%BCcher/"])
@pytest.mark.parametrize(
    "host", ["nginx", "serve", "apache", "worker-r2", "lambda", "caddy", "cloudfront", "php-fpm"]
)
def test_other_base_urls_and_no_sets(servers, tmp_path, host, path):
    write(configure(tmp_path, page_size=2), [{"id": number, "title": "t"} for number in range(5)])
    site = publish(servers, host, tmp_path, path=path)
    assert len(site.harvester.records()) == 5
    assert (
        outcome(site.harvester.ask("ListSets"))
        == outcome(site.harvester.raw(LIST + "&set=a"))
        == "noSetHierarchy"
    )
    assert report("verify", site.url, "--site", site.built)["ok"]


@pytest.mark.parametrize("host", ["nginx", "serve", "apache", "lambda", "caddy", "php-alone"])
def test_a_long_list_of_sets_has_tokens(servers, tmp_path, host):
    sets = {f"s{number}": {"name": "n", "description": "d" * 9000} for number in range(220)}
    write(configure(tmp_path, sets=sets), [{"id": 1, "title": "t"}])
    harvester = publish(servers, host, tmp_path).harvester
    assert len(list(harvester.pages("ListSets"))) == 3
    assert harvester.sets().keys() == sets.keys()


@pytest.mark.parametrize(
    ("host", "encoding"),
    [
        ("nginx", "gzip"),
        *((host, "identity") for host in "nginx serve apache lambda php-fpm".split()),
    ],
)
def test_a_missing_or_cut_file_is_a_failure_and_never_a_wrong_answer(
    servers, tmp_path, host, encoding
):
    write(
        configure(tmp_path, page_size=2),
        [{"id": name, "title": "t", "sets": ["s"]} for name in ["a", "b", "C"]],
    )
    site = publish(servers, host, tmp_path)
    token = site.harvester.raw(LIST)[-1][-1].text
    queries = [
        "verb=Identify",
        "verb=ListSets",
        LIST,
        LIST + "&set=t",
        f"verb=ListRecords&resumptionToken={token}",
        *(GET + local(name) for name in "aCz"),
    ]

    def answers():
        responses = [unpacked(f"{site.url}?{query}", encoding) for query in queries]
        return [
            None if status >= 400 or b'code="siteIncomplete"' in body else body
            for status, body in responses
        ]

    right, failures = answers(), 0
    assert all(right)
    for file in sorted(path for path in (site.live / "oai-data").glob("*/**/*.xml")):
        whole = file.read_bytes()
        for damage in [
            file.unlink,
            lambda file=file, whole=whole: file.write_bytes(whole[: len(whole) // 2]),
        ]:
            damage()
            got = answers()
            assert all(one in (None, expected) for one, expected in zip(got, right, strict=True)), (
                file
            )
            failures += got.count(None)
        file.write_bytes(whole)
    assert failures >= 2 * len(queries)
