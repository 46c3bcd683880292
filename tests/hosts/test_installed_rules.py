"""Nobody reloads a server when CI upgrades the tool, so released rules must serve today's sites."""

import random

import pytest
from archives import random_archive, random_selection, selected
from harvester import outcome, record_of
from hosting import publish
from test_every_host import assert_the_table_of_cases
from tool import PROJECT, SAMPLE, conform, needs_shared, report

RELEASED = PROJECT / "tests/fixtures/rules-7b976f2"
HOSTS = ["nginx", "apache", "worker-r2", "lambda"]


def released_rules(repository):
    """The fixtures were built for http://released.example.org/oai."""

    def rules(url):
        return {
            path.relative_to(RELEASED): path.read_text()
            .replace("http://released.example.org/oai", url)
            .replace("released.example.org", repository)
            .replace(r"released\x2eexample\x2eorg", repository.replace(".", r"\x2e"))
            for path in RELEASED.rglob("*")
            if path.is_file()
        }

    return rules


@pytest.mark.parametrize("host", HOSTS)
def test_the_sample(servers, host):
    rules = released_rules("archive.example.org")
    site = publish(servers, host, SAMPLE, "--published-at", "2025-10-01", installed=rules)
    assert "$oai_1" in (site.live / "hosts/nginx.conf").read_text()
    assert_the_table_of_cases(site)
    assert report("verify", site.url, "--site", site.built)["ok"]


@needs_shared
@pytest.mark.parametrize("host", HOSTS)
def test_oai_conform_passes(servers, host):
    site = publish(servers, host, SAMPLE, installed=released_rules("archive.example.org"))
    conform(site.url, "--expect", 40, "--queries", 40)


@pytest.mark.parametrize("host", HOSTS)
def test_a_random_archive(servers, tmp_path, host):
    rng = random.Random(5)
    expected = random_archive(tmp_path, rng, 110, page_size=3)
    site = publish(servers, host, tmp_path, installed=released_rules("test.example.org"))
    for selection in [{}] + [random_selection(rng, expected) for _ in range(15)]:
        assert sorted(site.harvester.records(**selection)) == selected(expected, selection)
    for record in expected:
        root = site.harvester.ask(
            "GetRecord", metadataPrefix="oai_dc", identifier=record.identifier
        )
        assert (outcome(root), record_of(root[-1][0])) == ("GetRecord", record)
