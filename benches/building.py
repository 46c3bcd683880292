"""Times builds."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import archive

PROJECT = Path(__file__).resolve().parents[1]
BINARY = PROJECT / "target/release/oai-static"
Row = tuple[str, str, str, str]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(*command: str | Path, threads: int = 0) -> Cost:
    start = time.perf_counter()
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return Cost(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024)


def build(folder: Path, fresh: bool = True, threads: int = 0) -> Cost:
    if fresh:
        shutil.rmtree(folder / "oai", ignore_errors=True)
    return measure(BINARY, "build", folder / "source", "--out", folder / "oai", threads=threads)


def copy(folder: Path) -> Cost:
    """Like a build, it follows the removal of a site of the same size."""
    shutil.rmtree(folder / "copy", ignore_errors=True)
    return measure("cp", "-r", folder / "oai", folder / "copy")


def medians(runs: int, *tasks: Callable[[], Cost]) -> list[Cost]:
    """The tasks take turns, so that a slow minute costs each the same. The first round only warms
    up."""
    rounds = [[task() for task in tasks] for _ in range(runs + 1)][1:]
    return [
        Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def files(folder: Path) -> dict[Path, tuple[int, int]]:
    return {
        path: ((status := path.stat()).st_mtime_ns, status.st_size)
        for path in (folder / "oai").rglob("*")
        if path.is_file()
    }


def changed_since(before: dict[Path, tuple[int, int]], folder: Path) -> str:
    changed = files(folder).items() - before.items()
    sizes = [size for path, (_, size) in changed if path.name != "ledger.jsonl"]
    return f"{len(sizes)} files, {sum(sizes) / 1e6:.2f} MB"


def timed(name: str, cost: Cost, baseline: str, other: Cost) -> Row:
    return (
        name,
        f"{cost.seconds:.2f} s",
        f"{baseline}: {other.seconds:.2f} s",
        f"{cost.seconds / other.seconds:.2f}×",
    )


def builds(folder: Path, records: int, runs: int) -> Iterator[Row]:
    archive.as_yaml(folder / "source", records)
    tasks = [lambda: build(folder), lambda: copy(folder), lambda: build(folder, fresh=False)]
    fresh, copied, again, one, two = medians(
        runs, *tasks, lambda: build(folder, threads=1), lambda: build(folder, threads=2)
    )
    yield timed("Fresh build", fresh, "`cp -r`", copied)
    yield (
        "Fresh build on two threads",
        f"{two.seconds:.2f} s",
        f"one thread: {one.seconds:.2f} s",
        f"{one.seconds / two.seconds:.2f}× faster",
    )
    before = files(folder)
    build(folder, fresh=False)
    yield timed(
        f"Rebuild with no change ({len(files(folder).items() - before.items())} files written)",
        again,
        "fresh",
        fresh,
    )
    archive.edit(folder / "source")
    build(folder, fresh=False)
    whole = sum(size for _, size in before.values())
    yield (
        "One old record edited",
        changed_since(before, folder),
        f"the site: {len(before):,} files, {whole / 1e6:.0f} MB",
        "",
    )
    yield "Peak memory", f"{fresh.megabytes:.0f} MB fresh, {again.megabytes:.0f} MB again", "", ""


FOUR_FORMATS = """generate: [edm, mods, marc21, oai_openaire]
sources:
  - files: "*.yaml"
    fields:
      rights: [rights, {text: info:eu-repo/semantics/openAccess}]
      edm:rights: {text: "http://creativecommons.org/publicdomain/mark/1.0/"}
"""


def with_formats(folder: Path, records: int, runs: int) -> Iterator[Row]:
    archive.as_yaml(folder / "source", records)
    (folder / "source/oai-static.yaml").write_text(archive.CONFIGURATION + FOUR_FORMATS)
    fresh, copied = medians(min(runs, 3), lambda: build(folder), lambda: copy(folder))
    assert (folder / "oai/ledger.jsonl").read_text().count('{"record":') == 5 * records
    name = f"Fresh build with four generated formats ({fresh.megabytes:.0f} MB memory)"
    yield timed(name, fresh, "`cp -r`", copied)


def on_disk(folder: Path, records: int, runs: int) -> Iterator[Row]:
    archive.as_yaml(folder / "source", records)
    fresh, copied, again = medians(
        runs, lambda: build(folder), lambda: copy(folder), lambda: build(folder, fresh=False)
    )
    yield timed("Fresh build, ordinary disk", fresh, "`cp -r`", copied)
    yield timed("Rebuild with no change, ordinary disk", again, "fresh", fresh)


def growth(
    name: str, folder: Path, runs: int, write: Callable[[Path, int], None], small: int, large: int
) -> Row:
    results = []
    for size in [small, large]:
        write(folder / "source", size)
        cost = medians(runs, lambda: build(folder))[0]
        results.append((*cost, sum(size for _, size in files(folder).values()) / 1e6))
        for part in ["source", "oai"]:
            shutil.rmtree(folder / part)
    few, many = (
        f"{seconds:.2f} s, {memory:.0f} MB memory, {output:.0f} MB out"
        for seconds, memory, output in results
    )
    return (
        name,
        many,
        f"1/{large // small} of it: {few}",
        ", ".join(f"{big / little:.1f}×" for little, big in zip(*results, strict=True)),
    )


def scale(folder: Path, records: int, runs: int) -> Iterator[Row]:
    """A RAM disk is not linear, so everything is rendered and nothing written."""
    for name, count in [("few", records), ("many", 10 * records)]:
        archive.as_yaml(folder / name, count)
    dry_run: list[str | Path] = [BINARY, "check", "--out", folder / "oai"]
    few, many = medians(
        min(runs, 3),
        lambda: measure(*dry_run, folder / "few"),
        lambda: measure(*dry_run, folder / "many"),
    )
    yield timed(f"{10 * records:,} records, output discarded", many, f"{records:,}", few)
    ratio = f"{many.megabytes / few.megabytes:.1f}×"
    yield "Their memory", f"{many.megabytes:.0f} MB", f"{few.megabytes:.0f} MB", ratio


def shapes(folder: Path, records: int, runs: int) -> Iterator[Row]:
    writers: dict[str, Callable[[Path, int], None]] = {
        "Every datestamp distinct": lambda source, count: archive.as_yaml(
            source, count, stamps=count
        ),
        f"{records // 20:,} sets": lambda source, count: archive.as_yaml(
            source, count, sets=count // 20
        ),
        "Identifiers unfit for file names": lambda source, count: archive.as_yaml(
            source, count, name="Akte/Ü {}"
        ),
        "One CSV": archive.as_csv,
    }
    for name, write in writers.items():
        yield growth(name, folder, runs, write, records // 4, records)
    yield growth("20,000 components in one series", folder, runs, archive.as_ead, 5000, 20000)
    yield growth("A 20 MB TEI file", folder, runs, archive.as_tei, 5, 20)
