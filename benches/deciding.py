"""What it costs to decide: in `init`, in the preview's memory, and with many takedowns."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from browser import SECRETS
from building import BINARY, Cost, Row, build, measure, medians, timed
from previewing import act, ask
from servers import free_port

GOALS = "--for=europeana,dpla"
DETAILS = ["--name=Bench", "--base-url=https://bench.example.org/oai", "--admin-email=ab@x.org"]


def write_sheet(path: Path, numbers: range) -> None:
    rows = [
        f"PH-{n},Street scene {n},Maker {n % 90},{1850 + n % 150},streets; topic {n % 300},"
        f"{'A view of the street on market day. ' * 6}{n},https://x.org/{n}.jpg,Donor {n % 40}"
        for n in numbers
    ]
    headings = "id,Title,Photographer,Date,Keywords,Description,Scan,Donor"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([headings, *rows, ""]))


def first_init(source: Path, *answers: str) -> Cost:
    (source / "oai-static.yaml").unlink(missing_ok=True)
    return measure(BINARY, "init", source, "--yes", GOALS, "--rights=CC0", *DETAILS, *answers)


def inits(folder: Path, rows: int, runs: int) -> Iterator[Row]:
    source = folder / "source"
    for tables in [1, 200]:
        each = rows // tables
        for table in range(tables):
            write_sheet(source / f"box {table}.csv", range(table * each, (table + 1) * each))
        check = partial(measure, BINARY, "check", source, GOALS, "--out", folder / "oai")
        ticks = ["--answer=tables=all"] if tables > 1 else []
        made, checked = medians(runs, partial(first_init, source, *ticks), check)
        name = f"`init --yes --for`, {rows:,} rows in {tables} tables"
        yield timed(name, made, "`check --for`", checked)
        shutil.rmtree(source)


def preview_memory(folder: Path, rows: int) -> Row:
    write_sheet(folder / "source/photos.csv", range(rows))
    first_init(folder / "source")
    built, port = build(folder), free_port()
    command: list[str | Path] = [BINARY, "preview", folder / "source", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as preview:
        assert preview.stdout and any(line.startswith("Serving") for line in preview.stdout)
        root = f"http://127.0.0.1:{port}"
        SECRETS[f"127.0.0.1:{port}"] = re.findall(r"token=(\w+)", preview.stdout.readline())[0]
        for term in ["", "subject"] * 2:
            change = {"use": {"purpose": "none", "term": term}}
            assert "said" in act(root, do="column", entry=0, name="Keywords", change=change)
            assert ask(root, "fields")["records"] == rows
        status = Path(f"/proc/{preview.pid}/status").read_text()
        preview.terminate()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    name = f"The preview's peak memory over four actions, {rows:,} rows"
    baseline = f"a build: {built.megabytes:.0f} MB"
    return name, f"{peak:.0f} MB", baseline, f"{peak / built.megabytes:.1f}×"


def takedowns(folder: Path, rows: int, runs: int) -> Row:
    """Every other row is withdrawn."""
    checks = []
    for count in [rows // 10, rows]:
        write_sheet(folder / f"{count}/photos.csv", range(2 * count))
        first_init(folder / str(count))
        with (folder / f"{count}/oai-static.yaml").open("a") as file:
            file.write(f"withdrawn: {json.dumps([f'PH-{2 * n}' for n in range(count)])}\n")
        source = folder / str(count)
        checks.append(partial(measure, BINARY, "check", source, "--out", folder / "no"))
    few, many = medians(runs, *checks)
    return timed(f"`check` with {rows:,} ids under `withdrawn`", many, "a tenth of it all", few)


def decide(folder: Path, records: int, runs: int) -> Iterator[Row]:
    """On sheets of a fifth of the records, with Europeana and DPLA as goals."""
    yield from inits(folder, records // 5, runs)
    yield preview_memory(folder, records // 5)
    yield takedowns(folder, records // 5, runs)
