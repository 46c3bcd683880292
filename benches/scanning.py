"""Times the making and the sending of pictures."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import publishing
import relay
from building import BINARY, Cost, Row, build, measure, medians, timed
from servers import Servers

JPEGS, TIFFS = 200, 50
# So many pictures of each kind differ, and the others are copies.
DISTINCT = 5
CONFIGURATION = """name: Scans
base_url: https://scans.example.org/oai
admin_email: oai@example.org
scans: {folder: scans}
"""


def photograph(path: Path, width: int, height: int, options: str) -> None:
    """Clouds of colour with edges and grain, which pack about as a photograph does."""
    base, grain = path.with_suffix(".png"), path.with_suffix(".v")
    clouds = ["-size", "1000x750", "plasma:fractal", "-paint", "2", "-depth", "8"]
    commands: list[list[str | Path | int]] = [
        ["convert", *clouds, "-alpha", "off", base],
        ["vips", "thumbnail", base, f"{base}.v", width, "--height", height, "--size", "force"],
        ["vips", "gaussnoise", grain, width, height, "--mean", 0, "--sigma", 5],
        ["vips", "add", f"{base}.v", grain, f"{grain}.v"],
        ["vips", "cast", f"{grain}.v", f"{path}{options}", "uchar"],
    ]
    for command in commands:
        subprocess.run([str(word) for word in command], check=True)
    for spent in [f"{base}", f"{grain}", f"{base}.v", f"{grain}.v"]:
        os.unlink(spent)


def archive(source: Path, masters: list[Path], copies: int) -> None:
    """Its scans are hard links."""
    (source / "scans").mkdir(parents=True)
    (source / "oai-static.yaml").write_text(CONFIGURATION)
    rows = ["id,title"]
    for number, master in enumerate(masters * copies):
        os.link(master, source / f"scans/p{number}{master.suffix}")
        rows.append(f"p{number},Picture {number}")
    (source / "pictures.csv").write_text("\n".join(rows) + "\n")


def masters_in(folder: Path) -> list[Path]:
    """Half of the TIFFs are packed with LZW."""
    jpegs = [folder / f"{number}.jpg" for number in range(DISTINCT)]
    tiffs = [folder / f"{number}.tif" for number in range(2)]
    for jpeg in jpegs:
        photograph(jpeg, 3264, 2448, "[Q=92,subsample-mode=on]")
    for tiff, options in zip(tiffs, ["", "[compression=lzw]"], strict=True):
        photograph(tiff, 5774, 4330, options)
    return jpegs * (JPEGS // len(jpegs)) + tiffs * (TIFFS // len(tiffs))


def by_libvips(source: Path, out: Path) -> Cost:
    """One process for each processor. The thumbnails are made from the large pictures."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    scans, count = sorted((source / "scans").iterdir()), os.cpu_count() or 1

    def share(number: int) -> Cost:
        own = scans[number::count]
        large = [out / f"{scan.stem}.jpg" for scan in own]
        command = ["vipsthumbnail", "--vips-concurrency=1", "-o"]
        first = measure(*command, f"{out}/%s.jpg[Q=85,strip]", "-s", "1155x867", *own)
        second = measure(*command, f"{out}/%s-small.jpg[Q=85,strip]", "-s", "400x", *large)
        return Cost(first.seconds + second.seconds, first.megabytes)

    with ThreadPoolExecutor(count) as pool:
        return max(pool.map(share, range(count)))


def scans(folder: Path, records: int, runs: int) -> Iterator[Row]:
    source, masters = folder / "source", masters_in(folder)
    archive(source, masters, 1)
    ours, theirs = medians(runs, lambda: build(folder), lambda: by_libvips(source, folder / "vips"))
    yield timed("First build with scans", ours, "`vipsthumbnail`", theirs)

    command: list[str | Path] = [*publishing.PUBLISH, source, "--first-build", "--to"]
    first, again = medians(
        1,
        lambda: publishing.run({}, *command, folder / "www", emptied=folder / "www"),
        lambda: publishing.run({}, *command, folder / "www"),
    )
    yield timed("A publish of scans with no change", again, "the first publish", first)

    archive(folder / "large", masters, 10)
    used = measure(BINARY, "build", folder / "large", "--out", folder / "large-oai").megabytes
    baseline, ratio = f"the first row: {ours.megabytes:.0f} MB", used / ours.megabytes
    yield ("Memory with ten times the scans", f"{used:.0f} MB", baseline, f"{ratio:.2f}×")

    if not publishing.SHARED.is_dir():
        yield ("Scans over a slow line", "left out: it needs ../shared", "", "")
        return
    size = sum(path.stat().st_size for path in folder.glob("oai/oai-data/scans/*/*"))
    with Servers() as servers:
        server, keys = servers.sftp("none")
        sent = publishing.run(keys, *command, f"{publishing.slowed(servers, server)}{folder}/sftp")
    at_rate = Cost(size / relay.BYTES_A_SECOND, 0)
    yield timed("First publish of scans by SFTP", sent, "the pictures at the line's rate", at_rate)
