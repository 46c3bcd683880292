"""Deploys to a real S3 server, through a proxy where a test must see or spoil the requests."""

import subprocess
import threading

import pytest
from archives import configure, write
from harvester import OAI, Harvester, record_of, send
from servers import free_port
from tool import BINARY, report, run

TARGET = "s3://bucket/oai"


class Bucket:
    def __init__(self, servers, source):
        self.root, self.source, self.servers = (
            servers.folder(),
            configure(source, page_size=4, deploy_window="1h"),
            servers,
        )
        (self.root / "bucket").mkdir()
        self.direct = servers.s3(self.root)
        # Unlike S3, rclone shows an object while it is still being written, so requests take turns.
        self.requests, self.interfere, self.turn = [], lambda *_: None, threading.Lock()
        self.environment = {**self.direct, "AWS_ENDPOINT_URL": servers.mock(self.relay)}

    def relay(self, request, body):
        name = request.path.partition("?")[0].removeprefix("/bucket/oai/")
        self.requests.append((request.command, name, request.headers))
        if len(body) < int(request.headers.get("Content-Length", 0)):
            return 400, {}, b""
        with self.turn:
            if spoiled := self.interfere(request.command, name):
                return spoiled
            response = send(
                self.direct["AWS_ENDPOINT_URL"] + request.path,
                request.command,
                body,
                dict(request.headers),
            )
        mark = {name: value for name, value in response.getheaders() if name.lower() == "etag"}
        return response.status, mark, response.body

    def build(self, titles, *options):
        write(self.source, [{"id": name, "title": title} for name, title in titles.items()])
        site = self.servers.folder()
        run(
            "build",
            self.source,
            "--out",
            site,
            "--previous",
            TARGET,
            *options,
            env=self.environment,
        )
        return site

    def deploy(self, site, *options, status=0):
        self.requests.clear()
        return report("deploy", site, TARGET, *options, env=self.environment, status=status)

    def puts(self):
        return [name for method, name, _ in self.requests if method == "PUT"]


def files(top):
    return {path.relative_to(top): path.read_bytes() for path in top.rglob("*") if path.is_file()}


TITLES = {f"r{number}": "first" for number in range(40)}


@pytest.fixture
def bucket(servers, tmp_path):
    filled = Bucket(servers, tmp_path)
    filled.deploy(filled.build(TITLES, "--first-build"))
    return filled


def test_only_what_changed_goes_up_in_the_safe_order_with_its_headers(bucket):
    site = bucket.build({**TITLES, "r1": "second"})
    planned = bucket.deploy(site, "--dry-run")["copied"]
    assert not bucket.puts()
    bucket.deploy(site)
    puts = bucket.puts()
    assert sorted(puts[1:]) == sorted(planned) and len(puts) < 19
    assert (puts[0], puts[-1]) == ("ledger.pending.jsonl", "ledger.jsonl")
    index = next(name for name in puts if name.endswith("/index.xml"))
    assert all(puts.index(name) < puts.index(index) for name in puts if "/r-" in name)
    headers = {name: sent for method, name, sent in bucket.requests if method == "PUT"}
    assert (headers[index]["content-type"], headers[index]["cache-control"]) == (
        "text/xml; charset=utf-8",
        "no-cache",
    )
    assert headers["ledger.pending.jsonl"]["if-none-match"] == "*"
    assert files(bucket.root / "bucket/oai") == files(site)
    assert not bucket.deploy(site)["copied"] and not bucket.puts()


def test_failures_are_retried_and_a_refusal_shows_no_signature(bucket):
    site, seen = bucket.build({**TITLES, "r1": "second"}), set()
    bucket.interfere = lambda *request: (403, {}, b"<Error><Code>AccessDenied</Code></Error>")
    refusal = str(bucket.deploy(site, status=1))
    assert "AccessDenied" in refusal and "s3:ListBucket" in refusal and "Signature" not in refusal
    assert "AccessDenied" in run(
        "build",
        bucket.source,
        "--dry-run",
        "--previous",
        TARGET,
        "--first-build",
        env=bucket.environment,
        status=1,
    )
    bucket.interfere = (
        lambda *request: None if request in seen else seen.add(request) or (503, {}, b"")
    )
    bucket.deploy(site)
    assert files(bucket.root / "bucket/oai") == files(site)


def test_a_second_job_is_refused(bucket):
    ours, theirs = bucket.build({**TITLES, "r1": "ours"}), bucket.build({**TITLES, "r1": "theirs"})
    bucket.interfere = lambda method, name: (412, {}, b"") if method == "PUT" else None
    assert "another deploy" in str(bucket.deploy(ours, status=1)) and len(bucket.puts()) == 1
    bucket.interfere = lambda *_: None
    bucket.deploy(theirs)
    assert "--previous s3://bucket/oai" in str(bucket.deploy(ours, status=1)) and not bucket.puts()


@pytest.mark.parametrize("uploads_before_the_kill", [1, 6, 17, 24])
def test_a_harvest_during_a_killed_and_rerun_deploy_loses_nothing(
    servers, bucket, uploads_before_the_kill
):
    titles = {
        name: "second" if number % 4 == 0 else title
        for number, (name, title) in enumerate(TITLES.items())
    } | {"new": "third"}
    site, port, mirror = bucket.build(titles), free_port(), {}
    servers.node(
        "worker.mjs",
        port,
        site,
        servers.s3(bucket.root, signed=False)["AWS_ENDPOINT_URL"] + "/bucket/oai",
    )
    harvester = Harvester(f"http://127.0.0.1:{port}/oai")
    began = harvester.ask("Identify").findtext(OAI + "responseDate")
    pages, uploads = harvester.pages("ListRecords", metadataPrefix="oai_dc"), []

    def one_more_page():
        mirror.update(
            {record.identifier: record.values[0][1] for record in map(record_of, next(pages, []))}
        )

    def harvest_between_uploads(method, name):
        uploads.extend([name] * (method == "PUT"))
        if method == "PUT" and len(uploads) % 4 == 0:
            one_more_page()
        if len(uploads) > uploads_before_the_kill and process.poll() is None:
            process.kill()

    bucket.interfere = harvest_between_uploads
    with bucket.turn:
        process = subprocess.Popen([BINARY, "deploy", site, TARGET], env=bucket.environment)
    assert process.wait() == -9
    bucket.deploy(site)
    bucket.interfere = lambda *_: None
    for _ in titles:
        one_more_page()
    mirror.update(
        {
            record.identifier: record.values[0][1]
            for record in harvester.records(**{"from": began})
            if record.values[0][1] != "first"
        }
    )
    assert mirror == {f"oai:test.example.org:{name}": title for name, title in titles.items()}
    assert files(bucket.root / "bucket/oai") == files(site)


def test_a_listing_of_several_pages_under_an_odd_prefix(servers, tmp_path):
    write(configure(tmp_path / "source"), [{"id": number, "title": "t"} for number in range(1100)])
    (tmp_path / "s3/bucket").mkdir(parents=True)
    environment, target = servers.s3(tmp_path / "s3"), "s3://bucket/a b+c/Bücher/"
    run("build", tmp_path / "source", "--out", tmp_path / "site")
    assert len(report("deploy", tmp_path / "site", target, env=environment)["copied"]) > 1100
    assert not report("deploy", tmp_path / "site", target, env=environment)["copied"]
