"""Publishes a real collection over a slow line. It needs ../shared, which has the collection."""

import csv
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import archive
from building import BINARY, PROJECT, Cost, Row, build, measure, medians, timed
from relay import BYTES_A_SECOND
from servers import Servers, free_port

SHARED = PROJECT.parent / "shared"
RELAY: list[str | Path] = [sys.executable, PROJECT / "benches/relay.py"]
PUBLISH: list[str | Path] = [BINARY, "publish", "--no-verify"]


def slowed(servers: Servers, address: str) -> str:
    host, _, port = address.rpartition(":")
    own = free_port()
    servers.start([*RELAY, "127.0.0.1", f"{own}:{port}"], own)
    return f"{host}:{own}"


def collection(folder: Path, copies: int) -> Path:
    """e-cb-idaho with three generated formats. Each further copy has ids of its own."""
    folder.mkdir()
    shutil.copy(PROJECT / "tests/fixtures/acceptance/e-cb-idaho.yaml", folder / "oai-static.yaml")
    for table in (SHARED / "corpus/e-cb-idaho").glob("*.csv"):
        rows = list(csv.DictReader(table.open(newline="", encoding="utf-8-sig")))
        with (folder / table.name).open("w", newline="") as file:
            (writer := csv.DictWriter(file, list(rows[0]))).writeheader()
            for copy in range(copies):
                for row in rows:
                    ids = [key for key in ["objectid", "parentid"] if row.get(key)]
                    writer.writerow(row | {key: f"{row[key]}-{copy}" for key in ids})
    return folder


def edit(source: Path) -> None:
    table = source / "idaho_cities_cbdemo_urls.csv"
    table.write_text(table.read_text().replace("Panoramic", "Panoramic!", 1))


def run(environment: dict[str, str], *command: str | Path, emptied: Path | None = None) -> Cost:
    if emptied:
        shutil.rmtree(emptied, ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | environment, check=False, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return Cost(time.perf_counter() - start, 0)


def by_sftp(servers: Servers, folder: Path, runs: int) -> Iterator[Row]:
    source, site, ours, theirs = (folder / name for name in ["source", "oai", "ours", "theirs"])
    server, keys = servers.sftp("none")
    server = slowed(servers, server)
    login, _, port = server.removeprefix("sftp://").partition(":")

    def first(source: Path) -> Cost:
        return run(keys, *PUBLISH, source, "--first-build", "--to", f"{server}{ours}", emptied=ours)

    def rsync(flags: str, emptied: Path | None) -> Cost:
        to = f"{login}:{theirs}"
        return run(keys, "rsync", flags, "-e", f"ssh -p {port}", f"{site}/", to, emptied=emptied)

    def one_edit() -> Cost:
        edit(source)
        build(folder, fresh=False)
        return run(keys, *PUBLISH, source, "--to", f"{server}{ours}")

    small, copied = medians(runs, lambda: first(source), lambda: rsync("-rz", theirs))
    yield timed("First publish by SFTP", small, "`rsync -rz`", copied)
    edited, copied = medians(runs, one_edit, lambda: rsync("-rcz", None))
    yield timed("One edit by SFTP", edited, "`rsync -rcz`", copied)
    large = first(collection(folder / "large", 10))
    yield timed("Ten times the records by SFTP", large, "the first row", small)


def line(folder: Path, records: int, runs: int) -> Iterator[Row]:
    if not SHARED.is_dir():
        yield ("Publishing over a slow line", "left out: it needs ../shared", "", "")
        return
    source = collection(folder / "source", 1)
    build(folder)
    size = sum(path.stat().st_size for path in (folder / "oai").rglob("*") if path.is_file())
    with Servers() as servers:
        yield from by_sftp(servers, folder, runs)
        (folder / "store/bucket").mkdir(parents=True)
        keys = servers.s3(folder / "store")
        keys["AWS_ENDPOINT_URL"] = slowed(servers, keys["AWS_ENDPOINT_URL"])
        targets = (f"--to=s3://bucket/{number}" for number in range(runs + 1))
        sent = medians(runs, lambda: run(keys, *PUBLISH, source, "--first-build", next(targets)))[0]
    at_rate = Cost(size / BYTES_A_SECOND, 0)
    yield timed("First publish to a bucket", sent, "its bytes at the line's rate", at_rate)


def memory(folder: Path, records: int, runs: int) -> Iterator[Row]:
    archive.as_yaml(folder / "source", records)
    command = [*PUBLISH, folder / "source", "--to", folder / "www"]
    costs = {"a first publish": measure(*command, "--first-build")}
    archive.edit(folder / "source")
    costs["a publish of one edit"] = measure(*command)
    fresh = build(folder).megabytes
    for name, (_, used) in costs.items():
        baseline = f"a fresh build: {fresh:.0f} MB"
        yield (f"Memory of {name}", f"{used:.0f} MB", baseline, f"{used / fresh:.2f}×")
