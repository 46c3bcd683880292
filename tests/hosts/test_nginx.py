"""Real harvesters against real nginx, and what only nginx's rules promise."""

import json
import os
import random
import subprocess
import sys

import pytest
from archives import configure, random_archive, random_selection, selected, write
from harvester import Harvester, send
from hosting import publish
from servers import TYPICAL, free_port
from sickle import Sickle
from sickle.oaiexceptions import OAIError
from tool import PROJECT, SAMPLE, run

PYOAI = """
import json, sys
from oaipmh.client import Client
from oaipmh.metadata import MetadataRegistry, oai_dc_reader
registry = MetadataRegistry()
registry.registerReader("oai_dc", oai_dc_reader)
records = Client(sys.argv[1], registry, force_http_get=False).listRecords(metadataPrefix="oai_dc")
print(json.dumps([[header.identifier(), metadata["title"] if metadata else []]
                  for header, metadata, _ in records]))
"""


def with_sickle(url):
    records = Sickle(url).ListRecords(metadataPrefix="oai_dc")
    return [
        [record.header.identifier, [] if record.deleted else record.metadata["title"]]
        for record in records
    ]


def with_pyoai(url):
    environment = {**os.environ, "PYTHONPATH": str(PROJECT / "target/tools/pyoai")}
    return json.loads(
        subprocess.check_output([sys.executable, "-W", "ignore", "-c", PYOAI, url], env=environment)
    )


def with_catmandu(url):
    records = json.loads(
        subprocess.check_output(
            ["catmandu", "convert", "OAI", "--url", url, "--handler", "oai_dc", "to", "JSON"]
        )
    )
    return [[record["_identifier"], record.get("title", [])] for record in records]


@pytest.mark.parametrize("harvest", [with_sickle, with_pyoai, with_catmandu])
def test_harvesters_get_the_input(servers, tmp_path, harvest):
    expected = random_archive(tmp_path, random.Random(3), 50)
    harvested = harvest(publish(servers, "nginx", tmp_path).url)
    assert sorted(harvested) == sorted(
        [record.identifier, [text for _, text in record.values]] for record in expected
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_archives_and_windows(servers, tmp_path, seed):
    rng = random.Random(seed)
    expected = random_archive(
        tmp_path,
        rng,
        rng.choice([1, 40, 600]),
        rng.choice([1, 5, 400]),
        page_size=rng.choice([1, 4, 30]),
    )
    site = publish(servers, "nginx", tmp_path)
    for selection in (random_selection(rng, expected) for _ in range(40)):
        listed = site.harvester.records("ListIdentifiers", **selection)
        assert sorted(listed) == [
            record._replace(values=()) for record in selected(expected, selection)
        ], selection
    assert not site.log.read_text()


def test_sickle_notices_each_missing_or_cut_page(servers):
    site = publish(servers, "nginx", SAMPLE)
    index = next(
        path
        for path in site.live.glob("oai-data/lists/*/index.xml")
        if 'completeListSize="40"' in path.read_text()
    )
    for file in index.parent.glob("r-*.xml"):
        whole = file.read_bytes()
        for keep in [
            None,
            0,
            whole.index(b"xmlns:dc=") + len(b"xmlns:dc="),
            *range(100, len(whole) - 900, 611),
        ]:
            file.unlink() if keep is None else file.write_bytes(whole[:keep])
            with pytest.raises(OAIError):
                list(Sickle(site.url).ListRecords(metadataPrefix="oai_dc"))
        file.write_bytes(whole)


def test_two_repositories_share_a_server_that_rewrites_everything(servers, tmp_path):
    port, root = free_port(), servers.folder()
    write(configure(tmp_path), [{"id": "only", "title": "t"}])
    for source, name in [(SAMPLE, "one"), (tmp_path, "one-more")]:
        run("build", source, "--out", root / name, "--base-url", f"http://127.0.0.1:{port}/{name}")
    rules = f"include {root}/one/hosts/nginx.conf; include {root}/one-more/hosts/nginx.conf;"
    servers.nginx(
        port, root, f"{rules} rewrite ^ /index.php last; client_body_in_file_only clean; {TYPICAL}"
    )
    for name, count in [("one", 40), ("one-more", 1)]:
        assert len(Harvester(f"http://127.0.0.1:{port}/{name}").records()) == count
        run("verify", f"http://127.0.0.1:{port}/{name}", "--site", root / name)


def test_new_records_sets_and_formats_need_no_reload(servers, tmp_path):
    write(configure(tmp_path), [{"id": "old", "title": "t"}])
    site = publish(servers, "nginx", tmp_path)
    assert len(site.harvester.records()) == 1
    rules = (site.live / "hosts/nginx.conf").read_bytes()
    (tmp_path / "new").mkdir()
    (tmp_path / "new/x.xml").write_bytes((SAMPLE / "kontor/festschrift.mods.xml").read_bytes())
    run("build", tmp_path, "--out", site.live, "--base-url", site.url)
    assert [record.identifier for record in site.harvester.records(prefix="mods", set="new")] == [
        "oai:test.example.org:new/x"
    ]
    assert (site.live / "hosts/nginx.conf").read_bytes() == rules


@pytest.mark.parametrize("host", ["nginx", "apache", "serve"])
def test_only_the_public_files_can_be_fetched(servers, host):
    site = publish(servers, host, SAMPLE)
    for path in ["oai-data/verbs/identify.xml", "oai-data/request.xml", "hosts/nginx.conf"]:
        assert send(f"{site.url}/{path}").status == 404
