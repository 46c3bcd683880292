"""Times answers: nginx with one worker, a dynamic provider, and the edge function."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.parse import quote

import archive
import provider
from building import BINARY, PROJECT, Row, build
from harvester import send
from servers import Servers, free_port

LIST = "/oai?verb=ListRecords&metadataPrefix=oai_dc"


def harvest(port: int, records: int) -> tuple[float, list[str]]:
    """The least that a harvester can do: read each page, and find its token. Gives the time and the
    pages' paths."""
    connection, paths, start = (
        http.client.HTTPConnection("127.0.0.1", port),
        [LIST],
        time.perf_counter(),
    )
    while True:
        connection.request("GET", paths[-1])
        token = re.search(
            rb"<resumptionToken[^>]*>([^<]+)</resumptionToken>",
            connection.getresponse().read()[-600:],
        )
        if not token:
            assert len(paths) == records // 100
            return time.perf_counter() - start, paths
        paths.append(f"/oai?verb=ListRecords&resumptionToken={quote(token[1])}")


def rate(url: str, *options: str) -> float:
    report = subprocess.check_output(["wrk", "-t1", "-c8", "-d2s", *options, url], text=True)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(report.split("Requests/sec:")[1].split()[0])


def compared(name: str, baseline: str, rounds: list[list[float]]) -> Row:
    ours, theirs = (median(rates) for rates in zip(*rounds, strict=True))
    return name, f"{ours:,.0f}", f"{baseline}: {theirs:,.0f}", f"{ours / theirs:.0%}"


def against_a_file(name: str, folder: Path, port: int, path: str, runs: int, *options: str) -> Row:
    body = send(f"http://127.0.0.1:{port}{path}").body
    assert b"<record>" in body
    (folder / "plain.xml").write_bytes(body)
    urls = [f"http://127.0.0.1:{port}{asked}" for asked in [path, "/plain.xml"]]
    return compared(
        name, "a plain file", [[rate(url, *options) for url in urls] for _ in range(runs)]
    )


def own_server(servers: Servers, folder: Path, nginx: int, path: str, runs: int) -> Row:
    """Of 100 connections, 20 stop halfway through a request. None of the others may time out."""
    servers.start([BINARY, "serve", folder / "oai", "--port", port := free_port()], port)
    for one in [port, nginx] * 20:
        stalled = servers.enter_context(socket.create_connection(("127.0.0.1", one)))
        stalled.sendall(b"POST /oai HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\nverb=")
    urls = [f"http://127.0.0.1:{one}{path}" for one in [port, nginx]]
    rounds = [[rate(url, "-c80", "--timeout=1s") for url in urls] for _ in range(runs)]
    return compared("`serve`, list pages a second on 100 connections", "nginx", rounds)


def edge(name: str, site: Path, query: str) -> Row:
    spent = json.loads(subprocess.check_output(["node", PROJECT / "benches/edge.mjs", site, query]))
    return (
        f"Edge function, {name}",
        f"{spent:.2f} ms of CPU",
        "the free plan: 10 ms",
        f"{spent / 10:.0%}",
    )


def window(records: int, stamps: int) -> str:
    dates = [stamp for _, stamp, _, _ in archive.records(records, stamps)]
    return f"{LIST}&from={quote(dates[records // 2])}&until={quote(dates[records * 3 // 4])}"


def serve(folder: Path, records: int, runs: int) -> Iterator[Row]:
    archive.as_yaml(folder / "source", records)
    build(folder)
    provider.create(folder / "provider.sqlite", archive.records(records))
    with Servers() as servers:
        block = f"gzip on; gzip_types *; include {folder}/oai/hosts/nginx.conf;"
        servers.nginx(port := free_port(), folder, block)
        command = [
            "gunicorn",
            "--threads",
            "2",
            "-b",
            f"127.0.0.1:{(other := free_port())}",
            "provider:application()",
        ]
        servers.start(
            command, other, env={**os.environ, "PROVIDER_DATABASE": str(folder / "provider.sqlite")}
        )
        rounds = [[harvest(one, records)[0] for one in [port, other]] for _ in range(runs)]
        ours, theirs = (median(times) for times in zip(*rounds, strict=True))
        yield (
            "Full harvest through nginx",
            f"{ours:.2f} s",
            f"`oaipmh` on SQLite: {theirs:.2f} s",
            f"{theirs / ours:.1f}× faster",
        )
        page = harvest(port, records)[1][records // 200]
        gzip = ["-H", "Accept-Encoding: gzip"]
        yield against_a_file("List pages a second, with gzip", folder, port, page, runs, *gzip)
        yield against_a_file("List pages a second", folder, port, page, runs)
        yield against_a_file(
            "First pages of a date window a second", folder, port, window(records, 500), runs
        )
        yield own_server(servers, folder, port, page, runs)
        yield edge("a page of 100 records", folder / "oai", page.partition("?")[2])
        archive.as_full_pages(folder / "full/source")
        build(folder / "full")
        yield edge("a full page of German and Chinese", folder / "full/oai", LIST.partition("?")[2])

        (folder / "source").rename(folder / "earlier")
        archive.as_yaml(folder / "source", records, stamps=records)
        build(folder)
        yield against_a_file(
            "The same windows, every datestamp distinct",
            folder,
            port,
            window(records, records),
            runs,
        )
